package rewrite_test

// Random diagrams over a few boxes, so that they often repeat, and random laws to change them by.

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"sdc/diagram"
)

type (
	d     = *diagram.Diagram
	wires = diagram.Type
)

func seq(parts ...d) d    { return diagram.Seq(parts...) }
func par(parts ...d) d    { return diagram.Par(parts...) }
func sum(parts ...d) d    { return diagram.Sum(nil, parts...) }
func norm(f d) d          { return diagram.Norm(nil, f) }
func exp(f d) d           { return diagram.Exp(nil, f) }
func ones(t wires) d      { return diagram.Flip(diagram.Discard(t)) }
func total(f d) d         { return seq(f, diagram.Discard(f.Out)) }
func pair(f, g d) d       { return seq(diagram.Copy(f.In), par(f, g)) }
func times(f, g d) d      { return seq(pair(f, g), diagram.Flip(diagram.Copy(f.Out))) }
func graph(f d) d         { return pair(diagram.ID(f.In), f) }
func surprise(p, q d) d   { return seq(graph(p), diagram.LogBox(q)) }
func by(x float64, f d) d { return par(diagram.Number(x), f) }

func newBox(name string, kind diagram.Kind, in, out wires) d {
	return diagram.Of(&diagram.Box{Name: name, In: in, Out: out, Kind: kind, Abstract: true})
}

type generator struct {
	*rand.Rand
	wires wires
	boxes map[string]d
	// plainOnly leaves out everything but plain boxes and wiring.
	plainOnly bool
	// oneSignedFactor leaves out products of signed diagrams, inside which a law need not be seen if they may be infinite.
	oneSignedFactor bool
}

func newGenerator(seed int) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 2)), boxes: map[string]d{}}
	x, y := &diagram.Wire{Name: "X", Kind: diagram.AbstractWire}, &diagram.Wire{Name: "Y", Kind: diagram.AbstractWire}
	g.wires = []wires{{x}, {x}, {x, y}, {x, {Name: "B", Size: 2}}, {{Name: "B", Size: 2}}, {x, x, {Name: "One", Size: 1}}}[seed%6]
	return g
}

func (g *generator) wire() wires { return wires{g.wires[g.IntN(len(g.wires))]} }

func (g *generator) types() (t wires) {
	for range []int{0, 1, 1, 1, 2}[g.IntN(5)] {
		t = append(t, g.wire()...)
	}
	return t
}

func (g *generator) box(kind diagram.Kind, positive bool, in, out wires) d {
	key := fmt.Sprint(kind, positive, in, "->", out, g.IntN(4)/3)
	if g.boxes[key] == nil {
		name := []string{"box", "channel", "function", "real"}[kind]
		if positive {
			name = "positive_" + name
		}
		g.boxes[key] = newBox(fmt.Sprint(name, len(g.boxes)), kind, in, out)
		g.boxes[key].Box.Positive = positive
	}
	return g.boxes[key]
}

// wiring joins its ports at random.
func (g *generator) wiring(in, out wires) d {
	net := &diagram.Graph{}
	port := func(w *diagram.Wire) diagram.Var {
		if v := g.IntN(len(net.Wires) + 1); v < len(net.Wires) && net.Wires[v] == w {
			return diagram.Var(v)
		} else if v := slices.Index(net.Wires, w); v >= 0 && g.IntN(2) == 0 {
			return diagram.Var(v)
		}
		net.Wires = append(net.Wires, w)
		return diagram.Var(len(net.Wires) - 1)
	}
	for _, w := range in {
		net.In = append(net.In, port(w))
	}
	for _, w := range out {
		net.Out = append(net.Out, port(w))
	}
	return diagram.Net(net)
}

func (g *generator) leaf(in, out wires) d {
	switch n := g.IntN(12); {
	case n < 2:
		return g.wiring(in, out)
	case n < 5 || g.plainOnly:
		return g.box(diagram.Plain, false, in, out)
	case n < 8:
		return g.box(diagram.Channel, false, in, out)
	case n == 8:
		return g.box(diagram.Kind(g.IntN(2)), true, in, out)
	case n == 9 && len(out) == 1 && out[0].Sized():
		return seq(diagram.Discard(in), diagram.Point(out[0], g.IntN(out[0].Size)))
	}
	return g.box(diagram.Function, false, in, out)
}

// A shape makes a diagram from parts, which it asks for by type.
type shape func(part func(in, out wires, signed bool) d) d

