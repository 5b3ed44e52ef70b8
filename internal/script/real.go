package script

// This file works out the tables of boxes on real wires: formulas, data, tangents, and what vars and calls hold.

import (
	"slices"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/ir"
	"sdc/eval/ir/gradient"
	"sdc/eval/tensor"
	"sdc/internal/claims"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

func (c *compiler) realTable(def *expand.Definition, u use) (*ir.Value, error) {
	f, box := def.Table.Formula, def.Box
	if slices.Concat(box.In, box.Out).Abstract() {
		return nil, def.Site.Errorf("this table is over the rounds of a record that never ran")
	}
	if err := typecheck.Affordable(float64(box.Length()), c.options.Memory); err != nil {
		return nil, err
	}
	l, err := c.numbersOf(def, u)
	if err != nil {
		return nil, err
	}
	if box.Curve != nil {
		return l.Held(f), nil
	}
	return l.RealTable(f, box, f.Expanded, def.Site.Place), nil
}

// realDatum returns the components of the item of some data that has a value.
func realDatum(b *ir.Builder, def *expand.Definition, value *ir.Value) *ir.Value {
	width := def.Box.Length()
	return b.Select(ir.Run(width, width), ir.Const(tensor.New(nil, def.Items.Numbers)), value)
}

// coordinates returns the numbers of a state on one real wire, which must be a point.
func (c *compiler) coordinates(def *expand.Definition, u use) (*ir.Value, error) {
	if eval.IsPoint(def.Point) {
		return c.emitPoint(def.Point, u)
	}
	spread, err := c.emitTable(diagram.Moment(def.Site, diagram.OpCov, def.Point), u)
	if err != nil {
		return nil, err
	}
	site := def.Site
	c.b.Assert(ir.AllZero, func([]*tensor.Table) error {
		return ir.NoValue(site.Errorf("%s is no point, so it cannot stand for numbers", site.Place.Text()).
			WithHint("mean(…) gives the numbers of its mean, and argmax(…) that point"))
	}, spread)
	return c.emitTable(diagram.Moment(def.Site, diagram.OpMean, def.Point), u)
}

// tangent returns the table of a curve whose mean is replaced by its tangent. The slopes come from the IR's gradient.
func (c *compiler) tangent(def *expand.Definition) (*ir.Value, error) {
	b, curve := c.b, def.Curve
	var parts []*ir.Value
	for _, numbers := range def.At {
		if numbers != nil {
			parts = append(parts, c.valueOf(numbers.Box))
		}
	}
	point, held, y := b.Join(parts...), c.valueOf(curve), curve.Out.Dimension()
	derivative, err := gradient.Of(curveEntry(curve), []int{0}, gradient.Options{ZerosMove: true})
	if err != nil {
		return nil, err
	}
	site, each := def.Site, curve.Form.RecordLength(0, y)
	list := b.Cell("tangent", ir.Dynamic)
	b.For(ir.Loop{}, ir.Float(curve.In.Entries()), func(record *ir.Value) {
		first := b.Map(ir.Mul, record, ir.Float(float64(each)))
		var results []*ir.Value
		for i := range y {
			results = b.Invoke(derivative, point, held, b.Map(ir.Add, first, ir.Float(float64(i))))
			mean, slopes := results[0], results[2]
			b.Assert(ir.Finite, func([]*tensor.Table) error {
				return ir.NoValue(site.Errorf("%s has no tangent at this point", curve.Name))
			}, slopes)
			b.Push(list, b.Join(slopes, b.Map(ir.Sub, mean, b.Contract(dot(point.Len), slopes, point))))
		}
		if each > y { // the noise is that at the point
			b.Push(list, b.Select(ir.Run(each-y, 1), results[1], b.Map(ir.Add, first, ir.Float(float64(y)))))
		}
	})
	return b.Pop(list, def.Box.Length()), nil
}

// curveEntry returns the Func from a point, the table of a curve and a position, to that entry of the curve's table
// at the point, and to all of that table.
func curveEntry(curve *diagram.Box) *ir.Func {
	b := ir.NewBuilder(curve.Name)
	point, held, position := b.Input("point", curve.In.Dimension()), b.Input("held", curve.Length()), b.Input("position", 1)
	inputs, next := make([]*ir.Value, len(curve.In)), 0
	for i, w := range curve.In {
		if n := w.Dimension(); n > 0 {
			inputs[i], next = b.Select(ir.Run(n, 1), point, ir.Float(float64(next))), next+n
		}
	}
	table := curve.Curve.Emit(b, held, inputs)
	return b.Finish(b.Entry(table, position), table)
}

// hold returns the table of d, which has a real wire at an end, and gives a box the form of that table.
// If points are allowed, a point stays one, so that a curve can still take it.
func (c *compiler) hold(d *diagram.Diagram, box *diagram.Box, points bool) (*ir.Value, error) {
	if points && !box.Signed() && eval.IsPoint(d) {
		box.Kind, box.Form, box.Terms = diagram.Function, diagram.AsPoint, 0
		return c.emitPoint(d, computing)
	}
	if box.Signed() && !d.Signed { // it must be a quadratic, as the other values of its box are
		d = diagram.Negate(diagram.Negate(d))
	}
	table, err := c.emitTable(d, computing)
	if err != nil {
		return nil, err
	}
	like := diagram.Holding(box.Name, d, table.Len)
	box.Kind, box.Form, box.Terms = like.Kind, like.Form, like.Terms
	return table, nil
}

// kindLike returns the kind of a box that holds d, as far as its sign tells.
func kindLike(d *diagram.Diagram) diagram.Kind {
	if d.Signed {
		return diagram.Extended
	}
	return diagram.Plain
}

// returnsReal is returns for a result with a real wire.
func (c *compiler) returnsReal(d *diagram.Diagram) error {
	if c.called.result != nil {
		return c.storeResult(d)
	}
	table, err := c.hold(d, c.called.real.box, true)
	if err == nil {
		c.output(table, c.called.returned)
	}
	return err
}

// storeResult keeps the result of a call in a cell, whose length only the first such result tells.
func (c *compiler) storeResult(d *diagram.Diagram) error {
	result := c.called.real
	table, err := c.hold(d, result.box, c.splits == 0)
	switch {
	case err != nil:
		return err
	case result.cell == nil:
		result.cell = c.b.OuterCell("result", table.Len)
	case result.cell.Len != table.Len:
		return errIrregular
	}
	c.b.Store(result.cell, table)
	return nil
}

// A realResult is the box of a call with a real wire and, inside a Func, the cell of its table.
type realResult struct {
	box  *diagram.Box
	cell *ir.Value
}

// compareReal is compare for sides with a real wire.
func (c *compiler) compareReal(how *typed.Comparison, diagrams []*diagram.Diagram) (*ir.Value, error) {
	sides, err := claims.Comparison{Left: diagrams[0], Right: diagrams[1], Op: how.Op}.OnRealWires()
	if err != nil {
		return nil, err
	}
	values := make([]*ir.Value, len(diagrams))
	for i, d := range slices.Concat([]*diagram.Diagram{sides.Left, sides.Right}, diagrams[2:]) {
		if sides.OfPoints && i < 2 {
			values[i], err = c.emitPoint(d, computing)
		} else {
			values[i], err = c.emitTable(d, computing)
		}
		if err != nil {
			return nil, err
		}
	}
	return c.b.Host("compare", 1, func(_ *ir.Env, args []*tensor.Table) (_ *tensor.Table, err error) {
		comparison := sides
		if comparison.Within, err = tolerance(args[2:]); err == nil && comparison.Holds(args[0], args[1]) {
			return tensor.Scalar(tensor.NumberOf(1)), nil
		}
		return tensor.Scalar(tensor.Number{}), err
	}, values...), nil
}
