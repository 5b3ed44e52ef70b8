package vm

// This file builds random Funcs. No entry is negative, so that rounding never decides a result.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

type generator struct {
	*ir.Builder
	*rand.Rand
	// Every table has 1, n or n² entries. Far says how often an entry is out of the range of float64.
	n              int
	far            float64
	tables, cells  []*ir.Value
	positions      []*ir.Value
	list           *ir.Value
	shown          *[]*tensor.Table
	depth, numbers int
}

func randomFunc(random *rand.Rand, shown *[]*tensor.Table) (*ir.Func, []*tensor.Table) {
	g := &generator{Rand: random, n: []int{2, 2, 3, 4, 5, 9, 30, 33}[random.IntN(8)], far: []float64{0, 0.02, 0.3}[random.IntN(3)], shown: shown}
	return g.function(), []*tensor.Table{g.constant(1), g.constant(g.n), g.constant(g.n * g.n)}
}

func (g *generator) function() *ir.Func {
	g.Builder = ir.NewBuilder("random")
	g.tables, g.positions, g.cells = nil, nil, nil
	for _, n := range []int{1, g.n, g.n * g.n} {
		g.tables, g.cells = append(g.tables, g.Input("input", n)), append(g.cells, g.Cell("cell", n))
	}
	g.list = g.Cell("list", ir.Dynamic)
	g.statements(14 - 4*g.depth)
	outputs := []*ir.Value{g.table(g.n), g.table(g.size()), g.Load(g.list)}
	for _, cell := range g.cells[g.IntN(2):] {
		outputs = append(outputs, g.Load(cell))
	}
	return g.Finish(outputs...)
}

func (g *generator) constant(n int) *tensor.Table {
	entries, shared := make(numbers, n), int64(0)
	if g.Float64() < g.far {
		shared = g.Int64N(3000) - 1500
	}
	for i := range entries {
		switch entries[i] = (tensor.Number{Frac: 0.5 + g.Float64()/2, Exp: shared}); {
		case g.IntN(6) == 0:
			entries[i] = tensor.Number{}
		case g.Float64() < g.far/float64(n):
			entries[i].Exp = g.Int64N(3000) - 1500
		}
	}
	return tensor.FromNumbers(nil, entries)
}

func (g *generator) size() int { return []int{1, g.n, g.n, g.n * g.n}[g.IntN(4)] }

// among returns a value of some length, most often a recent one, or nil.
func (g *generator) among(values []*ir.Value, n int) (found *ir.Value) {
	for _, v := range values {
		if v.Len == n && (found == nil || g.IntN(2) == 0) {
			found = v
		}
	}
	return found
}

func (g *generator) table(n int) *ir.Value {
	switch g.IntN(6) {
	case 0:
		return ir.Const(g.constant(n))
	case 1:
		return g.Load(g.among(g.cells, n))
	case 2:
		return g.expression(n)
	}
	return g.among(g.tables, n)
}

func (g *generator) position() *ir.Value {
	switch g.IntN(8) {
	case 0:
		return g.Emit(&ir.Value{Op: ir.OpUniform, Len: 1, Args: []*ir.Value{ir.Float(float64(g.n))}})
	case 1:
		return g.Emit(&ir.Value{Op: ir.OpArgMax, Len: 1, Number: g.n, Args: []*ir.Value{ir.Const(g.constant(g.n))}})
	case 2:
		return g.Emit(&ir.Value{Op: ir.OpDraw, Len: 1, Args: []*ir.Value{ir.Const(g.constant(g.n))}})
	}
	if p := g.among(g.positions, 1); p != nil {
		return p
	}
	return ir.Float(float64(g.IntN(g.n)))
}

func (g *generator) fault() ir.Fault {
	g.numbers++
	id := g.numbers
	return func(args []*tensor.Table) error { return fmt.Errorf("fault %d with %d entries", id, args[0].Len()) }
}

