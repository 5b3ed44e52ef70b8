package claims

// This file evaluates the two sides of a comparison, and compares them entry by entry.

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/unparse"
)

// A Comparison relates two diagrams on the same wires.
type Comparison struct {
	Left, Right *diagram.Diagram
	Op          ast.Op
	// Within is an absolute tolerance, or negative for the usual relative one.
	Within float64
	// Signed asks for the tolerance of signed sides, even if these are non-negative diagrams that stand for such.
	Signed bool
	Zero   eval.Zero
	// ownSize holds each entry to a share of its own size, however small, even if it is signed.
	ownSize bool
}

const usualTolerance = 1e-9

// relate returns the comparison that a law stands for.
func relate(left *diagram.Diagram, op ast.Op, right *diagram.Diagram) Comparison {
	return Comparison{Left: left, Right: right, Op: op, Within: -1, Zero: eval.ZeroIsZero}
}

func (c Comparison) wires() diagram.Type { return slices.Concat(c.Left.In, c.Left.Out) }

func (c Comparison) ofPoints() bool { return eval.IsPoint(c.Left) && eval.IsPoint(c.Right) }

// A gauge measures how far apart two entries are.
type gauge struct {
	absolute bool
	// floor is the least size that a relative gap is taken against.
	floor     float64
	tolerance float64
}

func (c Comparison) gauge() gauge {
	return newGauge(c.Within, !c.ownSize && (c.Signed || c.Left.Signed || c.Right.Signed))
}

func newGauge(within float64, signed bool) gauge {
	switch {
	case within >= 0:
		return gauge{absolute: true, tolerance: within}
	case signed:
		return gauge{floor: 1, tolerance: usualTolerance}
	}
	return gauge{tolerance: usualTolerance}
}

// floatGap returns a - b, in the units of the tolerance.
func (g gauge) floatGap(a, b float64) float64 {
	if a == b {
		return 0
	}
	if g.absolute || math.IsInf(a-b, 0) {
		return a - b
	}
	return (a - b) / max(g.floor, math.Abs(a), math.Abs(b))
}

// gap is floatGap for numbers of any size.
func (g gauge) gap(a, b tensor.Number) float64 {
	order := float64(a.Cmp(b))
	switch {
	case order == 0:
		return 0
	case a.IsInf() || b.IsInf():
		return math.Copysign(math.Inf(1), order)
	}
	difference := a.Sub(b).Abs()
	if !g.absolute {
		sizes := []tensor.Number{tensor.NumberOf(g.floor), a.Abs(), b.Abs()}
		difference = difference.Div(slices.MaxFunc(sizes, tensor.Number.Cmp))
	}
	return order * max(difference.Float(), math.SmallestNonzeroFloat64)
}

// sides is a comparison that is ready to be evaluated.
type sides struct {
	Comparison
	// Either the tables or the points are planned.
	tables [2]*eval.TableJob
	points [2]*eval.PointJob
}

