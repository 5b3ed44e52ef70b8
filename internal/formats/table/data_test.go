package table

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/filetest"
	"sdc/internal/formats/internal/textio"
)

func ref(path string, names ...string) Ref { return Ref{path, names} }

func filesOf(text string) *Files { return &Files{Open: filetest.Holding(text)} }

// zipped returns an archive of names and their contents.
func zipped(t testing.TB, parts ...string) string {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(parts); i += 2 {
		w, err := archive.Create(parts[i])
		filetest.Must(t, err)
		_, err = w.Write([]byte(parts[i+1]))
		filetest.Must(t, err)
	}
	filetest.Must(t, archive.Close())
	return packed.String()
}

// workbook returns a .xlsx file of names and sheets, each given as CSV without quotes.
func workbook(t testing.TB, sheets ...string) string {
	var index, links string
	parts := []string{"xl/styles.xml", "<styleSheet/>"}
	for i := 0; i < len(sheets); i += 2 {
		index += fmt.Sprintf(`<sheet name=%q r:id="r%d"/>`, sheets[i], i)
		links += fmt.Sprintf(`<Relationship Id="r%d" Target="s%[1]d.xml"/>`, i)
		rows := ""
		for r, line := range strings.Split(sheets[i+1], "\n") {
			rows += fmt.Sprintf(`<row r="%d">`, r+1)
			for c, cell := range strings.Split(line, ",") {
				switch at := fmt.Sprintf(`r="%c%d"`, 'A'+c, r+1); {
				case cell == "=1":
					rows += `<c ` + at + `><f>1</f><v/></c>`
				case cell == "TRUE":
					rows += `<c ` + at + ` t="b"><v>1</v></c>`
				case textio.IsDecimal(cell):
					rows += `<c ` + at + `><v>` + cell + `</v></c>`
				case cell != "":
					rows += `<c ` + at + ` t="inlineStr"><is><t>` + cell + `</t></is></c>`
				}
			}
			rows += "</row>"
		}
		parts = append(parts, fmt.Sprintf("xl/s%d.xml", i), "<worksheet><sheetData>"+rows+"</sheetData></worksheet>")
	}
	return zipped(t, append(parts, "xl/_rels/workbook.xml.rels", "<Relationships>"+links+"</Relationships>", "xl/workbook.xml",
		`<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets>`+index+"</sheets></workbook>")...)
}

func TestTrialsAsProgramsSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"clean.csv":       "who,seen,won,rt\n10,wet,1,0.5\n9,,0,\n10,dry,1,1.25\n",
		"pandas.csv":      ",who,seen,won,rt\n0,10.0,wet,True,0.5\n1,9.0,,False,\n2,10.0,dry,True,1.25\n",
		"write.csv":       `"","who","seen","won","rt"` + "\n" + `"1",10,"wet",TRUE,0.5` + "\n" + `"2",9,NA,FALSE,NA` + "\n" + `"3",10,"dry",TRUE,1.25`,
		"write-table.txt": `"who" "seen" "won" "rt"` + "\n" + `"1" 10 "wet" TRUE 0.5` + "\n" + `"2" 9 NA FALSE NA` + "\n" + `"3" 10 "dry" TRUE 1.25`,
		"excel.csv":       "\ufeffTrials;;;\r\n\r\nWho;Seen;Won;RT\r\n10;Wet;TRUE;0,5\r\n9;#N/A;FALSE;\r\n10;Dry;TRUE;1,25\r\n;;;\r\n",
		"savetxt.txt":     "# who seen won rt\n1.000000000000000000e+01 wet 1.0e+00 5.0e-01\n9.0e+00 nan 0.0e+00 nan\n1.0e+01 dry 1.0e+00 1.25e+00\n",
		"book.xlsx":       workbook(t, "Notes", "none", "Empty", "", "Trials", "\n,who,seen,won,rt\n,10,wet,TRUE,0.5\n,9,,0\n,10,dry,TRUE,1.25"),
	} {
		opened := 0
		files := &Files{Open: func(path string) (fs.File, error) {
			opened++
			return filetest.Holding(text)(path)
		}}
		labels, err := files.Labels(ref(name, "who"))
		filetest.Must(t, err)
		filetest.Same(t, name, []string{"9", "10"}, labels)
		series := func(column string, w *diagram.Wire) ([]float64, error) { return files.Series(ref(name, column), w) }
		got := fmt.Sprint(series("who", labelled("Who", labels...))) + fmt.Sprint(series("seen", grass)) + fmt.Sprint(series("won", two)) +
			fmt.Sprint(files.Numbers(ref(name, "won", "rt"), two))
		filetest.Same(t, name, "[1 0 1] <nil>[0 -1 2] <nil>[1 0 1] <nil>[1 0.5 0 NaN 1 1.25] <nil>", got)
		filetest.Same(t, name+" is opened", 1, opened)
	}
}

