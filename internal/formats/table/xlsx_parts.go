// The parts of a workbook that its cells refer to: the list of sheets, the shared strings and the styles.

package table

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"sdc/internal/formats/internal/textio"
)

// A book is an open .xlsx file (ECMA-376).
type book struct {
	path     string
	parts    map[string]*zip.File // by name, in lower case
	sheets   []bookSheet
	strings  []string
	isDate   []bool // for each style
	from1904 bool   // days count from 1904, not from 1900
}

type bookSheet struct{ name, part string }

func openBook(file string, archive *zip.Reader) (*book, error) {
	b := &book{path: file, parts: map[string]*zip.File{}}
	for _, member := range archive.File {
		b.parts[strings.ToLower(member.Name)] = member
	}
	if b.parts["xl/workbook.xml"] == nil {
		return nil, textio.Errorf(file, "this is no Excel workbook")
	}
	targets := map[string]string{}
	err := b.walk("xl/_rels/workbook.xml.rels", func(e element) error {
		if target := e.attribute("Target"); strings.HasPrefix(target, "/") {
			targets[e.attribute("Id")] = target[1:]
		} else if target != "" {
			targets[e.attribute("Id")] = path.Join("xl", target)
		}
		return nil
	})
	if err == nil {
		err = b.walk("xl/workbook.xml", func(e element) error {
			switch e.name {
			case "sheet":
				b.sheets = append(b.sheets, bookSheet{e.attribute("name"), targets[e.attribute("id")]})
			case "workbookPr":
				b.from1904, _ = strconv.ParseBool(e.attribute("date1904"))
			}
			return nil
		})
	}
	if err == nil && b.parts["xl/sharedstrings.xml"] != nil {
		err = b.readStrings()
	}
	if err == nil && b.parts["xl/styles.xml"] != nil {
		err = b.readStyles()
	}
	return b, err
}

func (b *book) readStrings() error {
	var text strings.Builder
	return b.walk("xl/sharedStrings.xml", func(e element) error {
		if e.isText() {
			text.Write(e.text)
		} else if e.name == "si" {
			b.strings = append(b.strings, text.String())
			text.Reset()
		}
		return nil
	})
}

// readStyles finds the styles that show a number as a date or a time.
func (b *book) readStyles() error {
	literal := regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	codes := map[string]string{}
	return b.walk("xl/styles.xml", func(e element) error {
		switch id := e.attribute("numFmtId"); {
		case e.name == "numFmt" && e.parent == "numFmts":
			codes[id] = strings.ToLower(literal.ReplaceAllString(e.attribute("formatCode"), ""))
		case e.name == "xf" && e.parent == "cellXfs":
			n, _ := strconv.Atoi(id)
			builtIn := 14 <= n && n <= 22 || 45 <= n && n <= 47
			b.isDate = append(b.isDate, builtIn || strings.ContainsAny(codes[id], "ymdhs"))
		}
		return nil
	})
}

// An element is one of XML, without its children.
type element struct {
	name, parent string
	attributes   []xml.Attr
	text         []byte
}

func (e element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// isText reports whether e is a piece of a string, as opposed to a guide to its sound.
func (e element) isText() bool { return e.name == "t" && e.parent != "rPh" }

// No real workbook comes near these, and they keep a small archive from filling the memory.
const (
	mostDepth         = 100
	mostBytesOfAnItem = 1 << 22 // a tag, or a text
	mostItemsOfAList  = 1 << 22 // sheets, styles or shared strings
	mostBytesOfText   = 250e6   // of all cells
)

func (b *book) tooMuchText() error {
	return textio.Errorf(b.path, "its cells hold more than the limit of 250 MB of text").WithHint("save the sheet as CSV")
}

// walk visits each element of a part when it ends. It reads the part as a stream, since a sheet's XML is many times
// the size of its numbers.
func (b *book) walk(part string, visit func(element) error) error {
	damaged := func(why error) error {
		return textio.Errorf(b.path, "its part %s is damaged: %v", textio.Shown(part), why)
	}
	member := b.parts[strings.ToLower(part)]
	if member == nil {
		return damaged(errors.New("it is missing"))
	}
	packed, err := member.Open()
	if err != nil {
		return damaged(err)
	}
	defer packed.Close()
	input := &io.LimitedReader{R: packed}
	decoder := xml.NewDecoder(bufio.NewReader(input))
	open, bytesOfText := []element{{}}, 0
	for {
		inner := &open[len(open)-1]
		input.N = mostBytesOfAnItem
		token, err := decoder.Token()
		switch {
		case input.N == 0 || len(inner.text) > mostBytesOfAnItem || len(open) > mostDepth:
			return damaged(errors.New("an item is far too long, or nested too deep"))
		case len(b.sheets)+len(b.isDate)+len(b.strings) > mostItemsOfAList:
			return textio.Errorf(b.path, "it is past the limit of 4 million different texts").WithHint("save the sheet as CSV")
		case bytesOfText > mostBytesOfText:
			return b.tooMuchText()
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return damaged(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, element{name: token.Name.Local, parent: inner.name, attributes: token.Attr})
		case xml.CharData:
			if inner.name == "t" || inner.name == "v" {
				inner.text, bytesOfText = append(inner.text, token...), bytesOfText+len(token)
			}
		case xml.EndElement:
			open = open[:len(open)-1]
			if err := visit(*inner); err != nil {
				return err
			}
		}
	}
}
