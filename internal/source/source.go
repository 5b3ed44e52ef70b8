// Package source holds input texts, places in them, and the errors that point to those places.
package source

import (
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// A File is a named text.
type File struct {
	Name string
	Text string
	// Library marks the standard library: an error inside it names only the call.
	Library bool

	indexed    sync.Once
	lineStarts []int32
}

// A Span is a range of bytes in a file.
type Span struct{ Start, End int32 }

// Range returns s, so that a syntax node that embeds a Span can report it.
func (s Span) Range() Span { return s }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// A Place is a span of one file. The zero Place is nowhere.
type Place struct {
	File *File
	Span
}

// At returns the place of s in f.
func (f *File) At(s Span) Place { return Place{f, s} }

// Position returns the line and column of a byte offset, both from 1. Columns count code points.
func (f *File) Position(offset int32) (line, column int) {
	line = f.LineOf(offset)
	return line, utf8.RuneCountInString(f.Text[f.lineStarts[line-1]:offset]) + 1
}

// LineOf returns the line of a byte offset, from 1.
func (f *File) LineOf(offset int32) int {
	starts := f.lines()
	return sort.Search(len(starts), func(i int) bool { return starts[i] > offset })
}

// LineSpan returns the span of a line, without its line break. Past the end it is empty.
func (f *File) LineSpan(line int) Span {
	starts := f.lines()
	if line > len(starts) {
		return Span{int32(len(f.Text)), int32(len(f.Text))}
	}
	start := starts[line-1]
	length := strings.IndexAny(f.Text[start:], "\r\n")
	if length < 0 {
		return Span{start, int32(len(f.Text))}
	}
	return Span{start, start + int32(length)}
}

// lines returns where each line starts. A line ends in LF, CRLF or CR.
func (f *File) lines() []int32 {
	f.indexed.Do(func() {
		f.lineStarts = []int32{0}
		for i := range len(f.Text) {
			if c := f.Text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(f.Text[i+1:], "\n") {
				f.lineStarts = append(f.lineStarts, int32(i+1))
			}
		}
	})
	return f.lineStarts
}

// Text returns the source text at p.
func (p Place) Text() string { return p.File.Text[p.Start:p.End] }

// Line returns the line on which p starts, or 0 for nowhere.
func (p Place) Line() int {
	if p.File == nil {
		return 0
	}
	return p.File.LineOf(p.Start)
}

// String returns file:line:column.
func (p Place) String() string {
	if p.File == nil {
		return ""
	}
	line, column := p.File.Position(p.Start)
	return fmt.Sprintf("%s:%d:%d", p.File.Name, line, column)
}
