// The parts of a workbook that its cells refer to: the list of sheets, the shared strings and the styles.

package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sdc/internal/formats/internal/textio"
)

// No real workbook comes near these, and they keep a small archive from filling the memory.
const (
	mostItemsOfAList = 1 << 22 // sheets, styles or shared strings
	mostBytesOfText  = 250e6   // of all cells
)

// A book is an open .xlsx file (ECMA-376).
type book struct {
	path     string
	parts    map[string]*zip.File // by name, in lower case
	sheets   []bookSheet
	strings  []string
	isDate   []bool // for each style
	from1904 bool   // days count from 1904, not from 1900
	// uncomputed is set if the writer has left the formulas for a spreadsheet to compute.
	uncomputed bool
	cells      int // in the parts that have been unpacked
}

type bookSheet struct{ name, part string }

// A link leads from one part to another, whose kind is a word such as "styles".
type link struct{ id, kind, part string }

func openBook(file string, archive *zip.Reader) (*book, error) {
	b := &book{path: file, parts: map[string]*zip.File{}}
	for _, member := range archive.File {
		b.parts[strings.ToLower(strings.ReplaceAll(member.Name, `\`, "/"))] = member
	}
	links, err := b.links("")
	if err != nil {
		return nil, err
	}
	main := b.partOfKind(links, "officeDocument", "xl/workbook.xml")
	if b.member(main) == nil || path.Ext(main) != ".xml" {
		return nil, textio.Errorf(file, "this is no Excel workbook")
	}
	if links, err = b.links(main); err != nil {
		return nil, err
	}
	if err := b.readSheetList(main, links); err != nil {
		return nil, err
	}
	if err := b.readStrings(b.partOfKind(links, "sharedStrings", "xl/sharedStrings.xml")); err != nil {
		return nil, err
	}
	return b, b.readStyles(b.partOfKind(links, "styles", "xl/styles.xml"))
}

func (b *book) member(part string) *zip.File { return b.parts[strings.ToLower(part)] }

// links returns those that lead from a part, or for "" from the archive itself.
func (b *book) links(from string) (links []link, err error) {
	folder, name := path.Split(from)
	err = b.walkIfPresent(folder+"_rels/"+name+".rels", func(e *element) error {
		if !e.is("Relationship") {
			return nil
		}
		part, isAbsolute := strings.CutPrefix(e.attribute("Target"), "/")
		if !isAbsolute {
			part = path.Join(folder, part)
		}
		links = append(links, link{e.attribute("Id"), path.Base(e.attribute("Type")), part})
		return b.checkList(len(links))
	})
	return links, err
}

// partOfKind returns the part that a link of some kind leads to, or else its usual name.
func (b *book) partOfKind(links []link, kind, usual string) string {
	for _, l := range links {
		if l.kind == kind && b.member(l.part) != nil {
			return l.part
		}
	}
	return usual
}

func (b *book) readSheetList(main string, links []link) error {
	parts := map[string]string{}
	for _, l := range links {
		parts[l.id] = l.part
	}
	return b.walk(main, func(e *element) error {
		switch {
		case e.is("sheet") && e.attribute("id") != "": // one of macros has no part
			b.sheets = append(b.sheets, bookSheet{e.attribute("name"), parts[e.attribute("id")]})
		case e.is("workbookPr") && e.isIn("workbook"):
			b.from1904, _ = strconv.ParseBool(e.attribute("date1904"))
		case e.is("calcPr"):
			b.uncomputed, _ = strconv.ParseBool(e.attribute("fullCalcOnLoad"))
		}
		return b.checkList(len(b.sheets))
	})
}

func (b *book) readStrings(part string) error {
	if member := b.member(part); member != nil && member.UncompressedSize64 > mostBytesOfText {
		return b.tooMuchText()
	}
	var text []byte
	return b.walkIfPresent(part, func(e *element) error {
		if e.isText() {
			text = append(text, e.text...)
		} else if e.is("si") {
			b.strings, text = append(b.strings, withControls(string(text))), text[:0]
		}
		return b.checkList(len(b.strings))
	})
}

var controlCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`) })

// withControls puts back the characters that a workbook spells by their codes, as _x000D_ for a carriage return.
func withControls(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return controlCode().ReplaceAllStringFunc(text, func(code string) string {
		number, _ := strconv.ParseUint(code[2:6], 16, 16)
		return string(rune(number))
	})
}

// readStyles finds the styles that show a number as a date or a time.
func (b *book) readStyles(part string) error {
	literal := regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	showsDate := map[string]bool{}
	return b.walkIfPresent(part, func(e *element) error {
		switch id := e.attribute("numFmtId"); {
		case e.is("numFmt") && e.isIn("numFmts"):
			showsDate[id] = strings.ContainsAny(literal.ReplaceAllString(e.attribute("formatCode"), ""), "ymdhsYMDHS")
		case e.is("xf") && e.isIn("cellXfs"):
			isDate, isDefined := showsDate[id]
			if n, _ := strconv.Atoi(id); !isDefined { // it is built in; those from 27 and from 50 are East Asian
				isDate = 14 <= n && n <= 22 || 27 <= n && n <= 36 || 45 <= n && n <= 47 || 50 <= n && n <= 58
			}
			b.isDate = append(b.isDate, isDate)
		}
		return b.checkList(len(b.isDate) + len(showsDate))
	})
}

func (b *book) checkList(length int) error {
	if length > mostItemsOfAList {
		return textio.Errorf(b.path, "it is past the limit of 4 million different texts").WithHint("save the sheet as CSV")
	}
	return nil
}

func (b *book) tooMuchText() error {
	return textio.Errorf(b.path, "its cells hold more than the limit of 250 MB of text").WithHint("save the sheet as CSV")
}

// walk visits each element of a part when it ends.
func (b *book) walk(part string, visit func(*element) error) error {
	damaged := func(why error) error { return damagedPart(b.path, part, why) }
	member := b.member(part)
	if member == nil {
		return damaged(errors.New("it is missing"))
	}
	contents, err := unpack(b.path, member)
	if err != nil {
		return err
	}
	// Counting is many times quicker than reading, so too many cells are refused at once.
	if b.cells += bytes.Count(contents, []byte("</c>")); b.cells > maxCells {
		return tooManyCells(b.path)
	}
	return walkXML(contents, damaged, visit)
}

func (b *book) walkIfPresent(part string, visit func(*element) error) error {
	if b.member(part) == nil {
		return nil
	}
	return b.walk(part, visit)
}
