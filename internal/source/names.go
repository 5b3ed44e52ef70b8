package source

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// IsKeyword reports whether word is reserved everywhere.
func IsKeyword(word string) bool {
	switch word {
	case "wire", "box", "channel", "function", "positive", "const", "let", "def", "var", "set", "record",
		"for", "in", "break", "model", "factor", "as", "use", "print", "check", "prove", "rule", "simplify",
		"by", "within", "do", "if", "then", "else", "and", "or", "not":
		return true
	}
	return false
}

// StartsName reports whether a name may start with r.
func StartsName(r rune) bool { return r == '_' || unicode.IsLetter(r) }

// ContinuesName reports whether r may follow the first character of a name.
func ContinuesName(r rune) bool {
	return StartsName(r) || r == '\'' || unicode.IsNumber(r) || unicode.IsMark(r)
}

// IsName reports whether text can be written without quotes.
func IsName(text string) bool {
	first, size := utf8.DecodeRuneInString(text)
	return StartsName(first) && text != "_" && !IsKeyword(text) &&
		!strings.ContainsFunc(text[size:], func(r rune) bool { return !ContinuesName(r) })
}

// Quote returns a label or a model variable as it is written in a script.
func Quote(text string) string {
	if IsName(text) {
		return text
	}
	return strconv.Quote(text)
}

// Suggest returns a hint that names the candidate nearest to a misspelt word, or "" if none is near.
func Suggest(word string, candidates iter.Seq[string]) string {
	const longestWord = 100 // the distance takes quadratic time
	length := utf8.RuneCountInString(word)
	if length > longestWord {
		return ""
	}
	limit := min(length/4+1, length-1, 4)
	best, bestDistance := "", limit+1
	folded := strings.ToLower(word)
	for candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; gap > limit || -gap > limit {
			continue
		}
		distance := levenshtein.ComputeDistance(folded, strings.ToLower(candidate))
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %s?", Quote(best))
}

// Choices returns the hint of Suggest or, if no candidate is near, lists the first few under a title.
func Choices(word string, candidates []string, title string) string {
	const listed = 12
	if hint := Suggest(word, slices.Values(candidates)); hint != "" {
		return hint
	}
	var shown []string
	for _, candidate := range candidates[:min(len(candidates), listed)] {
		shown = append(shown, Quote(candidate))
	}
	if len(candidates) > listed {
		shown = append(shown, "…")
	}
	return title + " are " + strings.Join(shown, ", ")
}
