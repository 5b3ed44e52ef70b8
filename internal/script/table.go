package script

// This file works out the tables of boxes from their definitions: numbers, samples, formulas and random tables.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

// define gives a box the table that its definition says.
func (c *compiler) define(def *expand.Definition, u use) error {
	if def.Table != nil && def.Box == def.Table.Box { // a Fixed formula is worked out once, even if it stands in a loop
		return c.compileAndRun(func(apart *compiler) error { return apart.defineHere(def, u) })
	}
	return c.defineHere(def, u)
}

func (c *compiler) defineHere(def *expand.Definition, u use) error {
	c.b.At(def.Site)
	defer c.at(c.place)
	value, err := c.tableOf(def, u)
	switch {
	case err != nil:
	case def.Table != nil && def.Each == nil:
		c.fill(def.Box, value, typecheck.Give)
	default:
		c.fill(def.Box, value, keepTable)
	}
	return c.sited(err, def.Site)
}

// tableOf returns the table that a definition says.
func (c *compiler) tableOf(def *expand.Definition, u use) (*ir.Value, error) {
	switch {
	case def.Each != nil:
		return c.series(def, u)
	case def.Data != nil:
		return c.dataItems(def)
	case def.Point != nil:
		return c.coordinates(def, u)
	case def.Curve != nil:
		return c.tangent(def)
	case def.Call != nil:
		return c.call(def)
	case def.Analysis != nil:
		return c.analysis(def)
	case def.Query != nil:
		return c.allMarginals(def)
	case def.Joint != nil:
		return c.expectedCounts(def, u)
	case def.Member != nil:
		return c.marginal(def, u)
	case def.Num != nil:
		return c.number(def, u)
	case def.Sample != nil:
		if err := Concrete(def.Sample); err != nil {
			return nil, err
		}
		return c.emit.Sample(c.ctx, def.Sample, u.zero, int(u.stream))
	default:
		return c.definedTable(def, u)
	}
}

// dataItems returns the table of a box that has some items of data.
func (c *compiler) dataItems(def *expand.Definition) (*ir.Value, error) {
	b, box := c.b, def.Box
	l := c.numbers(def.Scope, def.Site.Caller)
	positions := l.Items(def.Data, def.First, int(box.In.Entries()), def.Site.Place)
	switch {
	case positions == nil:
		return nil, errIrregular
	case box.IsPoint() || len(box.In) > 0:
		return positions, nil
	}
	n := box.Length()
	evidence := b.Cell(box.Name, n)
	b.If(b.Map(ir.Less, positions, ir.Float(0)),
		func() { b.Store(evidence, ir.Const(tensor.New(nil, slices.Repeat([]float64{1}, n)))) },
		func() { b.Put(ir.Run(1, 1), evidence, ir.Float(1), positions) })
	return b.Load(evidence), nil
}

