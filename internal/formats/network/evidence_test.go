package network

import (
	"testing"

	"sdc/internal/formats/internal/filetest"
)

func TestEvidence(t *testing.T) {
	for _, c := range []struct {
		path, text string
		want       []string
	}{
		{"e.json", "\ufeff{\"a\": \"<5\",\n \"b\": 2, \"c\": true, \"d\": null, \"a\": \"<5\"}", []string{"a", "<5", "b", "2", "c", "true"}},
		{"e.evid", "2\n3 1\n0 0\n", []string{"3", "1", "0", "0"}},
		{"e.evid", "1\n2 3 1 0 0\n", []string{"3", "1", "0", "0"}},
		{"e.EVID", "1 1 0", []string{"1", "0"}},
		{"e.evid", "0", nil},
		{"e.evid", "1\n0", nil},
	} {
		observations, err := ReadEvidence(filetest.Holding(c.text), c.path)
		filetest.Must(t, err)
		var got []string
		for _, o := range observations {
			got = append(got, o.Variable, o.Value)
			filetest.Same(t, "by position", c.path != "e.json", o.ByPosition)
		}
		filetest.Same(t, c.text, c.want, got)
	}
	for _, c := range []struct{ path, text, want string }{
		{"e.json", "{\"a\": 1,\n \"a\": 2}", "e.json:2:2: a is observed twice, as 1 and as 2"},
		{"e.json", `{"a": [1]}`, "e.json:1:2: the value of a must be one state"},
		{"e.json", `["a"]`, "evidence is an object"},
		{"e.json", `{"a": 1,}`, "e.json:1:9: this is not JSON"},
		{"e.json", ``, "this is not JSON"},
		{"e.evid", "2 0 1", "announces 2 observations, but then has 2 numbers"},
		{"e.evid", "", "expected the number of observations"},
		{"e.evid", "1 0 x", "e.evid:1:5: expected a whole number"},
	} {
		_, err := ReadEvidence(filetest.Holding(c.text), c.path)
		filetest.Fails(t, c.text, err, c.want)
	}
}

func FuzzEvidence(f *testing.F) {
	f.Add(`{"a": "x", "b": 1, "c": null}`)
	f.Add("2 0 1 3 0")
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"a.json", "a.evid"} {
			if observations, err := ReadEvidence(filetest.Holding(text), path); !filetest.Refused(t, err) {
				for _, o := range observations {
					filetest.Refused(t, o.Place.Errorf("its place is in the file"))
				}
			}
		}
	})
}