func (g *generator) shape(in, out wires, signed bool) shape {
	middle, i, o, first := g.types(), g.IntN(len(in)+1), g.IntN(len(out)+1), g.IntN(2) == 0
	x := []float64{0.5, 2, 3, 0.1, 1, 0}[g.IntN(6)]
	type part = func(in, out wires, signed bool) d
	shapes := []shape{
		func(p part) d { return seq(p(in, middle, signed && first), p(middle, out, signed && !first)) },
		func(p part) d { return seq(p(in, middle, false), p(middle, out, signed)) },
		func(p part) d { return par(p(in[:i], out[:o], signed && first), p(in[i:], out[o:], signed && !first)) },
		func(p part) d { return pair(p(in, out[:o], false), p(in, out[o:], signed)) },
		func(p part) d { return times(p(in, out, false), p(in, out, signed)) },
		func(p part) d { return diagram.Flip(p(out, in, signed)) },
	}
	switch {
	case g.plainOnly:
	case signed:
		shapes = append(shapes,
			func(p part) d { return sum(p(in, out, true), p(in, out, true)) },
			func(p part) d { return sum(p(in, out, true), diagram.Negate(p(in, out, true))) },
			func(p part) d { return by(-x, p(in, out, true)) },
			func(p part) d { return diagram.Log(p(in, out, false)) },
			func(p part) d { return diagram.Log(p(in, out, false)) },
			func(p part) d { return seq(surprise(p(in, middle, false), p(in, middle, false)), ones(out)) })
		if !g.oneSignedFactor {
			first := g.finiteSigned(in, middle)
			shapes = append(shapes,
				func(p part) d { return seq(first, p(middle, out, true)) },
				func(p part) d { return par(p(nil, nil, true), p(in, out, true)) })
		}
	default:
		shapes = append(shapes,
			func(p part) d { return norm(p(in, out, false)) },
			func(p part) d { return norm(p(in, out, false)) },
			func(p part) d { return norm(p(in, out, false)) },
			func(p part) d { return diagram.Support(p(in, out, false)) },
			func(p part) d { return sum(p(in, out, false), by(x, p(in, out, false))) },
			func(p part) d { return exp(p(in, out, true)) })
		if g.IntN(4) == 0 {
			shapes = append(shapes, func(p part) d { return diagram.Quotient(nil, p(in, out, false), p(nil, nil, false)) })
		}
	}
	return shapes[g.IntN(len(shapes))]
}

// finiteSigned returns a signed box, or a difference of two boxes, which is often 0.
func (g *generator) finiteSigned(in, out wires) d {
	if g.IntN(2) == 0 {
		return g.box(diagram.Real, false, in, out)
	}
	return sum(g.box(diagram.Function, false, in, out), diagram.Negate(g.leaf(in, out)))
}

func (g *generator) diagram(in, out wires, signed bool, depth int) d {
	switch {
	case depth > 0 && g.IntN(6) > 0:
		return g.shape(in, out, signed)(func(in, out wires, signed bool) d { return g.diagram(in, out, signed, depth-1) })
	case !signed:
		return g.leaf(in, out)
	case g.IntN(4) == 0:
		return g.box(diagram.Real, false, in, out)
	}
	return diagram.Log(g.leaf(in, out))
}

// A maker gives two diagrams of a type.
type maker func(in, out wires, signed bool) (a, b d)

// around puts what change makes at one random place in a random diagram.
func (g *generator) around(in, out wires, signed bool, depth int, change maker) (a, b d) {
	if depth == 0 {
		return change(in, out, signed)
	}
	shape, count := g.shape(in, out, signed), 0
	shape(func(in, out wires, _ bool) d { count++; return seq(diagram.Discard(in), ones(out)) })
	chosen := g.IntN(count)
	var others []d
	a = shape(func(in, out wires, signed bool) (part d) {
		if len(others) == chosen {
			part, b = g.around(in, out, signed, depth-1, change)
		} else {
			part = g.diagram(in, out, signed, 1)
			b = part
		}
		others = append(others, b)
		return part
	})
	return a, shape(func(wires, wires, bool) (part d) {
		part, others = others[0], others[1:]
		return part
	})
}

