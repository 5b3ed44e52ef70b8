package draw

// This file makes random diagrams for the property tests.

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"sdc/diagram"
)

// A specimen is a diagram, and the same boxes and wiring with no frames round them.
type specimen struct{ framed, bare *diagram.Diagram }

type generator struct {
	*rand.Rand
	wires diagram.Type
	boxes int
	// sums allows sums, whose terms have wires of their own and so no bare form.
	sums bool
}

func newGenerator(seed uint64, sums bool) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 0)), wires: diagram.Type{{Name: "X"}, {Name: "S1'"}, {Name: "Weather"}}, sums: sums}
}

func (g *generator) wiresUpTo(most int) diagram.Type {
	t := make(diagram.Type, g.IntN(most+1))
	for i := range t {
		t[i] = g.wires[g.IntN(len(g.wires))]
	}
	return t
}

func plain(d *diagram.Diagram) specimen { return specimen{d, d} }

func (s specimen) through(f func(*diagram.Diagram) *diagram.Diagram) specimen {
	return specimen{f(s.framed), f(s.bare)}
}

func combine(join func(...*diagram.Diagram) *diagram.Diagram, parts ...specimen) specimen {
	var framed, bare []*diagram.Diagram
	for _, part := range parts {
		framed, bare = append(framed, part.framed), append(bare, part.bare)
	}
	return specimen{join(framed...), join(bare...)}
}

func (g *generator) box(in, out diagram.Type) *diagram.Diagram {
	g.boxes++
	name := fmt.Sprint([]string{"f", "σ", "a_long_name"}[g.IntN(3)], g.boxes)
	return diagram.Of(&diagram.Box{Name: name, In: in, Out: out, Kind: diagram.Kind(g.IntN(3))})
}

// layers returns a diagram from some wires, in which parts nest to some depth.
func (g *generator) layers(in diagram.Type, depth int) specimen {
	var layers []specimen
	for range 1 + g.IntN(2+depth) {
		var parts []specimen
		for rest := in; len(rest) > 0 || parts == nil; {
			part := g.part(rest[:min(len(rest), g.IntN(4))], depth)
			if len(in) > 7 && len(part.bare.Out) > len(part.bare.In) {
				continue
			}
			parts, rest = append(parts, part), rest[len(part.bare.In):]
		}
		layers = append(layers, combine(diagram.Par, parts...))
		in = layers[len(layers)-1].bare.Out
	}
	return combine(diagram.Seq, layers...)
}

func (g *generator) part(in diagram.Type, depth int) specimen {
	twins := len(in) == 2 && in[0] == in[1]
	switch choice := g.IntN(16); {
	case choice < 2:
		return plain(diagram.ID(in))
	case choice < 4:
		return plain(diagram.Copy(in))
	case choice == 4:
		return plain(diagram.Discard(in))
	case choice == 5:
		cut := g.IntN(len(in) + 1)
		return plain(diagram.Swap(in[:cut], in[cut:]))
	case choice < 9 && twins:
		return plain([]*diagram.Diagram{diagram.Cap(in[:1]), diagram.Flip(diagram.Copy(in[:1]))}[g.IntN(2)])
	case choice < 8 && len(in) == 0:
		return plain(diagram.Flip([]*diagram.Diagram{diagram.Cap(g.wiresUpTo(1)), diagram.Discard(g.wiresUpTo(1))}[g.IntN(2)]))
	case choice < 12 || depth == 0:
		return plain(g.box(in, g.wiresUpTo(3)))
	}
	return g.nested(in, depth-1)
}

func (g *generator) nested(in diagram.Type, depth int) specimen {
	switch g.IntN(6) {
	case 0:
		return plain(g.net(in))
	case 1:
		inner := g.layers(g.wiresUpTo(2), depth).through(diagram.Flip)
		return combine(diagram.Seq, plain(g.box(in, inner.bare.In)), inner)
	case 2:
		inner := g.layers(in, depth)
		ones := plain(diagram.Par(diagram.ID(in), diagram.Flip(diagram.Discard(inner.bare.Out))))
		return combine(diagram.Seq, ones, specimen{diagram.LogBox(inner.framed), asEffect(inner.bare)})
	case 3:
		inner := g.layers(in, depth)
		if g.sums {
			inner.framed = diagram.Sum(nil, inner.framed, diagram.Negate(g.box(in, inner.bare.Out)))
		}
		return specimen{diagram.Exp(nil, inner.framed), inner.bare}
	}
	inner := g.layers(in, depth)
	return specimen{diagram.Norm(nil, inner.framed), inner.bare}
}

// net attaches boxes to variables in any way at all, so that some are set twice, or never, or in a loop.
func (g *generator) net(in diagram.Type) *diagram.Diagram {
	net := &diagram.Graph{Wires: slices.Concat(in, g.wiresUpTo(3), g.wires[:1])}
	some := func(most int) []diagram.Var {
		vars := make([]diagram.Var, g.IntN(most+1))
		for i := range vars {
			vars[i] = diagram.Var(g.IntN(len(net.Wires)))
		}
		return vars
	}
	for i := range in {
		net.In = append(net.In, diagram.Var(i))
	}
	for range g.IntN(4) {
		from, to := some(2), some(2)
		net.Edges = append(net.Edges, diagram.Edge{Of: g.box(net.TypeOf(from), net.TypeOf(to)), In: from, Out: to})
	}
	net.Out = some(3)
	return diagram.Net(net)
}
