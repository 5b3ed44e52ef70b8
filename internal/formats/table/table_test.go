package table

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/filetest"
	"sdc/internal/source"
)

var (
	weather = labelled("Weather", "rain", "sun")
	grass   = labelled("Grass", "wet", "damp", "dry")
	two     = numbered("Two", 2)
	bit     = numbered("Bit", 2)
	three   = numbered("Three", 3)
)

func loaded(path, text string, in, out diagram.Type, outputsFirst bool) ([]float64, error) {
	table, err := loadTable(filetest.Holding(text), path, in, out, outputsFirst)
	if err != nil {
		return nil, err
	}
	data, _ := table.Floats()
	return data, nil
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"bare":            "0.7,0.2,0.1\n0,0.5,0.5",
		"header":          "dry,wet,damp\n0.1,0.7,0.2\n0.5,0,0.5\n",
		"labels":          "sun,0,0.5,0.5\nrain,0.7,0.2,0.1\n",
		"both":            ",dry,wet,damp\nsun,0.5,0,0.5\nrain,0.1,0.7,0.2\n",
		"labels last":     "dry,wet,damp,weather\n0.5,0,0.5,sun\n0.1,0.7,0.2,rain\n",
		"no corner":       "\"wet\",\"damp\",\"dry\"\n\"rain\",0.7,0.2,0.1\n\"sun\",0,0.5,0.5\n",
		"row numbers":     ",Weather,wet,damp,dry\n0,sun,0,0.5,0.5\n1,rain,0.7,0.2,0.1\n",
		"semicolons":      "\ufeffx;wet;damp;dry\r\nrain;0,7;0,2;0,1\r\nsun;0;0,5;0,5\r\n;;;\r\n\r\n",
		"bare semicolons": "Table 1, as fitted\n0,7;0,2;0,1\n0;0,5;0,5\n",
		"tabs":            "\twet\tdamp\tdry\nrain\t0,7\t0,2\t0,1\nsun\t0\t0,5\t0,5\n",
		"quoted commas":   `"0,7","0,2","0,1"` + "\n" + `0,"0,5","0,5"`,
		"sep":             "sep=;\n0.7;0.2;0.1\n0;0.5;0.5\n",
		"titles":          "Lawn survey,,,\nMay 4, 2020\n\nx,wet,damp,dry,\nrain,0.7,0.2,0.1,\n\nsun,0,0.5,0.5,\n",
		"a year as title": "2020\nx,wet,damp,dry\nrain,0.7,0.2,0.1\nsun,0,0.5,0.5\n",
		"spaces and case": " x , WET ,  Damp, \"dry\"\n Rain , 0.7 , 0.2 , 0.1 \n SUN\u00a0, 0, .5, 5E-1\n",
		"margin":          ",,,,\n,,wet,damp,dry\n,rain,0.7,0.2,0.1\n,sun,0,0.5,0.5\n",
		"savetxt":         "# wet damp dry\n7.0e-01 2.0e-01 1.0e-01\n0.0e+00 5.0e-01 5.0e-01\n",
		"per cent":        "70%,20%,10%\r0%,50 %,50.0%\r",
		"UTF-16":          "\xff\xfe" + strings.Join(strings.Split("0.7\t0.2\t0.1\r\n0\t0.5\t0.5", ""), "\x00") + "\x00",
	} {
		got, err := loaded("a.csv", text, wires(weather), wires(grass), false)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		filetest.Same(t, name, []float64{0.7, 0.2, 0.1, 0, 0.5, 0.5}, got)
	}
}