// law returns the two sides of a random law, which is true or else plausible.
func (g *generator) law(isTrue bool) maker {
	return func(in, out wires, signed bool) (a, b d) {
		middle, i, o := g.types(), g.IntN(len(in)+1), g.IntN(len(out)+1)
		some := func(in, out wires) d { return g.diagram(in, out, false, g.IntN(2)) }
		f, f2, left, right := some(in, out), some(in, out), some(in, middle), some(middle, out)
		top, bottom := some(in[:i], out[:o]), some(in[i:], out[o:])
		channel, function := g.box(diagram.Channel, false, middle, out), g.box(diagram.Function, false, in, middle)
		log, support, flip := diagram.Log, diagram.Support, diagram.Flip
		var laws [][2]d
		switch {
		case g.plainOnly:
			laws = [][2]d{
				{par(top, bottom), seq(par(top, diagram.ID(in[i:])), par(diagram.ID(out[:o]), bottom))},
				{par(top, bottom), seq(diagram.Swap(in[:i], in[i:]), par(bottom, top), diagram.Swap(out[o:], out[:o]))},
				{seq(left, right), flip(seq(flip(right), flip(left)))}, {times(f, f2), times(f2, f)},
			}
		case isTrue && !signed:
			laws = [][2]d{
				{f, pair(total(f), norm(f))}, {norm(norm(f)), norm(f)}, {norm(by(3, f)), norm(f)},
				{norm(par(top, bottom)), par(norm(top), norm(bottom))}, {norm(seq(left, channel)), seq(norm(left), channel)},
				{norm(seq(function, right)), seq(function, norm(right))}, {pair(total(g.box(diagram.Channel, false, in, middle)), f), f},
				{seq(function, times(right, channel)), times(seq(function, right), seq(function, channel))},
				{times(f, support(f)), f}, {support(seq(left, right)), support(seq(support(left), right))}, {exp(log(f)), f},
				{seq(left, sum(right, channel)), sum(seq(left, channel), seq(left, right))}, {sum(by(0.1, f), by(0.2, f)), by(0.3, f)},
			}
		case isTrue:
			signedBox := g.box(diagram.Real, false, in, out)
			// No bare wiring here: a log of a box times an equality does not always reach one normal form.
			right = seq(g.box(diagram.Plain, false, middle, middle), channel)
			f, f2 = g.box(diagram.Plain, false, in, out), seq(g.box(diagram.Channel, false, in, middle), channel)
			laws = [][2]d{
				{log(times(f, f2)), sum(log(f), log(f2))}, {log(seq(function, right)), seq(function, log(right))},
				{log(exp(signedBox)), signedBox}, {sum(log(f), signedBox, diagram.Negate(signedBox)), log(f)},
				{log(par(top, bottom)), sum(par(log(top), diagram.Discard(in[i:]), ones(out[o:])), par(diagram.Discard(in[:i]), ones(out[:o]), log(bottom)))},
			}
		case !signed:
			laws = [][2]d{
				{pair(total(norm(f2)), f), f}, {pair(total(f2), f), f}, {norm(pair(total(f2), f)), norm(f)}, {times(f, f), f},
				{norm(seq(left, right)), seq(norm(left), right)}, {norm(seq(left, right)), seq(left, norm(right))},
				{times(f, support(f2)), f}, {support(seq(left, right)), seq(support(left), support(right))}, {sum(f, f), f},
				{norm(sum(f, f2)), by(0.5, sum(norm(f), norm(f2)))}, {norm(flip(norm(flip(f)))), norm(f)},
				{seq(left, times(right, channel)), times(seq(left, right), seq(left, channel))},
				{exp(seq(left, log(right))), seq(left, right)},
				{times(f, exp(times(support(f), diagram.Negate(log(f))))), seq(diagram.Discard(in), ones(out))},
				{times(support(f), exp(times(f2, diagram.Negate(log(f))))), exp(times(f2, diagram.Negate(log(f))))},
			}
		default:
			laws = [][2]d{
				{log(norm(f)), sum(log(f), diagram.Negate(seq(log(total(f)), ones(out))))}, {log(support(f)), by(0, f)},
				{log(support(f)), diagram.Negate(log(support(f)))}, {log(seq(left, right)), seq(left, log(right))},
				{log(times(f, support(f2))), log(f)}, {times(support(f2), log(f)), log(f)}, {log(sum(f, f2)), sum(log(f), log(f2))},
				{times(support(f), log(f)), log(f)}, {log(norm(f)), log(f)},
			}
		}
		law := laws[g.IntN(len(laws))]
		return law[0], law[1]
	}
}
