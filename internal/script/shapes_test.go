package script_test

import (
	"strings"
	"testing"

	"sdc/eval/ir"
	"sdc/internal/script"
	"sdc/internal/source"
)

func TestLongLoopOfManyShapesIsCompiledOnce(t *testing.T) {
	const text = `wire S = 2
channel B : S -> S = [[0, 1], [1, 0]]
var q : 1 -> S = [0.25, 0.75]
for t in 1..1001 { set q = q ; repeat(t % 100, B) }
check q == [0.75, 0.25]
`
	funcs := 0
	shown := transcript(t, &source.File{Name: "shapes.sd", Text: text}, script.Options{Compiled: func(*ir.Func) { funcs++ }})
	if funcs > 5 || !strings.HasPrefix(shown, "holds") {
		t.Errorf("%d Funcs were compiled, and showed %s", funcs, shown)
	}
}
