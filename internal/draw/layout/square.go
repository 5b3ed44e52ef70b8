package layout

// This file routes a channel with right angles only, for a grid of characters: the left-edge algorithm,
// with a detour wherever two hops each wait for the other's column.

import "slices"

// A bundle is the hops that share a port, and so share a track.
type bundle struct {
	hops []*hop
	// It comes up the columns lows and goes on up the columns highs.
	lows, highs []int
	left, right int
}

func (b *bundle) measure() {
	columns := slices.Concat(b.lows, b.highs)
	b.left, b.right = slices.Min(columns), slices.Max(columns)
}

func bundles(hops []*hop) []*bundle {
	var list []*bundle
	forks, joins := map[int]*bundle{}, map[int]*bundle{}
	for _, h := range hops {
		shared, column := forks, h.from
		if h.high.is(Join) {
			shared, column = joins, h.to
		}
		b := shared[column]
		if b == nil {
			b = &bundle{}
			shared[column], list = b, append(list, b)
		}
		b.hops, b.lows, b.highs = append(b.hops, h), append(b.lows, h.from), append(b.highs, h.to)
	}
	for _, b := range list {
		b.measure()
	}
	return slices.DeleteFunc(list, func(b *bundle) bool { return b.left == b.right })
}

// routeSquare gives each bundle of a channel that starts at y a track, and returns where the channel ends.
func (s *sheet) routeSquare(hops []*hop, y int) (end int) {
	waiting := bundles(hops)
	taken := map[int]bool{}
	for _, h := range hops {
		taken[h.from], taken[h.to] = true, true
	}
	holder := map[int]*bundle{} // the waiting bundle that is still in each column
	for _, b := range waiting {
		for _, x := range b.lows {
			holder[x] = b
		}
	}
	blocker := func(b *bundle) *bundle {
		for _, x := range b.highs {
			if other := holder[x]; other != nil && other != b {
				return other
			}
		}
		return nil
	}
	track := y
	for len(waiting) > 0 {
		track += s.TrackGap
		slices.SortStableFunc(waiting, func(a, b *bundle) int { return a.left - b.left })
		var laid []*bundle
		waiting = slices.DeleteFunc(waiting, func(b *bundle) bool {
			fits := (laid == nil || b.left > laid[len(laid)-1].right) && blocker(b) == nil
			if fits {
				laid = append(laid, b)
			}
			return fits
		})
		for _, b := range laid {
			for _, x := range b.lows {
				delete(holder, x)
			}
			for _, h := range b.hops {
				h.turn(track, h.to)
			}
		}
		if laid == nil {
			b := onCycle(waiting[0], blocker)
			for _, x := range b.lows {
				delete(holder, x)
			}
			b.detour(taken, track)
		}
	}
	return max(track+s.TrackGap, y+s.RowGap)
}

// onCycle follows blockers round a cycle, and returns one of its bundles with the fewest hops.
func onCycle(b *bundle, blocker func(*bundle) *bundle) *bundle {
	for seen := map[*bundle]bool{}; !seen[b]; b = blocker(b) {
		seen[b] = true
	}
	best := b
	for other := blocker(b); other != b; other = blocker(other) {
		if len(other.hops) < len(best.hops) {
			best = other
		}
	}
	return best
}

// detour moves b aside, along a track, into the free column nearest to its middle.
func (b *bundle) detour(taken map[int]bool, track int) {
	column := (b.left + b.right) / 2
	for step := 1; taken[column] || column < 0; step++ {
		column += step * (step%2*2 - 1)
	}
	taken[column] = true
	for _, h := range b.hops {
		h.turn(track, column)
	}
	b.lows = []int{column}
	b.measure()
}

func (h *hop) turn(track, column int) {
	x := h.from
	if h.steps != nil {
		x = h.steps[len(h.steps)-1].To.X
	}
	h.steps = append(h.steps, Step{To: Point{x, track}}, Step{To: Point{column, track}})
}
