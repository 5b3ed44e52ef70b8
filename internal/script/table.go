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

func (c *compiler) defineHere(def *expand.Definition, u use) (err error) {
	c.b.At(def.Site)
	defer c.at(c.place)
	var value *ir.Value
	keep := keepTable
	switch {
	case def.Each != nil:
		value, err = c.series(def, u)
	case def.Point != nil:
		value, err = c.coordinates(def, u)
	case def.Curve != nil:
		value, err = c.tangent(def)
	case def.Call != nil:
		value, err = c.call(def)
	case def.Analysis != nil:
		value, err = c.analysis(def)
	case def.Query != nil:
		value, err = c.allMarginals(def)
	case def.Joint != nil:
		value, err = c.expectedCounts(def, u)
	case def.Member != nil:
		value, err = c.marginal(def, u)
	case def.Num != nil:
		value, err = c.number(def, u)
	case def.Sample != nil:
		if err = concrete(def.Sample); err == nil {
			value, err = c.emit.Sample(c.ctx, def.Sample, u.zero, int(u.stream))
		}
	default:
		value, err = c.definedTable(def, u)
		keep = typecheck.Give
	}
	if err == nil {
		c.fill(def.Box, value, keep)
	}
	return c.sited(err, def.Site)
}

// series returns the tables that a definition gives for all the steps of some rolled loops, one after another.
func (c *compiler) series(def *expand.Definition, u use) (_ *ir.Value, err error) {
	if err := typecheck.Affordable(float64(def.Box.In[0].Size)*float64(def.Each.Length()), c.options.Memory); err != nil {
		return nil, err
	}
	b, list := c.b, c.b.Cell("series", ir.Dynamic)
	var push func(each expand.Definition, over []expand.Rounds)
	push = func(each expand.Definition, over []expand.Rounds) {
		if len(over) > 0 {
			b.For(ir.Loop{}, ir.Float(float64(over[0].Len())), func(round *ir.Value) {
				each.Scope = each.Scope.With(over[0].Index, b.Map(ir.Add, round, ir.Float(float64(over[0].From))))
				push(each, over[1:])
			})
			return
		}
		var item *ir.Value
		switch each.Box = def.Each; {
		case each.Member != nil:
			item, err = c.marginal(&each, u)
		case each.Num != nil:
			item, err = c.number(&each, u)
		default:
			item, err = c.definedTable(&each, u)
		}
		if err == nil {
			b.Push(list, item)
		}
	}
	push(*def, def.Over)
	return b.Pop(list, def.Box.In[0].Size*def.Each.Length()), err
}

// numbers returns what lowers the numbers of a definition.
func (c *compiler) numbers(def *expand.Definition, u use) (_ *formula.Lowering, err error) {
	l := &formula.Lowering{Builder: c.b, Scope: def.Scope, Caller: def.Site.Caller}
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
	l, err := c.numbers(def, u)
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
		return nil, concrete(def.Of)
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
	l, err := c.numbers(def, u)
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
