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

// A Link is a step on batches that may be in a cycle. It sets C to the product of B and A from an offset in each round,
// as ContractInto does. Without a shape, it normalises the rows of A, which have so many columns.
type Link struct {
	C, A, B *Batch
	Shape   *Small
	Offsets []int32
	Columns int
	// Unseen is set if only the next link reads C.
	Unseen bool
}

// isChain reports whether l multiplies x by parts of a fixed table, in a shape that has a kernel.ShortChain.
func (l *Link) isChain(x *Batch) bool {
	return l.Shape != nil && l.Shape.chain != nil && l.B == x && l.A.stride == 0
}

// RunLinks does each of some links in turn, round after round, so a result may follow an operand.
func (w *Workspace) RunLinks(rounds int, links []Link) int {
	first, last := &links[0], &links[len(links)-1]
	switch c, k := first.C, first.Shape; {
	case len(links) == 1 && first.isChain(c.before):
		return c.chain(k, first.A, first.Offsets[:rounds])
	case len(links) == 2 && first.isChain(last.C.before) && first.Unseen && c.before == nil && last.Shape == nil && last.A == c && last.Columns == c.width:
		// Scaling commutes with the products, so a filter may leave its norms until afterwards.
		start := first.B.Row(0)
		c.Start(&start)
		unscaled := Batch{}
		unscaled.Follow(c)
		return last.C.normalise(unscaled.chain(k, first.A, first.Offsets[:rounds]), &unscaled, c.width)
	case len(links) > 1 || c.before != nil:
	case k == nil:
		return c.normalise(rounds, first.A, first.Columns)
	case first.A.width == c.width && first.B.width == c.width && k.isZip():
		return c.Multiply(rounds, first.A, first.B)
	}
	for _, l := range links {
		if l.C.markScaled(); l.Shape != nil {
			_ = l.B.row(0)[l.Shape.last.b] // the loops check no bounds
		}
	}
	for i := range rounds {
		for k := range links {
			l := &links[k]
			c, a, b := l.C, l.A, l.B
			var m magnitudes
			var exp int64
			switch {
			case l.Shape == nil:
				normaliseRows(c.row(i), a.row(i), l.Columns)
				m = between(kernel.Range(c.row(i)))
			case l.Shape.loop != nil:
				m = l.Shape.loop(l.Shape, &c.data[i*c.stride], &a.data[i*a.stride+int(l.Offsets[i])], &b.data[i*b.stride])
				exp = a.exps[i] + b.exps[i]
			default:
				m, exp = w.byVectors(l.Shape, c.row(i), a.row(i)[l.Offsets[i]:], b.row(i)), a.exps[i]+b.exps[i]
			}
			// Within half of the reach, the product of two rows needs no centring.
			if c.exps[i] = exp; isExtreme(exp) || !m.within(reach/2) && !c.centre(i) {
				return i
			}
		}
	}
	return rounds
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
		return b.centreFar(rounds, between(zip(z, &first[0], &second[0])))
	}
	for i := range z {
		z[i] = first[i] * second[i]
	}
	return b.centreFar(rounds, between(kernel.Range(z)))
}

// chain multiplies a vector by one part of a fixed table after another, and keeps it in a register meanwhile.
func (b *Batch) chain(k *Small, a *Batch, offsets []int32) int {
	b.markScaled()
	for i := 0; i < len(offsets); {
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
