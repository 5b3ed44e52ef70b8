package present

// This file writes an error: its place and message, the source line with a caret, and a hint.

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"

	"sdc/internal/source"
)

func (s stream) report(e *source.Error) {
	const mostCalls = 10
	place := "sdc"
	if e.File != nil {
		place = e.String()
	}
	fmt.Fprintf(s, "%s %s\n", s.paint(bold, place+":"), s.paint(red, printable(e.Message)))
	if e.File != nil {
		s.excerpt(e.Place)
	}
	if e.Detail != "" {
		fmt.Fprintln(s, indent(e.Detail, "  "))
	}
	for i, call := range e.Calls {
		// The outermost call is the user's own statement, so it is always shown.
		if i < mostCalls || i == len(e.Calls)-1 {
			fmt.Fprintf(s, "%s in this call\n", s.paint(bold, call.String()+":"))
			s.excerpt(call)
		}
	}
	if e.Hint != "" {
		fmt.Fprintf(s, "  %s %s\n", s.paint(blue, "hint:"), printable(e.Hint))
	}
}

// excerpt writes the line of a place, or the part around it, with a caret under the place.
func (s stream) excerpt(p source.Place) {
	const around = 100
	line := p.File.LineSpan(p.Line())
	start := min(p.Start, line.End)
	end := min(max(p.End, start), line.End, start+around)
	part := func(from, to int32) string { return printable(strings.ToValidUTF8(p.File.Text[from:to], "")) }
	before, marked := part(max(line.Start, start-around), start), part(start, end)
	after := part(end, min(line.End, end+around))
	if start-around > line.Start {
		before = "…" + before
	}
	if end+around < line.End {
		after += "…"
	}
	caret := "^" + strings.Repeat("~", max(displaywidth.String(marked)-1, 0))
	fmt.Fprintf(s, "  %s\n  %*s%s\n", before+marked+after, displaywidth.String(before), "", s.paint(red, caret))
}

// printable keeps a user's text from moving the cursor or changing the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func indent(text, by string) string {
	return by + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+by)
}
