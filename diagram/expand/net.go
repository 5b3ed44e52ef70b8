package expand

// This file makes the graph of some factors: the whole query, or the body of a scan.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/typecheck/typed"
)

// net returns the graph of some factors between two lists of variables, and its targets in order.
func (r *roller) net(factors []*factor, in, out []typed.Ref) (*diagram.Graph, []output) {
	g, numbers := &diagram.Graph{}, map[int]diagram.Var{}
	members := map[diagram.Var]typed.Range{}
	vars := func(f *factor, refs []typed.Ref) []diagram.Var {
		list := make([]diagram.Var, len(refs))
		for i, ref := range refs {
			w, number := wireOf(f, ref)
			if _, ok := numbers[number]; !ok {
				numbers[number] = g.Add(diagram.Type{w})[0]
				members[numbers[number]] = typed.Range{Family: ref.Family, Region: f.region(ref)}
			}
			list[i] = numbers[number]
		}
		return list
	}
	scans := slices.Clone(r.scans)
	g.In, g.NameOf = vars(nil, in), func(v diagram.Var) string { return nameIn(scans, members[v]) }
	var outputs []output
	for _, f := range r.arrange(factors, slices.Concat(in, out)) {
		r.spend(r.e, nodeCost)
		if f.diagram == nil {
			outputs = append(outputs, target(f, vars(f, f.in)[0]))
			continue
		}
		edge := diagram.Edge{Of: r.edgeOf(f), In: vars(f, f.in), Out: vars(f, f.out)}
		for _, b := range f.bundles {
			b.v = g.Add(edge.Of.Out[len(edge.Out):][:1])[0]
			members[b.v] = typed.Range{Family: &typed.Family{Name: b.Family}}
			edge.Out, outputs = append(edge.Out, b.v), append(outputs, b)
		}
		g.Edges = append(g.Edges, edge)
	}
	g.Out = vars(nil, out)
	sortEdges(g)
	slices.SortFunc(outputs, func(a, b output) int { return cmp.Compare(a.Position, b.Position) })
	return g, outputs
}

// A firstStep is the step of a scan that stands for all the others.
type firstStep struct {
	loop  *diagram.Loop
	clock *clock
	time  int
}

// nameIn returns the name of a variable inside some scans, such as s[t-1].
func nameIn(scans []firstStep, member typed.Range) string {
	if member.Family.Name == "" || len(member.Region) == 0 {
		return member.Family.Name
	}
	subscripts := make([]string, len(member.Region))
	for d, span := range member.Region {
		subscripts[d] = strconv.Itoa(span.From)
	}
	for _, s := range scans {
		w, timed := s.clock.windows[member.Family]
		if !timed {
			continue
		}
		index := cmp.Or(s.clock.indices[0].Name, "t")
		switch offset := member.Region[w.subscript].From - s.time; {
		case offset < w.From || offset > w.To: // all the steps share it
		case offset == 0:
			subscripts[w.subscript] = index
		default:
			subscripts[w.subscript] = fmt.Sprintf("%s%+d", index, offset)
		}
	}
	return member.Family.Name + "[" + strings.Join(subscripts, ", ") + "]"
}

// edgeOf expands a factor that has no free axis.
func (r *roller) edgeOf(f *factor) *diagram.Diagram {
	scope := r.scope
	r.cursors = slices.Clip(r.cursors[:r.outside])
	for _, s := range r.scans {
		loop := s.loop
		if i := slices.IndexFunc(f.axes, func(a axis) bool { return a.loop == loop }); i >= 0 {
			r.cursors = append(r.cursors, cursor{f.axes[i].index, f.axes[i].From, loop})
		}
	}
	for _, a := range f.axes {
		if a.loop == nil {
			r.scope = withWhole(r.scope, a.index, a.From)
		}
	}
	d := f.diagram()
	r.scope = scope
	return d
}

// target returns the output of a target that has no free axis.
func target(f *factor, v diagram.Var) output {
	ref := f.in[0]
	o := output{v: v, width: 1, along: map[*diagram.Loop]diagram.Axis{}}
	o.Family, o.Index, o.Position = ref.Family.Name, f.region(ref).Corner(), f.position.Constant
	o.Wire, _ = wireOf(f, ref)
	for _, term := range f.position.Terms {
		a := f.axisOf(term.Index)
		if o.Position += term.Stride * a.From; a.loop != nil {
			subscript := slices.IndexFunc(ref.Index, func(s typed.Subscript) bool { return s.Loop == a.index })
			o.along[a.loop] = diagram.Axis{Count: a.loop.Steps, Subscript: subscript, Stride: term.Stride}
		}
	}
	return o
}

// sortEdges puts each edge after those that set its inputs, as in the model, and otherwise keeps their order.
func sortEdges(g *diagram.Graph) {
	setter := make([]int, len(g.Wires)) // counted from 1
	for i, e := range g.Edges {
		for _, v := range e.Out {
			setter[v] = cmp.Or(setter[v], i+1)
		}
	}
	sorted, seen := make([]diagram.Edge, 0, len(g.Edges)), make([]bool, len(g.Edges))
	var place func(int)
	place = func(i int) {
		if i < 0 || seen[i] {
			return
		}
		seen[i] = true
		for _, v := range g.Edges[i].In {
			place(setter[v] - 1)
		}
		sorted = append(sorted, g.Edges[i])
	}
	for i := range g.Edges {
		place(i)
	}
	g.Edges = sorted
}