func TestLabelsOfAColumn(t *testing.T) {
	for text, want := range map[string][]string{
		"s\ns2\n s10\nNA\ns1\ns2 \n":          {"s1", "s10", "s2"},
		"s\n010\n002\n-1.50":                  {"-1.5", "002", "010"},
		"s\n1.000000000000000056e-01\n0.1\n2": {"0.1", "2"},
		"s\ne\u0301\né\n'=1":                  {"=1", "é"},
	} {
		got, err := filesOf(text).Labels(ref("a.csv", "s"))
		filetest.Must(t, err)
		filetest.Same(t, text, want, got)
		_, err = filesOf(text).Series(ref("a.csv", "s"), labelled("S", got...))
		filetest.Must(t, err)
	}
	for text, want := range map[string]string{
		"s\nNA\n":                    "the column has no labels",
		"s,n\na,1\ns,n\nb,2":         "a.csv:3:1: this is the header again",
		"s,n\na,1\nb,2\nTotal,3":     "a.csv:4:1: this row is ambiguous: it may give totals",
		"s,n\nr\xe4in,1\nb,2\nc,3\n": "is not UTF-8",
	} {
		_, err := filesOf(text).Labels(ref("a.csv", "s"))
		filetest.Fails(t, text, err, want)
	}
	notice := ""
	_, err := (&Files{Open: filetest.Holding("s\nLeft\nleft"), Notice: func(text string) { notice = text }}).Labels(ref("a.csv", "s"))
	filetest.Must(t, err)
	filetest.Same(t, "notice", "a.csv: Left and left are spelt nearly alike, and are taken as two labels", notice)
}

func TestNumbers(t *testing.T) {
	place := labelled("X.axis", "x", "y")
	for _, c := range []struct {
		path, text string
		components *diagram.Wire
		want       string
	}{
		{"a.csv", "level\n1\n\n50%\n", nil, "[1 NaN 0.5]"},
		{"a.csv", `"","x"` + "\n\"1\",3\n\"2\",4", nil, "[3 4]"},
		{"a.csv", "t,y,x\n1,2,3\n2,,5", place, "[3 2 5 NaN]"},
		{"a.csv", ",0,1\n0,1,\n1,3,4", place, "[1 NaN 3 4]"},
		{"a.csv", "V1,V2\n1,NA\n3,4", two, "[1 NaN 3 4]"},
		{"a.txt", "1.0e+00 2.0e+00\nnan 4.0e+00\n", two, "[1 2 NaN 4]"},
		{"a.npy", npy("<f8", "False", "(2, 1, 2)", 1, math.NaN(), 3, 4), two, "[1 NaN 3 4]"},
		{"a.npz", zipped(t, "arr_0.npy", npy[int16]("<i2", "False", "(2, 1)", 1, 2)), nil, "[1 2]"},
	} {
		got, err := filesOf(c.text).Numbers(ref(c.path), c.components)
		filetest.Same(t, c.text, c.want+" <nil>", fmt.Sprint(got, err))
	}
	for text, want := range map[string]string{
		"t,n\n1,2\n2,inf":      "a.csv:3:3: inf is not a finite number",
		"t,n\n1,1e-400":        "outside the range",
		"t\tn\n1\t1,234\n":     "a.csv:2:3: this number is ambiguous",
		"t,n\n1,2\n2,3\nSum,5": "it may give totals",
	} {
		_, err := filesOf(text).Numbers(ref("a.csv", "n"), nil)
		filetest.Fails(t, text, err, want)
	}
	_, err := filesOf(npy("<f8", "False", "(2, 3)", 1., 2, 3, 4, 5, 6)).Numbers(ref("a.npy"), two)
	_, headerErr := filesOf("0\n1.5\n2.0\n").Numbers(ref("a.csv"), nil)
	filetest.Fails(t, "pandas's header", headerErr, "a.csv:1:1: this line is ambiguous")
	filetest.Fails(t, "a row for each component", err, "a row of 2 numbers for each time")
}

