// Package cone shows that a linear inequality is a non-negative combination of others.
//
// Search finds the combination, with floats. Verify checks it in exact arithmetic, and is all that has to be trusted.
package cone

import (
	"math/big"
	"slices"
)

// An Atom numbers an unknown quantity, which may be infinite.
type Atom int

// A Vector is a linear combination of atoms. No coefficient is 0, and none is ever changed in place.
type Vector map[Atom]*big.Rat

// Add adds a multiple of an atom to v.
func (v Vector) Add(times *big.Rat, a Atom) {
	sum := times
	if old := v[a]; old != nil {
		sum = new(big.Rat).Add(old, times)
	}
	if v[a] = sum; sum.Sign() == 0 {
		delete(v, a)
	}
}

// AddScaled adds a multiple of w to v.
func (v Vector) AddScaled(times *big.Rat, w Vector) {
	isOne := times.Cmp(big.NewRat(1, 1)) == 0
	for a, coefficient := range w {
		if !isOne {
			coefficient = new(big.Rat).Mul(times, coefficient)
		}
		v.Add(coefficient, a)
	}
}

// A Fact says that if the atoms that it needs are finite, then so are those that it gives, and Sum is at least 0.
type Fact struct {
	Needs, Gives []Atom
	Sum          Vector
}

// A Problem asks whether the facts show that the atoms in Needs are finite, and that Goal is at least 0.
type Problem struct {
	// Finite says which atoms are known to be finite without any fact.
	Finite []bool
	Facts  []Fact
	Needs  []Atom
	Goal   Vector
}

// A Use takes a multiple of a fact. With a multiple of 0 it only shows atoms to be finite.
type Use struct {
	Fact  int
	Times *big.Rat
}

// A Certificate lists uses that add up to the goal. Each comes after those that give what it needs.
type Certificate []Use

// Verify reports whether c solves p.
func Verify(p *Problem, c Certificate) bool {
	finite, rest := slices.Clone(p.Finite), Vector{}
	rest.AddScaled(big.NewRat(-1, 1), p.Goal)
	for _, use := range c {
		fact := p.Facts[use.Fact]
		if use.Times.Sign() < 0 || !all(finite, fact.Needs) {
			return false
		}
		for _, a := range fact.Gives {
			finite[a] = true
		}
		// Atoms are about to cancel, which infinite ones do not.
		for a := range fact.Sum {
			if !finite[a] {
				return false
			}
		}
		rest.AddScaled(use.Times, fact.Sum)
	}
	return len(rest) == 0 && all(finite, p.Needs)
}

func all(finite []bool, atoms []Atom) bool {
	return !slices.ContainsFunc(atoms, func(a Atom) bool { return !finite[a] })
}
