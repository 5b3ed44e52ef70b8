// XML as a tree of elements that know their places, for XMLBIF and XDSL.

package network

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// An element has its name in lower case, without a namespace.
type element struct {
	name       string
	attributes []xml.Attr
	text       []string // in pieces
	children   []*element
	tag        source.Place
	end        int32
}

// decodeAsDeclared turns a document into UTF-8, all at once so that places can point into it. One in UTF-16 already is.
func decodeAsDeclared(file *source.File) {
	declared := regexp.MustCompile(`(?i)^\s*<\?xml[^>]*encoding\s*=\s*['"]([^'"]+)`).FindStringSubmatch(file.Text)
	if declared == nil || strings.HasPrefix(strings.ToLower(declared[1]), "utf") {
		return
	}
	encoding, err := htmlindex.Get(declared[1])
	if err == nil {
		file.Text, err = encoding.NewDecoder().String(file.Text)
	}
	if err != nil {
		source.Fail(file.At(source.Span{}).Errorf("the encoding %s is not known", textio.Shown(declared[1])).WithHint(textio.SaveAsUTF8))
	}
}

// parseXML returns the root of a document, which must have a given name.
func parseXML(file *source.File, rootName string) *element {
	decodeAsDeclared(file)
	// Some versions of aGrUM write this comment with a dash too few. As a declaration it is passed over too.
	text := strings.ReplaceAll(file.Text, "\n<!- OUTCOME ", "\n<!  OUTCOME ")
	input := strings.NewReader(text)
	decoder, skipped := xml.NewDecoder(input), 0
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	document := &element{tag: file.At(source.Span{})}
	open := []*element{document}
	for {
		start := int(decoder.InputOffset()) + skipped
		token, err := decoder.Token()
		end, parent := int(decoder.InputOffset())+skipped, open[len(open)-1]
		if errors.Is(err, io.EOF) {
			break
		}
		if fault, ok := errors.AsType[*xml.SyntaxError](err); ok {
			err = errors.New(fault.Msg)
		}
		if err != nil {
			textio.Failf(file.At(textio.Span(max(end-1, 0), end)), "this is not well-formed XML: %s", strings.TrimPrefix(err.Error(), "xml: "))
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{name: strings.ToLower(token.Name.Local), attributes: token.Attr, tag: file.At(textio.Span(start, end))}
			parent.children, open = append(parent.children, e), append(open, e)
			// The decoder would take several times a table's size to copy its numbers, so they bypass it.
			if (e.name == "table" || e.name == "probabilities") && text[end-2] != '/' {
				length := max(strings.IndexAny(text[end:], "<&"), 0)
				e.text, skipped = []string{text[end : end+length]}, skipped+length
				input.Reset(text[end+length:])
			}
		case xml.EndElement:
			parent.end, open = int32(end), open[:len(open)-1]
		case xml.CharData:
			if len(parent.children) == 0 {
				parent.text = append(parent.text, string(token))
			}
		case xml.Comment:
			parent.text = append(parent.text, " ") // it parts two numbers
		}
	}
	if len(document.children) != 1 || document.children[0].name != strings.ToLower(rootName) {
		textio.Failf(document.tag, "expected one root element, <%s>", rootName)
	}
	return document.children[0]
}

func (e *element) all(name string) (found []*element) {
	for _, child := range e.children {
		if strings.EqualFold(child.name, name) {
			found = append(found, child)
		}
	}
	return found
}

// optional returns the only child with a name, or nil if there is none.
func (e *element) optional(name string) *element {
	found := e.all(name)
	if len(found) > 1 {
		textio.Failf(found[1].tag, "this <%s> is one too many", name)
	}
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

func (e *element) one(name string) *element {
	child := e.optional(name)
	if child == nil {
		textio.Failf(e.tag, "this element has no <%s>", name)
	}
	return child
}

// attribute returns the value of an attribute, which is empty if there is none.
func (e *element) attribute(name string) textio.Word {
	for _, a := range e.attributes {
		if strings.EqualFold(a.Name.Local, name) {
			return textio.Word{Text: a.Value, Span: e.tag.Span}
		}
	}
	return textio.Word{Text: "", Span: e.tag.Span}
}

// word returns the text of an element that has nothing else in it.
func (e *element) word() textio.Word {
	if len(e.children) > 0 {
		textio.Failf(e.children[0].tag, "expected text, but found an element")
	}
	return textio.Word{Text: strings.TrimSpace(strings.Join(e.text, "")), Span: e.tag.Span}
}

// words returns the words in the text of an element, which may be nil.
func (e *element) words() (words []textio.Word) {
	if e != nil {
		for text := range strings.FieldsSeq(e.word().Text) {
			words = append(words, textio.Word{Text: text, Span: e.tag.Span})
		}
	}
	return words
}

// weights returns the numbers in the text of an element, with room for as many as are expected.
func (e *element) weights(expected int) []float64 { return e.numbersFrom(0, "a probability", expected) }

// numbers is weights for numbers of either sign.
func (e *element) numbers() []float64 { return e.numbersFrom(math.Inf(-1), "a number", 0) }

func (e *element) numbersFrom(least float64, what string, expected int) []float64 {
	numbers := e.word().Text
	list := make([]float64, 0, min(expected, len(numbers)))
	for text := range strings.FieldsSeq(numbers) {
		x, length := textio.LeadingDecimal(text)
		if length < len(text) || x < least || math.IsNaN(x) {
			at := e.tag
			if i := strings.Index(at.File.Text[at.End:e.end], text); i >= 0 {
				at.Span = textio.Span(int(at.End)+i, int(at.End)+i+len(text))
			}
			textio.Failf(at, "%s is not %s", textio.Shown(text), what)
		}
		list = append(list, x)
	}
	return list
}