func TestCSVLayouts(t *testing.T) {
	cafe := labelled("Place", "café", "=home", "5\" disk")
	for _, c := range []struct {
		text    string
		in, out diagram.Type
		want    []float64
	}{
		{"0,1\n1,0", wires(two), wires(bit), []float64{0, 1, 1, 0}},
		{"0,1\n2,3\n4,5", wires(two), wires(bit), []float64{2, 3, 4, 5}},
		{"1,0,1\n0,2,3", wires(two), wires(bit), []float64{2, 3, 0, 1}},
		{",1,0\n1,4,5\n0,2,3", wires(two), wires(bit), []float64{3, 2, 5, 4}},
		{"2,0,1\n7,8,9", nil, wires(three), []float64{8, 9, 7}},
		{"p,q\n0.5,0.5\n1,0", wires(two), wires(bit), []float64{0.5, 0.5, 1, 0}},
		{"Two,Bit\n0,1\n1,1", wires(two), wires(bit), []float64{0, 1, 0, 1}},
		{"Grass,Weather\ndry,sun\nwet,rain", wires(weather), wires(grass), []float64{1, 0, 0, 0, 0, 1}},
		{"2\n0", wires(two), wires(three), []float64{0, 0, 1, 1, 0, 0}},
		{"sun,dry\nrain,wet", wires(weather), wires(grass), []float64{1, 0, 0, 0, 0, 1}},
		{"A path\nt,state\n1,rain\n0,sun", wires(two), wires(weather), []float64{0, 1, 1, 0}},
		{"Bit,Two,value\n0,0,1\n1,0,2\n0,1,3\n1,1,4", wires(two, bit), nil, []float64{1, 2, 3, 4}},
		{"\"(sun, 0)\",3\nsun 1,4\nrain 0,1\nrain 1,2", wires(weather, bit), nil, []float64{1, 2, 3, 4}},
		{"\"sun,0\",sun 1,rain 0,rain 1\n3,4,1,2", nil, wires(weather, bit), []float64{1, 2, 3, 4}},
		{"0.3\n0.7", nil, wires(weather), []float64{0.3, 0.7}},
		{",0\nsun,7\nrain,3", nil, wires(weather), []float64{3, 7}},
		{"sep=;\n1,5\n2,5", nil, wires(weather), []float64{1.5, 2.5}},
		{"0,3\n0,7", nil, wires(weather), []float64{0.3, 0.7}},
		{"Weather,p\nsun,0.7\nrain,0.3", nil, wires(weather), []float64{0.3, 0.7}},
		{"sun,rain\n-1,−2", wires(weather), nil, []float64{-2, -1}},
		{"value\n2.5", nil, nil, []float64{2.5}},
		{"1,250;0,5", nil, wires(two), []float64{1.25, 0.5}},
		{"5\" disk,CAFE\u0301,=home\n3,1,2", nil, wires(cafe), []float64{1, 2, 3}},
	} {
		got, err := loaded("a.csv", c.text, c.in, c.out, false)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
			continue
		}
		filetest.Same(t, c.text, c.want, got)
	}
	got, err := loaded("a.csv", ",sun,rain\nwet,2,1\ndamp,4,3\ndry,6,5", wires(weather), wires(grass), true)
	filetest.Must(t, err)
	filetest.Same(t, "outputs first", []float64{1, 3, 5, 2, 4, 6}, got)
}

func TestCSVFaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "a.csv: the file is empty",
		"1,2,3":                                 "a.csv:1:1: the table has 1 row, but Weather -> Grass needs 2",
		"1,2,3\n1,2,3\n1,2,3":                   "the table has 3 rows",
		"1,2\n3,4":                              "a.csv:1:1: this row has 2 cells, but Weather -> Grass needs 3 numbers in a row",
		"1,2\n3,4\n5,6":                         "would fit transposed",
		"1,2,3\n4,5":                            "a.csv:2:1: this row has 2 cells, but the first has 3",
		"1,,3\n4,5,6":                           "a.csv:1:3: this cell is empty",
		"1,2,3\n4,nan,6":                        "a.csv:2:3: nan is not a finite number",
		"1,2,inf\n4,5,6":                        "a.csv:1:5: inf is not a finite number",
		"x,y,z\n1,2,3\n4,5,6":                   "a.csv:1:1: x is not a label of Grass (its labels are wet, damp, dry)",
		"wet,dump,dry\n1,2,3\n4,5,6":            "a.csv:1:5: dump is not a label of Grass (did you mean damp?)",
		"wet,wet,dry\n1,2,3\n4,5,6":             "a.csv:1:5: the column wet is given twice",
		"wet,dry\n1,2,3\n4,5,6":                 "a.csv:1:1: the header has 2 labels",
		"rain,1,2,3\nrain,4,5,6":                "a.csv:2:1: the row rain is given twice",
		"x,wet,damp,dry\nrain,1,2,3":            "the row sun is missing",
		"rain,1,2,3\nsnow,4,5,6":                "a.csv:2:1: snow is not a label of Weather",
		"r\xe4in,1,2,3\nsun,4,5,6":              "is not UTF-8",
		"1\t1,234\t3\n4\t5\t6":                  "a.csv:1:3: this number is ambiguous",
		"1;1.234;3\n4;0,5;6":                    "a.csv:1:3: this number is ambiguous",
		"1;1.234,5;3\n4;5;6":                    "without thousands separators",
		"1,\"2,3\n4,5,6":                        "a.csv:1:1: a quoted cell must end",
		"rain,wet\nsun,dyr":                     "a.csv:2:5: dyr is not a label of Grass",
		"rain,wet\nsun,dry\nrain,dry":           "a.csv:3:1: the row rain is given twice",
		"1\x00,\x002\x00":                       "byte-order mark",
		"x,wet,damp,dry\nrain,a,b,c\nsun,1,2,3": "a.csv:2:6: a is not a finite number",
	} {
		_, err := loaded("a.csv", text, wires(weather), wires(grass), false)
		filetest.Fails(t, text, err, want)
	}
	for text, want := range map[string]string{
		"1,0\n0.5,0.5\n0,1":           "a.csv:1:1: this row is ambiguous",
		"a,b\n0,0\n1,1":               "a.csv:1:1: the table is ambiguous",
		"Two,0,1\n0,0.5,0.5":          "the row 1 is missing",
		"0,0,1\n0,0.5,0.5\n1,0.5,0.5": "the row 0 is given twice",
		",1,2\n1,0.5,0.5\n2,0.5,0.5":  "a.csv:1:4: 2 is not a value of Bit, whose values are 0 to 1",
	} {
		_, err := loaded("a.csv", text, wires(two), wires(bit), false)
		filetest.Fails(t, text, err, want)
	}
	_, err := loaded("a.csv", "1,0\n0,1", wires(two), wires(three), false)
	filetest.Fails(t, "too narrow, and no points", err, "needs 3 numbers")
	_, err = loaded("a.csv", "snow,0.1\nrain,0.2\nsun,0.7", wires(weather), nil, false)
	filetest.Fails(t, "a row too many is no header", err, "a.csv:1:1: snow is not a label of Weather")
	_, err = loaded("a.csv", "1,2\n3,4", nil, wires(weather), false)
	filetest.Fails(t, "a matrix is no column of decimals", err, "a.csv:1:2: this comma is ambiguous")
	_, err = loaded("a.csv", "rain,0.3\nsnow,0.7", nil, wires(weather), false)
	filetest.Fails(t, "a state in a column", err, "a.csv:2:1: snow is not a label of Weather")
	_, err = loaded("a.csv", "0.3\n0.6\n0.1", nil, wires(weather), false)
	filetest.Fails(t, "a long column", err, "the table has 3 rows, but 1 -> Weather needs 2")
	_, err = loaded("a.csv", "Ab,AB\n1,2", nil, wires(labelled("W", "ab", "AB")), false)
	filetest.Fails(t, "two labels fit", err, "Ab is ambiguous: it fits the labels ab, AB of W")
	_, err = loaded("a.csv", "0", nil, slices.Repeat(wires(two), 70), false)
	filetest.Fails(t, "huge", err, "past the limit")
}

var awkwardLabels = []string{
	"a", "A", "b c", "b", "c", " a", "0", "1", "2", "-1", "1.0", "0.5", "2,0.5", "=1+1", "'=1+1", "'a", "+", "@x", "-x", "", " ", "x;y", "x\ty",
	"x|y", `"q"`, "é", "e\u0301", "NA", "_", "two\nlines", "W0", "value", "# a", "sep=;", "50%", "inf",
}

