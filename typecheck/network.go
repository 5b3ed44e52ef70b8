package typecheck

// This file gives types to the contents of network and POMDP files.

import (
	"slices"
	"strconv"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// An importer declares the members of a file, such as asia.smoke.
type importer struct {
	*Checker
	node    ast.Node
	name    string
	members *Scope
}

func (in importer) qualified(name string) string {
	if in.name == "" {
		return name
	}
	return in.name + "." + source.Quote(name)
}

func (in importer) member(name string, v value) {
	if in.members.own(name) == nil {
		in.members.add(&binding{name: name, value: v, place: in.place(in.node)})
	}
}

func (in importer) wire(name string, v formats.Variable) *diagram.Wire {
	w := &diagram.Wire{Name: in.qualified(name), Size: v.Size, Labels: v.States}
	if v.Size == 0 { // a bare graph gives no states
		w.Kind = diagram.AbstractWire
	}
	in.member(name, wires{w})
	return w
}

// box returns the term of a box whose table has been checked. Without data it is abstract.
func (in importer) box(name string, s signature, kind diagram.Kind, data []float64) *term {
	box := &diagram.Box{Name: in.qualified(name), In: s.in, Out: s.out, Kind: kind, Abstract: data == nil}
	t := &term{expr: &typed.Expr{Op: typed.OpReady, Place: in.place(in.node), Diagram: diagram.Of(box)}, signature: s}
	if data != nil {
		box.Table = tensor.New(slices.Concat(s.in, s.out).Sizes(), data)
	}
	in.member(name, t)
	return t
}

// network returns a network as a model. The wire of v is m.v, and its table m."P(v)".
func (c *Checker) network(node ast.Node, network *formats.Network, name string, into *typed.Module) *term {
	in := importer{c, node, name, newScope(nil)}
	b := c.newModelBuilder()
	vars, isSet := make(selection, len(network.Variables)), make([]bool, len(network.Variables))
	for i, v := range network.Variables {
		f := &family{Family: typed.Family{Name: v.Name}, place: c.place(node)}
		b.families[v.Name] = f
		b.add(f, nil, origin{wire: in.wire(v.Name, v)})
		vars[i] = f.selected(nil, nil)[0]
	}
	portsOf := func(numbers ...int) (p ports) {
		for _, v := range numbers {
			p.add(typed.Ref{Family: vars[v].Family}, vars[v].each[0])
		}
		return p
	}
	for _, v := range network.Inputs {
		b.inputs, isSet[v], vars[v].family.origins[0].input = append(b.inputs, vars[v]), true, true
	}
	for _, v := range network.Outputs {
		b.model.outputs = append(b.model.outputs, vars[v])
	}
	for _, factor := range network.Factors {
		if factor.Output >= 0 {
			isSet[factor.Output] = true
		}
	}
	for v, set := range isSet {
		if !set { // a free variable, as in a Markov network
			ones := &typed.Expr{Op: typed.OpReady, Diagram: diagram.Flip(diagram.Discard(vars[v].each))}
			b.Steps = append(b.Steps, typed.Step{Of: ones, Out: portsOf(v).refs})
		}
	}
	for i, factor := range network.Factors {
		given, set := portsOf(factor.Inputs...), ports{}
		kind, title := diagram.Plain, "factor "+strconv.Itoa(i)
		if factor.Output >= 0 {
			set, title = portsOf(factor.Output), "P("+network.Variables[factor.Output].Name+")"
		}
		if factor.Channel || factor.Table == nil {
			kind = diagram.Channel
		}
		of := in.box(title, signature{in: given.wires, out: set.wires}, kind, factor.Table)
		b.Steps = append(b.Steps, typed.Step{Of: of.expr, In: given.refs, Out: set.refs})
	}
	b.Declared, b.steps = vars.ranges(), len(b.Steps)
	whole := b.finish(node)
	whole.members = in.members
	t, let := c.named(&ast.Ident{Span: node.Range()}, whole)
	let.Symbol.Name = name
	into.Stmts = []typed.Stmt{{Place: c.place(node), Action: let}}
	return t
}

func (c *Checker) pomdp(node ast.Node, p *formats.POMDP, name string) value {
	in := importer{c, node, name, newScope(nil)}
	s, u, o := in.wire("S", p.S), in.wire("U", p.U), in.wire("O", p.O)
	acted := diagram.Type{s, u}
	in.box("D", signature{out: diagram.Type{s}}, diagram.Channel, p.D)
	in.box("B", signature{in: acted, out: diagram.Type{s}}, diagram.Channel, p.B)
	in.box("A", signature{in: acted, out: diagram.Type{o}}, diagram.Channel, p.A)
	in.box("R", signature{in: acted, signed: true}, diagram.Real, p.R)
	in.member("discount", constant(p.Discount))
	return namespace{in.members}
}

// LastModel returns the latest model that a scope has declared or used, and an expression for it.
func (s *Scope) LastModel() (*typed.Model, *typed.Expr) {
	for ; s != nil; s = s.parent {
		if s.lastModel != nil {
			m := s.lastModel
			return &m.model.Model, &typed.Expr{Op: typed.OpWrittenOut, Place: m.expr.Place, Args: []*typed.Expr{m.expr}}
		}
	}
	return nil, nil
}
