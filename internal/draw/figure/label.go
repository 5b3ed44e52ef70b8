package figure

// This file typesets names as a mathematician would: single letters in italics, with subscripts and primes.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"sdc/internal/source"
)

// A Label is a line of text, in runs.
type Label []run

type run struct {
	text   string
	italic bool
	level  level
	// written is how a subscript was typed, for a terminal that has no small form of it.
	written string
	// fromTeX marks the runs of a label that was given in TeX. The first of them has all of it as tex.
	fromTeX bool
	tex     string
}

type level int8

const (
	baseline level = iota
	lowered
	raised
)

// scale and rise give the size of a run and the height of its baseline, relative to the size of the text.
func (r run) scale() float64 { return [...]float64{1, 0.72, 0.72}[r.level] }
func (r run) rise() float64  { return [...]float64{0, -0.2, 0.38}[r.level] }

// Plain returns text as it is, but for characters that cannot be shown.
func Plain(text string) Label {
	if text == "" {
		return nil
	}
	return Label{{text: strings.Map(printable, text)}}
}

func printable(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case !unicode.IsGraphic(r):
		return '?'
	}
	return r
}

// Transposed returns l with a raised T.
func (l Label) Transposed() Label {
	return append(l[:len(l):len(l)], run{text: "T", level: raised, written: "ᵀ"})
}

// Indexed returns l with an index such as [t] as a subscript.
func (l Label) Indexed(index string) Label {
	return slices.Concat(l, Math("x" + index)[1:])
}

// Math typesets text from a script: c1, q_1 and s[t] get subscripts, and S' a prime.
func Math(text string) Label {
	var l Label
	text = strings.Map(printable, text)
	for text != "" {
		start := strings.IndexFunc(text, source.StartsName)
		if start < 0 {
			start = len(text)
		}
		l, text = l.add(run{text: text[:start]}), text[start:]
		end := strings.IndexFunc(text, func(r rune) bool { return !source.ContinuesName(r) })
		if end < 0 {
			end = len(text)
		}
		if before, _ := utf8.DecodeLastRuneInString(l.lastText()); unicode.IsDigit(before) {
			l, text = l.add(run{text: text[:end]}), text[end:] // the e of 1e-9
			continue
		}
		l, text = l.addName(text[:end]), text[end:]
		if index, rest, closed := strings.Cut(text, "]"); closed && strings.HasPrefix(index, "[") && isIndex(index[1:]) {
			subscript := strings.ReplaceAll(index[1:], " ", "")
			if len(l) > 0 && l[len(l)-1].level == lowered {
				subscript = "," + subscript
			}
			l, text = l.add(lower(subscript, index+"]")), rest
		}
	}
	return l
}

func (l Label) lastText() string {
	if len(l) == 0 || l[len(l)-1].level != baseline {
		return ""
	}
	return l[len(l)-1].text
}

// isIndex tells the index of a family from the wires that follow id, copy and the like.
func isIndex(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLower(r) && !unicode.IsDigit(r) && !strings.ContainsRune(",+- ", r)
	})
}

func (l Label) add(r run) Label {
	if r.text == "" {
		return l
	}
	if n := len(l) - 1; n >= 0 && r.level == baseline && l[n].level == baseline && l[n].italic == r.italic {
		l[n].text += r.text
		return l
	}
	return append(l, r)
}

func (l Label) addName(name string) Label {
	stem := strings.TrimRight(name, "'")
	primes := strings.Repeat("′", len(name)-len(stem))
	base, subscript := splitSubscript(stem)
	written := stem[len(base):]
	letters := strings.TrimRight(base, "'")
	l = l.add(run{text: letters, italic: isLetter(letters)})
	l = l.add(run{text: strings.Repeat("′", len(base)-len(letters))})
	return l.add(lower(subscript, written)).add(run{text: primes})
}

const smallDigits = "₀₁₂₃₄₅₆₇₈₉"

// splitSubscript finds the digits that end a name, or a short ending after a letter and an underscore.
func splitSubscript(name string) (base, subscript string) {
	if i := strings.LastIndexByte(name, '_'); i > 0 && i < len(name)-1 {
		base, subscript = name[:i], name[i+1:]
		short := utf8.RuneCountInString(subscript) <= 3 && utf8.RuneCountInString(strings.TrimRight(base, "'")) == 1
		if short || strings.TrimLeft(subscript, "0123456789") == "" {
			return base, subscript
		}
	}
	base = strings.TrimRight(name, "0123456789"+smallDigits)
	return base, strings.Map(func(r rune) rune {
		if r >= '₀' {
			return r - '₀' + '0'
		}
		return r
	}, name[len(base):])
}

// isLetter reports whether text is one letter that mathematics sets in italics; capital Greek is upright.
func isLetter(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && (unicode.Is(unicode.Latin, r) || unicode.Is(unicode.Greek, r) && unicode.IsLower(r))
}

func lower(text, written string) run {
	return run{text: text, italic: isLetter(text), level: lowered, written: written}
}

// String returns l for a terminal, with the subscripts that Unicode has.
func (l Label) String() string {
	const plain, small = "0123456789+-,aehijklmnoprstuvx", smallDigits + "₊₋,ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
	var b strings.Builder
	for _, r := range l {
		switch {
		case r.level == baseline:
			b.WriteString(r.text)
		case r.level == raised, strings.Trim(r.text, plain) != "":
			b.WriteString(r.written)
		default:
			for _, c := range r.text {
				b.WriteRune([]rune(small)[strings.IndexRune(plain, c)])
			}
		}
	}
	return b.String()
}

// Columns returns how many cells of a terminal text fills.
func Columns(text string) int { return displaywidth.String(text) }

// Shorten returns text, or as much of it as makes so many characters with an ellipsis.
func Shorten(text string, longest int) string {
	if utf8.RuneCountInString(text) <= longest {
		return text
	}
	return string([]rune(text)[:longest-1]) + "…"
}
