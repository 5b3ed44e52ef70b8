package script_test

import (
	"fmt"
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

// irLines returns how many lines of IR a script compiles to.
func irLines(t *testing.T, text string) (lines int) {
	t.Helper()
	count := func(f *ir.Func) { lines += strings.Count(f.String(), "\n") }
	if _, _, err := scripttest.Try(t, &source.File{Name: "loop.sd", Text: text}, script.Options{Compiled: count}); err != nil {
		t.Fatal(err)
	}
	return lines
}

// What goes over groups of rows is compiled once, or once for each length that a group has.
func TestGroupsAreCompiledOnce(t *testing.T) {
	for _, use := range []string{
		"print sum(g in Group, cost(x, seen[who == g]))",
		"minimise sum(g in Group, cost(x * (g ; flip(Group[1])), seen[who == g])) over x",
		"print sum(t in 1..len(seen), sqrt(who[t] ; flip(Group[0])) * seen[t])",
		`for g in Group {
  data mine : O = seen[who == g]
  model m() -> (o) { for t in 1..len(mine) { o[t] <- coin } }
  record counts = expected_counts(m, coin | o = mine)
}`,
	} {
		lines := func(groups int) int {
			rows := groups * 5 / 2
			return irLines(t, fmt.Sprintf(`wire Group = %d  wire O = 2  dist coin : O = [0.3, 0.7]  param x in 0..1 = 0.5
data who : Group = %s
data seen : O = %s
def cost(p : 1 -> 1, d : data O) : 1 ~> 1 {
  var so_far : 1 ~> 1 = 0
  for t in 1..len(d) { set so_far = so_far + (p - (d[t] ; flip(O[0])))^2 }
  return so_far
}
%s`, groups, list(rows, func(i int) string { return fmt.Sprint(i % groups) }), list(rows, func(i int) string { return fmt.Sprint(i % 3 % 2) }), use))
		}
		if few, many := lines(100), lines(400); few != many {
			t.Errorf("%s: the IR has %d lines for 100 groups, and %d for 400", use, few, many)
		}
	}
}

// One program serves the fits of all the groups, however many rows each has.
func TestGroupsShareOneObjective(t *testing.T) {
	const text = `param a = 0
data who : real = [1, 1, 2, 3, 3, 3]
data y : real = [1, 2, 7, 3, 4, 8]
def cost(y : data real) : 1 ~> 1 {
  var so_far : 1 ~> 1 = 0
  for t in 1..len(y) { set so_far = so_far + (a - y[t])^2 }
  return so_far
}
for i in 1..3 { minimise cost(y[who == i]) over a  record mean = a }
check mean == [1.5, 7, 5] within 1e-7`
	derivatives := map[*ir.Func]bool{}
	mustHold(t, text, script.Options{Threads: 1, Compiled: func(f *ir.Func) {
		if strings.HasPrefix(f.Name, "gradient of") {
			derivatives[f] = true
		}
	}})
	if len(derivatives) != 1 {
		t.Errorf("%d derivatives were compiled", len(derivatives))
	}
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
		few, many := irLines(t, declarations+"for t in 1..100 { "+body+" }"), irLines(t, declarations+"for t in 1..10000 { "+body+" }")
		if few != many {
			t.Errorf("%s: the IR has %d lines for 100 rounds, and %d for 10000", body, few, many)
		}
	}
}
