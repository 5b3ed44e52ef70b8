package tensor

// This file sends wide tables through the kernels, as sums of a few narrow ones.

import (
	"math"
	"slices"
)

// A band is some of a table's entries, as data within reach times a factor.
type band struct {
	data   []float64
	factor Number
}

// contractBands fills c through the kernels, and reports true, if a and b fall into few enough bands.
func (w *Workspace) contractBands(p *Product, c *Table, a, b operand) bool {
	if p.terms < 8 || p.size*p.terms < 512 {
		return false
	}
	left := w.bandsFor(p, a, &w.bands[0])
	if left == nil {
		return false
	}
	right := w.bandsFor(p, b, &w.bands[1])
	if right == nil || 4*len(left)*len(right) > p.terms {
		return false
	}
	part := w.lend(p.size)
	defer w.Free(part)
	for _, x := range left {
		for _, y := range right {
			p.kernel().Run(w.workers, part.data, x.data[a.offset:], y.data[b.offset:])
			factor := x.factor.Mul(y.factor)
			for i, value := range part.data {
				if value != 0 {
					c.combine(i, factor.Mul(NumberOf(value)), p.reduce)
				}
			}
		}
	}
	return true
}

// A banded table is a lasting one that has been an operand, with its bands once it has been one twice.
type banded struct {
	table *Table
	bands []band
	split bool
}

// bandsFor returns the bands of an operand of p, or nil if they are too many or not worth finding.
// Those that serve only once take the memory of scratch.
func (w *Workspace) bandsFor(p *Product, t operand, scratch *bandScratch) []band {
	if t.exps == nil && !t.infinite {
		scratch.whole[0] = band{t.data, scaled(1, t.exp)}
		return scratch.whole[:]
	}
	for i := range w.banded {
		if known := &w.banded[i]; known.table == t.Table {
			if !known.split {
				known.bands, known.split = t.bands(nil), true
			}
			return known.bands
		}
	}
	if !t.lent {
		copy(w.banded[1:], w.banded[:])
		w.banded[0] = banded{table: t.Table}
	}
	if p.size*p.terms < 4*t.Len() {
		return nil
	}
	if t.Len() > greatestScratch {
		return t.bands(nil)
	}
	return t.bands(scratch.parts[:0])
}

const mostBands = 8

type bandScratch struct {
	whole [1]band
	parts [mostBands]band
}

// bands returns bands that add up to t, or nil if that takes too many. It reuses the memory of an empty list.
func (t *Table) bands(bands []band) []band {
	put := func(factor Number, i int, x float64) bool {
		k := slices.IndexFunc(bands, func(b band) bool { return b.factor == factor })
		if k < 0 {
			if k = len(bands); k == mostBands {
				return false
			}
			bands = slices.Grow(bands, 1)[:k+1]
			bands[k] = band{slices.Grow(bands[k].data[:0], t.Len())[:t.Len()], factor}
			clear(bands[k].data)
		}
		bands[k].data[i] = x
		return true
	}
	for i, x := range t.data {
		fits := true
		switch n := t.At(i); {
		case x == 0:
		case math.IsNaN(x):
			fits = put(NumberOf(math.Inf(1)), i, 1) && put(NumberOf(math.Inf(-1)), i, 1)
		case !finite(x):
			fits = put(n, i, 1)
		case n.Exp < -GreatestExp/2 || n.Exp > GreatestExp/2: // its factor must be in range just if it is
			fits = put(Number{0.5, n.Exp}, i, 2*n.Frac)
		default:
			// The middle of the band of width 2*reach that holds n.
			exp := n.Exp + reach
			exp -= (exp%(2*reach) + 2*reach) % (2 * reach)
			fits = put(scaled(1, exp), i, n.Frac*pow2(n.Exp-exp))
		}
		if !fits {
			return nil
		}
	}
	return bands
}
