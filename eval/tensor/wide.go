package tensor

// This file contracts tables that the kernels cannot take as they are: wide ones, and those with infinities.

import (
	"math"
	"slices"
)

func (w *Workspace) contractWide(p *Product, a, b *Table) *Table {
	if b.data == nil {
		b = &Table{data: []float64{1}}
	}
	c := w.lendWide(p.size)
	if !w.contractBands(p, c, a, b) {
		w.walk(p.axes, 0, 0, 0, func(x Axis, i, j, k int) {
			for range x.Size {
				if a.data[i] != 0 && b.data[j] != 0 {
					n := scaled(a.data[i]*b.data[j], a.expAt(i)+b.expAt(j))
					c.gather(k, n.Frac, n.Exp, p.reduce)
				}
				i, j, k = i+x.A, j+x.B, k+x.C
			}
		})
	}
	return w.settle(c)
}

// gather combines frac * 2^exp, which is not 0, with an entry of a wide table, which it does not normalise.
func (t *Table) gather(i int, frac float64, exp int64, reduce Reduce) {
	old := t.data[i]
	switch shift := exp - t.exps[i]; {
	case old == 0:
		t.data[i], t.exps[i] = frac, exp
		return
	case shift > 0:
		old, t.exps[i] = old*pow2(max(-shift, -900)), exp
	default:
		frac *= pow2(max(shift, -900))
	}
	if reduce == Sum {
		t.data[i] = old + frac
	} else if t.data[i] = old; frac > old {
		t.data[i] = frac
	}
}

// A band is some of a table's entries, as data within reach times a factor.
type band struct {
	data   []float64
	factor Number
}

// contractBands fills c through the kernels, and reports true, if a and b fall into few enough bands.
func (w *Workspace) contractBands(p *Product, c, a, b *Table) bool {
	if p.terms < 8 || p.size*p.terms < 512 {
		return false
	}
	left := w.bandsFor(p, a)
	if left == nil {
		return false
	}
	right := w.bandsFor(p, b)
	if right == nil || 4*len(left)*len(right) > p.terms {
		return false
	}
	part := w.lend(p.size)
	defer w.Free(part)
	for _, x := range left {
		for _, y := range right {
			p.kernel().Run(w.workers, part.data, x.data, y.data)
			factor := x.factor.Mul(y.factor)
			for i, value := range part.data {
				if value != 0 {
					n := scaled(value, factor.Exp)
					c.gather(i, n.Frac*factor.Frac, n.Exp, p.reduce)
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
func (w *Workspace) bandsFor(p *Product, t *Table) []band {
	if t.exps == nil && !t.infinite {
		return []band{{t.data, scaled(1, t.exp)}}
	}
	for i := range w.banded {
		if known := &w.banded[i]; known.table == t {
			if !known.split {
				known.bands, known.split = t.bands(), true
			}
			return known.bands
		}
	}
	if !t.lent {
		copy(w.banded[1:], w.banded[:])
		w.banded[0] = banded{table: t}
	}
	if p.size*p.terms < 4*t.Len() {
		return nil
	}
	return t.bands()
}

// bands returns bands that add up to t, or nil if that takes too many.
func (t *Table) bands() []band {
	const limit = 8
	var bands []band
	put := func(factor Number, i int, x float64) {
		k := slices.IndexFunc(bands, func(b band) bool { return b.factor == factor })
		if k < 0 {
			k, bands = len(bands), append(bands, band{make([]float64, t.Len()), factor})
		}
		bands[k].data[i] = x
	}
	for i, x := range t.data {
		switch {
		case len(bands) > limit:
			return nil
		case x == 0:
		case finite(x):
			n := t.At(i)
			// The middle of the band of width 2*reach that holds n.
			exp := n.Exp + reach
			exp -= (exp%(2*reach) + 2*reach) % (2 * reach)
			put(scaled(1, exp), i, n.Frac*pow2(n.Exp-exp))
		case math.IsNaN(x):
			put(NumberOf(math.Inf(1)), i, 1)
			put(NumberOf(math.Inf(-1)), i, 1)
		default:
			put(NumberOf(x), i, 1)
		}
	}
	return bands
}
