package layout

// This file gives everything its x. Links are made exactly straight, the most important first, for as
// long as the rows allow; then forks and ports are centred as far as that leaves room.

import (
	"cmp"
	"math"
	"slices"
)

type placer struct {
	*sheet
	system
	wishes []wish
}

func (s *sheet) place() {
	p := &placer{sheet: s}
	for _, it := range s.items[:len(s.Nodes)] {
		p.anchorNode(it)
	}
	p.anchorLongLinks()
	for _, row := range s.rows {
		for i := 1; i < len(row); i++ {
			p.keepApart(row[i-1], row[i])
		}
	}
	p.settle()
	p.straighten()
	p.wishForShortBends()
	p.balance(p.wishes)
	p.record()
}

func (p *placer) anchorNode(it *item) {
	n := it.node
	if n.Kind == Comb {
		for i := range n.In {
			if it.in = append(it.in, p.fresh()); i > 0 {
				p.separate(it.in[i-1], it.in[i], p.PortGap)
			}
		}
		it.left, it.right, it.out = it.in[0], it.in[len(it.in)-1], it.in
		return
	}
	if n.Kind == Box && max(len(n.In), len(n.Out)) > 1 {
		it.left, it.right = p.fresh(), p.fresh()
		p.separate(it.left, it.right, 2*n.Half)
		p.wishes = append(p.wishes, near(2, it.left.plus(2*n.Half), it.right))
		it.in, it.out = p.anchorSide(it, n.In), p.anchorSide(it, n.Out)
		return
	}
	middle := p.fresh()
	it.left, it.right = middle.plus(-n.Half), middle.plus(n.Half)
	for _, port := range n.In {
		it.in = append(it.in, middle.plus(port.Offset))
	}
	for _, port := range n.Out {
		it.out = append(it.out, middle.plus(port.Offset))
	}
}

// anchorSide gives each port on one side of a box a position of its own.
func (p *placer) anchorSide(it *item, ports []Port) []anchor {
	if len(ports) == 0 {
		return nil
	}
	stretch := p.Stretch
	if slices.ContainsFunc(it.down, onSpine) {
		stretch = p.Gap // the steps of a ladder are alike
	}
	side := make([]anchor, len(ports))
	for i := range ports {
		side[i] = p.fresh()
		if i > 0 {
			gap := max(p.PortGap, ports[i-1].Room)
			p.separate(side[i-1], side[i], gap)
			even := max(gap, 2*it.node.Half/len(ports))
			p.separate(side[i], side[i-1], -even-stretch)
			p.wishes = append(p.wishes, near(0.3, side[i-1].plus(even), side[i]))
		}
	}
	first, last := side[0], side[len(side)-1]
	p.separate(it.left, first, p.Pad)
	p.separate(last, it.right, p.Pad)
	p.wishes = append(p.wishes, wish{12, [2]anchor{first, last}, [2]anchor{it.left, it.right}})
	return side
}

// anchorLongLinks gives a link one position in all the rows that it passes, except where two such links cross.
func (p *placer) anchorLongLinks() {
	for _, hops := range p.channels {
		var long []*hop
		for _, h := range hops {
			if h.low.node == nil && h.high.node == nil {
				long = append(long, h)
			}
		}
		for _, h := range mostThatDoNotCross(long) {
			h.high.in = h.low.in
		}
		for _, h := range hops {
			if it := h.high; it.node == nil {
				if it.in == nil {
					it.in = []anchor{p.fresh()}
				}
				it.left, it.right, it.out = it.in[0], it.in[0], it.in
			}
		}
	}
}