func randomType(random *rand.Rand) (t diagram.Type) {
	for range random.IntN(3) {
		w := numbered("W"+strconv.Itoa(random.IntN(3)), 1+random.IntN(3))
		if random.IntN(3) > 0 {
			for _, i := range random.Perm(len(awkwardLabels))[:w.Size] {
				w.Labels = append(w.Labels, awkwardLabels[i])
			}
		}
		t = append(t, w)
	}
	return t
}

func numbersOf(t *tensor.Table) (texts []string) {
	for i := range t.Len() {
		texts = append(texts, string(t.At(i).Append(nil, -1)))
	}
	return texts
}

func TestSavedTablesReadBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		in, out := randomType(random), randomType(random)
		height, width := int(in.Entries()), int(out.Entries())
		numbers, kind := make([]tensor.Number, height*width), random.IntN(4)
		for i := range numbers {
			numbers[i] = []tensor.Number{
				{}, tensor.NumberOf(float64(random.IntN(3))), tensor.NumberOf(random.NormFloat64()),
				tensor.NumberOf(random.Float64()).Mul(tensor.Number{Frac: 0.5, Exp: random.Int64N(30000) - 15000}),
			}[kind]
		}
		for r := 0; kind == 0 && r < height; r++ {
			numbers[r*width+random.IntN(width)] = tensor.NumberOf(1)
		}
		table := tensor.FromNumbers(slices.Concat(in, out).Sizes(), numbers)
		for _, path := range []string{"a.csv", "a.tsv", "a.json", "a.npy"} {
			var saved strings.Builder
			err := SaveTable(&saved, path, in, out, table)
			if _, exact := table.Floats(); path == "a.npy" && !exact {
				continue
			}
			filetest.Must(t, err)
			back, err := loadTable(filetest.Holding(saved.String()), path, in, out, false)
			if err != nil {
				t.Fatalf("%s: %v\n%s", arrow(in, out), err, &saved)
			}
			filetest.Same(t, saved.String(), numbersOf(table), numbersOf(back))
		}
	}
}

func TestSavedText(t *testing.T) {
	sums := labelled("Sum", "=1+1", "-1")
	tiny, err := tensor.ParseNumber("1.2e-4000")
	filetest.Must(t, err)
	numbers := tensor.FromNumbers([]int{2, 2}, []tensor.Number{tiny, tensor.NumberOf(0.5), {}, tensor.NumberOf(math.Inf(-1))})
	for _, c := range []struct {
		path  string
		table *tensor.Table
		want  string
	}{
		{"a.csv", numbers, "Sum,0,1\n'=1+1,1.2e-4000,0.5\n-1,0,-inf\n"},
		{"a.csv", tensor.New([]int{2, 2}, []float64{0, 1, 1, 0}), "Sum,Two\n'=1+1,1\n-1,0\n"},
		{"a.json", numbers, `{"kind":"value","inputs":[{"wire":"Sum","labels":["=1+1","-1"]}],` +
			`"outputs":[{"wire":"Two","labels":["0","1"]}],"values":[1.2e-4000,0.5,0,"-inf"]}` + "\n"},
	} {
		var saved strings.Builder
		filetest.Must(t, SaveTable(&saved, c.path, wires(sums), wires(two), c.table))
		filetest.Same(t, c.path, c.want, saved.String())
	}
}

func TestJSONTables(t *testing.T) {
	table := func(labels, values string) string {
		return `{"inputs": [{"labels": [` + labels + `]}], "outputs": [{"labels": ["0", "1"]}], "values": [` + values + `]}`
	}
	got, err := loaded("a.json", table(`"sun", "rain"`, "3, 4,\n 1, 2"), wires(weather), wires(two), false)
	filetest.Must(t, err)
	filetest.Same(t, "labels decide the order", []float64{1, 2, 3, 4}, got)
	for text, want := range map[string]string{
		table(`"rain", "snow"`, "1,2,3,4"):    "snow is not a label of Weather",
		table(`"rain", "rain"`, "1,2,3,4"):    "the label rain twice",
		table(`"rain"`, "1,2"):                "axis 1 has 1 label, but Weather has 2",
		table(`"rain", "sun"`, "1,2,3"):       "has 3 values, but Weather -> Two needs 4",
		table(`"rain", "sun"`, `1,2,3,"inf"`): `value 4 is "inf"`,
		`{"values": [1]}`:                     "0 inputs and 0 outputs",
		"[[1, 2], [3, 4]]":                    "a JSON table is an object",
		"{\n]":                                "a.json:2:1: this is not JSON",
	} {
		_, err := loaded("a.json", text, wires(weather), wires(two), false)
		filetest.Fails(t, text, err, want)
	}
}

