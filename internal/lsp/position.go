package lsp

// This file converts places. The protocol counts UTF-16 code units, and also ends a line at a lone \r.

import (
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"sdc/internal/source"
)

type lines struct {
	text   string
	starts []int32
}

func linesOf(file *source.File) lines {
	l := lines{file.Text, []int32{0}}
	for i := range len(l.text) {
		if c := l.text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(l.text[i:], "\r\n") {
			l.starts = append(l.starts, int32(i+1))
		}
	}
	return l
}

// offset returns the offset of a position. One past the end of its line, or of the text, is at that end.
func (l lines) offset(p protocol.Position) int32 {
	if int64(p.Line) >= int64(len(l.starts)) {
		return int32(len(l.text))
	}
	start, units := l.starts[p.Line], uint32(0)
	for i, r := range l.text[start:] {
		if units += uint32(utf16.RuneLen(r)); units > p.Character || r == '\n' || r == '\r' {
			return start + int32(i)
		}
	}
	return int32(len(l.text))
}

func (l lines) position(offset int32) protocol.Position {
	line, isStart := slices.BinarySearch(l.starts, offset)
	if !isStart {
		line--
	}
	p := protocol.Position{Line: uint32(line)}
	for _, r := range l.text[l.starts[line]:offset] {
		p.Character += uint32(utf16.RuneLen(r))
	}
	return p
}

func (l lines) rangeOf(s source.Span) protocol.Range {
	return protocol.Range{Start: l.position(s.Start), End: l.position(s.End)}
}

// A locator keeps the lines of the files that it has met.
type locator map[*source.File]lines

func (d *document) location(p source.Place, known locator) protocol.Location {
	if _, ok := known[p.File]; !ok {
		known[p.File] = linesOf(p.File)
	}
	address := d.uri
	if p.File != d.file {
		address = uri.File(p.File.Name)
	}
	return protocol.Location{URI: address, Range: known[p.File].rangeOf(p.Span)}
}