// mostThatDoNotCross returns a longest increasing subsequence of hops that are sorted by their lower ends.
func mostThatDoNotCross(hops []*hop) []*hop {
	var ends []int // the last hop of the best run of each length
	previous := make([]int, len(hops))
	for i, h := range hops {
		n, _ := slices.BinarySearchFunc(ends, h.highSlot(), func(j, slot int) int { return hops[j].highSlot() - slot })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	run := make([]*hop, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		run[n] = hops[ends[n]]
		if n > 0 {
			ends[n-1] = previous[ends[n]]
		}
	}
	return run
}

func (p *placer) keepApart(a, b *item) {
	p.separate(a.right, b.left, p.Gap)
	if a.node == nil && b.node == nil {
		return
	}
	if a.node != nil && len(a.out) > 0 {
		last := len(a.out) - 1
		p.separate(a.out[last], b.left, a.node.Out[last].Room)
	}
	p.wishes = append(p.wishes, near(0.01, a.right.plus(p.Gap), b.left))
}

func onSpine(h *hop) bool { return h.link.Spine }

func (h *hop) lowAnchor() anchor  { return h.low.out[h.lowPort] }
func (h *hop) highAnchor() anchor { return h.high.in[h.highPort] }

func (p *placer) straighten() {
	p.effort = 20_000_000
	var candidates []*hop
	for _, hops := range p.channels {
		for i, h := range hops {
			swapped := i > 0 && isSwap(hops[i-1], h) || i+1 < len(hops) && isSwap(h, hops[i+1])
			if h.lowAnchor() != h.highAnchor() && (h.link.Spine || p.rungs[h.link] || !swapped && h.shouldBeStraight()) {
				candidates = append(candidates, h)
			}
		}
	}
	urgency := func(h *hop) int {
		switch {
		case h.link.Spine:
			return 0
		case len(h.low.up) == 1 && len(h.high.down) == 1:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(candidates, func(a, b *hop) int {
		return cmp.Or(urgency(a)-urgency(b), a.crossings-b.crossings)
	})
	arrival := func(l *Link) anchor { return p.items[l.To.Node].in[l.To.Port] }
	for _, h := range candidates {
		if l := h.link; p.rungs[l] {
			p.tie(arrival(l), arrival(l.Above))
		}
		if h.link.Spine || h.shouldBeStraight() {
			p.tie(h.lowAnchor(), h.highAnchor())
		}
		if next := slices.IndexFunc(h.high.up, onSpine); h.link.Spine && next >= 0 {
			p.tie(h.highAnchor(), h.high.up[next].lowAnchor())
		}
	}
}

// isSwap reports whether two neighbours cross each other and nothing else. They look best as an even X.
func isSwap(a, b *hop) bool {
	return a.crossings == 1 && b.crossings == 1 && a.highSlot() > b.highSlot() && !a.isLeg() && !b.isLeg()
}

// shouldBeStraight is false in a bare permutation, and for all but the middle one of links that fan out or in.
func (h *hop) shouldBeStraight() bool {
	isMiddle := func(fan []*hop) bool { return len(fan)%2 == 1 && fan[len(fan)/2] == h }
	switch {
	case h.low.fansOut() && !isMiddle(h.low.up), h.high.fansIn() && !isMiddle(h.high.down):
		return false
	case h.low.pinned() && h.high.pinned(), h.low.is(Comb) && h.high.is(Comb):
		return h.crossings == 0
	}
	return true
}

func (it *item) fansOut() bool {
	return len(it.up) > 1 && it.up[0].lowAnchor() == it.up[len(it.up)-1].lowAnchor()
}

func (it *item) fansIn() bool {
	return len(it.down) > 1 && it.down[0].highAnchor() == it.down[len(it.down)-1].highAnchor()
}

func (p *placer) wishForShortBends() {
	for _, hops := range p.channels {
		for _, h := range hops {
			if h.lowAnchor() != h.highAnchor() {
				p.wishes = append(p.wishes, near(0.4, h.lowAnchor(), h.highAnchor()))
			}
		}
	}
	centre := func(fan []*hop, hub anchor, far func(*hop) anchor) {
		weight := 12.0
		switch {
		case slices.ContainsFunc(fan, onSpine):
			return
		case slices.ContainsFunc(fan, func(h *hop) bool { return h.crossings > 0 }):
			weight = 1 // it would push a leg far out to match the one that crosses
		}
		p.wishes = append(p.wishes, wish{weight, [2]anchor{hub, hub}, [2]anchor{far(fan[0]), far(fan[len(fan)-1])}})
	}
	for _, it := range p.items[:len(p.Nodes)] {
		if it.fansOut() {
			centre(it.up, it.out[0], (*hop).highAnchor)
		}
		if it.fansIn() {
			centre(it.down, it.in[0], (*hop).lowAnchor)
		}
	}
}

// record writes the positions into the nodes and hops, with the leftmost at 0.
func (p *placer) record() {
	origin := math.MaxInt
	for _, row := range p.rows {
		origin = min(origin, p.at(row[0].left))
	}
	at := func(a anchor) int {
		x := p.at(a) - origin
		p.Width = max(p.Width, x)
		return x
	}
	for _, it := range p.items[:len(p.Nodes)] {
		n := it.node
		n.Rect.Min.X, n.Rect.Max.X = at(it.left), at(it.right)
		for i, a := range it.in {
			n.In[i].X = at(a)
		}
		for i, a := range it.out {
			n.Out[i].X = at(a)
		}
	}
	for _, hops := range p.channels {
		for _, h := range hops {
			h.from, h.to = at(h.lowAnchor()), at(h.highAnchor())
		}
	}
}
