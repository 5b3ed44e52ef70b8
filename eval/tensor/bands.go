package tensor

// This file sends wide tables through the kernels, as sums of a few plain ones.

import (
	"math"
	"math/bits"

	"sdc/eval/tensor/kernel"
)

// A band is some of a table's entries, as float64s times a factor.
type band struct {
	*Table
	factor Number
}

// mostBands is how many bands of finite entries an operand may have.
const mostBands = 8

// contractBands returns the product through the kernels, or nil if a and b fall into too many bands for that to pay.
func (w *Workspace) contractBands(p *Product, a, b operand, ordinary bool) *Table {
	work := p.size * p.terms
	if work < 512 || p.terms < 8 && work < 4096 {
		return nil
	}
	// A pass of the kernels, with gathering its result, takes about as long as one product for each entry does without them.
	most := min(max(p.terms, 2), mostBands*mostBands)
	var room [2][mostBands + 2]band // each sign of infinity has a band more
	left, leftOK := w.bandsFor(p, a.Table, b.Table, most, room[0][:0])
	defer w.freeBands(a.Table, left)
	if !leftOK {
		return nil
	}
	right, rightOK := w.bandsFor(p, b.Table, a.Table, most/max(len(left), 1), room[1][:0])
	defer w.freeBands(b.Table, right)
	if !rightOK {
		return nil
	}
	var c *Table
	for _, x := range left {
		for _, y := range right {
			part := w.lend(p.size)
			p.kernel().Run(w.workers, part.data, x.data[a.offset:], y.data[b.offset:])
			c = w.addPart(c, band{part, x.factor.Mul(y.factor)}, p.reduce, ordinary)
		}
	}
	if c == nil {
		return w.Zeros(p.size)
	}
	return c
}

// addPart combines the product of two bands, which it uses up, with those so far. The result is yet to be settled.
func (w *Workspace) addPart(c *Table, part band, reduce Reduce, ordinary bool) *Table {
	exp := part.factor.Exp - 1 // a finite factor is a power of two
	switch {
	case c == nil && ordinary:
		part.exp, part.lo = exp, math.MinInt32
		return part.Table
	case c == nil:
		c = w.lendWide(part.Len())
	case c.exps == nil:
		c.widen(w.lendExps(c.Len()))
		kernel.Normalise(c.data, c.exps)
	}
	for i, x := range part.data {
		switch {
		case x == 0:
		case ordinary:
			n := scaled(x, exp)
			c.gather(i, n.Frac, n.Exp, reduce)
		default:
			c.combine(i, part.factor.Mul(NumberOf(x)), reduce)
		}
	}
	w.Free(part.Table)
	return c
}

// freeBands takes back the bands of t that were made for one product.
func (w *Workspace) freeBands(t *Table, bands []band) {
	for _, b := range bands {
		if b.Table != t {
			w.Free(b.Table)
		}
	}
}

// A banded table is a lasting one that has been an operand, with its bands once it has been one twice.
type banded struct {
	table     *Table
	bands     []band
	split, ok bool
}

// bandsFor appends to an empty list the bands of one operand of p, given the other. It reports false if they are more
// than most, or not worth finding.
func (w *Workspace) bandsFor(p *Product, t, other *Table, most int, bands []band) (_ []band, ok bool) {
	if t.exps == nil && !t.infinite {
		return append(bands, band{t, scaled(1, t.exp)}), true
	}
	least, greatest := int64(1-reach), int64(reach)
	for i := range w.banded {
		if known := &w.banded[i]; known.table == t {
			if !known.split {
				known.split = true
				known.bands, known.ok = w.split(t, least, greatest, mostBands, nil)
				for _, b := range known.bands {
					b.Keep()
				}
				if !known.ok {
					known.bands = nil
				}
			}
			return known.bands, known.ok && len(known.bands) <= most
		}
	}
	if !t.lent {
		copy(w.banded[1:], w.banded[:])
		w.banded[0] = banded{table: t}
	}
	if p.size*p.terms < t.Len() {
		return nil, false
	}
	if other.exps == nil && !other.infinite {
		// Against a narrow table, a band may take up all of float64 that their products leave.
		const edge = 1000
		lo, hi, _ := other.bounds()
		least, greatest = -edge-int64(min(lo, 0)), edge-int64(max(hi, 0))-int64(bits.Len(uint(p.terms)))
	}
	return w.split(t, least, greatest, min(most, mostBands), bands)
}

// split appends bands that add up to t, with exponents from least to greatest in their data. It gives up, and reports
// false, once more than most would be needed.
func (w *Workspace) split(t *Table, least, greatest int64, most int, bands []band) (_ []band, ok bool) {
	if t.infinite {
		return w.splitInfinite(t, least, greatest, most, bands)
	}
	// The windows come first, since they take no memory to find.
	windows := make([]kernel.Window, 0, mostBands)
	for ceiling := int64(math.MaxInt64); ; {
		bottom, top := kernel.ExpRange(t.data, t.exps, ceiling)
		if top < bottom {
			break
		}
		if len(windows) == most {
			return bands, false
		}
		window := kernel.Window{Origin: top - greatest, Least: least, Greatest: greatest}
		if top < -GreatestExp/2 || top > GreatestExp/2 { // its factor must be in range just if its entries are
			window = kernel.Window{Origin: top - 1, Least: 1, Greatest: 1}
		}
		if windows, ceiling = append(windows, window), window.Origin+window.Least-1; ceiling < bottom {
			break
		}
	}
	for _, window := range windows {
		b := band{w.lend(t.Len()), Number{0.5, window.Origin + 1}}
		window.Flatten(b.data, t.data, t.exps, 0)
		bands = append(bands, b)
	}
	return bands, true
}

// splitInfinite is split for a table that may have infinities. Those of each sign make a band of ones, and a NaN is in both.
func (w *Workspace) splitInfinite(t *Table, least, greatest int64, most int, bands []band) (_ []band, ok bool) {
	rest := w.lendWide(t.Len())
	defer w.Free(rest)
	var ones [2]*Table
	for i, x := range t.data {
		if finite(x) {
			rest.set(i, t.At(i))
			continue
		}
		for k, infinity := range [2]float64{math.Inf(1), math.Inf(-1)} {
			if x == -infinity {
				continue
			}
			if ones[k] == nil {
				ones[k] = w.Zeros(t.Len())
				bands = append(bands, band{ones[k], NumberOf(infinity)})
			}
			ones[k].data[i] = 1
		}
	}
	return w.split(rest, least, greatest, most, bands)
}
