package expand

// This file expands calls of defs.

import (
	"sdc/diagram"
	"sdc/typecheck/typed"
)

// A callKey is a path in a trie of arguments, whose root is the def.
type callKey struct {
	def    *typed.Def
	before *callMemo
	arg    *diagram.Diagram
}

type callMemo struct{ result *diagram.Diagram }

func (x *expander) memo(def *typed.Def, args []*diagram.Diagram) *callMemo {
	if x.calls == nil {
		x.calls = map[callKey]*callMemo{}
	}
	step := func(key callKey) *callMemo {
		if x.calls[key] == nil {
			x.calls[key] = &callMemo{}
		}
		return x.calls[key]
	}
	memo := step(callKey{def: def})
	for _, arg := range args {
		memo = step(callKey{before: memo, arg: arg})
	}
	return memo
}

// call shares the result of equal calls, so that defs which double at each level stay small.
func (x *expander) call(e *typed.Expr) *diagram.Diagram {
	def, args := e.Def, x.all(e.Args)
	memo := x.memo(def, args)
	if memo.result != nil {
		return memo.result
	}
	x.spend(e, 8*nodeCost)
	if def.Stmts != nil {
		draws := x.draws
		d := x.called(e, args)
		if x.draws == draws && def.IsClosed() {
			memo.result = d
		}
		return d
	}
	if def.Recursive {
		defer x.recurse(e)()
	}
	name := &diagram.Name{Text: def.Name, Types: def.Types, Library: def.Library}
	if def.Params != nil {
		name.Args = make([]*diagram.Diagram, 0, len(def.Params))
	}
	for _, param := range def.Params {
		if param.Symbol == nil {
			if param.Num != nil {
				name.Args = append(name.Args, diagram.Rounded(param.Num.Value, param.Num.Exact))
			}
			continue
		}
		x.bound[param.Symbol] = args[0]
		name.Args, args = append(name.Args, args[0]), args[1:]
	}
	caller, draws := x.caller, x.draws
	x.caller = x.site(e)
	d := x.expr(def.Body)
	x.caller = caller
	if !def.IsClosed() {
		return diagram.Named(&diagram.Name{Text: def.Name}, d)
	}
	d = diagram.Named(name, d)
	if x.draws == draws {
		memo.result = d
	}
	return d
}

// recurse counts a call of a def that calls itself, and returns what to do once that has ended.
func (x *expander) recurse(e *typed.Expr) (end func()) {
	const mostCalls = 100_000
	if x.recursing++; x.recursing > mostCalls {
		err := x.site(e).Outermost().Errorf("%s calls itself with different arguments past the limit of 100,000 times", e.Def.Name)
		panic(failure{err.WithHint("a def with statements works each call out to a value, and may make far more of them")})
	}
	if x.recursing > 1 {
		return func() {}
	}
	return func() { x.recursing = 0 }
}

// called returns the box of a call of a def that has statements.
func (x *expander) called(e *typed.Expr, args []*diagram.Diagram) *diagram.Diagram {
	earlier := x.sources
	if x.shapeOnly {
		return x.define(e, *e.Def.Result, Definition{})
	}
	def := Definition{Call: e.Def, Names: x.names(e.Place, e.Def.Free), Quiet: x.repeating}
	for _, param := range e.Def.Params {
		if param.Symbol != nil {
			def.Names[param.Symbol], args = &Binding{Diagram: args[0], Held: x.Frozen(param.Symbol)}, args[1:]
		}
	}
	if !e.Def.Samples {
		return x.define(e, *e.Def.Result, def)
	}
	x.forgetSince(earlier) // what was drawn is just data
	return x.draw(e, *e.Def.Result, def)
}
