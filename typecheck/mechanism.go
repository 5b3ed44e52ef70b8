package typecheck

// This file checks one line of a model: y <- f(x), or factor f(x).

import (
	"slices"
	"strconv"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/grow"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// An application is a diagram and the variables that it is given.
type application struct {
	of   *term
	args []ast.Expr
}

// application splits f(a, b) into a diagram and its arguments. A call of a def or built-in is all diagram.
func (b *modelBuilder) application(e ast.Expr) application {
	if a, ok := b.applications[e]; ok {
		return a
	}
	open := len(b.open)
	var a application
	if call, ok := e.(*ast.Call); ok {
		b.refuseVariable(call.Fun)
		callee, types := b.callee(call)
		if lit, ok := callee.(*literal); ok { // each argument is one of its wires
			var in diagram.Type
			for range call.Args {
				in = append(in, b.unknown(call.Fun, tableHint)...)
			}
			callee = b.guessTable(lit, in)
		}
		if isDiagram(callee) && len(call.Conditions) == 0 {
			a = application{b.asTerm(call.Fun, callee), call.Args}
		} else {
			b.refuseVariable(call.Args...)
			a.of = b.asTerm(e, b.callOf(call, callee, types))
		}
	} else {
		b.refuseVariable(e)
		a.of = b.term(e)
	}
	if b.loopStart > 0 && len(b.open) == open && !b.varies(diagramIn(e, a)) {
		b.applications[e] = a
	}
	return a
}

// varies reports whether e has a name that is declared inside the loops round it, and so may differ between rounds.
func (b *modelBuilder) varies(e ast.Expr) bool {
	if b.loopStart == 0 {
		return false
	}
	invariant, known := b.invariant[e]
	if !known {
		invariant = true
		ast.Inspect(e, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok {
				found := b.scope.lookup(name.Name)
				invariant = invariant && (found == nil || found.order < b.loopStart)
			}
			return invariant
		})
		b.invariant[e] = invariant
	}
	return !invariant
}

// refuseVariable explains why a variable cannot stand where a diagram is needed.
func (b *modelBuilder) refuseVariable(nodes ...ast.Expr) {
	for _, e := range nodes {
		if name, ok := rootName(e); ok && b.families[name] != nil && b.find(name) == nil {
			b.fail(b.errorf(e, "%s is a variable of the model, where a diagram is needed", b.source(e)).
				WithHint("variables are given to a diagram, as in y <- f(x); for a second name, write y <- id(x)"))
		}
	}
}

// ports are the variables on one side of a step, and their wires.
type ports struct {
	refs  []typed.Ref
	wires diagram.Type
}

func (p *ports) add(ref typed.Ref, w *diagram.Wire) {
	p.refs, p.wires = append(p.refs, ref), append(p.wires, w)
}

// step checks targets <- value as name, or a factor.
func (b *modelBuilder) step(s ast.Stmt, value ast.Expr, targets []ast.Expr, as ast.Expr) {
	a := b.application(value)
	var given ports
	for _, arg := range a.args {
		b.argument(arg, &given)
	}
	if at := b.unify(given.wires, a.of.in); at >= 0 {
		b.fail(b.mismatch(value, "this line", given.wires, b.source(diagramIn(value, a)), a.of.in, at))
	}
	out := make([]typed.Ref, 0, len(a.of.out))
	for _, target := range targets {
		b.target(target, func() *diagram.Wire {
			if len(out) == len(a.of.out) {
				b.wrongTargets(s, value, a, "more")
			}
			return a.of.out[len(out)]
		}, &out)
	}
	if len(out) < len(a.of.out) {
		b.wrongTargets(s, value, a, strconv.Itoa(len(out)))
	}
	if as != nil {
		b.inner(as, value, a.of)
	}
	b.addStep(value, diagramIn(value, a), a.of, given.refs, out)
	b.limitWires(s, float64(b.written))
}

// addStep applies the diagram f, which is written as e.
func (b *modelBuilder) addStep(line, e ast.Expr, f *term, in, out []typed.Ref) {
	b.joinSign(&b.sign, line, f)
	if len(b.loops) > 0 && f.signed {
		b.requireUnrolled()
	}
	b.body.Steps = grow.Append(b.body.Steps, typed.Step{Of: f.expr, In: in, Out: out, Varies: len(b.loops) > 0 && b.varies(e)})
	b.steps += b.rounds()
	b.written += max(1, len(out), len(in)/8)
}

