package expand

// This file writes models out, with an edge for each step.

import (
	"sort"
	"strconv"

	"sdc/diagram"
	"sdc/internal/grow"
	"sdc/typecheck/typed"
)

// A numbering gives the variables of a model theirs in a graph, in the order in which they are set.
// A variable whose type is a type parameter may take any number.
type numbering struct {
	// first has the first graph variable of each model variable, plus one. It is 0 until the variable is set.
	first   []diagram.Var
	wires   diagram.Type
	members []member
	// rounds has the present value of each loop's index.
	rounds map[*typed.Index]int
	room   typed.Region
}

// A member is a variable of a model, and its first graph variable.
type member struct {
	family       *typed.Family
	block, first int32
	offset       int32
}

func newNumbering(m *typed.Model) *numbering {
	n := &numbering{first: make([]diagram.Var, m.Variables), members: make([]member, 0, m.Variables), rounds: map[*typed.Index]int{}}
	n.vars(nil, m.Declared...)
	return n
}

// numberingOf returns the numbering of a whole model.
func numberingOf(m *typed.Model) *numbering {
	n := newNumbering(m)
	var visit func(*typed.Body)
	visit = func(body *typed.Body) {
		for _, step := range body.Steps {
			if step.Loop == nil {
				n.ports(nil, step.Out)
				continue
			}
			for t := step.Loop.From; t <= step.Loop.To; t++ {
				n.rounds[step.Loop.Index] = t
				visit(&step.Loop.Body)
			}
		}
	}
	visit(&m.Body)
	return n
}

// one appends the graph variables of the member at an index.
func (n *numbering) one(list []diagram.Var, f *typed.Family, index typed.Region) []diagram.Var {
	number, block := f.Find(index)
	t := f.Blocks[block].Type
	if n.first[number] == 0 && len(n.wires) <= diagram.Limit {
		n.members = grow.Append(n.members, member{f, int32(block), int32(len(n.wires)), int32(number - f.First - f.Blocks[block].First)})
		n.first[number], n.wires = diagram.Var(len(n.wires)+1), append(grow.Room(n.wires, len(t)), t...)
	}
	for i := range t {
		list = append(list, n.first[number]-1+diagram.Var(i))
	}
	return list
}

// vars appends the graph variables of some ranges.
func (n *numbering) vars(list []diagram.Var, ranges ...typed.Range) []diagram.Var {
	for _, r := range ranges {
		for index := range r.Region.Each {
			list = n.one(list, r.Family, index)
		}
	}
	return list
}

// ports appends the graph variables of some references, in the present round.
func (n *numbering) ports(list []diagram.Var, refs []typed.Ref) []diagram.Var {
	for _, ref := range refs {
		n.room = ref.Region(n.room[:0], func(i *typed.Index) typed.Span { return typed.Span{From: n.rounds[i], To: n.rounds[i]} })
		list = n.one(list, ref.Family, n.room)
	}
	return list
}

// name returns the name of a graph variable, or "". The wires of a type parameter are x.1, x.2 and so on.
func (n *numbering) name(v diagram.Var) string {
	m := n.members[sort.Search(len(n.members), func(i int) bool { return n.members[i].first > int32(v) })-1]
	name := typed.Name(m.family.Name, m.family.Regions.List[m.block].At(int(m.offset)))
	if name != "" && len(m.family.Blocks[m.block].Type) > 1 {
		name += "." + strconv.Itoa(int(v)-int(m.first)+1)
	}
	return name
}

// A writer writes out the steps of a model.
type writer struct {
	*expander
	*numbering
	// fixed has the diagrams that are the same wherever their expressions stand.
	fixed map[*typed.Expr]*diagram.Diagram
	edges []diagram.Edge
	// top has the edge of each step that is in no loop.
	top []int
}

func (x *expander) model(e *typed.Expr) *diagram.Diagram {
	x.bindAll(e.Model.Lets)
	if e.Model.Rolled && !x.shapeOnly && !x.drawsInLoops(e.Model) {
		return x.template(e)
	}
	return x.writeOut(e, map[*typed.Expr]*diagram.Diagram{})
}

func (x *expander) bindAll(lets []typed.Let) {
	for _, let := range lets {
		x.bound[let.Symbol] = x.expr(let.Value)
	}
}

// writeOut returns the net of a model whose lets are bound.
func (x *expander) writeOut(e *typed.Expr, fixed map[*typed.Expr]*diagram.Diagram) *diagram.Diagram {
	m := e.Model
	if m.Variables > diagram.Limit || m.Rolled && m.Size > diagram.Limit {
		x.tooLarge(e)
	}
	w := &writer{expander: x, numbering: newNumbering(m), fixed: fixed}
	for i := range m.Steps {
		w.top = append(w.top, len(w.edges))
		w.step(e, &m.Steps[i])
	}
	if len(w.wires) > diagram.Limit {
		x.tooLarge(e)
	}
	x.spend(e, len(w.wires)/nodeCost)
	for _, inner := range m.Inners {
		edge := &w.edges[w.top[inner.Step]]
		if t := templateOf(edge.Of); t != nil && edge.Of.Rolled {
			edge.Of = t.writeOut(x)
		}
		if inner.Exposed != nil {
			edge.Of = exposing(inner, edge.Of)
		}
	}
	n := w.numbering
	return diagram.Net(&diagram.Graph{Wires: n.wires, Edges: w.edges, In: n.vars(nil, m.In...), Out: n.vars(nil, m.Out...), NameOf: n.name})
}

func (w *writer) step(e *typed.Expr, step *typed.Step) {
	w.spend(e, 1)
	if loop := step.Loop; loop != nil {
		outer := w.scope
		varies := len(loop.Lets) > 0 || hasVarying(loop)
		for t := loop.From; t <= loop.To; t++ {
			if w.rounds[loop.Index] = t; varies {
				w.scope = withWhole(outer, loop.Index, t)
				w.bindAll(loop.Lets)
			}
			for i := range loop.Steps {
				w.step(e, &loop.Steps[i])
			}
		}
		w.scope = outer
		return
	}
	d, draws := w.fixed[step.Of], w.draws
	if d == nil {
		if d = w.expr(step.Of); w.draws == draws && !step.Varies {
			w.fixed[step.Of] = d
		}
	}
	in := w.ports(make([]diagram.Var, 0, len(step.In)+len(step.Out)), step.In)
	w.edges = grow.Append(w.edges, diagram.Edge{Of: d, In: in[:len(in):len(in)], Out: w.ports(in[len(in):], step.Out)})
}

// hasVarying reports whether some diagram in a loop may follow an index.
func hasVarying(loop *typed.ModelLoop) bool {
	for _, step := range loop.Steps {
		if step.Varies || step.Loop != nil && (len(step.Loop.Lets) > 0 || hasVarying(step.Loop)) {
			return true
		}
	}
	return false
}

// exposing returns the inner model d with the variables that the outer one reads as further outputs.
func exposing(inner typed.Inner, d *diagram.Diagram) *diagram.Diagram {
	g := *d.Unnamed().Net
	g.Out = numberingOf(inner.Model).vars(g.Out[:len(g.Out):len(g.Out)], inner.Exposed...)
	return diagram.Net(&g)
}
