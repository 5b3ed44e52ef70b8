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
	b := &modelBuilder{Checker: c, model: &model{families: make(map[string]*family, len(network.Variables))}}
	b.In, b.Out = varsOf(network.Inputs), varsOf(network.Outputs)
	isSet := make([]bool, len(network.Variables))
	for _, v := range network.Variables {
		f := b.newFamily(v.Name, c.place(node))
		f.enrol(nil, b.add(f, in.wire(v.Name, v)))
	}
	for _, v := range network.Inputs {
		isSet[v] = true
	}
	for _, factor := range network.Factors {
		if factor.Output >= 0 {
			isSet[factor.Output] = true
		}
	}
	for v, set := range isSet {
		if !set { // a free variable, as in a Markov network
			b.Ports = append(b.Ports, diagram.Var(v))
			ones := diagram.Flip(diagram.Discard(diagram.Type{b.wire(diagram.Var(v))}))
			b.addStep(&typed.Expr{Op: typed.OpReady, Diagram: ones}, len(b.Ports)-1, len(b.Ports)-1)
		}
	}
	for i, factor := range network.Factors {
		first, out := len(b.Ports), len(b.Ports)+len(factor.Inputs)
		b.Ports = append(b.Ports, varsOf(factor.Inputs)...)
		kind, title := diagram.Plain, "factor "+strconv.Itoa(i)
		if factor.Output >= 0 {
			b.Ports, title = append(b.Ports, diagram.Var(factor.Output)), "P("+network.Variables[factor.Output].Name+")"
		}
		if factor.Channel || factor.Table == nil {
			kind = diagram.Channel
		}
		s := signature{in: b.typeOf(b.Ports[first:out]), out: b.typeOf(b.Ports[out:])}
		b.addStep(in.box(title, s, kind, factor.Table).expr, first, out)
	}
	b.finish()
	whole := &term{
		expr:      &typed.Expr{Op: typed.OpModel, Place: c.place(node), Model: &b.Model},
		signature: signature{in: b.typeOf(b.In), out: b.typeOf(b.Out)},
		model:     &view{model: b.model},
		members:   in.members,
	}
	t, let := c.named(&ast.Ident{Span: node.Range()}, whole)
	let.Symbol.Name = name
	into.Stmts = []typed.Stmt{{Place: c.place(node), Action: let}}
	return t
}

func varsOf(numbers []int) []diagram.Var {
	vars := make([]diagram.Var, len(numbers))
	for i, n := range numbers {
		vars[i] = diagram.Var(n)
	}
	return vars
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
			return &s.lastModel.model.Model, s.lastModel.expr
		}
	}
	return nil, nil
}
