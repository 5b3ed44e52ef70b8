package vm

// This file computes the stages of a batch.

import (
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// computeStage finds the values of a stage, in as many rounds as it can.
func (f *Frame) computeStage(s stage) {
	b, carried := &f.batches, s.traced()
	for _, n := range s {
		if n.Shape != nil && n.Op != ir.OpAdd {
			f.findOffsets(n, carried)
		}
	}
	switch {
	case b.rounds == 0:
	case carried >= 0:
		product := s[0]
		b.rounds = b.of(s[1]).Trace(b.of(product.args[0]), b.offsetsOf(product),
			product.Shape.Strides[carried], b.of(product.args[1]), slackOf(s[1].Value))
	case s.isFilter():
		b.rounds = f.space.RunLinks(b.rounds, b.linksOf(s))
	case s[0].cycle != nil:
		b.runArithmetic(s)
	default:
		b.rounds = b.compute(s[0], b.rounds)
	}
}

// linksOf returns the products and norms of a stage as links.
func (b *batches) linksOf(s stage) []tensor.Link {
	b.links = b.links[:0]
	for _, n := range s {
		l := tensor.Link{C: b.of(n), A: b.of(n.args[0]), B: &b.unit, Columns: n.Number, Unseen: n.uses == 1}
		if n.Op != ir.OpNormalise {
			l.Shape, l.Offsets = b.columns[n.index].shape, b.offsetsOf(n)
		}
		if n.Op == ir.OpContract && len(n.args) > 1 {
			l.B = b.of(n.args[1])
		}
		b.links = append(b.links, l)
	}
	return b.links
}

// compute finds the value of any other node in some rounds, and returns in how many it has.
func (b *batches) compute(n *node, rounds int) int {
	c := b.columns[n.index]
	if n.Writes() || n.Op == ir.OpAssert && n.Test == ir.Defined { // which spares filling a progression
		return rounds
	}
	switch a := b.of(n.args[0]); {
	case n.Op == ir.OpMap:
		return mapBatch(&c.Batch, rounds, n.Value, a, b.of(n.args[len(n.args)-1]))
	case n.Op == ir.OpScale:
		return c.Add(rounds, a, a, n.Coefficients[0].Float(), 0)
	case n.Op == ir.OpAdd:
		return c.Add(rounds, a, b.of(n.args[1]), n.Coefficients[0].Float(), n.Coefficients[1].Float())
	case n.Op == ir.OpAssert:
		return passing(n.Test, a, rounds)
	case n.Op == ir.OpIf && len(n.Blocks[0].Values) == 0:
		return passing(ir.NonZero, a, rounds)
	case n.Op == ir.OpIf:
		return passing(ir.AllZero, a, rounds)
	case n.Op == ir.OpArgMax:
		for i := range rounds {
			row := a.Row(i)
			c.SetPlain(i, float64(argMax(n.Value, &row, 0)))
		}
	case !c.allCount || !c.SelectRuns(rounds, c.shape, a, c.counted):
		c.Select(c.shape, a, b.offsetsOf(n))
	}
	return rounds
}

func mapBatch(z *tensor.Batch, rounds int, v *ir.Value, x, y *tensor.Batch) int {
	switch fn := v.Fn; {
	case fn == ir.Add:
		return z.Add(rounds, x, y, 1, 1)
	case fn == ir.Sub:
		return z.Add(rounds, x, y, 1, -1)
	case fn == ir.Neg:
		return z.Add(rounds, x, x, -1, 0)
	case fn == ir.Mul:
		return z.Multiply(rounds, x, y)
	case mapsByVectors(v) && fn == ir.Exp: // as the loop's own instructions do, so that both round alike
		return z.Exp(rounds, x)
	case mapsByVectors(v):
		return z.Log(rounds, x, fn == ir.FiniteLog)
	default:
		return z.Map(rounds, x, y, fn.Floats)
	}
}

// passing returns how many rounds pass a test, from the first.
func passing(test ir.Test, a *tensor.Batch, rounds int) int {
	nonZero, negative := func(x float64) bool { return x != 0 }, func(x float64) bool { return x < 0 }
	switch test {
	case ir.NonZero:
		return a.While(rounds, func(row []float64) bool { return slices.ContainsFunc(row, nonZero) })
	case ir.AllZero:
		return a.While(rounds, func(row []float64) bool { return !slices.ContainsFunc(row, nonZero) })
	case ir.NonNegative:
		return a.While(rounds, func(row []float64) bool { return !slices.ContainsFunc(row, negative) })
	default: // a batch is finite
		return rounds
	}
}

// A scalarStep is an instruction in a cycle of scalars, with its result and arguments in each round.
type scalarStep struct {
	fn      ir.Fn
	z, x, y []float64
}

// runArithmetic runs a cycle of scalars in float64s, and only then looks for the first that is not plain.
func (b *batches) runArithmetic(s stage) {
	b.scalarSteps = b.scalarSteps[:0]
	for _, n := range s {
		x, y := b.of(n.args[0]).PlainRows(b.rounds), b.of(n.args[len(n.args)-1]).PlainRows(b.rounds)
		b.rounds = min(len(x), len(y))
		b.scalarSteps = append(b.scalarSteps, scalarStep{n.Fn, b.of(n).PlainRows(b.rounds), x, y})
	}
	for i := range b.rounds {
		for k := range b.scalarSteps {
			l := &b.scalarSteps[k]
			switch x, y := l.x[i], l.y[i]; l.fn {
			case ir.Add:
				l.z[i] = x + y
			case ir.Sub:
				l.z[i] = x - y
			case ir.Mul:
				l.z[i] = x * y
			default:
				l.z[i] = l.fn.Float(x, y)
			}
		}
	}
	for _, n := range s {
		b.rounds = b.of(n).WhilePlain(b.rounds)
	}
}

// sumOuterProducts gives the product that n accumulates a row and an offset for each place that it adds to.
func (b *batches) sumOuterProducts(n *node) {
	product := n.args[1]
	c := b.columns[product.index]
	if c.offsets = b.outerSums.Sum(&c.Batch, b.of(product.outer[0]), b.of(product.outer[1]), b.offsetsOf(n), c.offsets[:0]); c.offsets == nil {
		b.rounds = 0
	}
}
