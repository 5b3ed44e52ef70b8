// The XML of a workbook. A sheet has many times more of it than of numbers, so it is read by a lexer that copies nothing.

package table

import (
	"bytes"
	"errors"
	"html"
	"io"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
)

// An element is one of XML, without its children. Its names have no namespace.
type element struct {
	name, parent []byte
	attributes   []attribute
	text         []byte // of a <t> or a <v>
	phonetic     bool   // it is in an <rPh>
}

// An attribute has its value as it is written, in quotes.
type attribute struct{ name, value []byte }

func (e *element) is(name string) bool { return string(e.name) == name }

func (e *element) isIn(parent string) bool { return string(e.parent) == parent }

// isText reports whether e is a piece of a string, and not of a guide to its pronunciation.
func (e *element) isText() bool { return e.is("t") && !e.phonetic }

func (e *element) attribute(name string) string {
	for _, a := range e.attributes {
		if string(a.name) == name && len(a.value) >= len(`""`) {
			return string(unescaped(a.value[1 : len(a.value)-1]))
		}
	}
	return ""
}

func unescaped(text []byte) []byte {
	if bytes.IndexByte(text, '&') < 0 {
		return text
	}
	return []byte(html.UnescapeString(string(text)))
}

func withoutNamespace(name []byte) []byte { return name[bytes.IndexByte(name, ':')+1:] }

// walkXML visits each element when it ends. A fault in the XML itself is worded by damaged.
func walkXML(contents []byte, damaged func(error) error, visit func(*element) error) error {
	// No real workbook comes near these, and they keep a small archive from filling the memory.
	const mostDepth, mostAttributes, longestText = 100, 1000, 1 << 22
	lexer := xml.NewLexer(parse.NewInputBytes(contents))
	var open [mostDepth + 1]element
	for depth := 0; ; {
		inner := &open[depth]
		kind, token := lexer.Next()
		if depth == mostDepth || len(inner.attributes) > mostAttributes || len(token)+len(inner.text) > longestText {
			return damaged(errors.New("an item is far too long, or nested too deep"))
		}
		switch kind {
		case xml.StartTagToken:
			depth++
			e := &open[depth]
			e.name, e.parent, e.attributes, e.text = withoutNamespace(lexer.Text()), inner.name, e.attributes[:0], e.text[:0]
			e.phonetic = inner.phonetic || e.is("rPh")
		case xml.AttributeToken:
			inner.attributes = append(inner.attributes, attribute{withoutNamespace(lexer.Text()), lexer.AttrVal()})
		case xml.TextToken:
			if inner.is("t") || inner.is("v") {
				inner.text = append(inner.text, unescaped(token)...)
			}
		case xml.CDATAToken:
			inner.text = append(inner.text, lexer.Text()...)
		case xml.EndTagToken, xml.StartTagCloseVoidToken:
			if depth == 0 || kind == xml.EndTagToken && !bytes.Equal(withoutNamespace(lexer.Text()), inner.name) {
				return damaged(errors.New("its tags do not match"))
			}
			depth--
			if err := visit(inner); err != nil {
				return err
			}
		case xml.ErrorToken:
			if depth > 0 || !errors.Is(lexer.Err(), io.EOF) {
				return damaged(errors.New("it is cut short, or is not UTF-8"))
			}
			return nil
		default: // comments and declarations say nothing about cells
		}
	}
}