func TestLongAndCountedTables(t *testing.T) {
	for name, text := range map[string]string{
		"long":          "Grass,Weather,n\nwet,rain,7\ndamp,rain,2\ndry,rain,1\ndry,sun,5\ndamp,sun,5\nwet,sun,0",
		"grouped":       "weather,grass,count\nrain,wet,7\nrain,damp,2\nrain,dry,1\nsun,dry,5\nsun,damp,5",
		"R's table":     ",Var1,Var2,Freq\n1,wet,rain,7\n2,damp,rain,2\n3,dry,rain,1\n4,dry,sun,5\n5,damp,sun,5\n6,wet,sun,0",
		"notes":         "Weather,Grass,note,n\nrain,wet,a,7\nrain,damp,,2\nrain,dry,,1\nsun,dry,,5\nsun,damp,,5",
		"no header":     "rain,wet,7\nrain,damp,2\nrain,dry,1\nsun,dry,5\nsun,damp,5",
		"R's matrix":    "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",7,2,1\n\"2\",0,5,5",
		"no row names":  "V1,V2,V3\n7,2,1\n0,5,5",
		"no row labels": ",dry,damp,wet\n1,1,2,7\n2,5,5,0",
		"no columns":    ",V1,V2,V3\nsun,0,5,5\nrain,7,2,1",
		"pandas":        ",0,1,2\n0,7,2,1\n1,0,5,5",
		"no index":      "0,1,2\n7,2,1\n0,5,5",
		"crosstab":      "Grass,sun,rain\nwet,0,7\ndamp,5,2\ndry,5,1",
	} {
		got, err := loaded("a.csv", text, wires(weather), wires(grass), false)
		filetest.Same(t, name, "[7 2 1 0 5 5] <nil>", fmt.Sprint(got, err))
	}
	disease, test := labelled("m.Disease", "no", "yes"), labelled("Test", "no", "yes")
	for corner, want := range map[string]string{
		"Test": "[9 7 2 8]", `Test \ Disease`: "[9 7 2 8]", "Disease": "[9 2 7 8]", "Disease/Test": "[9 2 7 8]", "": "[9 2 7 8]",
	} {
		got, err := loaded("a.csv", corner+",no,yes\nno,9,2\nyes,7,8", wires(disease), wires(test), false)
		filetest.Same(t, corner, want+" <nil>", fmt.Sprint(got, err))
	}
	got, err := loaded("a.csv", "from,to,p\nrain,rain,1\nsun,rain,3\nrain,sun,2\nsun,sun,4", wires(weather), wires(weather), false)
	filetest.Same(t, "one wire twice", "[1 2 3 4] <nil>", fmt.Sprint(got, err))
	got, err = loaded("a.csv", "Two,Bit,n\n0,1,9\n1,0,8", wires(two), wires(bit), false)
	filetest.Same(t, "as many rows as a wide table", "[0 9 8 0] <nil>", fmt.Sprint(got, err))
	_, err = loaded("a.csv", "Weather,Grass,n\nrain,wet,1\nrain,wet,2", wires(weather), wires(grass), false)
	filetest.Fails(t, "twice", err, "a.csv:3:1: the entry (rain, wet) is already given on line 2")
	_, err = loaded("a.csv", "Weather,Grass,n,p\nrain,wet,1,0.5", wires(weather), wires(grass), false)
	filetest.Fails(t, "two columns", err, "several columns have numbers")
	column, err := filesOf("day,a,b\nsun,1,2\nrain,3,4").Table(ref("a.csv", "b"), wires(weather), nil, false)
	filetest.Must(t, err)
	filetest.Same(t, "a named column", []string{"4", "2"}, numbersOf(column.Table))
}

func TestArchives(t *testing.T) {
	arrays := zipped(t, "A.npy", npy("<f8", "False", "(2,)", 1., 2), "B.npy", npy("<f8", "False", "(1, 2)", 3., 4))
	book := workbook(t, "A", "1,2", "Weather", "Weather,p\nsun,4\nrain,3", "Thirds", "0.33300000000000002,0.33300000000000002,0.33300000000000002")
	for text, r := range map[string]Ref{arrays: ref("a.npz", "B"), book: ref("a.xlsx", "weather")} {
		got, err := filesOf(text).Table(r, nil, wires(weather), false)
		filetest.Must(t, err)
		filetest.Same(t, r.Path, []string{"3", "4"}, numbersOf(got.Table))
	}
	thirds, err := filesOf(book).Table(ref("a.xlsx", "Thirds"), nil, wires(three), false)
	filetest.Must(t, err)
	if data, _ := thirds.Table.Floats(); dense.ScaleRows(nil, wires(three), data, thirds.Slack) != nil {
		t.Error("Excel's digits hide the rounding")
	}
	var bomb strings.Builder
	archive := zip.NewWriter(&bomb)
	_, err = archive.CreateRaw(&zip.FileHeader{Name: "A.npy", UncompressedSize64: 1 << 40})
	filetest.Must(t, err)
	filetest.Must(t, archive.Close())
	for _, c := range []struct {
		text string
		r    Ref
		want string
	}{
		{arrays, ref("a.npz"), "the file has the arrays A, B"},
		{arrays, ref("a.npz", "C"), "there is no array C"},
		{arrays[:40], ref("a.npz"), "damaged"},
		{book, ref("a.xlsx"), "any of the sheets A, Weather, Thirds"},
		{book, ref("a.xlsx", "Wether"), "did you mean Weather?"},
		{workbook(t, "S", "\n1,x"), ref("a.xlsx"), "a.xlsx[S]:2:3: x is not a finite number"},
		{workbook(t, "S", "1,=1"), ref("a.xlsx"), "a formula with no saved value"},
		{arrays, ref("a.xlsx"), "no Excel workbook"},
		{bomb.String(), ref("a.npz"), "more than the limit"},
		{bomb.String(), ref("a.xlsx"), "more than the limit"},
	} {
		_, err := filesOf(c.text).Table(c.r, nil, wires(weather), false)
		filetest.Fails(t, c.want, err, c.want)
	}
}