// axes returns the axes of a table of some size, in the result and in either order in each operand, or missing there.
func (g *generator) axes(size, a, b int) []tensor.Axis {
	strides := func(size int) [2]int {
		s := map[int][2]int{1: {}, g.n: {0, 1}, g.n * g.n: {g.n, 1}}[size]
		if g.IntN(3) == 0 {
			s[0], s[1] = s[1], s[0]
		}
		return s
	}
	x, y, z := strides(a), strides(b), strides(size)
	axes := []tensor.Axis{{Size: g.n, A: x[0], B: y[0], C: z[0]}, {Size: g.n, A: x[1], B: y[1], C: z[1]}}
	return slices.DeleteFunc(axes, func(x tensor.Axis) bool { return x.A+x.B+x.C == 0 })
}

// part returns the shape and positions of a part of a table, whose strides are A if from is set, and else C.
func (g *generator) part(whole int, from bool) (*ir.Shape, []*ir.Value) {
	along, across := 1, g.n
	switch {
	case whole == 1:
		return ir.Run(1), nil
	case whole == g.n && g.IntN(4) == 0:
		return ir.Run(g.n), nil
	case whole == g.n:
		return ir.Run(1, 1), []*ir.Value{g.position()}
	case g.IntN(3) == 0:
		return ir.Run(1, g.n, 1), []*ir.Value{g.position(), g.position()}
	case g.IntN(2) == 0:
		along, across = across, along
	}
	x := tensor.Axis{Size: g.n, A: 1, C: along}
	if from {
		x.A, x.C = x.C, x.A
	}
	return &ir.Shape{Axes: []tensor.Axis{x}, Strides: []int{across}}, []*ir.Value{g.position()}
}

func (g *generator) scatter(n int) *ir.Value {
	shape, positions := g.part(n, false)
	if shape.Entries() == 1 && g.IntN(2) == 0 {
		return g.Scatter(n, shape, ir.Float(1), positions...)
	}
	return g.Scatter(n, shape, g.table(shape.Entries()), positions...)
}

func (g *generator) coefficients() *ir.Detail {
	detail := &ir.Detail{}
	for i := range detail.Coefficients {
		detail.Coefficients[i] = []tensor.Number{{Frac: 0.5, Exp: 1}, {Frac: 0.5, Exp: 1}, {Frac: 0.75}, {Frac: 0.5, Exp: int64(-2000 * g.far)}}[g.IntN(4)]
	}
	return detail
}

func (g *generator) add(a, b *ir.Value) *ir.Value {
	axes := slices.DeleteFunc(g.axes(a.Len, a.Len, b.Len), func(x tensor.Axis) bool { return x.C == 0 })
	return g.Emit(&ir.Value{Op: ir.OpAdd, Len: a.Len, Shape: &ir.Shape{Axes: axes}, Args: []*ir.Value{a, b}, Detail: g.coefficients()})
}

func (g *generator) expression(n int) *ir.Value {
	switch g.IntN(14) {
	case 0, 1, 2:
		a, b := g.table(g.size()), g.table(g.size())
		if g.IntN(4) == 0 {
			b = g.scatter(g.size())
		}
		if g.IntN(4) == 0 {
			a = g.scatter(g.size())
		}
		return g.Contract(&ir.Shape{Axes: g.axes(n, a.Len, b.Len), Reduce: tensor.Reduce(g.IntN(2))}, a, b)
	case 3:
		a := g.table(g.size())
		return g.Contract(&ir.Shape{Axes: g.axes(n, a.Len, 1)}, a)
	case 4:
		return g.add(g.table(n), g.table(min(n, g.size())))
	case 5:
		return g.Emit(&ir.Value{Op: ir.OpScale, Len: n, Args: []*ir.Value{g.table(n)}, Detail: g.coefficients()})
	case 6:
		fns := []ir.Fn{ir.Sqrt, ir.Recip, ir.Support, ir.Not, ir.Abs, ir.Tanh}
		return g.Map(fns[g.IntN(len(fns))], g.table(n))
	case 7:
		if g.IntN(8) == 0 {
			return g.CheckedMap(ir.Div, g.fault(), g.table(n), g.table(n))
		}
		return g.Map([]ir.Fn{ir.Add, ir.Mul, ir.Min, ir.Max}[g.IntN(4)], g.table(n), g.table(n))
	case 8:
		return g.Map(ir.Exp, g.Map(ir.Neg, g.Normalise(g.table(n), min(n, g.n))))
	case 9:
		return g.scatter(n)
	case 10, 11:
		return g.timesSlice(n, g.timesSlice(g.size(), g.table(g.size())))
	}
	whole := g.size()
	if shape, positions := g.part(whole, true); shape.Entries() == n {
		return g.Select(shape, g.table(whole), positions...)
	}
	return g.table(n)
}

