package eval

// This file works out what is known of a new node, and whether it is to be materialised as a table or inlined.

import "math"

// Sizes of tables, in entries.
const (
	// A tiny table is worth having whatever it is made from, and a small one if it is made from little.
	tiny  = 64
	small = 4096
	// A moderate table is worth having if it saves work that would grow faster than the diagram.
	moderate = 1 << 22
)

// fits reports whether a table leaves room in memory for others like it.
func (c *compiler) fits(entries float64) bool { return entries <= c.budget/4 }

// within reports whether a table fits, and is no larger than a size.
func (c *compiler) within(entries, size float64) bool { return entries <= size && c.fits(entries) }

func (c *compiler) describe(n *node) {
	n.entries = entriesOf(n.sizes[:n.axes])
	for _, t := range n.terms {
		n.signed = n.signed || t.scale.Frac < 0 || t.scale.IsInf()
		n.infinite = n.infinite || t.scale.IsInf()
		paths := 1.0
		for _, f := range t.factors {
			n.signed, n.infinite, n.varies = n.signed || f.signed, n.infinite || f.infinite, n.varies || f.varies
			n.roundings += f.roundings
			n.rolled = n.rolled || n.kind == kindNet && f.rolled && !f.materialised
			part := f.inlined()
			n.factors, n.depth, paths = n.factors+part.factors, max(n.depth, part.depth+1), paths*part.paths
		}
		n.paths += paths
	}
	switch n.kind {
	case kindNet:
		n.findChannel()
		n.materialised = c.materialisesNet(n)
	case kindSum:
		n.findChannel()
		n.materialised = c.materialisesSum(n)
	default:
		n.signed = n.kind == kindLog || n.kind == kindFiniteLog || n.kind == kindXLogX || n.kind == kindRecip && n.signed
		n.infinite = n.kind == kindLog
		n.materialised = n.kind == kindNorm || n.kind == kindRowExp || c.within(entriesOf(n.sizes), small)
	}
}

// inlined returns the extent that n adds to what uses it.
func (n *node) inlined() extent {
	if n.materialised || n.kind != kindNet && n.kind != kindSum {
		return extent{factors: 1, paths: 1}
	}
	return n.extent
}

// greatestPaths is how many products are worth having in place of tables of sums.
const greatestPaths = 64

func (c *compiler) materialisesNet(n *node) bool {
	factors, greatest := n.terms[0].factors, 0.0
	for _, f := range factors {
		greatest = max(greatest, f.inlined().factors)
	}
	doubling := n.factors > 8*float64(len(factors))+32 && n.factors > 1.5*greatest
	if c.exporting {
		return doubling && n.factors > small && c.fits(n.entries)
	}
	if n.bundled() {
		return false
	}
	// With both its ends open, a scan would multiply matrices where a message needs only a vector.
	cheap := !n.rolled && (c.within(n.entries, tiny) || n.factors <= 32 && c.within(n.entries, small))
	return cheap || n.axes <= 1 && c.fits(n.entries) || (doubling || n.depth > 24) && c.within(n.entries, 4*moderate)
}

func (c *compiler) materialisesSum(n *node) bool {
	if c.within(n.entries, tiny) || n.axes <= 1 && c.fits(n.entries) {
		return true
	}
	if n.paths > greatestPaths*float64(len(n.terms)) && c.fits(n.entries) {
		return true
	}
	if !n.signed {
		return c.within(n.entries, moderate)
	}
	// Terms on a few of the axes each, as logs are, cost less apart.
	apart := 0.0
	for _, t := range n.terms {
		apart += min(t.entries(), n.entries)
	}
	return c.within(n.entries, min(small, 2*apart))
}

// findChannel sees whether n is a network of channels, or a mixture of those with the same outputs.
func (n *node) findChannel() {
	if n.axes >= 64 || n.signed {
		return
	}
	var outs uint64
	total, function := 0.0, len(n.terms) == 1
	for i, t := range n.terms {
		own := n.outputsOf(t)
		if own == 0 || i > 0 && own != outs {
			return
		}
		outs, total = own, total+t.scale.Float()
		for _, f := range t.factors {
			function = function && f.function
		}
	}
	if math.Abs(total-1) <= 0x1p-53*float64(len(n.terms)-1) {
		n.outs, n.function = outs, function
	}
}

// outputsOf returns the axes that the channels of t set, if they set every inner variable too,
// each once and before its use. Otherwise it returns 0.
func (n *node) outputsOf(t product) (outs uint64) {
	for _, f := range t.factors {
		if f.outs == 0 {
			return 0
		}
	}
	seen := make([]bool, len(n.sizes))
	for _, f := range t.factors {
		for i, v := range f.vars {
			if !f.isOut(i) {
				if !seen[v] && int(v) >= n.axes {
					return 0
				}
				seen[v] = true
			}
		}
		for i, v := range f.vars {
			if f.isOut(i) {
				if seen[v] {
					return 0
				}
				if seen[v] = true; int(v) < n.axes {
					outs |= 1 << v
				}
			}
		}
	}
	return outs
}