func (b *modelBuilder) wrongTargets(s ast.Stmt, value ast.Expr, a application, named string) {
	b.failf(s, "%s is %s: it has %s, but this line names %s",
		b.source(diagramIn(value, a)), b.show(a.of.signature), source.Count(len(a.of.out), "output"), named)
}

func diagramIn(value ast.Expr, a application) ast.Expr {
	if a.args != nil {
		return value.(*ast.Call).Fun
	}
	return value
}

// target appends the variables that e sets, on the wires that next gives.
func (b *modelBuilder) target(e ast.Expr, next func() *diagram.Wire, out *[]typed.Ref) {
	if isWildcard(e) {
		f, ref := b.nextUnnamed()
		b.set(f, ref, next())
		*out = append(*out, ref)
		return
	}
	name, indices := b.split(e)
	each := b.subscripts(e, indices)
	if len(each) == 0 {
		b.familyFor(b.model, e, name, typed.Region{{From: 1}}, false)
	}
	var wires diagram.Type
	for _, index := range each {
		b.requireEachLoop(index)
		ref := typed.Ref{Index: index}
		f := b.familyFor(b.model, e, name, ref.Region(nil, b.spanOf), false)
		ref.Family, wires = &f.Family, append(wires, next())
		b.set(f, ref, wires[len(wires)-1])
		*out = append(*out, ref)
	}
	if wires != nil {
		b.observeVariable(e, b.families[name].place, wires)
	}
}

// nextUnnamed returns a variable that has no name, and is another in each round.
func (b *modelBuilder) nextUnnamed() (*family, typed.Ref) {
	rank := 1 + len(b.loops)
	if b.unnamed[rank] == nil {
		b.unnamed[rank] = &family{Family: typed.Family{Rank: rank}}
	}
	f := b.unnamed[rank]
	ref := typed.Ref{Family: &f.Family, Index: []typed.Subscript{{Offset: f.count}}}
	for _, l := range b.loops {
		ref.Index = append(ref.Index, typed.Subscript{Loop: l.Index})
	}
	return f, ref
}

// argument adds the variables of an argument. One that is a state, such as U.left, gets variables without names.
func (b *modelBuilder) argument(e ast.Expr, given *ports) {
	name, ok := rootName(e)
	if ok && (b.families[name] != nil || b.find(name) == nil) {
		b.variables(e, given)
		return
	}
	v := b.expr(e)
	if ok && !isDiagram(v) {
		b.variables(e, given) // reports it as unset
		return
	}
	t, first := b.asTerm(e, v), len(given.refs)
	if len(t.in) > 0 {
		b.failf(e, "%s is no variable that has been set, and no state", b.source(e))
	}
	for _, w := range t.out {
		f, ref := b.nextUnnamed()
		b.set(f, ref, w)
		given.add(ref, w)
	}
	b.addStep(e, e, t, nil, slices.Clone(given.refs[first:]))
}

// variables adds the variables that e names.
func (b *modelBuilder) variables(e ast.Expr, given *ports) {
	name, indices := b.split(e)
	if f := b.families[name]; ownerIn(e) != nil || indices == nil && f != nil && (f.Rank > 0 || len(f.Blocks) == 0) {
		if ownerIn(e) != nil || len(b.loops) > 0 && !b.isSettled(f) {
			b.requireUnrolled()
		}
		s := b.known(e)
		b.limitWires(e, float64(s.count()))
		for r := range s.singles {
			given.add(typed.RefTo(r.Family, r.Region), r.each[0])
		}
		return
	}
	first := len(given.wires)
	for _, index := range b.subscripts(e, indices) {
		f := b.familyOf(b.model, e, name, false)
		ref := typed.Ref{Family: &f.Family, Index: index}
		given.add(ref, b.read(e, f, ref))
	}
	if len(given.wires) > first {
		b.observeVariable(e, b.families[name].place, slices.Clip(given.wires[first:]))
	}
}
