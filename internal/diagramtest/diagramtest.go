// Package diagramtest makes random well-typed diagrams, with tables for their boxes, for property tests.
package diagramtest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// A World has a few wires, and the boxes of the diagrams that it has made. It is an eval.Slots.
type World struct {
	*rand.Rand
	// Wires may be replaced before the first diagram is made. At first they have sizes 1 to 3.
	Wires diagram.Type
	// Extreme gives tables entries from 2^-3000 to 2^3000.
	Extreme bool
	// Varying makes about half of the boxes vary: their Table is not set.
	Varying bool

	boxes  []*diagram.Box
	tables map[*diagram.Box]*tensor.Table
	points map[*diagram.Box][]int
	made   []*diagram.Diagram
}

// New returns the world of a seed.
func New(seed uint64) *World {
	return &World{
		Rand: rand.New(rand.NewPCG(seed, 0)),
		Wires: diagram.Type{
			{Name: "X", Size: 2, Labels: []string{"a", "b"}}, {Name: "Y", Size: 3}, {Name: "Z", Size: 2}, {Name: "One", Size: 1},
		},
		tables: map[*diagram.Box]*tensor.Table{}, points: map[*diagram.Box][]int{},
	}
}

// Size returns the size of a wire.
func (w *World) Size(wire *diagram.Wire) int { return wire.Size }

// Table returns the table of a box that is not a point.
func (w *World) Table(b *diagram.Box) *tensor.Table { return w.tables[b] }

// Point returns the positions of a point.
func (w *World) Point(b *diagram.Box) []int { return w.points[b] }

// Type returns a list of at most n wires.
func (w *World) Type(n int) diagram.Type {
	t := make(diagram.Type, w.IntN(n+1))
	for i := range t {
		t[i] = w.Wires[w.IntN(len(w.Wires))]
	}
	return t
}

// Box returns a new box of a kind, with a random table that often has zeros.
func (w *World) Box(kind diagram.Kind, in, out diagram.Type) *diagram.Diagram {
	b := &diagram.Box{Name: fmt.Sprint("f", len(w.boxes)), In: in, Out: out, Kind: kind}
	varies := w.Varying && w.IntN(2) == 0
	w.boxes = append(w.boxes, b)
	if w.fill(b); !varies {
		b.Table = w.tables[b]
	}
	return diagram.Of(b)
}

// Refill gives each box that varies a new table.
func (w *World) Refill() {
	for _, b := range w.boxes {
		if b.Table == nil {
			w.fill(b)
		}
	}
}

func (w *World) fill(b *diagram.Box) {
	if b.IsPoint() {
		at, positions := make([]int, len(b.Out)), make([]float64, len(b.Out))
		for i, wire := range b.Out {
			at[i] = w.IntN(wire.Size)
			positions[i] = float64(at[i])
		}
		w.points[b], w.tables[b] = at, tensor.New(nil, positions)
		return
	}
	columns, zeros := int(b.Out.Entries()), []float64{0, 0, 0.2, 0.5}[w.IntN(4)]
	entries := make([]tensor.Number, int(b.In.Entries())*columns)
	for row := range slices.Chunk(entries, columns) {
		var total tensor.Number
		for i := range row {
			if b.Kind != diagram.Function && w.Float64() >= zeros {
				row[i] = w.entry(b.Kind)
				total = total.Add(row[i])
			}
		}
		if b.IsChannel() && total.IsZero() {
			row[w.IntN(columns)] = tensor.NumberOf(1)
		} else if b.IsChannel() {
			for i := range row {
				row[i] = row[i].Div(total)
			}
		}
	}
	w.tables[b] = tensor.FromNumbers(slices.Concat(b.In, b.Out).Sizes(), entries)
}

func (w *World) entry(kind diagram.Kind) tensor.Number {
	n := tensor.NumberOf(0.05 + 2*w.Float64())
	if w.Extreme {
		n.Exp += []int64{0, 0, 300, 3000}[w.IntN(4)] * int64(w.IntN(3)-1)
	}
	if kind == diagram.Extended && w.IntN(6) == 0 {
		n = tensor.NumberOf(math.Inf(1))
	}
	if kind >= diagram.Real && w.IntN(2) == 0 {
		return n.Neg()
	}
	return n
}

// Diagram returns a diagram from in to out, nested at most depth deep, that often shares parts with earlier
// ones. It is signed only if it may be.
func (w *World) Diagram(in, out diagram.Type, maySign bool, depth int) *diagram.Diagram {
	if w.IntN(4) == 0 {
		for _, d := range slices.Backward(w.made) {
			if slices.Equal(d.In, in) && slices.Equal(d.Out, out) && (maySign || !d.Signed) && w.IntN(2) == 0 {
				return d
			}
		}
	}
	var d *diagram.Diagram
	switch {
	case depth == 0:
		d = w.leaf(in, out, maySign)
	case maySign && w.IntN(2) == 0:
		d = w.signed(in, out, depth-1)
	case w.IntN(3) == 0:
		d = w.frame(in, out, maySign, depth-1)
	default:
		d = w.composite(in, out, maySign, depth-1)
	}
	w.made = append(w.made, d)
	return d
}

func ones(t diagram.Type) *diagram.Diagram { return diagram.Flip(diagram.Discard(t)) }

