// Package template makes calls of a def from its template: a call on abstract wires and boxes, which stand for any types
// and diagrams.
package template

import (
	"iter"
	"maps"
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
)

// A typing gives some of a template's abstract wires their types.
type typing map[*diagram.Wire]diagram.Type

// unify yields each way to extend the typing so that a pattern becomes a type.
func (known typing) unify(template *diagram.Diagram, pattern, actual diagram.Type) iter.Seq[typing] {
	return func(yield func(typing) bool) {
		if len(pattern) == 0 {
			if len(actual) == 0 {
				yield(known)
			}
			return
		}
		first := pattern[0]
		want, isKnown := known[first]
		if !slices.ContainsFunc(template.Name.Types, func(t diagram.Type) bool { return t[0] == first }) {
			want, isKnown = pattern[:1], true
		}
		for length := range len(actual) + 1 {
			next := known
			if !isKnown {
				next = maps.Clone(known)
				next[first] = actual[:length:length]
			} else if !slices.Equal(want, actual[:length]) {
				continue
			}
			for found := range next.unify(template, pattern[1:], actual[length:]) {
				if !yield(found) {
					return
				}
			}
		}
	}
}

// emptiesAnOutput reports whether a wire that some parameter gives out has become 1. Such a call misleads:
// every state would be a joint state.
func (known typing) emptiesAnOutput(template *diagram.Diagram) bool {
	return slices.ContainsFunc(template.Name.Args, func(parameter *diagram.Diagram) bool {
		return slices.ContainsFunc(parameter.Out, func(wire *diagram.Wire) bool {
			t, ok := known[wire]
			return ok && len(t) == 0
		})
	})
}

func (known typing) of(pattern diagram.Type) (t diagram.Type) {
	for _, wire := range pattern {
		if wires, ok := known[wire]; ok {
			t = append(t, wires...)
		} else {
			t = append(t, wire)
		}
	}
	return slices.Clip(t)
}

// EachCall visits every well-typed call of a template whose arguments are among some candidates.
// It reports its work to spend, which may panic to stop it.
func EachCall(template *diagram.Diagram, candidates []*diagram.Diagram, spend func(work int), visit func(*diagram.Diagram)) {
	var extend func(chosen []*diagram.Diagram, known typing)
	extend = func(chosen []*diagram.Diagram, known typing) {
		if known.emptiesAnOutput(template) {
			return
		}
		if len(chosen) == len(template.Name.Args) {
			if len(known) == len(template.Name.Types) {
				visit(call(template, chosen, known, spend))
			}
			return
		}
		parameter := template.Name.Args[len(chosen)]
		for _, arg := range candidates {
			if spend(4 + len(arg.In) + len(arg.Out)); arg.Signed && !parameter.Signed {
				continue
			}
			for inputs := range known.unify(template, parameter.In, arg.In) {
				for both := range inputs.unify(template, parameter.Out, arg.Out) {
					extend(append(slices.Clip(chosen), arg), both)
				}
			}
		}
	}
	extend(nil, typing{})
}

func call(template *diagram.Diagram, args []*diagram.Diagram, types typing, spend func(int)) *diagram.Diagram {
	x := instantiation{types, spend, map[*diagram.Diagram]*diagram.Diagram{}}
	for i, parameter := range template.Name.Args {
		x.done[parameter] = args[i]
	}
	name := *template.Name
	name.Types, name.Args, name.Folded = lists.Map(name.Types, types.of), args, true
	return diagram.Named(&name, x.diagram(template.Parts[0]))
}

type instantiation struct {
	typing
	spend func(int)
	done  map[*diagram.Diagram]*diagram.Diagram
}

func (x instantiation) diagram(d *diagram.Diagram) *diagram.Diagram {
	if x.done[d] == nil {
		x.spend(4)
		x.done[d] = x.rebuilt(d, lists.Map(d.Parts, x.diagram))
	}
	return x.done[d]
}

func (x instantiation) rebuilt(d *diagram.Diagram, parts []*diagram.Diagram) *diagram.Diagram {
	switch d.Op {
	case diagram.OpBox, diagram.OpPoint, diagram.OpNumber:
		return d
	case diagram.OpSwap:
		return diagram.Swap(x.of(d.In[:d.Count]), x.of(d.In[d.Count:]))
	case diagram.OpSeq:
		return diagram.Seq(parts...)
	case diagram.OpPar:
		return diagram.Par(parts...)
	case diagram.OpRepeat:
		return diagram.Repeat(d.Count, parts[0])
	case diagram.OpNamed:
		return parts[0]
	case diagram.OpNet:
		return diagram.Net(x.graph(d.Net))
	default:
		made := *d
		made.In, made.Out, made.Parts = x.of(d.In), x.of(d.Out), parts
		if d.Op == diagram.OpFlip || d.Op == diagram.OpLog {
			made.Weight = 1 + parts[0].Weight
		}
		return &made
	}
}

func (x instantiation) graph(g *diagram.Graph) *diagram.Graph {
	made, spread := &diagram.Graph{}, make([][]diagram.Var, len(g.Wires))
	for v := range spread {
		spread[v] = made.Add(x.of(g.Wires[v : v+1]))
	}
	vars := func(list []diagram.Var) (all []diagram.Var) {
		for _, v := range list {
			all = append(all, spread[v]...)
		}
		return all
	}
	made.In, made.Out = vars(g.In), vars(g.Out)
	made.Edges = lists.Map(g.Edges, func(e diagram.Edge) diagram.Edge {
		return diagram.Edge{Of: x.diagram(e.Of), In: vars(e.In), Out: vars(e.Out)}
	})
	return made
}
