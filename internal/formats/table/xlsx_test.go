package table

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"sdc/internal/formats/internal/filetest"
)

const someStrings = `<sst count="-1"><si><t>wet</t></si><si><r><t>d</t></r><r><t>ry</t></r><rPh><t>so</t><r><t>und</t></r></rPh></si><si><t/></si></sst>`

// sheetOf returns a workbook with one sheet, whose style 1 is a date, 2 a time and 3 a number of days.
func sheetOf(t testing.TB, rows, sharedStrings string) string {
	return zipped(t,
		"xl/workbook.xml", `<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Target="/xl/worksheets/sheet1.xml"/></Relationships>`,
		"xl/styles.xml", `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd\ hh:mm"/>`+
			`<numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>`+
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml", sharedStrings,
		"xl/worksheets/sheet1.xml", "<worksheet><sheetData>"+rows+"</sheetData></worksheet>")
}

func TestCellsOfAWorkbook(t *testing.T) {
	for rows, want := range map[string]string{
		`<row><c t="s"><v>0</v></c><c/><c t="s" s="1"><v>1</v></c></row><row/><row><c><v>2</v></c></row>`:                                       "wet,,dry\n,,\n2,,\n",
		`<row r="2"><c r="B2" t="inlineStr"><is><r><t>a,</t></r><r><t>b</t></r></is></c></row><row r="1048576"><c r="XFD1048576" s="1"/></row>`: "\n\"a,b\"\n",
		`<row><c s="1"><v>45000</v></c><c s="2"><v>45000.354166666664</v></c><c s="3"><v>1.5</v></c></row>`:                                     "2023-03-15,2023-03-15T08:30:00,1.5\n",
		`<row><c><f>1+1</f></c><c t="str"><f>""</f><v/></c><c t="e"><v>#N/A</v></c><c><f>2</f><v>2</v></c></row>`:                               "=a formula with no saved value,,#N/A,2\n",
		`<row><c s="2"><v>0.75</v></c><x:c t='inlineStr'><is><t>a&amp;<![CDATA[<&>]]>_x0041__x005F_x0041_</t></is></x:c></row>`:                 "18:00:00,a&<&>A_x0041_\n",
		`<row><c t="inlineStr"><v>1.0</v><is><t>1.</t></is></c><c s="1"><v>1</v></c></row>`:                                                     "1.,1900-01-01\n",
		// pandas merges the cells of an outer index.
		`<row><c t="s"><v>0</v></c><c><v>1</v></c></row><row><c/><c><v>2</v></c></row><row><c/><c><v>3</v></c></row><mergeCell ref="A1:A2"/>`: "wet,1\nwet,2\n,3\n",
	} {
		sheets, err := readWorkbook(filetest.Holding(sheetOf(t, rows, someStrings)), "a.xlsx")
		filetest.Must(t, err)
		filetest.Same(t, rows, want, sheets[0].file.Text)
	}
}

func TestPartsAreFoundByTheirLinks(t *testing.T) {
	sheets, err := readWorkbook(filetest.Holding(zipped(t,
		"_rels/.rels", `<Relationships><Relationship Type="http://a/officeDocument" Target="b/book.xml"/></Relationships>`,
		`b\book.xml`, `<workbook><sheets><sheet name="S" r:id="a"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>`,
		"b/_rels/book.xml.rels", `<Relationships><Relationship Id="a" Target="s.xml"/><Relationship Type="http://a/sharedStrings" Target="t.xml"/></Relationships>`,
		"b/t.xml", someStrings,
		"b/s.xml", `<sheetData><row><c t="s"><v>0</v></c><c><f>1+1</f><v>0</v></c><c><f>1+1</f><v>2</v></c><c><v>0</v></c></row></sheetData>`)), "a.xlsx")
	filetest.Must(t, err)
	filetest.Same(t, "cells", "wet,=a formula with no saved value,2,0\n", sheets[0].file.Text)
}

func TestBlankRowsOfAWorkbook(t *testing.T) {
	for rows, want := range map[string][]float64{
		"trial,x\n1,5\n2,6\n\n1,7\n\n2,8": {5, 6, 7, 8},
		",x\n,5\n,\n,6":                   {5, math.NaN(), 6},
		"trial,x\n1,5\n\n3,6":             nil,
		"y,x\n0.5,5\n\n1.5,6":             nil,
	} {
		got, err := filesOf(workbook(t, "S", rows)).Numbers(ref("a.xlsx", "x"), nil)
		if want == nil {
			filetest.Fails(t, rows, err, "it may be a blank line, or a time at which every value is missing")
		}
		filetest.Same(t, rows, fmt.Sprint(want), fmt.Sprint(got))
	}
}

