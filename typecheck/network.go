package typecheck

// This file gives types to the contents of network and POMDP files.

import (
	"slices"
	"strconv"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/network"
	"sdc/internal/formats/pomdp"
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

func (in importer) wire(name string, v network.Variable) *diagram.Wire {
	w := &diagram.Wire{Name: in.qualified(name), Size: v.Size, Labels: v.States}
	if v.Size == 0 { // a bare graph gives no states
		w.Kind = diagram.AbstractWire
	}
	in.member(name, wires{w})
	return w
}

// declare makes a diagram a member.
func (in importer) declare(name string, d *diagram.Diagram) *term {
	t := &term{
		expr:      &typed.Expr{Op: typed.OpReady, Place: in.place(in.node), Diagram: d},
		signature: signature{in: d.In, out: d.Out, signed: d.Signed},
	}
	in.member(name, t)
	return t
}

// newBox returns a box whose table has been checked. Without data it is abstract.
func (in importer) newBox(name string, s signature, kind diagram.Kind, data []float64) *diagram.Diagram {
	box := &diagram.Box{Name: in.qualified(name), In: s.in, Out: s.out, Kind: kind, Abstract: data == nil}
	if data != nil {
		box.Table = tensor.New(slices.Concat(s.in, s.out).Sizes(), data)
	}
	return diagram.Of(box)
}

func (in importer) box(name string, s signature, kind diagram.Kind, data []float64) *term {
	return in.declare(name, in.newBox(name, s, kind, data))
}

// chain declares a channel whose table is kept as its links, each a small box.
func (in importer) chain(name string, s signature, links [][]float64) *term {
	g := diagram.Boundary(s.in, s.out)
	var before []diagram.Var
	for i, link := range links {
		edge := diagram.Edge{In: before, Out: g.Out}
		if i > 0 {
			edge.In = append(slices.Clip(before), g.In[i-1])
		}
		if i < len(s.in) {
			edge.Out = g.Add(s.out)
		}
		edge.Of = in.newBox(name+" "+strconv.Itoa(i), signature{in: g.TypeOf(edge.In), out: s.out}, diagram.Channel, link)
		g.Edges, before = append(g.Edges, edge), edge.Out
	}
	return in.declare(name, diagram.InParts(in.qualified(name), g))
}

// utilities declares each utility u as m."U(u)", and their sum as m.utility.
func (in importer) utilities(n *network.Network, typeOf func(variables ...int) diagram.Type) {
	scope, at := n.UtilityScope(), make([]diagram.Var, len(n.Variables))
	for i, v := range scope {
		at[v] = diagram.Var(i)
	}
	wires, terms := typeOf(scope...), make([]*diagram.Diagram, len(n.Utilities))
	for i, u := range n.Utilities {
		edge := diagram.Edge{Of: in.box("U("+u.Name+")", signature{in: typeOf(u.Inputs...)}, diagram.Real, u.Table).expr.Diagram}
		for _, v := range u.Inputs {
			edge.In = append(edge.In, at[v])
		}
		g := diagram.Boundary(wires, nil)
		g.Edges = []diagram.Edge{edge}
		terms[i] = diagram.Net(g)
	}
	in.declare("utility", diagram.Named(&diagram.Name{Text: in.qualified("utility")}, diagram.Sum(nil, terms...)))
}

// network returns a network as a model. The wire of v is m.v, and its table m."P(v)".
func (c *Checker) network(node ast.Node, n *network.Network, name string, into *typed.Module) *term {
	in := importer{c, node, name, newScope(nil)}
	b := c.newModelBuilder()
	vars, isSet := make(selection, len(n.Variables)), make([]bool, len(n.Variables))
	for i, v := range n.Variables {
		f := &family{Family: typed.Family{Name: v.Name}, place: c.place(node)}
		b.families[v.Name] = f
		f.add(nil, origin{wire: in.wire(v.Name, v)})
		vars[i] = f.selected(nil, nil)[0]
	}
	portsOf := func(numbers ...int) (p ports) {
		for _, v := range numbers {
			p.add(typed.Ref{Family: vars[v].Family}, vars[v].each[0])
		}
		return p
	}
	for _, v := range n.Inputs {
		b.inputs, isSet[v], vars[v].family.origins[0].input = append(b.inputs, vars[v]), true, true
	}
	for _, v := range n.Outputs {
		b.model.outputs = append(b.model.outputs, vars[v])
	}
	for _, factor := range n.Factors {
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
	for i, factor := range n.Factors {
		given, set := portsOf(factor.Inputs...), ports{}
		kind, title := diagram.Plain, "factor "+strconv.Itoa(i)
		if factor.Output >= 0 {
			set, title = portsOf(factor.Output), "P("+n.Variables[factor.Output].Name+")"
		}
		if factor.Channel || factor.Table == nil {
			kind = diagram.Channel
		}
		var of *term
		if s := (signature{in: given.wires, out: set.wires}); factor.Chain != nil {
			of = in.chain(title, s, factor.Chain)
		} else {
			of = in.box(title, s, kind, factor.Table)
		}
		b.Steps = append(b.Steps, typed.Step{Of: of.expr, In: given.refs, Out: set.refs})
	}
	if len(n.Utilities) > 0 {
		in.utilities(n, func(variables ...int) diagram.Type { return portsOf(variables...).wires })
	}
	b.Declared, b.steps = vars.ranges(), len(b.Steps)
	whole := b.finish(node)
	whole.members = in.members
	t, let := c.named(&ast.Ident{Span: node.Range()}, whole)
	let.Symbol.Name, let.Symbol.Kind = name, typed.Snapshot
	into.Stmts = []typed.Stmt{{Place: c.place(node), Action: let}}
	return t
}

func (c *Checker) pomdp(node ast.Node, p *pomdp.POMDP, name string) value {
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