func TestScaleRows(t *testing.T) {
	data := []float64{0.1, 0.2, 0.7, 0.333, 0.333, 0.333}
	if err := dense.ScaleRows(wires(weather), wires(grass), data, nil); err != nil {
		t.Fatal(err)
	}
	filetest.Same(t, "an exact row", []float64{0.1, 0.2, 0.7}, data[:3])
	filetest.Near(t, "a scaled row", []float64{1. / 3, 1. / 3, 1. / 3}, data[3:])
	filetest.Same(t, "off", "the row sun sums to 0.996, not 1", dense.ScaleRows(wires(weather), wires(two), []float64{1, 0, 0.5, 0.496}, nil).Message)
	filetest.Same(t, "transposed", "the row rain sums to 1.1, not 1; the table would fit transposed",
		dense.ScaleRows(wires(weather), wires(two), []float64{0.9, 0.2, 0.1, 0.8}, nil).Message)
	filetest.Same(t, "a state", "the table sums to 2, not 1", dense.ScaleRows(nil, wires(two), []float64{1, 1}, nil).Message)
}

func TestTextFromNumPy(t *testing.T) {
	const log = "# t,n\n2.000000000000000000e+00,0\n0.000000000000000000e+00,1\n"
	got, err := loadLog(filetest.Holding(log), "log.csv", "t", three)
	filetest.Must(t, err)
	filetest.Same(t, "the first column", []int{2, 0}, got)
	_, err = loadLog(filetest.Holding("1.000000000000000001e+00"), "log.csv", "", three)
	filetest.Fails(t, "nearly 1", err, "is not a value")

	side := wires(labelled("Side", "left", "right"))
	for _, title := range []string{"# right left", "right left", "Side: right left"} {
		_, err = loaded("a.csv", title+"\n0.1,0.9\n0.8,0.2\n", side, side, false)
		filetest.Fails(t, title, err, "a.csv:1:1: this line is ambiguous")
	}
	table, err := loaded("a.csv", "# left right\n0.1,0.9\n0.8,0.2\n", side, side, false)
	filetest.Must(t, err)
	filetest.Same(t, "labels in order", []float64{0.1, 0.9, 0.8, 0.2}, table)
	_, err = loaded("a.csv", "1,inf", nil, side, false)
	filetest.Fails(t, "inf", err, "no infinity but -inf")
	for path, text := range map[string]string{"a.csv": "-Inf,2", "a.npy": npy("<f8", "False", "(2,)", math.Inf(-1), 2)} {
		table, err = loaded(path, text, nil, side, false)
		filetest.Must(t, err)
		filetest.Same(t, "a mask", []float64{math.Inf(-1), 2}, table)
	}
	table, err = loaded("a.csv", ",V1,V2\n1,TRUE,FALSE\n2,TRUE,TRUE", side, side, false)
	filetest.Must(t, err)
	filetest.Same(t, "truth values", []float64{1, 0, 1, 1}, table)
	table, err = loaded("a.npy", npy("<f8", "False", "(2, 1)", 1.0, 0.0), nil, side, false)
	filetest.Must(t, err)
	filetest.Same(t, "an axis of length 1", []float64{1, 0}, table)
}

func loadTable(open source.Opener, path string, in, out diagram.Type, outputsFirst bool) (*tensor.Table, error) {
	loaded, err := (&Files{Open: open}).Table(ref(path), in, out, outputsFirst)
	return loaded.Table, err
}

func labelled(name string, labels ...string) *diagram.Wire {
	return &diagram.Wire{Name: name, Size: len(labels), Labels: labels}
}

func numbered(name string, size int) *diagram.Wire { return &diagram.Wire{Name: name, Size: size} }

func wires(list ...*diagram.Wire) diagram.Type { return list }