func TestNotesBesideATable(t *testing.T) {
	book := workbook(t, "Read me", "From the survey", "S", "Weather,1,0,Remarks\nsun,1,2,checked\nrain,3,4")
	noted, err := filesOf(book).Table(ref("a.xlsx"), wires(weather), wires(two), false)
	filetest.Must(t, err)
	got, _ := noted.Table.Floats()
	filetest.Same(t, "entries", []float64{4, 3, 2, 1}, got)
	_, err = filesOf("Weather,1,0,icy\nsun,1,2,\nrain,3,4,5").Table(ref("a.csv"), wires(weather), wires(two), false)
	filetest.Fails(t, "a column of numbers", err, "icy is not a value")
}

func TestDamagedWorkbooks(t *testing.T) {
	long := "<sst><si><t>" + strings.Repeat("x", 1<<20) + "</t></si></sst>"
	for _, c := range []struct{ rows, sharedStrings, want string }{
		{`<row><c r="A1" t="s"><v>-1</v></c></row>`, someStrings, "a.xlsx[S]: the cell A1 is damaged"},
		{`<row><c r="A1" t="s"><v>3</v></c></row>`, someStrings, "the cell A1 is damaged"},
		{`<row><c r="B1"><v>1</v></c><c r="A1"><v>2</v></c></row>`, someStrings, "the cell A1 is damaged"},
		{`<row><c r="ZZZZZZZZZZZZZZZ1"><v>1</v></c></row>`, someStrings, "is damaged"},
		{`<row r="2"><c><v>1</v></c></row><row r="1"><c><v>2</v></c></row>`, someStrings, "the row 1 is damaged"},
		{`<row><c><v>1</v></c></row><<row><c><v>2</v></c></row>`, someStrings, "is damaged: its tags do not match"},
		{`<row r="1048577"><c><v>1</v></c></row>`, someStrings, "past Excel's limit"},
		{`<row r="1000000"><c r="XFD1"><v>1</v></c></row>`, someStrings, "past the limit"},
		{strings.Repeat("<a>", 200), someStrings, "nested too deep"},
		{strings.Repeat(" ", 5<<20), someStrings, "far too long"},
		{"<row>" + strings.Repeat(`<c t="s"><v>0</v></c>`, 300) + "</row>", long, "more than the limit"},
	} {
		_, err := readWorkbook(filetest.Holding(sheetOf(t, c.rows, c.sharedStrings)), "a.xlsx")
		filetest.Fails(t, c.want, err, c.want)
	}
}

// FuzzWorkbook changes the parts, since a change to the archive itself only breaks its checksums.
func FuzzWorkbook(f *testing.F) {
	f.Add(`<row r="1"><c r="A1" t="s"><v>1</v></c><c r="B1" s="2"><f>A1</f><v>0.5</v></c></row>`, someStrings)
	f.Add(`<row><c t="inlineStr"><is><t>x</t></is></c></row><row><c t="b"><v>1</v></c></row>`, "")
	f.Fuzz(func(t *testing.T, rows, sharedStrings string) {
		if labels, err := filesOf(sheetOf(t, rows, sharedStrings)).Labels(ref("a.xlsx")); !filetest.Refused(t, err) && len(labels) == 0 {
			t.Error("no labels")
		}
	})
}

func FuzzPartsOfAWorkbook(f *testing.F) {
	f.Add(`<workbook><workbookPr date1904="1"/><sheet name="S" r:id="a"/><calcPr fullCalcOnLoad="1"/></workbook>`,
		`<Relationships><Relationship Id="a" Type="x/styles" Target="s.xml"/></Relationships>`,
		`<w><numFmts><numFmt numFmtId="164" formatCode="yy"/></numFmts><cellXfs><xf numFmtId="164"/></cellXfs>`+
			`<sheetData><row><c><v>1.5</v></c></row><row><c/><c><v>2</v></c></row></sheetData><mergeCell ref="A1:B2"/></w>`)
	f.Fuzz(func(t *testing.T, main, links, sheet string) {
		book := zipped(t, "xl/workbook.xml", main, "xl/_rels/workbook.xml.rels", links, "xl/s.xml", sheet)
		_, err := filesOf(book).Table(ref("a.xlsx"), wires(two), wires(two), false)
		filetest.Refused(t, err)
	})
}

func FuzzNpz(f *testing.F) {
	fuzzTable(f, "a.npz", zipped(f, "A.npy", npy("<f8", "False", "(2, 2)", 1., 2, 3, 4)))
}
