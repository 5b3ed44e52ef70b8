package cone_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"sdc/rewrite/cone"
)

func vector(coefficients ...int64) cone.Vector {
	v := cone.Vector{}
	for a, c := range coefficients {
		v.Add(big.NewRat(c, 1), cone.Atom(a))
	}
	return v
}

func use(fact int, times int64) cone.Use { return cone.Use{Fact: fact, Times: big.NewRat(times, 1)} }

func solves(t *testing.T, p *cone.Problem) bool {
	t.Helper()
	c, ok := cone.Search(p, func(int) {})
	if ok && !cone.Verify(p, c) {
		t.Fatalf("the search gave a wrong certificate: %v", c)
	}
	return ok
}

func TestVerifyRefusesEachKindOfFault(t *testing.T) {
	// From a >= b and b >= c, where only a is known to be finite, show a >= c.
	p := &cone.Problem{
		Finite: []bool{true, false, false},
		Facts: []cone.Fact{
			{Needs: []cone.Atom{0}, Gives: []cone.Atom{1}, Sum: vector(1, -1, 0)},
			{Needs: []cone.Atom{1}, Gives: []cone.Atom{2}, Sum: vector(0, 1, -1)},
			{Needs: []cone.Atom{0}, Gives: []cone.Atom{2}, Sum: vector(-1, 0, 1)},
			{Sum: vector(1, 0, -1)},
		},
		Needs: []cone.Atom{0, 2},
		Goal:  vector(1, 0, -1),
	}
	if !cone.Verify(p, cone.Certificate{use(0, 1), use(1, 1)}) {
		t.Error("a right certificate was refused")
	}
	for name, c := range map[string]cone.Certificate{
		"a wrong sum":           {use(0, 1), use(1, 2)},
		"a negative multiple":   {use(2, -1)},
		"a need that is unmet":  {use(1, 1), use(0, 1)},
		"an atom that may be ∞": {use(3, 1)},
	} {
		if cone.Verify(p, c) {
			t.Errorf("%s was accepted", name)
		}
	}
	if p.Goal = vector(); cone.Verify(p, nil) {
		t.Error("∞ − ∞ was taken for 0")
	}
	if p.Facts = p.Facts[:2]; !solves(t, p) {
		t.Error("facts were not used to show that atoms are finite")
	}
}

func TestSearchFindsJustTheMembersOfACone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		// Every fact is true at one point, so nothing that is false there may be shown.
		atoms := 2 + random.IntN(12)
		p := &cone.Problem{Finite: slices.Repeat([]bool{true}, atoms), Goal: cone.Vector{}}
		for range 4 * atoms {
			coefficients, atPoint := make([]int64, atoms), int64(0)
			for range 3 {
				c := random.Int64N(7) - 3
				coefficients[random.IntN(atoms)] += c
				atPoint += c
			}
			if atPoint >= 0 {
				p.Facts = append(p.Facts, cone.Fact{Sum: vector(coefficients...)})
				p.Goal.AddScaled(big.NewRat(random.Int64N(3), 1+random.Int64N(5)), vector(coefficients...))
			}
		}
		if !solves(t, p) {
			t.Fatalf("no certificate for %v", p)
		}
		excess := big.NewRat(1, 1e15)
		for _, c := range p.Goal {
			excess.Add(excess, c)
		}
		if p.Goal.Add(excess.Neg(excess), 0); solves(t, p) {
			t.Fatalf("a certificate for the false %v", p)
		}
	}
}
