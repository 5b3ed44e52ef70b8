package unparse

// This file has the text under construction: terms, their brackets, and which wiring needs its type.

import "strings"

// A level says how tightly a term binds.
type level uint8

const (
	sumLevel level = iota
	seqLevel
	productLevel
	powerLevel
	atomLevel
)

// A term is source text whose wiring has not yet chosen whether to show its type.
type term struct {
	level level
	// text comes first, then parts.
	text  string
	parts []*term
	// indented puts each part on a line of its own.
	indented bool
	// depth is how deep its brackets may nest.
	depth int

	in, out []*end
	// typeArguments follow text if the statement does not decide every end.
	typeArguments string

	// isNumber is set if the reader will work it out as a number, and not as a diagram.
	isNumber bool
	// negated is x, if the term is -x.
	negated *term
}

// An end is the wire of some bare wiring, as the type checker sees it. A nil end is a known wire.
type end struct {
	parent  *end
	decided bool
}

func (e *end) root() *end {
	for e.parent != nil {
		if e.parent.parent != nil {
			e.parent = e.parent.parent
		}
		e = e.parent
	}
	return e
}

// unify records that two lists of ends are the same wires.
func unify(as, bs []*end) {
	for i, a := range as {
		switch b := bs[i]; {
		case a == nil && b == nil:
		case a == nil:
			b.root().decided = true
		case b == nil:
			a.root().decided = true
		case a.root() != b.root():
			a, b = a.root(), b.root()
			b.parent, a.decided = a, a.decided || b.decided
		}
	}
}

// decide marks ends as decided, and reports whether that is news.
func decide(ends []*end) (news bool) {
	for _, e := range ends {
		if e != nil && !e.root().decided {
			e.root().decided, news = true, true
		}
	}
	return news
}

func word(text string) *term { return &term{level: atomLevel, text: text} }

// join writes parts one after another.
func join(at level, parts ...*term) *term {
	t := &term{level: at, parts: parts}
	for _, part := range parts {
		t.depth = max(t.depth, part.depth)
	}
	return t
}

// enclose writes parts between an opening text and a closing bracket.
func enclose(opening string, parts ...*term) *term {
	t := join(atomLevel, append(parts, word(")"))...)
	t.text = opening
	t.depth++
	return t
}

func commas(terms []*term) (parts []*term) {
	for i, t := range terms {
		if i > 0 {
			parts = append(parts, word(", "))
		}
		parts = append(parts, t)
	}
	return parts
}

// is reports whether t is just one word.
func (t *term) is(text string) bool { return t.text == text && t.parts == nil }

// atLeast returns t, in brackets if it binds more loosely than a level.
func (t *term) atLeast(at level) *term {
	if t.level >= at {
		return t
	}
	return enclose("(", t)
}

func (t *term) between(in, out []*end) *term {
	t.in, t.out = in, out
	return t
}

func (t *term) String() string {
	var text strings.Builder
	t.write(&text, "\n")
	return text.String()
}

func (t *term) write(text *strings.Builder, newline string) {
	text.WriteString(t.text)
	if t.typeArguments != "" {
		if in, out := decide(t.in), decide(t.out); in || out {
			text.WriteString(t.typeArguments)
		}
	}
	if !t.indented {
		for _, part := range t.parts {
			part.write(text, newline)
		}
		return
	}
	deeper := newline + "  "
	for _, part := range t.parts {
		text.WriteString(deeper)
		part.write(text, deeper)
	}
	text.WriteString(newline)
}
