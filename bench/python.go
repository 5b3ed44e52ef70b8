// This file holds the Python package: what a call costs, and an agent's step against pymdp's.

package main

import (
	"fmt"
	"path/filepath"
)

func pythonTables() []table {
	return []table{
		{title: "Calls from Python", cases: []benchmark{{"call", smallCall}, {"arrays", largeArrays}}},
		{
			title: "An agent's whole step from Python (kind-states-outcomes-actions-horizon)", peer: "pymdp", mean: 2, least: 2,
			cases: []benchmark{
				stepFromPython(dense(10, 10, 3), 2), stepFromPython(dense(16, 16, 4), 4), stepFromPython(dense(64, 64, 4), 3),
			},
		},
	}
}

// client runs peers/client.py on the checkout's package. It gives at least three values, even if it fails.
func (t *trial) client(args ...any) answer {
	folder, err := filepath.Abs("python")
	t.fail(err)
	a := t.peer("client.py", append([]any{folder, t.sdc}, args...)...)
	if t.err != nil {
		a.Values = make([]float64, 3)
	}
	return a
}

func smallCall(t *trial) measurement {
	each := t.client("call").Values
	return figures(under("a small `def` on its last result", each[0], 30e-6, seconds), under("from an array to an array", each[1], 30e-6, seconds))
}

func largeArrays(t *trial) (m measurement) {
	rates := t.client("arrays").Values
	for i, as := range []string{"an input", "an argument", "a result"} {
		m.figures = append(m.figures, figure{what: "100 MB as " + as, value: rates[i], limit: 1e9, format: rate, atLeast: true})
	}
	return m
}

func stepFromPython(w world, horizon int) benchmark {
	return benchmark{fmt.Sprintf("step-%v-H%d", w, horizon), func(t *trial) measurement {
		peer, ours := t.peer("pymdp_step.py", w, horizon), t.client("step", w, horizon)
		return t.compare(ours.Seconds, ours.Values, peer, 1e-9)
	}}
}
