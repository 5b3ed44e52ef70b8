package layout

// This file gives everything its y, and each link its route.

import (
	"math"
	"slices"
)

func (s *sheet) route() {
	y := 0
	starts, ends := make([]int, len(s.rows)), make([]int, len(s.rows))
	for i, row := range s.rows {
		starts[i], ends[i] = y, s.placeRow(row, y)
		y = ends[i]
		switch {
		case i == len(s.channels):
		case s.Square:
			y = s.routeSquare(s.channels[i], y)
		default:
			y = s.routeSmooth(s.channels[i], y)
		}
	}
	s.Length = y
	for _, it := range s.items[:len(s.Nodes)] {
		it.findHub(s.Square)
	}
	for i, hops := range s.hops {
		l, first, last := &s.Links[i], &hops[0], &hops[len(hops)-1]
		l.Route = along(hops, Point{first.from, first.low.node.leaves()}, Point{last.to, last.high.node.arrives()})
		if first != last {
			l.Passing = along(hops[1:len(hops)-1], Point{first.to, starts[first.high.row]}, Point{last.from, ends[last.low.row]})
		}
	}
}

// along returns the route through some hops.
func along(hops []hop, start, end Point) []Step {
	route := []Step{{To: start}}
	extend := func(steps ...Step) {
		for _, step := range steps {
			if route[len(route)-1].To != step.To {
				route = append(route, step)
			}
		}
	}
	for i := range hops {
		extend(hops[i].steps...)
	}
	extend(Step{To: end})
	return route
}

// findHub sets the point at which the legs of a fork or join meet. In a square route it is on their track.
func (it *item) findHub(square bool) {
	n := it.node
	switch n.Kind {
	case Fork:
		n.Hub = Point{n.Out[0].X, n.Rect.Max.Y}
		if steps := it.up[0].steps; square && steps != nil {
			n.Hub = steps[0].To
		}
	case Join:
		n.Hub = Point{n.In[0].X, n.Rect.Min.Y}
		if steps := it.down[0].steps; square && steps != nil {
			n.Hub = steps[len(steps)-1].To
		}
	default:
	}
}

// leaves returns the y at which links leave n.
func (n *Node) leaves() int {
	if n.Kind == Fork || n.Kind == Join {
		return n.Hub.Y
	}
	return n.Rect.Max.Y
}

// arrives returns the y at which links arrive at n.
func (n *Node) arrives() int {
	if n.Kind == Fork || n.Kind == Join {
		return n.Hub.Y
	}
	return n.Rect.Min.Y
}

// placeRow places the nodes of a row that starts at y, and returns where it ends. Boxes share their middle.
func (s *sheet) placeRow(row []*item, y int) (end int) {
	longest, start, before := 0, y, 0
	for _, it := range row {
		switch {
		case it.is(Join):
			start = max(start, y+s.clearance(it.down, row))
		case it.is(Fork):
			before = max(before, s.clearance(it.up, row))
		}
		if it.node != nil {
			longest = max(longest, it.node.Length)
		}
	}
	end = start + longest
	for _, it := range row {
		if n := it.node; n != nil {
			end = max(end, start+(longest-n.Length)/2+n.Length+n.Tail)
		}
	}
	for _, it := range row {
		n := it.node
		switch {
		case n == nil:
			continue
		case n.Kind == Box || n.Kind == Block:
			n.Rect.Min.Y = start + (longest-n.Length)/2
		case n.Kind == Fork:
			n.Rect.Min.Y = end + before - n.Length - n.Tail
		case len(it.down) == 0:
			n.Rect.Min.Y = end - n.Length - n.Tail
		case n.Kind == Join:
			n.Rect.Min.Y = y
		default:
			n.Rect.Min.Y = start
		}
		n.Rect.Max.Y = n.Rect.Min.Y + n.Length
	}
	return end + before
}

// clearance returns how far to keep the other nodes of a row from the legs of a fork or join. The legs run nearly
// along the edge of the row, so they would graze a node that they pass.
func (s *sheet) clearance(legs []*hop, row []*item) int {
	low, high := math.MaxInt, math.MinInt
	for _, h := range legs {
		low, high = min(low, h.from, h.to), max(high, h.from, h.to)
	}
	isPassed := func(it *item) bool {
		return it.node != nil && !it.is(Fork) && !it.is(Join) && it.node.Rect.Min.X < high && low < it.node.Rect.Max.X
	}
	if s.Square || !slices.ContainsFunc(row, isPassed) {
		return 0
	}
	return s.RowGap * 2 / 3
}

// routeSmooth bends the hops of a channel that starts at y, and returns where it ends.
func (s *sheet) routeSmooth(hops []*hop, y int) (end int) {
	length := s.RowGap
	for _, h := range hops {
		if h.from == h.to {
			continue
		}
		reach := math.Abs(float64(h.to - h.from))
		rise := max(4.4*math.Sqrt(reach), 16)
		if h.isLeg() {
			rise = max(3.2*math.Sqrt(reach), 12) + 3*float64(min(h.crossings, 3))
		}
		length = max(length, int(rise))
	}
	for _, h := range hops {
		if h.from != h.to {
			h.steps = []Step{{Line, Point{h.from, y}}, {s.curve(h, hops), Point{h.to, y + length}}}
		}
	}
	return y + length
}

// curve returns the shape of a hop. A leg is a quarter of an ellipse, but it rises sooner if it would cut the
// corner of a hop that it has no need to cross, or pass another fork or join. A cup or cap stays an arch.
func (s *sheet) curve(h *hop, channel []*hop) Curve {
	if !h.isLeg() {
		return Sway
	}
	shape, steeper, stem := Spread, Splay, h.low.down
	ends := func(g *hop) (near, far int, isLeg bool) { return g.from, g.to, g.low.is(Fork) }
	if h.high.is(Join) {
		shape, steeper, stem = Gather, Taper, h.high.up
		ends = func(g *hop) (near, far int, isLeg bool) { return g.to, g.from, g.high.is(Join) }
	}
	hub, tip, _ := ends(h)
	way := max(-1, min(1, tip-hub))
	for _, g := range channel {
		switch near, far, isLeg := ends(g); {
		case way*(near-hub) <= 0:
		case !isLeg && way*(tip-near) > s.Gap/2 && way*(far-tip) > 0:
			return Sway
		case isLeg && stem != nil && way*(tip-near) > -s.Gap && h.crossings > 0:
			shape = steeper
		}
	}
	return shape
}
