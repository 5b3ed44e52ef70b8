package typecheck

// This file checks models: it runs their loops, and checks that each variable is set once, before its use.

import (
	"slices"
	"strconv"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/grow"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

type modelBuilder struct {
	*Checker
	*model
	sign signs
	// mechanisms has the diagrams that are the same in every round of their loops.
	mechanisms map[ast.Expr]application
	// depth counts the loops around the present statement, and given is room for its arguments.
	depth int
	given []diagram.Var
}

// An application is a diagram and the variables that it is given.
type application struct {
	of   *term
	args []ast.Expr
}

func (c *Checker) model(e *ast.Model) value {
	return c.outsideFormula(func() value {
		b := &modelBuilder{Checker: c, model: &model{families: map[string]*family{}}, mechanisms: map[ast.Expr]application{}}
		var s signature
		for i, input := range e.Inputs {
			typeNode := e.Inputs[i+slices.IndexFunc(e.Inputs[i:], func(in ast.ModelInput) bool { return in.Type != nil })].Type
			w := c.oneWire(typeNode, "a variable")
			c.introduce(b.model, input.Var, false, func(f *family) diagram.Var {
				b.In, s.in = append(b.In, b.add(f, w)), append(s.in, w)
				return b.In[len(b.In)-1]
			})
		}
		faults := len(c.faults)
		if b.block(e.Body); len(c.faults) > faults {
			panic(abandon{})
		}
		for _, output := range e.Outputs {
			b.Out = b.variables(output, b.Out)
		}
		s.out, s.signed = b.typeOf(b.Out), b.sign.signed
		b.finish()
		return &term{expr: &typed.Expr{Op: typed.OpModel, Place: c.place(e), Model: &b.Model}, signature: s, model: &view{model: b.model}}
	})
}

func (b *modelBuilder) finish() {
	b.Types = make([]diagram.Type, len(b.model.wires))
	for i := range b.Types {
		b.store(&b.Types[i], b.model.wires[i:i+1:i+1])
	}
	b.size, b.Size = len(b.Vars), max(len(b.Vars), len(b.Steps))
	for i := range b.inners {
		b.inners[i].first = diagram.Var(b.size)
		b.size = min(b.size+b.inners[i].size, diagram.Limit)
		b.Size = min(b.Size+b.inners[i].Size, diagram.Limit)
	}
}

func (b *modelBuilder) block(block *ast.Block) {
	outer := b.scope
	for _, s := range block.Stmts {
		if _, declares := s.(*ast.Let); declares && b.scope == outer {
			b.scope = newScope(outer)
		}
		b.stmt(s)
	}
	b.scope = outer
}

func (b *modelBuilder) stmt(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.Mechanism:
		b.step(s, s.Value, s.Targets, s.As)
	case *ast.Factor:
		b.step(s, s.Value, nil, nil)
	case *ast.Let:
		v, let := b.letValue(s)
		if let != nil {
			b.Lets = append(b.Lets, *let)
		}
		b.declare(s.Name, v).perRound = b.depth > 0
	case *ast.For:
		b.depth++
		b.unroll(s.Var, b.span(s.Over), func(*number) bool {
			b.block(s.Body)
			return false
		})
		b.depth--
	case *ast.If:
		if s.Within != nil {
			b.failf(s.Within, "in a model, the condition of an if is a number")
		}
		if b.static(s.Cond, b.number(s.Cond)) != 0 {
			b.block(s.Then)
		} else if s.Else != nil {
			b.block(s.Else)
		}
	case *ast.Bad:
		panic(abandon{})
	default:
		b.failf(s, "a model holds only x <- f(…), factor, let, for and if")
	}
}

