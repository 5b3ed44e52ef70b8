// This file holds the public face of a contraction.

package kernel

// An Axis is one index of a contraction: its size (at least 1), and its stride
// in the two operands and in the result. A stride of 0 means that the table
// lacks the axis, so an axis with C == 0 is reduced. Operands may have any
// non-negative strides (a diagonal is the sum of two); the result's must lay
// out c densely, in any order of axes.
type Axis struct{ Size, A, B, C int }

// Reduce says how the products along reduced axes are combined.
type Reduce uint8

// The reductions. Max needs operands that are not negative.
const (
	Sum Reduce = iota
	Max
)

// A Contraction computes c[kept axes] = reduce over the other axes of a·b.
// It is immutable, and may run on many operands and goroutines at once.
type Contraction struct {
	last           offset // the last entry used in each table
	reduce         Reduce
	outputs, terms []offset // all that a tiny contraction needs

	axes      []Axis  // merged
	exchanged bool    // the axes have A and B exchanged
	cycles    float64 // estimated
	plan      *plan
	fold      *plan // if not nil, plan keeps some reduced axes as lanes, and this reduces those
}

// Prepare chooses the loops for a contraction. The axes may come in any order,
// and are not kept. It is fastest when the three tables order their shared
// axes alike.
func Prepare(axes []Axis, reduce Reduce) *Contraction {
	k := &Contraction{last: lastOffset(axes), reduce: reduce}
	var keptSpace, reducedSpace [8]Axis
	kept, reduced, longest := keptSpace[:0], reducedSpace[:0], 1
	for _, x := range axes {
		switch {
		case x.Size == 1:
		case x.C != 0:
			kept = append(kept, x)
		default:
			reduced = append(reduced, x)
		}
		longest = max(longest, x.Size)
	}
	outputs, terms := volume(kept), volume(reduced)
	if work := outputs * terms; work > 32 && (work > 256 || longest >= 8) {
		k.planBlocks(Merged(axes))
		return k
	}
	space := make([]offset, outputs+terms)
	k.outputs, k.terms = fillOffsets(space[:outputs], kept), fillOffsets(space[outputs:], reduced)
	return k
}

func (k *Contraction) planBlocks(axes []Axis) {
	m := choose(axes)
	k.axes, k.exchanged, k.cycles = axes, m.exchanged, m.cycles
	if first, second := throughLanes(axes); first != nil {
		if m1, m2 := choose(first), choose(second); m1.cycles+m2.cycles < 0.7*m.cycles {
			k.plan, k.fold = newPlan(first, m1, k.reduce), newPlan(second, m2, k.reduce)
			k.plan.exchanged = m.exchanged != m1.exchanged
			k.cycles = m1.cycles + m2.cycles
			return
		}
	}
	k.plan = newPlan(axes, m, k.reduce)
}

var one = [1]float64{1}

// Run overwrites c, which must not overlap a or b. For a sum, maximum or
// transpose of a alone, every B stride is 0 and b is nil, or holds one factor.
// If w's context ends, Run returns early and leaves c unfinished.
func (k *Contraction) Run(w *Workers, c, a, b []float64) {
	if b == nil {
		b = one[:]
	}
	_, _, _ = a[k.last.a], b[k.last.b], c[k.last.c] // the inner loops check no bounds
	switch {
	case k.fold != nil:
		lanes := reserve(&w.lanes, volume(k.fold.axes))
		k.plan.run(w, lanes, a, b)
		k.fold.run(w, c, lanes, one[:])
	case k.plan != nil:
		k.plan.run(w, c, a, b)
	case k.reduce == Sum:
		scalarSum(&c[0], &a[0], &b[0], k.outputs, k.terms, false)
	default:
		scalarMax(&c[0], &a[0], &b[0], k.outputs, k.terms, false)
	}
}
