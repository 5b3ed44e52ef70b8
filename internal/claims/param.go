package claims

// This file has what claims know of params: their ranges, and the scalars that are worked out from them.

import (
	"context"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/rewrite"
)

// boxesIn returns the boxes of some diagrams. A computed scalar comes after the boxes of what it equals.
func boxesIn(roots ...*diagram.Diagram) (boxes []*diagram.Box) {
	seen := map[*diagram.Box]bool{}
	var visit func(*diagram.Diagram)
	visit = func(d *diagram.Diagram) {
		if d.Op != diagram.OpBox || seen[d.Box] {
			return
		}
		if seen[d.Box] = true; d.Box.Equals != nil {
			diagram.Walk(visit, d.Box.Equals)
		}
		boxes = append(boxes, d.Box)
	}
	diagram.Walk(visit, roots...)
	return boxes
}

// isOpaque reports whether a box depends on others in a way that no diagram says, so that no trial may change them.
func isOpaque(box *diagram.Box) bool { return box.Computed && box.Equals == nil }

// ranges returns the inequalities that the params in some diagrams meet.
func ranges(roots ...*diagram.Diagram) (rules []rewrite.Rule) {
	for _, box := range boxesIn(roots...) {
		if box.Range == nil {
			continue
		}
		name, low, high := "the range of "+box.Name, box.Range[0], box.Range[1]
		if low != 0 && !math.IsInf(low, 0) {
			rules = append(rules, rewrite.Rule{Name: name, Left: diagram.Number(low), Right: diagram.Of(box)})
		}
		if !math.IsInf(high, 0) {
			rules = append(rules, rewrite.Rule{Name: name, Left: diagram.Of(box), Right: diagram.Number(high)})
		}
	}
	return rules
}

// intoRange returns x if it is in a range, and otherwise some number that is.
func (b *setup) intoRange(x, low, high float64) float64 {
	switch {
	case low <= x && x <= high:
		return x
	case math.IsInf(high, 1):
		return low + math.Abs(x)
	case math.IsInf(low, -1):
		return high - math.Abs(x)
	}
	return [...]float64{low, high, low + (high-low)*b.random.Float64()}[min(b.random.IntN(4), 2)]
}

// compute gives each computed scalar the value that follows from the present tables.
func (b *setup) compute(ctx context.Context) error {
	for i, box := range b.computed {
		table, err := b.computing[i].Run(ctx)
		if err != nil {
			return err
		}
		if value := table.At(0); !box.Signed() && (value.Frac < 0 || value.IsInf()) {
			return source.Place{}.Errorf("%s is negative or infinite", box.Name)
		}
		b.fillings[box] = filling{table: tensor.Scalar(table.At(0))}
	}
	return nil
}

func computedIn(roots ...*diagram.Diagram) []*diagram.Box {
	return slices.DeleteFunc(boxesIn(roots...), func(box *diagram.Box) bool { return !box.Computed })
}
