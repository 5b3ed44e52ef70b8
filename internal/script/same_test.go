package script_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/eval/ir"
	"sdc/internal/present"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

// transcript returns what a script shows, with its errors.
func transcript(t *testing.T, file *source.File, options script.Options) string {
	var text strings.Builder
	printer := present.New(&text, &text, false)
	results, _, err := scripttest.Try(t, file, options)
	for _, r := range results {
		printer.Result(r)
	}
	if err != nil {
		printer.Error(err)
	}
	if err := printer.Err(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// How a script is run must not show: neither rolled loops nor what is remembered between statements changes a result.
func TestRollingAndReuseChangeNothing(t *testing.T) {
	scripts := []string{"testdata/*.sd", "../../examples/*.sd", "../../testdata/cases/hold/[lr]*.sd", "../../testdata/cases/right/[bl]*.sd"}
	forEachFile(t, scripts, func(t *testing.T, file *source.File) {
		want := transcript(t, file, script.Options{Compiled: func(f *ir.Func) {
			if err := ir.Verify(f); err != nil {
				t.Errorf("%v\n%s", err, f)
			}
		}})
		for name, options := range map[string]script.Options{"unrolled": {Unroll: true}, "without reuse": {NoReuse: true}} {
			if diff := cmp.Diff(want, transcript(t, file, options)); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
	})
}

// A loop is compiled once, even if its rounds differ in a few ways.
func TestRegularLoopsAreCompiledOnce(t *testing.T) {
	const declarations = "wire S = 2  channel B : S -> S = [[0.9, 0.1], [0.2, 0.8]]  var q = S[0]\n"
	for _, body := range []string{
		"set q = q ; B",
		"set q = q ; repeat(t % 9, B)",
		"let f = if t > 3 then B else id[S]  set q = q ; f",
		"if entropy(q) < 0 { break }  record h = [1, t] ; B",
	} {
		loops := 0
		count := func(f *ir.Func) { loops += strings.Count(f.String(), "\n") }
		for _, rounds := range []string{"100", "10000"} {
			file := &source.File{Name: "loop.sd", Text: declarations + "for t in 1.." + rounds + " { " + body + " }"}
			if _, _, err := scripttest.Try(t, file, script.Options{Compiled: count}); err != nil {
				t.Fatal(err)
			}
			loops = -loops
		}
		if loops != 0 {
			t.Errorf("%s: the IR of 10000 rounds has %d more lines than that of 100", body, -loops)
		}
	}
}
