package eval

// This file measures how strongly a table ties each of its variables to the others.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// strengths returns how much each table of each cluster depends on each of its variables. One row stands for a loop.
func (s *survey) strengths(m *clustered) (all [][][]float64) {
	next := 0
	for _, k := range m.clusters {
		each, row := make([][]float64, len(k.tables)), k.rows()/2
		for i, x := range k.tables {
			scope := k.scope(x)
			if next++; s.tables == nil {
				each[i] = slices.Repeat([]float64{1}, len(scope))
				continue
			}
			table, entries := s.tables[next-1], int(entriesAt(k.sizes, scope))
			if len(scope) < len(x.vars) {
				table = table.Part(row*entries, (row+1)*entries)
			}
			beliefs := make([][]float64, len(scope))
			for axis, v := range scope {
				beliefs[axis] = s.hedgedBelief(k.views[v].part(row, 1)[0], k.sizes[v])
			}
			each[i] = dependences(table, beliefs)
		}
		all = append(all, each)
	}
	return all
}

// hedgedBelief returns a belief about one variable, which need not be normalised. Loopy beliefs are too sure, and mean
// little unless they have settled. But their zeros are exact.
func (s *survey) hedgedBelief(p piece, size int) []float64 {
	const trust = 0.6
	belief := slices.Repeat([]float64{(1 - trust) / float64(size)}, size)
	for i := 0; i < size && s.beliefs != nil; i++ {
		if loopy := s.beliefs[p.family][p.first*size+i]; loopy == 0 {
			belief[i] = 0
		} else if s.modes != nil {
			belief[i] += trust * loopy
		}
	}
	return belief
}

// dependences returns how far each variable of a table is from independent of the others, given a belief about each. It is
// the symmetric Kullback-Leibler divergence, which unlike mutual information goes on rising as a link nears a certainty.
func dependences(table *tensor.Table, beliefs [][]float64) []float64 {
	const tiny, weakest = 1e-20, 1e-9
	joint, greatest := make([]float64, table.Len()), table.At(table.ArgMax(0, table.Len()))
	scale := ir.Recip.Apply(greatest, greatest)
	for i := range joint {
		joint[i] = table.At(i).Mul(scale).Float()
		rest := i
		for _, belief := range slices.Backward(beliefs) {
			joint[i], rest = joint[i]*belief[rest%len(belief)], rest/len(belief)
		}
	}
	floats.Scale(1/(floats.Sum(joint)+tiny*tiny), joint)
	strengths, stride := make([]float64, len(beliefs)), len(joint)
	for axis, belief := range beliefs {
		size := len(belief)
		stride /= size
		own, others := make([]float64, size), make([]float64, len(joint)/size)
		split := func(i int) (value, rest int) { return i / stride % size, i/stride/size*stride + i%stride }
		for i, p := range joint {
			value, rest := split(i)
			own[value], others[rest] = own[value]+p, others[rest]+p
		}
		strengths[axis] = weakest
		for i, p := range joint {
			value, rest := split(i)
			q := own[value] * others[rest]
			strengths[axis] += (q - p) * math.Log((q+tiny)/(p+tiny))
		}
	}
	return strengths
}
