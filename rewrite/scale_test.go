package rewrite_test

// Large claims: the tests prove them at a modest size, and the benchmarks time them at several.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sdc/diagram"
	"sdc/rewrite"
)

type largeClaim struct {
	name string
	make func(n int) (left, right d, rules []rewrite.Rule)
}

func largeClaims() []largeClaim {
	x := wires{{Name: "X", Kind: diagram.AbstractWire}}
	xx, id := slices.Concat(x, x), diagram.ID(x)
	f, g, c := newBox("f", diagram.Plain, x, x), newBox("g", diagram.Plain, x, x), newBox("c", diagram.Channel, x, x)
	w, e := newBox("w", diagram.Plain, nil, x), newBox("e", diagram.Plain, x, nil)
	m, h := newBox("m", diagram.Plain, xx, x), newBox("h", diagram.Function, x, x)
	// The chains are written out, since repeat would let the prover skip most of the work.
	repeat, flip := func(n int, f d) d { return seq(slices.Repeat([]d{f}, n)...) }, diagram.Flip
	copies := func(n int, f d) d { return par(slices.Repeat([]d{f}, n)...) }
	type claim = func(n int) (d, d, []rewrite.Rule)
	unaided := func(sides func(n int) (d, d)) claim {
		return func(n int) (d, d, []rewrite.Rule) {
			left, right := sides(n)
			return left, right, nil
		}
	}
	return []largeClaim{
		{"chain", unaided(func(n int) (d, d) { return repeat(n/2, seq(f, g)), flip(repeat(n/2, seq(flip(g), flip(f)))) })},
		{"interchange", unaided(func(n int) (d, d) { return repeat(n/2, par(f, g)), par(repeat(n/2, f), repeat(n/2, g)) })},
		{"components", unaided(func(n int) (d, d) { return copies(n/3, seq(w, f, e)), copies(n/3, seq(flip(e), flip(f), flip(w))) })},
		{"side-by-side", unaided(func(n int) (d, d) { return copies(n/2, seq(f, g)), seq(copies(n/2, f), copies(n/2, g)) })},
		{"star", unaided(func(n int) (d, d) {
			return seq(w, repeat(n/2, pair(id, seq(f, e))), e), seq(w, repeat(n/2, pair(flip(seq(flip(e), flip(f))), id)), e)
		})},
		{"ring", unaided(func(n int) (d, d) {
			ring := func(f d) d { return seq(flip(diagram.Cap(x)), par(id, f), diagram.Cap(x)) }
			return ring(repeat(n/2, seq(f, g))), ring(repeat(n/2, seq(g, f)))
		})},
		{"channels", unaided(func(n int) (d, d) { return total(repeat(n, c)), diagram.Discard(x) })},
		{"functions", unaided(func(n int) (d, d) { return pair(repeat(n/2, h), repeat(n/2, h)), seq(repeat(n/2, h), diagram.Copy(x)) })},
		{"norm", unaided(func(n int) (d, d) { return norm(seq(repeat(n, f), c)), seq(norm(flip(repeat(n, flip(f)))), c) })},
		{"norm-of-norm", unaided(func(n int) (d, d) { return norm(norm(repeat(n, f))), norm(repeat(n, f)) })},
		{"norms", unaided(func(n int) (d, d) { return repeat(n/2, norm(seq(f, c))), repeat(n/2, seq(norm(f), c)) })},
		{"scalars", unaided(func(n int) (d, d) { return norm(repeat(n/4, by(0.5, f))), norm(repeat(n/4, f)) })},
		{"shrinking-rule", func(n int) (d, d, []rewrite.Rule) {
			return seq(w, repeat(n, f)), w, []rewrite.Rule{{Name: "stationary", Left: seq(w, f), Right: w}}
		}},
		{"reassociate", func(n int) (d, d, []rewrite.Rule) {
			assoc := rewrite.Rule{Name: "assoc", Left: seq(par(m, id), m), Right: seq(par(id, m), m)}
			return multiplications(m, n, true), multiplications(m, n, false), []rewrite.Rule{assoc}
		}},
	}
}

