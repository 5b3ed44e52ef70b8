package script

// This file compiles calls of defs that have statements.

import (
	"cmp"
	"errors"
	"maps"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

// A call is what the statements of a def are compiled in.
type call struct {
	caller *source.Site
	// result is the cell that return sets. Outside any loop or branch it is nil, and returned is called instead.
	result   *ir.Value
	returned func(*tensor.Table)
	// real serves instead if the result has a real wire.
	real *realResult
	// lists gather the records that are counted.
	lists map[*typed.Record]*ir.Value
	// recursion is nil unless the def calls itself. Then the cell made, if there is one, counts the calls of the present Func.
	recursion *recursion
	made      *ir.Value
}

// call returns the value of a call, and gives its box the records if it can.
func (c *compiler) call(def *expand.Definition) (*ir.Value, error) {
	if c.depth > 0 {
		return c.callInside(def)
	}
	if def.Call.Records == nil && !c.options.Unroll {
		result, err := c.runApart(func(whole *compiler) (*ir.Value, error) { return whole.callInside(def) })
		if !errors.Is(err, errIrregular) {
			return result, err
		}
	}
	if err := c.flush(); err != nil {
		return nil, err
	}
	return c.callByStatements(def)
}

// callByStatements runs the statements of a def one by one, as those of a script are.
func (c *compiler) callByStatements(def *expand.Definition) (result *ir.Value, err error) {
	r := *c.runner
	r.quiet, r.trace, r.indices, r.records = r.quiet || def.Quiet, false, def.Scope, nil
	r.locals, r.called = maps.Clone(def.Names), call{caller: def.Site, returned: func(t *tensor.Table) { result = ir.Const(t) }}
	r.called.real = &realResult{box: def.Box}
	if err := r.runBlock(def.Call.Stmts); err != nil {
		return nil, err
	}
	def.Box.Records = map[string]*diagram.Diagram{}
	for _, record := range def.Call.Records {
		if b := r.locals[record.Symbol]; b != nil {
			def.Box.Records[record.Symbol.Name] = b.Diagram
		}
	}
	return result, nil
}

// callInside compiles a call into the present Func.
func (c *compiler) callInside(def *expand.Definition) (*ir.Value, error) {
	if def.Call.Recursive && c.called.recursion != nil && !def.Box.Continuous() {
		return c.invoke(def)
	}
	return c.inline(def)
}

func (c *compiler) inline(def *expand.Definition) (*ir.Value, error) {
	inner := &compiler{
		runner: c.runner, unit: c.unit, local: maps.Clone(def.Names), outer: c, scope: def.Scope, place: c.place,
		nesting: nesting{depth: c.depth + 1},
		called:  call{caller: def.Site, lists: map[*typed.Record]*ir.Value{}, result: c.b.Cell("result", int(def.Box.In.Entries()*def.Box.Out.Entries()))},
	}
	if inner.called.real = (&realResult{box: def.Box}); def.Quiet {
		quiet := *c.runner
		quiet.quiet, inner.runner = true, &quiet
	}
	if inner.splits = c.splits; def.Call.Recursive {
		inner.called.recursion, inner.called.made = c.called.recursion, c.called.made
		if inner.called.recursion == nil {
			inner.called.recursion = newRecursion()
		}
	}
	if err := typecheck.Affordable(float64(inner.called.result.Len), c.options.Memory); err != nil {
		return nil, err
	}
	err := inner.block(def.Call.Stmts)
	if c.rigour >= countedRecords {
		def.Box.Records = map[string]*diagram.Diagram{}
		for _, record := range def.Call.Records {
			if b := inner.local[record.Symbol]; b != nil && b != uncounted {
				def.Box.Records[record.Symbol.Name] = b.Diagram
			}
		}
	}
	if def.Box.Continuous() && inner.called.real.cell == nil { // it fails before it returns
		def.Box.Form = diagram.Mixture
		inner.called.real.cell = c.b.Cell("result", def.Box.Length())
	}
	return c.b.Load(cmp.Or(inner.called.real.cell, inner.called.result)), cmp.Or(inner.abandoned, err)
}

// invoke compiles a def that calls itself once for each of its instances, however often each is called.
func (c *compiler) invoke(def *expand.Definition) (_ *ir.Value, err error) {
	var args []*ir.Value
	names := maps.Clone(def.Names)
	f, known := c.called.recursion.callees[def.Call]
	if !known {
		f = c.newCallee(def.Call.Name)
		f.called.recursion, f.called.made = c.called.recursion, f.b.Cell("calls", 1)
	}
	for _, param := range def.Call.Params {
		if param.Symbol == nil {
			continue
		}
		d := names[param.Symbol].Diagram
		if d.Abstract || d.HasRealEnd() || d.In.Entries()*d.Out.Entries() > 1<<16 { // it is better not made into a table
			return c.inlineAgain(def)
		}
		table, err := c.emitTable(d, computing)
		if args = append(args, table); err != nil {
			return nil, err
		}
		if !known {
			box := &diagram.Box{Name: param.Symbol.Name, In: d.In, Out: d.Out}
			if param.Signed {
				box.Kind = diagram.Extended
			}
			names[param.Symbol] = f.input(box)
		}
	}
	if !known {
		inside := *def
		if inside.Names, inside.Scope = names, nil; def.Call.InLoop || !def.Call.IsClosed() { // else it reads no index
			inside.Scope = f.capturedScope(def.Scope)
		}
		result, err := f.inline(&inside)
		if err != nil {
			return nil, err
		}
		f.compiled = f.b.Finish(result, f.b.Map(ir.Add, f.b.Load(f.called.made), ir.Float(1)))
		c.called.recursion.add(def.Call, f)
	}
	results := c.b.Invoke(f.compiled, append(args, f.captured(c)...)...)
	c.countCalls(f, results[1], def.Site)
	return results[0], nil
}

func (c *compiler) returns(a *typed.Return) error {
	return c.expand(computing, nil, []*typed.Expr{a.Value}, func(e *expansion) error {
		if e.Diagrams[0].HasRealEnd() {
			return c.returnsReal(e.Diagrams[0])
		}
		table, err := c.emitTable(e.Diagrams[0], computing)
		switch {
		case err != nil:
			return err
		case c.called.result != nil:
			c.b.Store(c.called.result, table)
		default:
			c.output(table, c.called.returned)
		}
		return nil
	})
}
