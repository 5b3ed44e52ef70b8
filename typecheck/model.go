package typecheck

// This file checks models: that each variable is set once, before its use.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/typecheck/typed"
)

type modelBuilder struct {
	*Checker
	*model
	// body takes the steps: it is the model's, or that of the innermost rolled loop.
	body *typed.Body
	sign signs
	rolling
	// loopStart is the count of declarations when the outermost loop began, or 0 outside any.
	loopStart int
	// applications has the diagrams that are the same in every round of their loops, and invariant those that may be.
	applications map[ast.Expr]application
	invariant    map[ast.Expr]bool
	// steps counts the steps, with their loops unrolled.
	steps int
}

func (c *Checker) newModelBuilder() *modelBuilder {
	b := &modelBuilder{Checker: c, model: newModel(), applications: map[ast.Expr]application{}, invariant: map[ast.Expr]bool{}}
	b.body = &b.Body
	return b
}

func (c *Checker) model(e *ast.Model) value {
	return c.outsideFormula(func() value {
		b := c.newModelBuilder()
		for i, input := range e.Inputs {
			typeNode := e.Inputs[i+slices.IndexFunc(e.Inputs[i:], func(in ast.ModelInput) bool { return in.Type != nil })].Type
			b.input(input.Var, c.oneWire(typeNode, "a variable"))
		}
		b.Declared = b.inputs.ranges()
		faults := len(c.faults)
		if b.block(e.Body); len(c.faults) > faults {
			panic(abandon{})
		}
		for _, output := range e.Outputs {
			b.model.outputs = append(b.model.outputs, b.known(output)...)
		}
		return b.finish(e)
	})
}

func (b *modelBuilder) input(e ast.Expr, w *diagram.Wire) {
	var f *family
	var r typed.Region
	if isWildcard(e) {
		var ref typed.Ref
		f, ref = b.nextUnnamed()
		r = ref.Region(nil, nil)
	} else {
		name, indices := b.split(e)
		r = b.region(e, indices)
		f = b.familyFor(b.model, e, name, r, false)
	}
	if r.Size() > 0 {
		f.add(slices.Clone(r), origin{wire: w, input: true})
		b.inputs = f.selected(b.inputs, r)
		b.observeVariable(e, f.place, diagram.Type{w})
	}
}

// finish returns the term of the model. If that has rolled loops, its type waits until it is used as a diagram.
func (b *modelBuilder) finish(node ast.Node) *term {
	for _, f := range b.families {
		b.complete(f)
	}
	for _, f := range b.unnamed {
		b.complete(f)
	}
	b.In, b.Out, b.Size = b.inputs.ranges(), b.model.outputs.ranges(), max(b.Variables, b.steps)
	for _, inner := range b.inners {
		b.Size = min(b.Size+inner.Size, 1<<52)
	}
	t := &term{expr: &typed.Expr{Op: typed.OpModel, Place: b.place(node), Model: &b.Model}, model: &view{model: b.model}}
	if t.signed, t.logs, t.rolled = b.sign.signed, b.sign.logs, b.Rolled; !t.rolled {
		t.in, t.out = b.typeOf(node, b.inputs), b.typeOf(node, b.model.outputs)
	}
	return t
}

// complete numbers the members of a family, and stores their types.
func (b *modelBuilder) complete(f *family) {
	if f.inner {
		return
	}
	f.First = b.Variables
	b.Variables += f.count
	for i, o := range f.origins {
		if i > 0 && o.wire == f.origins[i-1].wire && !isPlaceholder(o.wire) {
			f.Blocks[i].Type = f.Blocks[i-1].Type
		} else {
			b.store(&f.Blocks[i].Type, diagram.Type{o.wire})
		}
	}
}

// isRolledModel reports whether v is a model whose type has not been written out.
func isRolledModel(v value) bool {
	t, ok := v.(*term)
	return ok && t.rolled
}

// writtenOut returns a model with rolled loops as a diagram, with a wire for each input and output.
func (c *Checker) writtenOut(node ast.Node, m *term) *term {
	v := m.model
	t := c.operation(node, typed.OpWrittenOut, signature{c.typeOf(node, v.seen(v.inputs)), c.typeOf(node, v.seen(v.outputs)), m.signed}, m)
	t.model = v
	return t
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
			b.body.Lets = append(b.body.Lets, *let)
		}
		b.declare(s.Name, v)
	case *ast.For:
		b.forLoop(s)
	case *ast.If:
		if s.Within != nil {
			b.failf(s.Within, "in a model, the condition of an if is a number")
		}
		if b.decide(s.Cond) {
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

// known returns the variables that e names, outside rolled loops. One of an inner model is first made an output of it.
func (b *modelBuilder) known(e ast.Expr) (s selection) {
	owner := ownerIn(e)
	if owner == nil {
		return b.members(b.model, e, false)
	}
	if ownerIn(owner) != nil {
		b.failf(e, "only a query reaches through two inner models")
	}
	for _, i := range b.innersOf(b.model, owner) {
		inner, vars := &b.Inners[i], b.inners[i].seen(b.members(b.inners[i].model, e, false))
		t := b.typeOf(e, vars)
		if len(t) != vars.count() {
			b.failf(e, "a variable is one wire, but %s is %s", b.source(e), b.showType(t))
		}
		step := &b.Steps[inner.Step]
		for _, w := range t {
			f, ref := b.nextUnnamed()
			b.set(f, ref, w)
			step.Out, s = append(step.Out, ref), f.selected(s, ref.Region(nil, nil))
		}
		inner.Exposed = append(inner.Exposed, vars.ranges()...)
	}
	return s
}

// inner names the model that the next step applies.
func (b *modelBuilder) inner(as, value ast.Expr, of *term) {
	if of.model == nil {
		b.failf(as, "as names a model, but %s is no model", b.source(value))
	}
	b.requireUnrolled()
	name, indices := b.split(as)
	r := b.region(as, indices)
	if r.Size() != 1 || isWildcard(as) {
		b.failf(as, "as gives a model one name")
	}
	f := b.familyFor(b.model, as, name, r, true)
	f.add(slices.Clone(r), origin{})
	f.inners, b.inners = append(f.inners, len(b.inners)), append(b.inners, of.model)
	b.Inners = append(b.Inners, typed.Inner{Step: len(b.Steps), Name: typed.Name(name, r.Corner()), Model: &of.model.Model})
}
