package claims

// This file compares two sides that have real wires: Gaussian by Gaussian, or quadratic by quadratic.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/gauss"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// A RealComparison is a comparison whose sides have real wires, and are held in the same form.
type RealComparison struct {
	Comparison
	// OfPoints is set if both sides are points. They are then compared by their numbers.
	OfPoints bool
}

// OnRealWires returns c with sides of one form, or an error if they cannot be compared.
func (c Comparison) OnRealWires() (RealComparison, error) {
	switch {
	case c.Left.Abstract || c.Right.Abstract:
		return RealComparison{}, source.Place{}.Errorf("a claim with a real wire cannot be checked while some box or wire is abstract").
			WithHint("give each box its table, or use prove")
	case c.Op != ast.Equal && c.Op != ast.NotEqual:
		return RealComparison{}, source.Place{}.Errorf("on real wires, two sides are compared only by == and !=").
			WithHint("compare them at a point, or compare their means")
	case c.Left.Signed && !c.Right.Signed:
		c.Right = diagram.Negate(diagram.Negate(c.Right))
	case c.Right.Signed && !c.Left.Signed:
		c.Left = diagram.Negate(diagram.Negate(c.Left))
	}
	return RealComparison{c, c.ofPoints()}, nil
}

// Holds reports whether the relation holds between the tables of the two sides.
func (c RealComparison) Holds(left, right *tensor.Table) bool {
	return (c.difference(left, right) == "") == (c.Op == ast.Equal)
}

// difference says where the tables of the two sides differ, or returns "".
func (c RealComparison) difference(left, right *tensor.Table) string {
	wires := c.wires()
	finite, n := wires.Finite(), wires.Dimension()
	if c.OfPoints {
		if found := newGauge(c.Within, true).compare(ast.Equal, left, right); found.violations > 0 {
			return fmt.Sprintf("the sides are different points: number %d is %s on the left and %s on the right",
				found.worst+1, left.At(found.worst).Append(nil, 15), right.At(found.worst).Append(nil, 15))
		}
		return ""
	}
	count := int(finite.Entries())
	for i := range count {
		a, b := left.Part(i*left.Len()/count, (i+1)*left.Len()/count), right.Part(i*right.Len()/count, (i+1)*right.Len()/count)
		place := ""
		if len(finite) > 0 {
			place = "at " + strings.Join(finite.Labels(i), ", ") + " "
		}
		if c.Left.Signed {
			if found := c.gauge().compare(ast.Equal, a, b); found.violations > 0 {
				return fmt.Sprintf("%sthe quadratics differ: a coefficient is %s on the left and %s on the right",
					place, a.At(found.worst).Append(nil, 12), b.At(found.worst).Append(nil, 12))
			}
		} else if distance := gauss.Distance(a, b, n); !(distance <= c.gauge().tolerance) {
			x, y := c.Left.In.Dimension(), c.Left.Out.Dimension()
			return place + describeGaussians(gauss.Terms(a, x, y), gauss.Terms(b, x, y), distance)
		}
	}
	return ""
}

func describeGaussians(left, right []gauss.Term, distance float64) string {
	switch {
	case len(left) != len(right):
		return fmt.Sprintf("the left side has %s and the right side has %d", source.Count(len(left), "Gaussian"), len(right))
	case len(left) == 1 && left[0].Normal && right[0].Normal && len(slices.Concat(left[0].Mean...)) <= 4:
		show := func(t gauss.Term) string {
			return fmt.Sprintf("weight %s, mean %.12g and covariance %.12g", t.Weight.Append(nil, 12), slices.Concat(t.Mean...), slices.Concat(t.Cov...))
		}
		if a, b := show(left[0]), show(right[0]); a != b {
			return "the left side has " + a + ", and the right side has " + b
		}
	}
	if math.IsInf(distance, 1) {
		return "the Gaussians of the two sides do not pair up"
	}
	return fmt.Sprintf("the Gaussians of the two sides differ, by a share of %.3g", distance)
}

// realSides is a comparison on real wires that is ready to be evaluated.
type realSides struct {
	RealComparison
	run [2]func(context.Context) (*tensor.Table, error)
}

func prepareReal(ctx context.Context, e *eval.Evaluator, of Comparison) (*realSides, error) {
	c, err := of.OnRealWires()
	if err != nil {
		return nil, err
	}
	s := &realSides{RealComparison: c}
	for i, d := range []*diagram.Diagram{c.Left, c.Right} {
		if c.OfPoints {
			job, err := e.Point(ctx, d, c.Zero)
			if err != nil {
				return nil, err
			}
			s.run[i] = job.Numbers
			continue
		}
		job, err := e.Table(ctx, d, c.Zero)
		if err != nil {
			return nil, err
		}
		s.run[i] = job.Run
	}
	return s, nil
}

func (s *realSides) check(ctx context.Context) (_ Outcome, err error) {
	var tables [2]*tensor.Table
	for i, run := range s.run {
		if tables[i], err = run(ctx); err != nil {
			return Outcome{}, err
		}
	}
	switch difference := s.difference(tables[0], tables[1]); {
	case (difference == "") == (s.Op == ast.Equal):
		return Outcome{Verdict: Holds}, nil
	case difference == "":
		return Outcome{Verdict: Fails, Reason: "the two sides are equal"}, nil
	default:
		return Outcome{Verdict: Fails, Reason: difference}, nil
	}
}

// withValue returns the outcome of a proof on real wires, unless a side turns out to need a density or an integral
// that does not exist. The laws of wiring do not see that: on a real wire, copy ; cap is no discard.
func (j *Judge) withValue(ctx context.Context, chain segment, proved Outcome) (Outcome, error) {
	for _, d := range []*diagram.Diagram{chain.from, chain.to()} {
		if d.Abstract {
			continue
		}
		job, err := j.evaluator.Table(ctx, d, eval.ZeroIsZero)
		if err == nil {
			_, err = job.Run(ctx)
		}
		if errors.Is(err, gauss.ErrDensity) || errors.Is(err, gauss.ErrDiverges) {
			return Outcome{Verdict: Unknown, Reason: "a side has no value: " + message(err)}, nil
		}
	}
	return proved, ctx.Err()
}
