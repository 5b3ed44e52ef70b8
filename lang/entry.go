package lang

// This file tells where an interactive entry ends.

import (
	"sdc/ast"
	"sdc/internal/source"
)

// An Entry follows an interactive entry as its lines arrive, and scans each of them once.
type Entry struct {
	last token
	open int // brackets
}

// Incomplete reports whether an entry has open brackets, or ends where more must follow.
// The text is that of the last call, with whole lines added.
func (e *Entry) Incomplete(text string) bool {
	p := newParser(&source.File{Text: text})
	defer p.release()
	continued := e.last.End > 0
	for t := p.after(e.last); t.kind != endToken && e.open >= 0; t = p.after(t) {
		if t.kind == invalidToken && (t.text[0] == '"' || t.text[0] == '`') {
			return t.text[0] == '`' // only a raw string goes on to another line
		}
		e.last, e.open = t, e.open+t.nesting()
	}
	switch {
	case e.open != 0:
		return e.open > 0
	case continued && (e.last.op != ast.NoOp || e.last.text == "," || e.last.text == "else"):
		return true // a long chain is not parsed again at each of its lines
	}
	p.interactive = true
	_, err := p.script()
	return err != nil && p.ranOut
}