// timesSlice multiplies a by a constant, or by part of one.
func (g *generator) timesSlice(n int, a *ir.Value) *ir.Value {
	b := ir.Const(g.constant(g.size()))
	if shape, positions := g.part(b.Len, true); g.IntN(2) == 0 {
		b = g.Select(shape, b, positions...)
	}
	if g.IntN(2) == 0 {
		a, b = b, a
	}
	return g.Contract(&ir.Shape{Axes: g.axes(n, a.Len, b.Len), Reduce: tensor.Reduce(g.IntN(2))}, a, b)
}

// inside builds a block, and forgets its values.
func (g *generator) inside(first func()) {
	tables, cells, positions := g.tables, g.cells, g.positions
	g.depth++
	first()
	g.statements(g.IntN(9))
	g.depth--
	g.tables, g.cells, g.positions = tables, cells, positions
}

func (g *generator) statements(count int) {
	for range count {
		if g.IntN(4) == 0 && g.depth < 3 {
			g.control()
		} else {
			g.statement(g.size())
		}
	}
}

func (g *generator) statement(n int) {
	cell := g.among(g.cells, n)
	switch g.IntN(13) {
	case 0, 1:
		g.Store(cell, g.table(n))
	case 2:
		g.Store(cell, g.add(g.Load(cell), g.scatter(n)))
	case 3:
		shape, positions := g.part(n, false)
		g.Put(shape, cell, g.table(shape.Entries()), positions...)
	case 4:
		shape, positions := g.part(n, false)
		g.Accumulate(shape, cell, g.table(shape.Entries()), positions...)
	case 5:
		g.Push(g.list, g.table(n))
	case 6:
		g.Push(g.list, g.table(n))
		g.Push(g.list, g.table(1))
		before := g.Load(g.list)
		g.tables = append(g.tables, g.Pop(g.list, n), g.Entry(before, ir.Float(0)), g.Length(before))
	case 7:
		g.cells = append(g.cells, g.Cell("local", n))
	case 8:
		g.Host("show", 0, func(_ *ir.Env, args []*tensor.Table) (*tensor.Table, error) {
			*g.shown = append(*g.shown, args[0])
			return nil, nil
		}, g.table(n))
	case 9:
		if g.IntN(4) == 0 {
			g.Assert(ir.NonZero, g.fault(), g.table(n))
		}
	default:
		g.tables = append(g.tables, g.expression(n))
	}
}

func (g *generator) control() {
	switch g.IntN(6) {
	case 0:
		g.If(g.table(1), func() { g.inside(func() {}) }, func() { g.inside(func() {}) })
	case 1:
		// A position that only its guard keeps in range.
		p := g.Map(ir.Sub, g.position(), ir.Float(1))
		g.If(g.Map(ir.LessEqual, ir.Float(0), p), func() { g.inside(func() { g.positions = append(g.positions, p) }) }, nil)
	case 2:
		callee := *g
		callee.depth++
		g.tables = append(g.tables, g.Invoke(callee.function(), g.table(1), g.table(g.n), g.table(g.n*g.n))[:2]...)
	default:
		loop := ir.Loop{Explain: func(err error, round int, args []*tensor.Table) error {
			return fmt.Errorf("%w in round %d of %v", err, round, math.Round(args[0].At(0).Float()))
		}}
		if g.IntN(5) == 0 {
			loop.Stop = g.among(g.cells, 1)
		}
		count := g.Map(ir.Min, g.Map(ir.Add, g.position(), ir.Float(float64(g.IntN(3)))), ir.Float(3))
		g.tables = append(g.tables, g.For(loop, count, func(round *ir.Value) {
			g.inside(func() { g.positions = append(g.positions, g.Map(ir.Mod, round, ir.Float(float64(g.n)))) })
		}))
	}
}
