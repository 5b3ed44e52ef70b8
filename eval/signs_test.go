package eval_test

import (
	"math"
	"testing"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/diagramtest"
)

// A bySign is an entry as the sum of its positive products, and minus the sum of its negative ones.
type bySign struct{ positive, negative entry }

func split(e entry) bySign {
	if e.value.Frac < 0 {
		return bySign{negative: exactly(e.value.Neg())}
	}
	return bySign{positive: e}
}

func (a bySign) plus(b bySign) bySign {
	return bySign{a.positive.plus(b.positive), a.negative.plus(b.negative)}
}

func (a bySign) times(b bySign) bySign {
	return bySign{a.positive.times(b.positive).plus(a.negative.times(b.negative)), a.positive.times(b.negative).plus(a.negative.times(b.positive))}
}

// signedStep returns a sum of signed boxes on a wire, with the products of each entry.
func signedStep(w *diagramtest.World, wire diagram.Type) (*diagram.Diagram, []bySign) {
	terms, entries := make([]*diagram.Diagram, 1+w.IntN(2)), make([]bySign, wire[0].Size*wire[0].Size)
	for i := range terms {
		box := w.Box([]diagram.Kind{diagram.Plain, diagram.Real, diagram.Real, diagram.Extended}[w.IntN(4)], wire, wire)
		sign := []float64{1, 1, 1, -1, -1, math.Inf(1)}[w.IntN(5+w.IntN(2)*w.IntN(2))]
		terms[i] = diagram.Par(diagram.Number(sign), box)
		for k := range entries {
			entries[k] = entries[k].plus(split(exactly(w.Table(box.Box).At(k).Mul(tensor.NumberOf(sign)))))
		}
	}
	return diagram.Sum(nil, terms...), entries
}

func TestProductsOfBothInfinitiesHaveNoValueWhateverThePlan(t *testing.T) {
	forSeeds(t, func(t *testing.T, w *diagramtest.World, e *eval.Evaluator) bool {
		wire := w.Wires[w.IntN(2):][:1]
		n := wire[0].Size
		d, products := signedStep(w, wire)
		for range 1 + w.IntN(3) {
			step, entries := signedStep(w, wire)
			next := make([]bySign, n*n)
			for i := range n * n * n {
				next[i/n] = next[i/n].plus(products[i/n/n*n+i%n].times(entries[i%n*n+i/n%n]))
			}
			if d, products = diagram.Seq(d, step), next; w.IntN(2) == 0 {
				_, _ = e.Table(t.Context(), d, eval.ZeroIsError) // a part that is used twice is planned apart
			}
		}
		want, noValue := make([]entry, n*n), false
		for i, p := range products {
			want[i] = p.positive.plus(exactly(p.negative.value.Neg()))
			noValue = noValue || want[i].undefined()
		}
		job, err := e.Table(t.Context(), d, eval.ZeroIsError)
		if refused(err) {
			return false
		}
		if got, err := job.Run(t.Context()); agree(t, d, err, noValue) {
			compare(t, d, got, want)
		}
		return true
	})
}