// multiplications returns the product of n+1 inputs, bracketed to the left or to the right.
func multiplications(m d, n int, leftwards bool) d {
	net := &diagram.Graph{Wires: slices.Repeat(m.Out, 2*n+1), Out: []diagram.Var{diagram.Var(2 * n)}}
	for v := range diagram.Var(n + 1) {
		net.In = append(net.In, v)
	}
	inputs := slices.Clone(net.In)
	if !leftwards {
		slices.Reverse(inputs)
	}
	product := inputs[0]
	for i, v := range inputs[1:] {
		factors := []diagram.Var{product, v}
		if !leftwards {
			slices.Reverse(factors)
		}
		product = diagram.Var(n + 1 + i)
		net.Edges = append(net.Edges, diagram.Edge{Of: m, In: factors, Out: []diagram.Var{product}})
	}
	return diagram.Net(net)
}

func TestLargeClaims(t *testing.T) {
	for _, c := range largeClaims() {
		left, right, rules := c.make(12_000)
		if proof := prove(t, left, right, rules...); !proof.Proved {
			t.Errorf("%s is not proved: %s", c.name, proof.GaveUp)
		}
	}
}

func BenchmarkProve(b *testing.B) {
	for _, c := range largeClaims() {
		for _, n := range []int{200, 100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", c.name, n), func(b *testing.B) {
				left, right, rules := c.make(n)
				for b.Loop() {
					if proof := prove(b, left, right, rules...); !proof.Proved {
						b.Fatalf("not proved: %s", proof.GaveUp)
					}
				}
			})
		}
	}
}

// network returns the closed diagram with the box f along each arc, its variables and arcs in a random order.
func network(f d, vertices int, arcs [][2]int, r *rand.Rand) d {
	net, name := &diagram.Graph{Wires: slices.Repeat(f.In, vertices)}, r.Perm(vertices)
	for _, i := range r.Perm(len(arcs)) {
		from, to := []diagram.Var{diagram.Var(name[arcs[i][0]])}, []diagram.Var{diagram.Var(name[arcs[i][1]])}
		net.Edges = append(net.Edges, diagram.Edge{Of: f, In: from, Out: to}, diagram.Edge{Of: f, In: to, Out: from})
	}
	return diagram.Net(net)
}

// The Shrikhande graph and the 4 × 4 rook's graph are strongly regular with the same parameters.
func TestRegularGraphs(t *testing.T) {
	x := wires{{Name: "X", Kind: diagram.AbstractWire}}
	f, r := newBox("f", diagram.Plain, x, x), rand.New(rand.NewPCG(1, 1))
	torus := func(steps ...[2]int) d {
		var arcs [][2]int
		for v := range 16 {
			for _, step := range steps {
				if to := (v/4+step[0])%4*4 + (v+step[1])%4; step[0] != 2 && step[1] != 2 || v < to {
					arcs = append(arcs, [2]int{v, to})
				}
			}
		}
		return network(f, 16, arcs, r)
	}
	shrikhande := func() d { return torus([2]int{0, 1}, [2]int{1, 0}, [2]int{1, 1}) }
	rook := func() d { return torus([2]int{0, 1}, [2]int{1, 0}, [2]int{0, 2}, [2]int{2, 0}) }
	mixture := func(shrikhandes, rooks int) d {
		var parts []d
		for _, i := range r.Perm(shrikhandes + rooks) {
			parts = append(parts, map[bool]func() d{true: shrikhande, false: rook}[i < shrikhandes]())
		}
		return par(parts...)
	}
	if !prove(t, mixture(10, 10), mixture(10, 10)).Proved {
		t.Error("equal mixtures are not proved equal")
	}
	if proof := prove(t, mixture(10, 10), mixture(9, 11)); proof.Proved || proof.GaveUp != "" {
		t.Errorf("different mixtures: proved %v, gave up %q", proof.Proved, proof.GaveUp)
	}
}
