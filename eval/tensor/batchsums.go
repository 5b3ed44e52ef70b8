package tensor

// This file adds up the outer products of many rounds, as the derivative of a filter by its matrices does.

import (
	"slices"

	"sdc/eval/tensor/kernel"
)

// OuterSums is the memory for such sums. The zero value is ready.
type OuterSums struct {
	scaled Batch
	// ends has, for each offset, where its rounds end among the terms. It is all zeros between uses.
	ends  []int32
	terms [][2]int32
}

// Sum gives c a row for each different offset: the sum, over the rounds with that offset, of the matrix with x[i]·y[j] in row
// i and column j. It appends those offsets to distinct, or returns nil if the products are too far apart in size.
func (s *OuterSums) Sum(c, x, y *Batch, offsets, distinct []int32) []int32 {
	exp, ok := s.scale(len(offsets), x, y)
	if !ok {
		return nil
	}
	distinct = s.group(offsets, distinct, x.width, y.width)
	line := kernel.ShortLineFor(y.width, Sum)
	if line == nil {
		line = plainLine
	}
	c.Reset(len(distinct), x.width*y.width)
	start := int32(0)
	for k, offset := range distinct {
		terms := s.terms[start:s.ends[offset]]
		start, s.ends[offset] = s.ends[offset], 0
		for i := range x.width {
			line(c.row(k)[i*y.width:][:y.width], &y.data[0], &s.scaled.data[i], terms)
		}
		c.setExp(k, exp)
	}
	if c.centreFar(len(distinct), between(kernel.Range(c.rows(len(distinct))))) < len(distinct) {
		return nil
	}
	return distinct
}

// scale copies the rows of x, scaled so that their products with those of y have one exponent, which it returns.
func (s *OuterSums) scale(rounds int, x, y *Batch) (exp int64, ok bool) {
	from, _ := x.rows(rounds), y.rows(rounds)
	if !x.centre(0) || !y.centre(0) {
		return 0, false
	}
	s.scaled.Reset(rounds, x.width)
	exp, to := x.exps[0]+y.exps[0], s.scaled.rows(rounds)
	for i := 0; i < rounds; {
		start, shift := i, x.exps[i]+y.exps[i]-exp
		for i < rounds && x.exps[i]+y.exps[i]-exp == shift {
			i++
		}
		if shift < -reach || shift > reach {
			return 0, false
		}
		kernel.Scale(to[start*x.width:], from[start*x.width:i*x.width], pow2(shift))
	}
	return exp, !isExtreme(exp) && between(kernel.Range(to)).within(reach)
}

// group sorts the rounds by their offsets, as terms for a kernel.ShortLine. It appends each different offset to distinct.
func (s *OuterSums) group(offsets, distinct []int32, xWidth, yWidth int) []int32 {
	if n := int(slices.Max(offsets)) + 1; n > len(s.ends) {
		s.ends = make([]int32, n)
	}
	for _, offset := range offsets {
		if s.ends[offset]++; s.ends[offset] == 1 {
			distinct = append(distinct, offset)
		}
	}
	start := int32(0)
	for _, offset := range distinct {
		s.ends[offset], start = start, start+s.ends[offset]
	}
	s.terms = slices.Grow(s.terms[:0], len(offsets))[:len(offsets)]
	for i, offset := range offsets {
		s.terms[s.ends[offset]] = [2]int32{int32(i * yWidth), int32(i * xWidth)}
		s.ends[offset]++
	}
	return distinct
}

// plainLine is a kernel.ShortLine that sums, and does not measure.
func plainLine(c []float64, matrix, vector *float64, terms [][2]int32) (_, _ float64) {
	for i := range c {
		column, total := at(matrix, int32(i)), 0.0
		for _, t := range terms {
			total += *at(column, t[0]) * *at(vector, t[1])
		}
		c[i] = total
	}
	return 0, 0
}
