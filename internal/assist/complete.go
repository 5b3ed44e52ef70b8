package assist

// This file completes a word. The statement around it is seldom whole, so that is read only as tokens.

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"sdc/internal/source"
	"sdc/typecheck"
)

// A Candidate is a word that may stand at the cursor.
type Candidate struct {
	// Text is as it is written, in quotes if need be.
	Text string
	// Fact is nil for a keyword, or for a word of the statement whose meaning is not known.
	Fact    *typecheck.Fact
	Keyword bool
}

// A Site is where completion is asked for.
type Site struct {
	// Typed runs from the start of the statement to the cursor.
	Typed string
	// Scope is what was declared before the statement, and Locals what is known to be declared in it.
	Scope  *typecheck.Scope
	Locals []typecheck.Fact
}

// mostCandidates bounds the answer where a wire has very many labels.
const mostCandidates = 1000

// Keywords are the reserved words, and those that have a meaning only in their place.
var Keywords = [...]string{
	"wire", "box", "state", "effect", "channel", "dist", "function", "point", "positive", "const", "let", "def", "data",
	"var", "set", "record", "for", "in", "break", "model", "factor", "as", "use", "print", "check", "prove", "rule",
	"simplify", "by", "within", "do", "if", "then", "else", "and", "or", "not", "random", "outputs_first", "int", "real",
	"param", "minimise", "over", "starts", "return",
}

var (
	predeclared = sync.OnceValue(typecheck.Predeclared)
	// token matches a comment, a string that may lack its end, a name, a number, or one symbol.
	token = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`#[^\r\n]*|"(?:[^"\\\r\n]|\\.)*"?|` + "`[^`]*`?" + `|[\pL_][\pL\pN\pM_']*|\pN+|\.\.|\S`)
	})
)

// Complete returns the word that is being typed, and the candidates that start with it, the nearest first.
// More is set if some were left out.
func Complete(site Site) (word string, candidates []Candidate, more bool) {
	tokens := token().FindAllString(site.Typed, -1)
	if n := len(tokens); n > 0 && strings.HasSuffix(site.Typed, tokens[n-1]) {
		last := tokens[n-1]
		first, _ := utf8.DecodeRuneInString(last)
		switch {
		case source.StartsName(first), first == '"' && n > 1 && tokens[n-2] == ".":
			word, tokens = last, tokens[:n-1]
		case strings.ContainsRune("#\"`0123456789", first):
			return "", nil, false
		}
	}
	c := completion{word: word, offered: map[string]bool{}, names: map[string]typecheck.Fact{}}
	declared := site.Scope.Names()
	for _, f := range slices.Concat(declared, site.Locals) {
		c.names[f.Name] = f
	}
	if n := len(tokens); n > 0 && tokens[n-1] == "." {
		if owner, ok := c.resolve(tokens[:n-1]); ok {
			c.offerFacts(owner.Members())
		}
	} else {
		c.offerAll(tokens, site.Locals, declared)
	}
	return word, c.found[:min(len(c.found), mostCandidates)], len(c.found) > mostCandidates
}

type completion struct {
	word    string
	names   map[string]typecheck.Fact
	found   []Candidate
	offered map[string]bool
}

// resolve returns what the path a.b.c at the end of some tokens stands for.
func (c *completion) resolve(tokens []string) (f typecheck.Fact, ok bool) {
	n := len(tokens)
	if n == 0 {
		return f, false
	}
	name := tokens[n-1]
	if n == 1 || tokens[n-2] != "." {
		f, ok = c.names[name]
		return f, ok
	}
	if text, err := strconv.Unquote(name); err == nil {
		name = text
	}
	if owner, ok := c.resolve(tokens[:n-2]); ok {
		for _, member := range owner.Members() {
			if member.Name == name {
				return member, true
			}
		}
	}
	return f, false
}

func (c *completion) offerAll(tokens []string, locals, declared []typecheck.Fact) {
	locals = slices.Clone(locals)
	slices.Reverse(locals) // of two with one name, the later hides the earlier
	c.offerFacts(locals)
	c.offerFacts(declared)
	for i, text := range tokens {
		if text == "," || text == "|" { // what stands before it may be the model of a query
			if model, ok := c.resolve(tokens[:i]); ok {
				c.offerFacts(model.Variables())
			}
		}
	}
	c.offerFacts(predeclared())
	for _, keyword := range Keywords {
		c.offer(Candidate{Text: keyword, Keyword: true})
	}
	for _, f := range declared {
		if f.Kind() == typecheck.Type {
			c.offerFacts(f.Members())
		}
	}
	for _, text := range tokens {
		if source.IsName(text) {
			c.offer(Candidate{Text: text})
		}
	}
}

// offerFacts offers facts in the order of their names, unless they are labels, which have their own order.
func (c *completion) offerFacts(facts []typecheck.Fact) {
	start := len(c.found)
	for i, f := range facts {
		c.offer(Candidate{Text: source.Quote(f.Name), Fact: &facts[i]})
	}
	if added := c.found[start:]; len(added) > 0 && added[0].Fact.Kind() != typecheck.Label {
		slices.SortFunc(added, func(a, b Candidate) int { return cmp.Compare(a.Text, b.Text) })
	}
}

func (c *completion) offer(candidate Candidate) {
	bare := func(text string) string { return strings.TrimPrefix(text, `"`) }
	if strings.HasPrefix(bare(candidate.Text), bare(c.word)) && !c.offered[candidate.Text] {
		c.offered[candidate.Text] = true
		c.found = append(c.found, candidate)
	}
}
