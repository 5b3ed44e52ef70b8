package eval_test

import (
	"fmt"
	"testing"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/diagramtest"
)

// hiddenMarkov returns the hidden states of a model with random observations, or only their total weight.
func hiddenMarkov(w *diagramtest.World, states, steps int, given bool) *diagram.Diagram {
	s, o := diagram.Type{{Name: "S", Size: states}}, diagram.Type{{Name: "O", Size: 4}}
	channel := func(in, out diagram.Type) *diagram.Diagram {
		data := make([]float64, int(in.Entries()*out.Entries()))
		for i := range data {
			data[i] = (0.5 + w.Float64()) / out.Entries()
		}
		return diagram.Of(&diagram.Box{Name: "c", In: in, Out: out, Table: tensor.New(nil, data)})
	}
	data := make([]float64, steps)
	for i := range data {
		data[i] = float64(w.IntN(4))
	}
	read := diagram.Read{Box: &diagram.Box{Name: "o", Out: o, Kind: diagram.Function}, Series: &diagram.Box{Table: tensor.New(nil, data)}, Stride: 1}
	body := diagram.Seq(channel(s, s), diagram.Copy(s), diagram.Par(diagram.ID(s), diagram.Seq(channel(s, o), diagram.Flip(diagram.Of(read.Box)))))
	loop := &diagram.Loop{Steps: steps, Carried: 1, Reads: []diagram.Read{read}}
	if !given {
		return diagram.Seq(channel(nil, s), diagram.Scan(loop, body), diagram.Discard(s))
	}
	scan := diagram.Scan(loop, diagram.Seq(body, diagram.Copy(s)), 1)
	g := &diagram.Graph{Wires: diagram.Type{s[0], s[0], scan.Out[1]}, Out: []diagram.Var{0, 2}}
	g.Edges = []diagram.Edge{{Of: channel(nil, s), Out: g.Out[:1]}, {Of: scan, In: g.Out[:1], Out: []diagram.Var{1, 2}}}
	return diagram.Infer(nil, diagram.Net(g))
}

func BenchmarkScan(b *testing.B) {
	for _, states := range []int{2, 4, 16, 48, 400} {
		w, steps := diagramtest.New(0), 400_000/states
		measure := func(name string, run func(*eval.Evaluator) error) {
			b.Run(fmt.Sprint(name, "/", states), func(b *testing.B) {
				for b.Loop() {
					if err := run(eval.New(w, roomy)); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps), "ns/step")
			})
		}
		weight, hidden := hiddenMarkov(w, states, steps, false), hiddenMarkov(w, states, steps, true)
		measure("likelihood", func(e *eval.Evaluator) error {
			job, err := e.Table(b.Context(), weight, eval.ZeroIsError)
			if err == nil {
				_, err = job.Run(b.Context())
			}
			return err
		})
		measure("path", func(e *eval.Evaluator) error {
			job, err := e.Point(b.Context(), diagram.Argmax(nil, hidden), eval.ZeroIsError)
			if err == nil {
				_, err = job.Run(b.Context())
			}
			return err
		})
		measure("marginals", func(e *eval.Evaluator) error {
			job, err := e.Marginals(b.Context(), hidden)
			if err == nil {
				_, _, err = job.Run(b.Context())
			}
			return err
		})
	}
}
