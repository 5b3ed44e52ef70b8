package script

// This file compiles an expression as a function of some params, for gradients, fits and standard errors.

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"sdc/diagram/expand"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A rigour says how much a compiler does to get one Func out of statements that would otherwise run one by one.
type rigour uint8

const (
	plain          rigour = iota
	countedRecords        // a def's record has as many rounds as when it last ran
	writtenLoops          // and loops of known length are written out
)

// A dependence is an expression, and the params that it is to be a function of.
type dependence struct {
	of     *typed.Expr
	params []*typed.Symbol
	// names are what it uses, where they differ from the compiler's.
	names map[*typed.Symbol]*expand.Binding
	scope *formula.Scope
	// normalised reads a channel as the norm of its table.
	normalised bool
	// weighed adds an input after the params', and sums the entries of the expression times those of that.
	weighed bool
	// rowsAsInputs makes the rows that a condition picks further inputs, so that one program serves every group of rows.
	rowsAsInputs bool
}

// function compiles a dependence. The first inputs of the Func are the params, and its output is a scalar.
func (c *compiler) function(d dependence) (f *callee, held []expand.Held, err error) {
	for rigour := c.rigour; rigour <= writtenLoops; rigour++ {
		if rigour == countedRecords && c.depth == 0 {
			r := *c.runner
			r.quiet, r.indices, r.locals = true, d.scope, maps.Clone(d.names)
			_, _ = r.diagrams(computing, d.of) // this only counts the rounds, and an error will come again
		}
		f = c.newCallee(d.of.Place.Text())
		if f.rigour = rigour; c.depth > 0 && rigour > c.rigour {
			return nil, nil, errIrregular
		}
		if held, err = f.compileFunction(d); !errors.Is(err, errIrregular) {
			return f, held, err
		}
	}
	return nil, nil, source.Place{}.Errorf("this cannot be compiled as one function of its params, since the shape of a diagram in it changes as it runs").
		WithHint("let only loop indices and conditions with few values choose between diagrams, and keep records as data out of it")
}

// checkedFunction is function, which also reports the vars that are held fixed in it.
func (c *compiler) checkedFunction(d dependence) (*callee, error) {
	f, held, err := c.function(d)
	if err != nil {
		return nil, err
	}
	return f, c.reportHeld(d, held)
}

func (f *callee) compileFunction(d dependence) (held []expand.Held, err error) {
	quiet := *f.runner
	quiet.quiet, quiet.searching, f.runner = true, true, &quiet
	b, inputs := f.b, make([]*ir.Value, len(d.params))
	for i, param := range d.params {
		inputs[i] = f.inputFor(param.Declared, param.Declared.Length())
	}
	var weights *ir.Value
	if d.weighed {
		weights = b.Input("weights", ir.Dynamic)
	}
	if d.rowsAsInputs && f.rigour == plain {
		f.takeRowsAsInputs()
	}
	f.local, f.scope = map[*typed.Symbol]*expand.Binding{}, f.capturedScope(d.scope)
	maps.Copy(f.local, d.names)
	for i, param := range d.params {
		if box := param.Declared; d.normalised && box.IsChannel() {
			inputs[i] = b.Normalise(inputs[i], int(box.Out.Entries()))
		}
		f.assign(param, layoutOf(param, nil), inputs[i:i+1])
	}
	result := b.Cell("value", 1)
	err = f.expand(computing, nil, []*typed.Expr{d.of}, func(e *expansion) error {
		if e.Samples() {
			f.abandoned = d.of.Place.Errorf("this samples, so it has another value each time, and no derivative").
				WithHint("draw the samples first, with let or record")
		}
		table, err := f.emitTable(e.Diagrams[0], computing)
		if err == nil && d.weighed {
			table = b.Contract(dot(table.Len), table, b.Select(ir.Run(table.Len), weights))
		}
		if held = expand.Merge(held, e.Held()...); err == nil {
			b.Store(result, table)
		}
		return err
	})
	f.compiled = b.Finish(b.Load(result))
	return held, cmp.Or(f.abandoned, err)
}

func dot(n int) *ir.Shape {
	if n == 1 {
		return &ir.Shape{Reduce: tensor.Sum}
	}
	return &ir.Shape{Axes: []tensor.Axis{{Size: n, A: 1, B: 1}}, Reduce: tensor.Sum}
}

// reportHeld refuses a term of an expression that is a var which was computed from a param, and gives notice of any other.
func (c *compiler) reportHeld(d dependence, held []expand.Held) error {
	var named []*typed.Symbol
	for _, h := range held {
		if !slices.Contains(d.params, h.Param) || slices.Contains(named, h.Name) {
			continue
		}
		if h.Name.Kind == typed.Var && isTermOf(h.Name, d.of) {
			return source.Place{}.Errorf("the var %s was computed from %s, and keeps its value when %[2]s changes", h.Name.Name, h.Param.Name).
				WithHint("move the loop that sets " + h.Name.Name + " into a def, and call that here")
		}
		named = append(named, h.Name)
		c.noticef("%s was computed from %s, but is held fixed", h.Name.Name, h.Param.Name)
	}
	return nil
}

// isTermOf reports whether a var, perhaps times a number, is one of the terms that e adds.
func isTermOf(s *typed.Symbol, e *typed.Expr) bool {
	switch e.Op {
	case typed.OpSymbol:
		return e.Symbol == s || e.Symbol.Kind == typed.Snapshot && e.Symbol.Value.Op == typed.OpNamed && isTermOf(s, e.Symbol.Value)
	case typed.OpPar:
		others := slices.DeleteFunc(slices.Clone(e.Args), func(arg *typed.Expr) bool { return arg.Num != nil && arg.Num.Op == typed.Const && arg.Args == nil })
		return len(others) == 1 && isTermOf(s, others[0])
	case typed.OpSum, typed.OpNegate, typed.OpNamed:
		return slices.ContainsFunc(e.Args, func(arg *typed.Expr) bool { return isTermOf(s, arg) })
	default:
		return false
	}
}

// noticef tells of something at the present statement, and names the round if it is in a loop.
func (c *compiler) noticef(format string, args ...any) {
	if c.options.Notice != nil {
		c.options.Notice(c.indices.Where(c.place.Errorf(format, args...)).Error())
	}
}

// readied returns f as it is best differentiated.
func readied(f *ir.Func) *ir.Func { return ir.Optimise(f, ir.BeforeGradient) }
