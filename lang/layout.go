// This file indents the lines of a formatted script, and writes them out with their comments aligned.

package lang

import (
	"slices"
	"strings"

	"sdc/internal/grow"
)

const (
	indentStep = 2
	// furthestHang is the last column at which a line is set under a bracket or an = of an earlier line.
	furthestHang = 60
	// commentPadding is the most that lines may differ in length and still have their comments aligned.
	commentPadding = 72
)

// beforeExpression has the keywords that an expression follows at once.
var beforeExpression = []string{"print", "check", "prove", "simplify", "minimise", "minimize", "return"}

// A frame is an open bracket, or the whole script.
type frame struct {
	inner, outer int  // the indentation of what it holds, and of its closing bracket
	hangs        bool // what it holds starts on the bracket's line, and the rest is set under that
	statements   bool
	// anchor is the column after the = or the keyword of the present statement, under which its operators stand; or 0.
	anchor int
}

type line struct {
	start, end    int // in the code
	indent, width int
	comment       string // after the code
}

type layout struct {
	pieces pieces
	frames []frame
	code   []byte
	lines  []line
	prev   *piece // the last that was no comment
}

func (all pieces) layOut(size int) string {
	l := layout{pieces: all, frames: []frame{{statements: true}}, code: make([]byte, 0, size), prev: &piece{}}
	next := 0 // the first piece from here on that is no comment
	for i := range all {
		for next = max(next, i); next < len(all) && all[next].kind == commentToken; {
			next++
		}
		p := &all[i]
		switch {
		case all.startsLine(i):
			l.startLine(p.line, l.indentation(i, next))
			l.write(0, p.text)
		case p.kind == commentToken:
			l.lines[p.line].comment = p.text
		default:
			l.write(int(p.spaces), p.text)
		}
		if p.kind != commentToken {
			l.track(i)
			l.prev = p
		}
	}
	return l.text()
}

func (l *layout) startLine(number int32, indent int) {
	for len(l.lines) <= int(number) {
		l.lines = grow.Append(l.lines, line{start: len(l.code), end: len(l.code)})
	}
	l.lines[number].indent = indent
	l.write(indent, "")
}

func (l *layout) write(spaces int, text string) {
	for range spaces {
		l.code = append(l.code, ' ')
	}
	l.code = append(l.code, text...)
	current := &l.lines[len(l.lines)-1]
	current.end = len(l.code)
	current.width += spaces + columns(text)
}

// indentation returns that of the line that starts with piece i. A comment goes with the code that is next.
func (l *layout) indentation(i, next int) int {
	if next == len(l.pieces) {
		return 0
	}
	f, p := l.frames[len(l.frames)-1], &l.pieces[next]
	continued := f.inner + indentStep
	switch {
	case p.role == closer && next == i:
		return f.outer
	case p.role == closer, p.role == statementStart:
		return f.inner
	case !f.statements:
		afterOperator := p.role == binaryOperator || l.prev.role == binaryOperator
		if l.prev.text == ":" || l.prev.text == "=>" || afterOperator && !f.hangs {
			return continued
		}
		return f.inner
	case p.role == blockOpener:
		return l.lines[p.owner].indent
	case p.text == "else" && l.prev.text == "}":
		return l.lines[l.prev.line].indent
	case p.role == binaryOperator:
		return max(continued, f.anchor-columns(p.text))
	case l.prev.role == binaryOperator:
		return max(continued, f.anchor+1)
	}
	return continued
}

// track follows the brackets and statements, once piece i has been written.
func (l *layout) track(i int) {
	p, f, current := &l.pieces[i], &l.frames[len(l.frames)-1], l.lines[len(l.lines)-1]
	hangs := i+1 < len(l.pieces) && !l.pieces.startsLine(i+1) && l.pieces[i+1].kind != commentToken &&
		current.width <= furthestHang
	switch {
	case p.role == closer:
		l.frames = l.frames[:len(l.frames)-1]
	case p.role == blockOpener:
		outer := l.lines[p.owner].indent
		l.frames = append(l.frames, frame{inner: outer + indentStep, outer: outer, statements: true})
	case p.role == opener && hangs:
		l.frames = append(l.frames, frame{inner: current.width, outer: current.indent, hangs: true})
	case p.role == opener:
		l.frames = append(l.frames, frame{inner: current.indent + indentStep, outer: current.indent})
	case p.role == statementStart:
		f.anchor = 0
		if hangs && slices.Contains(beforeExpression, p.text) {
			f.anchor = current.width
		}
	case f.statements && f.anchor == 0 && (p.text == "=" || p.text == "<-"):
		f.anchor = -1 // only the first counts
		if hangs {
			f.anchor = current.width
		}
	}
}

// text joins the lines and their comments.
func (l *layout) text() string {
	var out strings.Builder
	out.Grow(len(l.code) + len(l.lines))
	column, aligned := 0, 0
	for i, line := range l.lines {
		out.Write(l.code[line.start:line.end])
		if line.comment != "" {
			if i >= aligned {
				column, aligned = l.commentColumn(i)
			}
			out.WriteString(strings.Repeat(" ", column-line.width))
			out.WriteString(line.comment)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// commentColumn returns the column for the comments of a paragraph from a line on, and the line before which it holds.
func (l *layout) commentColumn(from int) (column, end int) {
	narrowest, widest := l.lines[from].width, l.lines[from].width
	for end = from; end < len(l.lines) && l.lines[end].width > 0; end++ {
		if w := l.lines[end].width; l.lines[end].comment != "" {
			if max(widest, w)-min(narrowest, w) > commentPadding {
				break
			}
			narrowest, widest = min(narrowest, w), max(widest, w)
		}
	}
	return widest + 2, end
}