func (w *World) leaf(in, out diagram.Type, maySign bool) *diagram.Diagram {
	switch choice := w.IntN(8); {
	case maySign && choice < 4:
		return w.Box(diagram.Real+diagram.Kind(choice/3), in, out)
	case choice < 2:
		return w.wiring(in, out)
	case choice == 2:
		parts := []*diagram.Diagram{diagram.Discard(in), diagram.Number([]float64{1, 1, 1, 0.5, 3, 0}[w.IntN(6)])}
		for _, wire := range out {
			parts = append(parts, diagram.Point(wire, w.IntN(wire.Size)))
		}
		return diagram.Par(parts...)
	default:
		return w.Box([]diagram.Kind{diagram.Plain, diagram.Plain, diagram.Channel, diagram.Channel, diagram.Function}[choice-3], in, out)
	}
}

func (w *World) wiring(in, out diagram.Type) *diagram.Diagram {
	twice := func(long, short diagram.Type) bool { return slices.Equal(long, slices.Concat(short, short)) }
	switch half := in[:len(in)/2]; {
	case slices.Equal(in, out):
		return diagram.ID(in)
	case twice(out, in):
		return diagram.Copy(in)
	case len(out) == 0 && twice(in, half):
		return diagram.Cap(half)
	case len(in) > 1 && slices.Equal(out, slices.Concat(in[1:], in[:1])):
		return diagram.Swap(in[:1], in[1:])
	}
	return w.Network(in, out, 0, false, 0)
}

// Network returns a net of so many edges, on variables that its ports and edges may share in any way.
func (w *World) Network(in, out diagram.Type, edges int, maySign bool, depth int) *diagram.Diagram {
	g := &diagram.Graph{}
	attach := func(t diagram.Type, reuse float64) (vars []diagram.Var) {
		for _, wire := range t {
			v := w.IntN(len(g.Wires) + 1)
			if i := slices.Index(g.Wires[v:], wire); i >= 0 && w.Float64() < reuse {
				v += i
			} else {
				v, g.Wires = len(g.Wires), append(g.Wires, wire)
			}
			vars = append(vars, diagram.Var(v))
		}
		return vars
	}
	g.In = attach(in, 0.2)
	signed := w.IntN(edges + 1)
	for i := range edges {
		of := w.Diagram(w.Type(2), w.Type(1), maySign && i == signed, depth)
		g.Edges = append(g.Edges, diagram.Edge{Of: of, In: attach(of.In, 1), Out: attach(of.Out, 0.3)})
	}
	g.Out = attach(out, 1)
	return diagram.Net(g)
}

func (w *World) composite(in, out diagram.Type, maySign bool, depth int) *diagram.Diagram {
	first := w.IntN(2) == 0
	switch choice := w.IntN(8); {
	case choice == 0:
		i, o := w.IntN(len(in)+1), w.IntN(len(out)+1)
		return diagram.Par(w.Diagram(in[:i], out[:o], maySign && first, depth), w.Diagram(in[i:], out[o:], maySign && !first, depth))
	case choice == 1:
		return diagram.Flip(w.Diagram(out, in, maySign, depth))
	case choice == 2:
		return diagram.Named(&diagram.Name{Text: "part"}, w.Diagram(in, out, maySign, depth))
	case choice == 3:
		return diagram.Seq(diagram.Repeat(w.IntN(12), w.Diagram(in, in, false, depth/2)), w.Diagram(in, out, maySign, depth))
	case choice <= 5:
		return w.Network(in, out, 1+w.IntN(4), maySign, depth/2)
	}
	between := w.Type(2)
	return diagram.Seq(w.Diagram(in, between, maySign && first, depth), w.Diagram(between, out, maySign && !first, depth))
}

func (w *World) frame(in, out diagram.Type, maySign bool, depth int) *diagram.Diagram {
	switch w.IntN(10) {
	case 0, 1:
		return diagram.Sum(nil, w.Diagram(in, out, maySign, depth), w.Diagram(in, out, maySign, depth))
	case 2:
		return diagram.Support(w.Diagram(in, out, false, depth))
	case 3:
		return diagram.Exp(nil, w.Diagram(in, out, true, depth))
	case 4:
		if len(out) == 0 && len(in) > 0 { // a script cannot take the argmax of an effect
			return diagram.Discard(in)
		}
		return diagram.Argmax(nil, w.Diagram(in, out, w.IntN(3) == 0, depth))
	case 5:
		return diagram.Quotient(nil, w.Diagram(in, out, maySign, depth), w.Diagram(nil, nil, maySign && w.IntN(3) == 0, depth))
	case 6:
		return diagram.Infer(nil, w.Diagram(in, out, false, depth))
	}
	return diagram.Norm(nil, w.Diagram(in, out, false, depth))
}

func (w *World) signed(in, out diagram.Type, depth int) *diagram.Diagram {
	switch w.IntN(7) {
	case 0:
		return diagram.Log(w.Diagram(in, out, false, depth))
	case 1:
		return diagram.Seq(diagram.LogBox(w.Diagram(nil, in, false, depth)), w.Diagram(nil, out, false, depth))
	case 2:
		return diagram.Sum(nil, w.Diagram(in, out, true, depth), diagram.Negate(w.Diagram(in, out, true, depth)))
	case 3:
		return diagram.Par(diagram.Number([]float64{math.Inf(1), math.Inf(-1), -2}[w.IntN(3)]), w.Diagram(in, out, false, depth))
	}
	// The surprise of q under p, where q is p, a conditional of p, or any other.
	over := w.Type(3)
	p := w.Diagram(in, over, false, depth)
	q := []*diagram.Diagram{p, diagram.Norm(nil, p), w.Diagram(in, over, false, depth)}[w.IntN(3)]
	return diagram.Seq(Surprise(p, q), ones(out))
}

// Surprise returns minus the expected log of q under p.
func Surprise(p, q *diagram.Diagram) *diagram.Diagram {
	return diagram.Seq(diagram.Copy(p.In), diagram.Par(diagram.ID(p.In), p), diagram.LogBox(q))
}
