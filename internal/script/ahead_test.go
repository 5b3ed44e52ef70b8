package script_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/eval/ir"
	"sdc/internal/script"
	"sdc/internal/source"
)

// Fits that start early show the same as on one core, also where a round depends on those before it.
func TestThreadsChangeNoFit(t *testing.T) {
	const declarations = `param a = 0
param b in 0..1 = 0.5
var target : 1 ~> 1 = 1
data who : real = [1, 1, 2, 3, 3, 3, 4, 5, 6]
data y : real = [0.3, 0.9, 2, 1, 4, 2, 7, 1, 3]
def cost(y : data real) : 1 ~> 1 {
  var so_far : 1 ~> 1 = 0
  for t in 1..len(y) {
    set so_far = so_far + (a - y[t])^2
    record miss = a - y[t]
  }
  return so_far
}
`
	for body, independent := range map[string]bool{
		"minimise cost(y[who == i]) over a as f  print f":                                         true,
		"let run = cost(y[who == i])  minimise run over a  print run.miss":                        true,
		"minimise (a - i)^2 over a  print a  minimise (b - i / 3)^2 over b  print b":              true,
		"data mine : real = y[who == i]  minimise sum(t in 1..len(mine), (a - mine[t])^2) over a": true,
		"minimise (a - target)^2 over a  set target = a + i":                                      false,
		"minimise (a - b * i)^2 over a  minimise (b - a / 7)^2 over b":                            false,
		"minimise (a - i)^2 + i over a as f  minimise (b - 1 / f.value)^2 over b":                 false,
		"let noise = sample(uniform[Six]) ; flip(spread)  minimise (a - noise)^2 over a":          false,
		"minimise (a - i)^2 over a  if i == 3 { break }":                                          true,
		"minimise (a - y[2 * i])^2 over a":                                                        true,
	} {
		text := declarations + "wire Six = 6  state spread : Six = [1, 2, 3, 4, 5, 6]\nfor i in 1..6 { " + body + "  print a, b }"
		file, compiledHere := &source.File{Name: "fits.sd", Text: text}, 0
		show := func(threads int) string {
			var notices strings.Builder
			compiledHere = 0
			return transcript(t, file, script.Options{
				Threads: threads, Notice: func(message string) { notices.WriteString(message) },
				Compiled: func(f *ir.Func) { compiledHere += strings.Count(f.Name, "gradient of") },
			}) + notices.String()
		}
		want := show(1)
		if diff := cmp.Diff(want, show(3)); diff != "" || strings.Contains(want, "fits.sd") && !strings.Contains(want, "where i = ") {
			t.Errorf("%s: %s\n%s", body, diff, want)
		}
		if early := compiledHere == 0; early != independent {
			t.Errorf("%s: all its fits started early: %v", body, early)
		}
	}
}