func TestRank(t *testing.T) {
	for text, want := range map[string]int{
		"1,2,3": 1, "1\n2\n3": 1, "a,1\nb,2": 1, "a,b\n1,2": 1, ",0\n0,5\n1,6": 1, "0,1,2\n4,5,6": 1, "1,2\n3,4": 2, "1 2\n3 4": 2,
	} {
		filetest.Same(t, text, want, filesOf(text).Rank(ref("a.csv")))
	}
	filetest.Same(t, ".npy", 1, filesOf(npy("<f8", "False", "(1, 2)", 3., 4)).Rank(ref("a.npy")))
}

func TestSavedValues(t *testing.T) {
	rounds := wires(labelled("h.round", "1", "2"))
	loops := []*diagram.LoopVariable{
		{Name: "day", Wire: weather, Positions: []int{1, 1}}, {Name: "t", Wire: labelled("t", "2", "1"), Positions: []int{0, 1}},
	}
	shown := loops
	rounds[0].Loops = func() []*diagram.LoopVariable { return shown }
	values := []Value{
		{Name: "cost", In: rounds, Table: tensor.New([]int{2}, []float64{3, 4})},
		{Name: "q", In: rounds, Out: wires(two), Table: tensor.New([]int{2, 2}, []float64{0.5, 0.5, 1, 0})},
		{Name: "seen", In: rounds, Out: wires(weather), Table: tensor.New([]int{2, 2}, []float64{0, 1, 1, 0})},
	}
	saved := func(path string, values ...Value) string {
		var text strings.Builder
		filetest.Must(t, SaveValues(&text, path, values))
		return text.String()
	}
	filetest.Same(t, "side by side", "day,t,cost,q.0,q.1,seen\nsun,2,3,0.5,0.5,sun\nsun,1,4,1,0,rain\n", saved("a.csv", values...))
	for _, v := range values {
		texts := map[string]Ref{saved("a.npz", values...): ref("a.npz", v.Name)}
		for _, shown = range [][]*diagram.LoopVariable{loops, loops[1:], nil} {
			texts[saved("a.csv", v)] = ref("a.csv")
		}
		for text, r := range texts {
			back, err := filesOf(text).Table(r, v.In, v.Out, false)
			filetest.Must(t, err)
			filetest.Same(t, text, numbersOf(v.Table), numbersOf(back.Table))
		}
	}
	filetest.Fails(t, "other inputs", SaveValues(new(strings.Builder), "a.csv", []Value{values[0], {Name: "n", Table: tensor.New(nil, []float64{1})}}),
		"cost and n cannot stand side by side")
	for _, path := range [][]int{{2, 0, 1}, {2, -1, 1}} {
		got, err := filesOf(saved("a.npy", Value{Out: wires(grass, grass, grass), Positions: path})).Series(ref("a.npy"), grass)
		filetest.Same(t, "a path", fmt.Sprint(path, nil), fmt.Sprint(got, err))
	}
}

func TestNegligibleEntriesAreSavedAsZero(t *testing.T) {
	tiny, half := tensor.Number{Frac: 0.5, Exp: -5000}, tensor.NumberOf(0.5)
	save := func(entries ...tensor.Number) (string, error) {
		var saved strings.Builder
		err := SaveTable(&saved, "a.npy", wires(weather), wires(two), tensor.FromNumbers([]int{2, 2}, entries))
		return saved.String(), err
	}
	text, err := save(tiny, half, tensor.Number{}, tensor.Number{})
	filetest.Must(t, err)
	got, err := loaded("a.npy", text, wires(weather), wires(two), false)
	filetest.Same(t, "entries", "[0 0.5 0 0] <nil>", fmt.Sprint(got, err))
	_, err = save(half, half, tiny, tiny)
	filetest.Fails(t, "a tiny row", err, "all of the row sun is outside the range")
	_, err = save(half, half, half, tensor.Number{Frac: 0.5, Exp: 5000})
	filetest.Fails(t, "a huge entry", err, "an entry is outside the range")
}
