package script

// This file works out a box of a rolled loop's body for all the steps, as one table with an item for each.

import (
	"errors"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck"
)

func (c *compiler) series(def *expand.Definition, u use) (*ir.Value, error) {
	if err := typecheck.Affordable(float64(def.Box.In[0].Size)*float64(def.Each.Length()), c.options.Memory); err != nil {
		return nil, err
	}
	switch {
	case def.Call == nil:
		return c.seriesInLoop(def, u)
	case c.rigour == writtenLoops:
		return c.seriesWrittenOut(def, u)
	case c.depth > 0:
		return c.seriesInLoop(def, u)
	}
	table, err := c.runApart(func(apart *compiler) (*ir.Value, error) { return apart.seriesInLoop(def, u) })
	if errors.Is(err, errIrregular) {
		return c.seriesWrittenOut(def, u)
	}
	return table, err
}

// A step is the definition of one item of a series, once some of the loops round it are at a round.
type step struct {
	expand.Definition
	// read has the table of each box that those loops read.
	read map[*diagram.Box]*ir.Value
}

func firstStep(series *expand.Definition) step {
	s := step{*series, map[*diagram.Box]*ir.Value{}}
	s.Box, s.Each = series.Each, nil
	return s
}

// atRound returns s with the outermost of its loops at a round.
func (c *compiler) atRound(s step, round *ir.Value) step {
	b, loop := c.b, s.Over[0]
	s.Scope, s.Over = s.Scope.With(loop.Index, b.Map(ir.Add, round, ir.Float(float64(loop.From)))), s.Over[1:]
	for _, read := range loop.Reads {
		table := b.Map(ir.Add, b.Map(ir.Mul, round, ir.Float(float64(read.Stride))), ir.Float(float64(read.Offset)))
		if read.Base != nil {
			table = b.Map(ir.Add, table, s.read[read.Base])
		}
		if n := read.Box.Length(); read.Series != nil {
			table = b.Select(ir.Run(n, n), c.valueOf(read.Series), table)
		}
		box := *read.Box // the loop's own box is for its body alone
		c.fill(&box, table, keepTable)
		s.Definition, s.read[read.Box] = s.Replacing(read.Box, &box), table
	}
	return s
}

// seriesInLoop compiles the definition of an item once.
func (c *compiler) seriesInLoop(def *expand.Definition, u use) (_ *ir.Value, err error) {
	b, list := c.b, c.b.Cell("series", ir.Dynamic)
	var push func(step)
	push = func(s step) {
		if len(s.Over) > 0 {
			rounds := s.Over[0]
			loop := ir.Loop{Explain: func(err error, round int, _ []*tensor.Table) error { return inStep(err, def, rounds, round) }}
			b.For(loop, ir.Float(float64(rounds.Len())), func(round *ir.Value) { push(c.atRound(s, round)) })
			return
		}
		var item *ir.Value
		if item, err = c.tableOf(&s.Definition, u); err == nil {
			b.Push(list, item)
		}
	}
	c.depth++
	push(firstStep(def))
	c.depth--
	return b.Pop(list, def.Box.In[0].Size*def.Each.Length()), err
}

// seriesWrittenOut compiles each call of a series by itself, for calls that differ in shape.
func (c *compiler) seriesWrittenOut(def *expand.Definition, u use) (*ir.Value, error) {
	var items []*ir.Value
	var add func(step) error
	add = func(s step) error {
		if len(s.Over) == 0 {
			item, err := c.tableOf(&s.Definition, u)
			items = append(items, item)
			return err
		}
		for round := range s.Over[0].Len() {
			if err := add(c.atRound(s, ir.Float(float64(round)))); err != nil {
				return inStep(err, def, s.Over[0], round)
			}
		}
		return nil
	}
	if err := add(firstStep(def)); err != nil {
		return nil, err
	}
	return c.b.Join(items...), nil
}

// inStep adds the value of an index to an error inside a call.
func inStep(err error, def *expand.Definition, rounds expand.Rounds, round int) error {
	if def.Call == nil || errors.Is(err, errIrregular) {
		return err
	}
	return formula.Where(err, rounds.Index, tensor.NumberOf(float64(rounds.From+round)))
}