func prepare(ctx context.Context, e *eval.Evaluator, c Comparison) (*sides, error) {
	s := &sides{Comparison: c}
	ofPoints := len(c.Left.Out) > 0 && c.ofPoints()
	for i, d := range []*diagram.Diagram{c.Left, c.Right} {
		var err error
		if ofPoints {
			s.points[i], err = e.Point(ctx, d, c.Zero)
		} else {
			s.tables[i], err = e.Table(ctx, d, c.Zero)
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// work returns the operations of one reading, as far as they are known.
func (s *sides) work() float64 {
	if s.tables[0] == nil {
		return 0
	}
	return s.tables[0].Work() + s.tables[1].Work()
}

// A reading is the value of both sides, and how they compare. It treats != as ==.
type reading struct {
	// tables has the entries; for two points, only one of each kind.
	tables [2]*tensor.Table
	points [2][]int
	shortfall
}

// A shortfall says how far two tables are from a relation.
type shortfall struct {
	// violations counts the entries that break the relation, and worst is the one that breaks it most, or comes nearest.
	violations, worst int
	// excess is the gap at worst, in the units of the tolerance.
	excess float64
}

func (s *sides) read(ctx context.Context, slots eval.Slots) (reading, error) {
	var r reading
	for i := range 2 {
		var err error
		if s.points[i] != nil {
			r.points[i], err = s.points[i].Run(ctx)
		} else {
			r.tables[i], err = s.tables[i].Run(ctx)
		}
		if err != nil {
			return r, err
		}
	}
	if s.points[0] != nil {
		r.tables = entriesOfPoints(slices.Equal(r.points[0], r.points[1]), entries(s.Left.Out, slots))
	}
	r.shortfall = s.gauge().compare(s.Op, r.tables[0], r.tables[1])
	return r, nil
}

// entriesOfPoints stands for the tables of two points: their entries at the left point, at the right, and elsewhere.
func entriesOfPoints(same bool, count float64) [2]*tensor.Table {
	left, right := []float64{1, 0, 0}, []float64{0, 1, 0}
	if same {
		right = left
	}
	n := int(min(count, 3))
	return [2]*tensor.Table{tensor.New([]int{n}, left[:n]), tensor.New([]int{n}, right[:n])}
}

// Compare compares two tables of one shape, as the condition of an if does. Within is an absolute tolerance,
// or negative if none was given. Then == and != have the tolerance of check, and the other relations are exact.
func Compare(op ast.Op, within float64, signed bool, a, b *tensor.Table) bool {
	if within < 0 && op != ast.Equal && op != ast.NotEqual {
		within = 0
	}
	return (newGauge(within, signed).compare(op, a, b).violations > 0) == (op == ast.NotEqual)
}

// compare finds the entries that break the relation. Entries within the tolerance count as equal,
// so they satisfy <= and do not satisfy <.
func (g gauge) compare(op ast.Op, left, right *tensor.Table) shortfall {
	allowed := g.tolerance
	if op == ast.Less || op == ast.Greater {
		allowed = math.Nextafter(-g.tolerance, math.Inf(-1))
	}
	as, exactLeft := left.Floats()
	bs, exactRight := right.Floats()
	found := shortfall{excess: math.Inf(-1)}
	for i := range as {
		var excess float64
		if exactLeft && exactRight {
			excess = g.floatGap(as[i], bs[i])
		} else {
			excess = g.gap(left.At(i), right.At(i))
		}
		switch op {
		case ast.Equal, ast.NotEqual:
			excess = math.Abs(excess)
		case ast.Greater, ast.GreaterEqual:
			excess = -excess
		default:
		}
		if excess > allowed {
			found.violations++
		}
		if excess > found.excess {
			found.excess, found.worst = excess, i
		}
	}
	return found
}

// describe names the worst entry of a reading, with both its values.
func (c Comparison) describe(r reading, slots eval.Slots) string {
	if left, right := r.points[0], r.points[1]; left != nil {
		for i, w := range c.Left.Out {
			if left[i] != right[i] {
				return fmt.Sprintf("the sides are different points: output %d is %s on the left and %s on the right",
					i+1, pointText(w, left[i]), pointText(w, right[i]))
			}
		}
		return "the sides are the same point"
	}
	a, b := r.tables[0].At(r.worst), r.tables[1].At(r.worst)
	digits := 6
	if math.Abs(gauge{}.gap(a, b)) < 1e-4 {
		digits = 15
	}
	return fmt.Sprintf("%sthe left side is %s and the right side is %s",
		c.place(r.worst, slots), a.Append(nil, digits), b.Append(nil, digits))
}

// place names the entry at a flat index.
func (c Comparison) place(index int, slots eval.Slots) string {
	wires := c.wires()
	if len(wires) == 0 {
		return ""
	}
	labels := make([]string, len(wires))
	for i, w := range slices.Backward(wires) {
		labels[i] = pointText(w, index%slots.Size(w))
		index /= slots.Size(w)
	}
	in, out := strings.Join(labels[:len(c.Left.In)], " * "), strings.Join(labels[len(c.Left.In):], " * ")
	if in != "" && out != "" {
		in += " -> "
	}
	return "at " + in + out + " "
}

func pointText(w *diagram.Wire, position int) string { return unparse.Expr(diagram.Point(w, position)) }

// entries returns the size of a table on t, which may be far more than an int holds.
func entries(t diagram.Type, slots eval.Slots) float64 {
	count := 1.0
	for _, w := range t {
		count *= float64(slots.Size(w))
	}
	return count
}
