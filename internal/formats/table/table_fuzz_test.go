package table

import (
	"slices"
	"testing"

	"sdc/diagram"
	"sdc/internal/formats/internal/filetest"
)

func fuzzTable(f *testing.F, path string, seeds ...string) {
	types := []diagram.Type{nil, wires(weather), wires(two), wires(weather, bit), wires(numbered("One", 1))}
	for i, text := range seeds {
		f.Add(text, byte(1), byte(2))
		f.Add(text, byte(i), byte(i+1))
	}
	f.Fuzz(func(t *testing.T, text string, i, o byte) {
		in, out := types[int(i)%len(types)], types[int(o)%len(types)]
		if table, err := loadTable(filetest.Holding(text), path, in, out, i > 127); !filetest.Refused(t, err) {
			filetest.Same(t, "entries", int(in.Entries()*out.Entries()), table.Len())
		}
	})
}

func FuzzCSV(f *testing.F) {
	fuzzTable(f, "a.csv", "rain\n", "Two,Weather,n\n0,rain,1\n", ",V1,V2\n1,2,3\n2,4,5", "title\n\nx;0;1\nsun;0,5;5%\n\"rain\";1;1e-400\n", "Weather,Two\nrain,0\nsun,1\n", "sep=,\n,,a,b\n,0,1,0\n,1,0,1\n")
}

func FuzzJSON(f *testing.F) {
	fuzzTable(f, "a.json", `{"inputs":[{"labels":["sun","rain"]}],"outputs":[{"labels":["0","1"]}],"values":[1,2,3,1e-400]}`)
}

func FuzzNpy(f *testing.F) {
	fuzzTable(f, "a.npy", npy("<f8", "False", "(2, 2)", 1., 2, 3, 4), npy[int16](">i2", "True", "(2, 2)", 1, 2, 3, 4))
}

func FuzzLog(f *testing.F) {
	f.Add("A title\n\nseen\nwet\n\n\"\"\nNA\n")
	f.Add("t;seen\n1;wet\n2;\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, column := range []string{"", "seen"} {
			positions, err := loadLog(filetest.Holding(text), "a.csv", column, grass)
			if !filetest.Refused(t, err) && slices.ContainsFunc(positions, func(p int) bool { return p < -1 || p >= grass.Size }) {
				t.Errorf("positions: %v", positions)
			}
		}
	})
}

func FuzzColumns(f *testing.F) {
	f.Add(",x,y\n1")
	f.Add("# x y\n1 2\nnan 3\n")
	f.Add(",x,y\n0,TRUE,\n1,a,2,5\nTotal,1,1")
	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range []Ref{ref("a.csv"), ref("a.csv", "x"), ref("a.csv", "x", "y")} {
			files := filesOf(text)
			if labels, err := files.Labels(r); !filetest.Refused(t, err) && len(labels) == 0 {
				t.Error("no labels")
			}
			if numbers, err := files.Numbers(r, two); !filetest.Refused(t, err) && len(numbers)%2 != 0 {
				t.Errorf("numbers: %v", numbers)
			}
			_, err := files.Numbers(r, nil)
			filetest.Refused(t, err)
			_, err = files.Table(r, wires(two), wires(weather), files.Rank(r) == 2)
			filetest.Refused(t, err)
		}
	})
}