// application splits f(a, b) into a diagram and its arguments. A call of a def or built-in is all diagram.
func (b *modelBuilder) application(e ast.Expr) application {
	if a, ok := b.mechanisms[e]; ok {
		return a
	}
	uses, open := b.roundUses+b.subscripts, len(b.open)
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
	if b.depth > 0 && b.roundUses+b.subscripts == uses && len(b.open) == open {
		b.mechanisms[e] = a
	}
	return a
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

// step checks targets <- value as name, or a factor.
func (b *modelBuilder) step(s ast.Stmt, value ast.Expr, targets []ast.Expr, as ast.Expr) {
	a, given := b.application(value), b.given[:0]
	for _, arg := range a.args {
		given = b.argument(arg, given)
	}
	b.given = given
	if !slices.EqualFunc(given, a.of.in, func(v diagram.Var, w *diagram.Wire) bool { return b.wire(v) == w }) {
		if at := b.unify(b.typeOf(given), a.of.in); at >= 0 {
			b.fail(b.mismatch(value, "this line", b.typeOf(given), b.source(diagramIn(value, a)), a.of.in, at))
		}
	}
	in, out, named := len(b.Ports), len(b.Ports)+len(given), 0
	b.Ports = append(grow.Room(b.Ports, len(given)+len(a.of.out)), given...)
	for _, target := range targets {
		b.introduce(b.model, target, false, func(f *family) diagram.Var {
			if named++; named > len(a.of.out) {
				b.wrongTargets(s, value, a, "more")
			}
			b.Ports = append(b.Ports, b.add(f, a.of.out[named-1]))
			return b.Ports[len(b.Ports)-1]
		})
	}
	if named < len(a.of.out) {
		b.wrongTargets(s, value, a, strconv.Itoa(named))
	}
	b.joinSign(&b.sign, value, a.of)
	if as != nil {
		b.inner(as, value, a.of)
	}
	b.addStep(a.of.expr, in, out)
	b.limitWires(s, float64(max(len(b.Steps), len(b.Vars), len(b.Ports)/8)))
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

// argument appends the variables of an argument. One that is a state, such as U.left, gets variables without names.
func (b *modelBuilder) argument(e ast.Expr, list []diagram.Var) []diagram.Var {
	name, ok := rootName(e)
	if ok && (b.families[name] != nil || b.find(name) == nil) {
		return b.variables(e, list)
	}
	v := b.expr(e)
	if ok && !isDiagram(v) {
		return b.variables(e, list) // reports it as unset
	}
	t, out := b.asTerm(e, v), len(b.Ports)
	if len(t.in) > 0 {
		b.failf(e, "%s is no variable that has been set, and no state", b.source(e))
	}
	for _, w := range t.out {
		b.Ports = append(b.Ports, b.add(nil, w))
	}
	b.joinSign(&b.sign, e, t)
	b.addStep(t.expr, out, out)
	return append(list, b.Ports[out:]...)
}

// variables appends the variables that e names. One of an inner model is first made an output of it.
func (b *modelBuilder) variables(e ast.Expr, list []diagram.Var) []diagram.Var {
	owner := ownerIn(e)
	if owner == nil {
		return b.members(b.model, e, false, list)
	}
	if ownerIn(owner) != nil {
		b.failf(e, "only a query reaches through two inner models")
	}
	for _, i := range b.members(b.model, owner, true, nil) {
		inner, vars := &b.Inners[i], b.members(b.inners[i].model, e, false, nil)
		t := b.inners[i].typeOf(vars)
		if len(t) != len(vars) {
			b.failf(e, "a variable is one wire, but %s is %s", b.source(e), b.showType(t))
		}
		// The step's ports move to the end, where there is room for more.
		step, in := &b.Steps[inner.Step], int32(len(b.Ports))
		b.Ports = append(b.Ports, b.Ports[step.In:step.End]...)
		for _, w := range t {
			list = append(list, b.add(nil, w))
			b.Ports = append(b.Ports, list[len(list)-1])
		}
		step.In, step.Out, step.End = in, in+step.Out-step.In, int32(len(b.Ports))
		inner.Exposed = append(inner.Exposed, vars...)
	}
	return list
}

// inner names the model that the next step applies.
func (b *modelBuilder) inner(as, value ast.Expr, of *term) {
	if of.model == nil {
		b.failf(as, "as names a model, but %s is no model", b.source(value))
	}
	number := len(b.inners)
	b.introduce(b.model, as, true, func(*family) diagram.Var {
		b.inners = append(b.inners, innerModel{view: of.model})
		return diagram.Var(number)
	})
	name, _ := b.split(as)
	if len(b.inners) != number+1 || isWildcard(as) {
		b.failf(as, "as gives a model one name")
	}
	f := b.families[name]
	b.Inners = append(b.Inners, typed.Inner{Step: len(b.Steps), Name: typed.Name(name, f.Index(len(f.members)-1)), Model: &of.model.Model})
}
