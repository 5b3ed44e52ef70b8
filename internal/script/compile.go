package script

// This file compiles statements to a Func of the IR, runs that, and keeps what it found.

import (
	"cmp"
	"errors"
	"maps"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/eval/vm"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A compiler compiles one statement with all that is inside it, or the statements of one call.
type compiler struct {
	*runner
	*unit
	// local has the names that it binds, and lasting those of them that outlive it. It sees those of outer, which may be nil.
	local, lasting map[*typed.Symbol]*expand.Binding
	outer          *compiler
	scope          *formula.Scope
	place          source.Place
	called         call
	nesting
}

// A unit is a Func that is being built.
type unit struct {
	b    *ir.Builder
	emit *eval.Emitter
	// values has the table of each box that has none of its own yet. Capture, if it is set, gives those of another Func.
	values  map[*diagram.Box]*ir.Value
	capture func(*diagram.Box) *ir.Value
	// outputs are to be handed over once the Func has run.
	outputs []output
	lists   map[*typed.Record]recordLists
	rigour  rigour
	// rows is as in a formula.Lowering.
	rows func(*tensor.Table) *ir.Value
	// written counts the rounds of loops that have been written out.
	written int
	// counted is the last pass that expected_counts made, or nil.
	counted *countingPass
}

// An output is a value of the Func, or a cell that is read at its end, and what takes its table.
type output struct {
	value *ir.Value
	take  func(*tensor.Table)
}

// compileAndRun runs what compile builds.
func (r *runner) compileAndRun(compile func(*compiler) error) error {
	c := &compiler{runner: r, scope: r.indices, called: r.called}
	c.start()
	if err := compile(c); err != nil {
		return err
	}
	if err := c.flush(); err != nil {
		return err
	}
	if r.locals != nil {
		maps.Copy(r.locals, c.lasting)
	} else {
		maps.Copy(r.names, c.lasting)
	}
	return nil
}

// runApart returns a value as a constant, outside any loop or branch. It has a Func of its own, which an error may leave half built.
func (c *compiler) runApart(compile func(*compiler) (*ir.Value, error)) (result *ir.Value, err error) {
	if err := c.flush(); err != nil {
		return nil, err
	}
	err = c.compileAndRun(func(apart *compiler) error {
		value, err := compile(apart)
		if err == nil {
			apart.output(value, func(t *tensor.Table) { result = ir.Const(t) })
		}
		return err
	})
	return result, err
}

func (c *compiler) start() {
	c.unit = &unit{b: ir.NewBuilder("statement")}
	c.emit = c.evaluator.Into(c.b, c.valueOf)
	c.at(c.place)
}

// at notes the statement that errors are to be put at.
func (c *compiler) at(place source.Place) {
	if c.place = place; place.File != nil {
		c.b.At(&source.Site{Place: place, Caller: c.called.caller})
	}
}

// numbers returns what lowers numbers with the indices of a scope, inside a call.
func (c *compiler) numbers(scope *formula.Scope, caller *source.Site) *formula.Lowering {
	return &formula.Lowering{Builder: c.b, Scope: scope, Caller: caller, Rows: c.rows}
}

// flush runs what has been built so far, outside any loop or branch, and starts a new Func.
func (c *compiler) flush() error {
	outputs, values := c.outputs, make([]*ir.Value, len(c.outputs))
	for i, o := range outputs {
		if values[i] = o.value; o.value.Op == ir.OpCell {
			values[i] = c.b.Load(o.value)
		}
	}
	f := c.b.Finish(values...)
	if f.Values == 0 {
		return nil
	}
	if c.start(); c.options.Compiled != nil {
		c.options.Compiled(f)
	}
	defer clear(c.slots)
	tables, err := c.evaluator.Machine().NewFrame(vm.Compile(f)).Run(c.env())
	for i, table := range tables {
		outputs[i].take(table)
	}
	return err
}

func (r *runner) env() *ir.Env {
	return &ir.Env{Context: r.ctx, Random: r.random[:], Notice: r.options.Notice}
}

// output has a table handed over as soon as it is known.
func (c *compiler) output(value *ir.Value, take func(*tensor.Table)) {
	if value.Op == ir.OpConst {
		take(value.Table)
	} else {
		c.outputs = append(c.outputs, output{value, take})
	}
}

// now returns the value of a scalar, outside any loop or branch.
func (c *compiler) now(scalar *ir.Value) (x tensor.Number, err error) {
	c.output(scalar, func(t *tensor.Table) { x = t.At(0) })
	err = c.flush()
	return x, err
}

// fill gives a box its table. Outside any loop or branch, keep makes it last.
func (c *compiler) fill(box *diagram.Box, value *ir.Value, keep func(*diagram.Box, *tensor.Table)) {
	if c.depth == 0 || value.Op == ir.OpConst {
		c.output(value, func(t *tensor.Table) { keep(box, t) })
	}
	c.setValue(box, value)
}

func keepTable(box *diagram.Box, t *tensor.Table) { box.Table = t }

// valueOf returns the table of a box.
func (u *unit) valueOf(box *diagram.Box) *ir.Value {
	if box.Table != nil {
		return ir.Const(box.Table)
	}
	if u.values[box] == nil && u.capture != nil {
		u.setValue(box, u.capture(box))
	}
	return u.values[box]
}

func (u *unit) setValue(box *diagram.Box, value *ir.Value) {
	if u.values == nil {
		u.values = map[*diagram.Box]*ir.Value{}
	}
	u.values[box] = value
}

func (c *compiler) lookup(s *typed.Symbol) *expand.Binding {
	if b, ok := c.local[s]; ok {
		return b
	}
	if c.outer != nil {
		return c.outer.lookup(s)
	}
	return cmp.Or(c.locals[s], c.names[s])
}

func (c *compiler) bind(s *typed.Symbol, b *expand.Binding) {
	if c.local == nil {
		c.local = map[*typed.Symbol]*expand.Binding{}
	}
	if c.local[s] = b; c.depth == 0 {
		if c.lasting == nil {
			c.lasting = map[*typed.Symbol]*expand.Binding{}
		}
		c.lasting[s] = b
	}
}

// block compiles statements. A declaration compiles those after it too, since it may have to for several cases.
func (c *compiler) block(stmts []typed.Stmt) error {
	for i := range stmts {
		if c.charge(); c.abandoned != nil {
			return c.abandoned
		}
		c.at(stmts[i].Place)
		restDone, err := c.stmt(stmts[i:])
		if err != nil || restDone {
			return c.placed(err, stmts[i].Place)
		}
		if stmts[i].Breaks() {
			return c.unlessBroken(stmts[i+1:])
		}
	}
	return nil
}

// stmt compiles the first of some statements, and reports whether it has compiled the rest too.
func (c *compiler) stmt(stmts []typed.Stmt) (restDone bool, err error) {
	switch a := stmts[0].Action.(type) {
	case *typed.Let:
		return true, c.let(a, stmts)
	case *typed.Set:
		return a.Declares, c.set(a, stmts)
	case *typed.Keep:
		return false, c.record(a)
	case *typed.Require:
		return false, c.require(a)
	case *typed.Return:
		return true, c.returns(a)
	case *typed.Minimise:
		return false, c.minimise(a)
	case *typed.For:
		return false, c.loop(a, 0)
	case *typed.If:
		return false, c.branch(a)
	case *typed.Break:
		c.b.Store(c.stop, ir.Float(1))
		return true, nil
	case *typed.Use:
		if !c.modules[a.Module] {
			return false, errIrregular
		}
		return false, nil
	case *typed.Print:
		return false, c.print(a)
	case *typed.Check:
		return false, c.check(a)
	case *typed.Rule:
		return false, c.rule(a)
	case *typed.Prove:
		return false, c.prove(a)
	case *typed.Simplify:
		return false, c.simplify(a)
	}
	return false, errors.New("this statement cannot be run")
}

// effect has Go code called when the statement runs. The evaluator then has the tables of some diagrams' boxes.
func (c *compiler) effect(name string, diagrams []*diagram.Diagram, do func() error) error {
	if c.depth == 0 {
		if err := c.flush(); err != nil {
			return err
		}
		return do()
	}
	var boxes []*diagram.Box
	var values []*ir.Value
	diagram.Walk(func(d *diagram.Diagram) {
		if d.Op == diagram.OpBox && d.Box.Table == nil && c.valueOf(d.Box) != nil {
			boxes, values = append(boxes, d.Box), append(values, c.values[d.Box])
		}
	}, diagrams...)
	c.b.Host(name, 0, func(_ *ir.Env, tables []*tensor.Table) (*tensor.Table, error) {
		for i, box := range boxes {
			c.slots[box] = tables[i]
		}
		return nil, do()
	}, values...)
	return nil
}
