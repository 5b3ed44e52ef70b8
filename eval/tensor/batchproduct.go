package tensor

// This file multiplies batches, also where each round needs the result of the one before.

import "sdc/eval/tensor/kernel"

// isSquare reports whether k multiplies the vector b by the square matrix a, which is laid out row by row.
func (k *Small) isSquare() bool {
	n := int32(len(k.outputs))
	if len(k.terms) != int(n) {
		return false
	}
	for i := range n {
		if k.outputs[i] != (offset{i, 0, i}) || k.terms[i] != (offset{i * n, i, 0}) {
			return false
		}
	}
	return true
}

// ContractBatch is ContractInto, for the rounds from one up to that of the last offset. It does them in order, so c may
// follow an operand.
func (w *Workspace) ContractBatch(c *Batch, k *Small, a *Batch, offsets []int32, b *Batch, from int) int {
	switch to := len(offsets); {
	case c.before == b && a.stride == 0 && k.chain != nil:
		return c.chain(k, a, offsets, from)
	case from == 0 && c.before == nil && a.width == c.width && b.width == c.width && k.isZip():
		return c.Multiply(to, a, b)
	}
	if a.isScaled() || b.isScaled() {
		c.markScaled()
	}
	for i := from; i < len(offsets); i++ {
		x, y, z := a.row(i)[offsets[i]:], b.row(i), c.row(i)
		_ = y[k.last.b] // the loops check no bounds
		var m magnitudes
		if k.loop != nil {
			m = k.loop(k, &z[0], &x[0], &y[0])
		} else {
			m = w.byVectors(k, z, x, y)
		}
		// Within half of the reach, the product of two rows needs no centring.
		if c.exps[i] = a.exps[i] + b.exps[i]; isExtreme(c.exps[i]) || !m.within(reach/2) && !c.centre(i) {
			return i
		}
	}
	return len(offsets)
}

// Multiply multiplies the rows entry by entry.
func (b *Batch) Multiply(rounds int, x, y *Batch) int {
	if x.isScaled() || y.isScaled() {
		b.markScaled()
		first, second := x.exps[:rounds], y.exps[:rounds]
		for i := range b.exps[:rounds] {
			if b.exps[i] = first[i] + second[i]; isExtreme(b.exps[i]) {
				return 0
			}
		}
	}
	z, first, second := b.data[:rounds*b.width], x.rows(rounds), y.rows(rounds)
	if zip := kernel.ShortZipFor(len(z)); zip != nil {
		return b.centreFar(0, rounds, between(zip(z, &first[0], &second[0])))
	}
	for i := range z {
		z[i] = first[i] * second[i]
	}
	return b.centreFar(0, rounds, between(kernel.Range(z)))
}

// chain multiplies a vector by one part of a fixed table after another, and keeps it in a register meanwhile.
func (b *Batch) chain(k *Small, a *Batch, offsets []int32, from int) int {
	b.markScaled()
	for i := from; i < len(offsets); {
		exp, start := b.before.exps[i], i
		i += k.chain(&b.before.data[i*b.width], b.width, &a.data[0], offsets[i:])
		exps, each := b.exps[start:i], a.exps[0]
		for j := range exps {
			exp += each
			exps[j] = exp
		}
		if isExtreme(exp) {
			return start
		}
		if !b.centre(i - 1) {
			return i - 1
		}
	}
	return len(offsets)
}

// Trace sets the row of b in each round to FirstNearMax of a product, entry by entry, of the row of y and part of a fixed x.
// That part starts at an offset plus stride times the position of the round before, which b follows.
func (b *Batch) Trace(x *Batch, offsets []int32, stride int, y *Batch, slack float64) int {
	if first := b.before.data[0]; first < 0 || first >= float64(y.width) {
		return 0
	}
	t := kernel.Trace{
		X: &x.data[0], Y: &y.rows(len(offsets))[0], Positions: &b.before.data[0], Offsets: &offsets[0],
		Width: y.width, Stride: stride, Slack: slack,
	}
	t.Run(len(offsets))
	return len(offsets)
}