// numbersOf returns what lowers the numbers of a definition.
func (c *compiler) numbersOf(def *expand.Definition, u use) (_ *formula.Lowering, err error) {
	l := c.numbers(def.Scope, def.Site.Caller)
	if def.Reads != nil {
		l.Tables = make(map[*typed.Expr]*ir.Value, len(def.Reads))
	}
	for _, read := range def.Reads {
		if l.Tables[read.Expr], err = c.emitTable(read.Diagram, u); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (c *compiler) number(def *expand.Definition, u use) (*ir.Value, error) {
	l, err := c.numbersOf(def, u)
	if err != nil {
		return nil, err
	}
	x := l.Number(def.Num)
	if def.Items != nil {
		return realDatum(c.b, def, x), nil
	}
	if def.Box.IsPoint() {
		return c.b.Join(formula.Split(c.b, def.Box.Out, x)...), nil
	}
	if site := def.Site; !def.Box.Signed() && math.IsInf(def.Num.High, 1) {
		c.b.Assert(ir.Finite, func([]*tensor.Table) error { return ir.NoValue(site.Errorf("%s", expand.InfiniteScalar)) }, x)
	}
	return x, nil
}

func (c *compiler) definedTable(def *expand.Definition, u use) (*ir.Value, error) {
	box, t := def.Box, def.Table
	if box.Continuous() {
		return c.realTable(def, u)
	}
	if def.Of != nil && box.IsPoint() && eval.IsPoint(def.Of) {
		return c.emitPoint(def.Of, u)
	}
	wires := slices.Concat(box.In, box.Out)
	if def.Of != nil && def.Of.Abstract {
		return nil, Concrete(def.Of)
	} else if wires.Abstract() {
		return nil, source.Place{}.Errorf("this table is over the rounds of a record that never ran")
	}
	if err := typecheck.Affordable(wires.Entries(), c.options.Memory); err != nil {
		return nil, err
	}
	var table *ir.Value
	var err error
	switch {
	case t.Random:
		return c.b.Host("random", box.Length(), func(env *ir.Env, _ []*tensor.Table) (*tensor.Table, error) {
			return typecheck.Fit(box, randomTable(box, env.Random[u.stream]), nil)
		}), nil
	case t.File != nil:
		loaded, err := c.loader.Table(*t.File, box.In, box.Out)
		if err != nil {
			return nil, err
		}
		return constant(typecheck.Fit(box, loaded.Table, loaded.Slack))
	case t.Formula != nil:
		return c.formula(def, u)
	default:
		table, err = c.emitTable(def.Of, u)
	}
	if err != nil {
		return nil, err
	}
	return c.fit(box, table)
}

func constant(table *tensor.Table, err error) (*ir.Value, error) {
	if err != nil {
		return nil, err
	}
	return ir.Const(table), nil
}

func (c *compiler) formula(def *expand.Definition, u use) (*ir.Value, error) {
	f := def.Table.Formula
	for _, list := range f.Lists {
		if float64(list.Items) != list.Wires.Entries() {
			return nil, (&source.Site{Place: list.Place, Caller: def.Site.Caller}).Errorf("%s", list.Misfit())
		}
	}
	if work := slices.Concat(f.Axes[:len(f.Indices)]...).Entries() * f.Cost; work > c.options.Work {
		return nil, source.Place{}.Errorf("this formula takes about %.2g operations, past the limit of %.2g", work, c.options.Work).
			WithHint("--work raises the limit")
	}
	l, err := c.numbersOf(def, u)
	if err != nil {
		return nil, err
	}
	if !def.Table.UnderNorm {
		return c.fit(def.Box, l.Table(f, def.Site.Place))
	}
	columns := int(def.Box.Out.Entries())
	table, err := c.fit(def.Box, l.RelativeTable(f, columns, def.Site.Place))
	if err == nil && l.HasPowers && table.Op != ir.OpConst {
		table = c.b.Normalise(table, columns) // no entry below the range may leave the machine before that
	}
	return table, err
}

// fit returns a table as its box holds it, once it has been found to be of the box's kind.
func (c *compiler) fit(box *diagram.Box, table *ir.Value) (*ir.Value, error) {
	fit := func(_ *ir.Env, args []*tensor.Table) (*tensor.Table, error) {
		fitted, err := typecheck.Fit(box, args[0], nil)
		if err != nil {
			return nil, ir.NoValue(err)
		}
		return fitted, nil
	}
	misfit := func(args []*tensor.Table) error {
		_, err := fit(nil, args)
		return err
	}
	switch {
	case table.Op == ir.OpConst:
		return constant(typecheck.Fit(box, table.Table, nil))
	case box.Kind == diagram.Function:
		return c.b.Host("fit", box.Length(), fit, table), nil
	case box.Kind == diagram.Channel || box.Positive || box.Range != nil:
		// Go code only checks, so that the table keeps its derivative.
		c.b.Host("fit", 0, func(_ *ir.Env, args []*tensor.Table) (*tensor.Table, error) { return nil, misfit(args) }, table)
	case box.Signed():
		c.b.Assert(ir.BoundAbove, misfit, table)
	default:
		c.b.Assert(ir.Finite, misfit, table)
		c.b.Assert(ir.NonNegative, misfit, table)
	}
	if box.Kind == diagram.Channel {
		return c.b.Normalise(table, int(box.Out.Entries())), nil
	}
	return table, nil
}

// randomTable returns a table of the box's kind, with no zeros unless it is a function.
func randomTable(box *diagram.Box, random *rand.Rand) *tensor.Table {
	wires := slices.Concat(box.In, box.Out)
	data := make([]float64, int(wires.Entries()))
	for row := range slices.Chunk(data, int(box.Out.Entries())) {
		if box.Kind == diagram.Function {
			row[random.IntN(len(row))] = 1
			continue
		}
		for i := range row {
			switch box.Kind {
			case diagram.Real:
				row[i] = random.NormFloat64()
			case diagram.Channel: // uniform over all distributions, once scaled
				row[i] = random.ExpFloat64()
			default:
				row[i] = 1 - random.Float64()
			}
		}
		if box.Kind == diagram.Channel {
			floats.Scale(1/floats.Sum(row), row)
		}
	}
	return tensor.New(wires.Sizes(), data)
}
