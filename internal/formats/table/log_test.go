package table

import (
	"math"
	"testing"

	"sdc/diagram"
	"sdc/internal/formats/internal/filetest"
	"sdc/internal/source"
)

func TestLogs(t *testing.T) {
	for _, c := range []struct {
		text, column string
		want         []int
	}{
		{"wet\ndry", "", []int{0, 2}},
		{"\nwet\n\n\ndry\n\n\n", "", []int{0, -1, -1, 2}},
		{"seen\r\n\r\nWET \r\n_\r\nNA\r\n\"\"\r\n", "", []int{-1, 0, -1, -1, -1}},
		{"Lawn, in May\n\nseen\nwet\n\ndry", "", []int{0, -1, 2}},
		{"Survey\ngrass\nwet", "", []int{0}},
		{"seen,\nwet,\n,\ndry,\n,\n", "", []int{0, -1, 2}},
		{"seen\n\nwet\n\ndry\n", "Seen", []int{-1, 0, -1, 2}},
		{"seen\n", "seen", nil},
		{"grass\nt,Grass,note\n1,wet,a;b\n\n2,,\n,,\n4,Dry,x\n,,\n", "grass", []int{0, -1, -1, 2}},
		{"\ufefft;Re\u0301sultat\n0,5;wet\n1,5;N/A\n", "résultat", []int{0, -1}},
		{"a\tA\nwet\tdry\n\tdamp\n", "A", []int{2, 1}},
		{"a\tA\nwet\tdry\n\tdamp\n", "a", []int{0, -1}},
	} {
		got, err := loadLog(filetest.Holding(c.text), "log.csv", c.column, grass)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		}
		filetest.Same(t, c.text, c.want, got)
	}
	got, err := loadLog(filetest.Holding("n\n2.0\n\n 0\nnan\n"), "log.csv", "", three)
	filetest.Must(t, err)
	filetest.Same(t, "numbered", []int{2, -1, 0, -1}, got)
	got, err = loadLog(filetest.Holding("NA\n_\nEU\n"), "log.csv", "", labelled("Region", "EU", "NA"))
	filetest.Must(t, err)
	filetest.Same(t, "a label wins over a missing value", []int{1, -1, 0}, got)
	got, err = loadLog(filetest.Holding(npy("<f8", "False", "(3,)", 2, math.NaN(), 0)), "log.npy", "", grass)
	filetest.Must(t, err)
	filetest.Same(t, ".npy", []int{2, -1, 0}, got)
}

func TestLogFaults(t *testing.T) {
	for _, c := range []struct{ text, column, want string }{
		{"wet\nsoaked\n", "", "log.csv:2:1: soaked is not a label of Grass"},
		{"wett\ndry\n", "", "log.csv:1:1: wett is not a label of Grass (did you mean wet?)"},
		{"7\ndry\n", "", "log.csv:1:1: 7 is not a label"},
		{"seen\nsoaked\ndry\n", "", "log.csv:2:1: soaked is not a label"},
		{"Lawn survey\n\nwet\n", "", "log.csv:1:1: this line is ambiguous"},
		{"t,seen\n1,wet\n", "", "the log has 2 columns (name the column"},
		{"t,seen\n1,wet\n", "sean", "log.csv:1:1: there is no column sean (did you mean seen?)"},
		{"Seen,SEEN\nwet,dry\n", "seen", "log.csv:1:6: the column name seen is ambiguous"},
		{"t,seen\n1,5,wet\n", "seen", "log.csv:2:1: this row has 3 cells, but the log has 2 columns"},
		{"t,seen\n1,wet\nend\n", "seen", "log.csv:3:1: this row has 1 cell"},
		{"t,seen\n1, mud\n", "seen", "log.csv:2:4: mud is not a label"},
		{"t,seen\n1,wet\n2,dry\nTotal,\n", "seen", "log.csv:4:1: this row is ambiguous: it may give totals"},
		{"t,seen\n[s],\n1,wet\n2,dry\n", "seen", "log.csv:2:1: this row is ambiguous: it may give units"},
		{"seen\nwet,a note\ndry\n", "", "log.csv:2:1: the log has 2 columns"},
		{"\n", "", "the file is empty"},
	} {
		_, err := loadLog(filetest.Holding(c.text), "log.csv", c.column, grass)
		filetest.Fails(t, c.text, err, c.want)
	}
	_, err := loadLog(filetest.Holding(npy("<f8", "False", "(2,)", 0, 1.5)), "log.npy", "", grass)
	filetest.Fails(t, "no position", err, "value 2 is 1.5")
	_, err = loadLog(filetest.Holding(npy("<f8", "False", "(2, 2)", 0., 0, 0, 0)), "log.npy", "", grass)
	filetest.Fails(t, "two axes", err, "a log has one axis")
}

func loadLog(open source.Opener, path, column string, w *diagram.Wire) (positions []int, err error) {
	r := ref(path, column)
	if column == "" {
		r = ref(path)
	}
	series, err := (&Files{Open: open}).Series(r, w)
	for _, x := range series {
		positions = append(positions, int(x))
	}
	return positions, err
}
