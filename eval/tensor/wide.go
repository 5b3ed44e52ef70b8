package tensor

// This file contracts tables that the kernels cannot take as they are: wide ones, and those with infinities.

// lone is the second operand of a wide contraction that has none.
var lone = Table{data: []float64{1}, hi: 1}

func (w *Workspace) contractWide(p *Product, a, b operand) *Table {
	if b.data == nil {
		b.Table = &lone
	}
	ordinary := a.isModerate() && b.isModerate() && !a.infinite && !b.infinite
	var c *Table
	if ordinary {
		c = w.contractTiles(p, a, b, true)
	}
	if c == nil {
		c = w.contractBands(p, a, b, ordinary)
	}
	if c == nil && ordinary {
		c = w.contractTiles(p, a, b, false)
	}
	if c != nil {
		return w.settle(c)
	}
	switch c = w.lendWide(p.size); {
	case !ordinary:
		w.combineNumbers(p, c, a, b)
	case p.terms == 1:
		w.multiplyEntries(p, c, a, b)
	default:
		w.gatherEntries(p, c, a, b)
	}
	return w.settle(c)
}

// multiplyEntries fills c if each of its entries is one product.
func (w *Workspace) multiplyEntries(p *Product, c *Table, a, b operand) {
	w.walk(p.longestLast(), a.offset, b.offset, 0, func(x Axis, i, j, k int) {
		left, right, data, exps := a.data, b.data, c.data, c.exps
		if x.A == 1 && x.B == 1 && x.C == 1 && a.exps != nil && b.exps != nil {
			multiplyRuns(data[k:][:x.Size], exps[k:], left[i:], a.exps[i:], right[j:], b.exps[j:])
			return
		}
		leftExps, leftStride := a.expsFrom(i, x.A, &w.sharedExps[0])
		rightExps, rightStride := b.expsFrom(j, x.B, &w.sharedExps[1])
		for n := range x.Size {
			data[k], exps[k] = left[i]*right[j], leftExps[n*leftStride]+rightExps[n*rightStride]
			i, j, k = i+x.A, j+x.B, k+x.C
		}
	})
}

// multiplyRuns multiplies adjacent entries of two wide tables, in a loop that checks no bounds.
func multiplyRuns(c []float64, cExps []int64, a []float64, aExps []int64, b []float64, bExps []int64) {
	cExps, a, aExps, b, bExps = cExps[:len(c)], a[:len(c)], aExps[:len(c)], b[:len(c)], bExps[:len(c)]
	for i := range c {
		c[i], cExps[i] = a[i]*b[i], aExps[i]+bExps[i]
	}
}

// expsFrom returns the exponents of the entries from i on, with their stride. A narrow table's goes into shared.
func (t *Table) expsFrom(i, stride int, shared *[1]int64) ([]int64, int) {
	if t.exps != nil {
		return t.exps[i:], stride
	}
	shared[0] = t.exp
	return shared[:], 0
}

// gatherEntries fills c term by term, for operands that are finite and moderate.
func (w *Workspace) gatherEntries(p *Product, c *Table, a, b operand) {
	w.walk(p.longestLast(), a.offset, b.offset, 0, func(x Axis, i, j, k int) {
		for range x.Size {
			if product := a.data[i] * b.data[j]; product != 0 {
				n := scaled(product, a.expAt(i)+b.expAt(j))
				c.gather(k, n.Frac, n.Exp, p.reduce)
			}
			i, j, k = i+x.A, j+x.B, k+x.C
		}
	})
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

// combineNumbers fills c term by term, for any operands.
func (w *Workspace) combineNumbers(p *Product, c *Table, a, b operand) {
	w.walk(p.axes, a.offset, b.offset, 0, func(x Axis, i, j, k int) {
		for range x.Size {
			if a.data[i] != 0 && b.data[j] != 0 {
				c.combine(k, a.At(i).Mul(b.At(j)), p.reduce)
			}
			i, j, k = i+x.A, j+x.B, k+x.C
		}
	})
}

// combine is gather for any number that is not 0, into a table whose entries are normalised.
func (t *Table) combine(i int, n Number, reduce Reduce) {
	switch old := (Number{t.data[i], t.exps[i]}); {
	case reduce == Sum:
		t.set(i, old.Add(n))
	case n.Cmp(old) > 0:
		t.set(i, n)
	}
}
