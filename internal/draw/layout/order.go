package layout

// This file orders each row so that few links cross: barycentre sweeps and exchanges of neighbours,
// starting from the order in which the graph was given and, if it is small, from shuffles too.

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

func (s *sheet) order() {
	s.orderAsGiven()
	best, fewest := cloneRows(s.rows), s.countCrossings()
	sweeps := min(max(400_000/len(s.items), 2), 16)
	starts := 1 + min(1500/len(s.items), 12)
	random := rand.New(rand.NewPCG(1, 1))
	for start := 0; start < starts && fewest > 0; start++ {
		if start > 0 {
			s.shuffle(random)
		}
		for sweep, stale := 0, 0; sweep < sweeps && fewest > 0 && stale < 4; sweep++ {
			s.sweep((sweep+start)%2 == 1)
			s.exchange(sweep%4 >= 2)
			stale++
			if count := s.countCrossings(); count < fewest {
				best, fewest, stale = cloneRows(s.rows), count, 0
			}
		}
	}
	s.rows = best
	for _, row := range s.rows {
		number(row)
	}
	for _, it := range s.items[:len(s.Nodes)] {
		slices.SortStableFunc(it.up, func(a, b *hop) int { return a.highSlot() - b.highSlot() })
		slices.SortStableFunc(it.down, func(a, b *hop) int { return a.lowSlot() - b.lowSlot() })
		if it.node.Sorted {
			for port, h := range it.down {
				h.highPort, h.link.To.Port = port, port
			}
		}
	}
	s.countCrossings()
}

func cloneRows(rows [][]*item) [][]*item {
	clone := make([][]*item, len(rows))
	for i, row := range rows {
		clone[i] = slices.Clone(row)
	}
	return clone
}

// orderAsGiven fills the rows depth first, taking ports from left to right. A part that does not reach
// the boundary goes to the left of those that do if it was given before their nodes, and else to the right.
func (s *sheet) orderAsGiven() {
	nodes := s.items[:len(s.Nodes)]
	for _, it := range nodes {
		slices.SortStableFunc(it.up, func(a, b *hop) int { return a.lowPort - b.lowPort })
		slices.SortStableFunc(it.down, func(a, b *hop) int { return a.highPort - b.highPort })
	}
	var visit func(it *item, part int)
	visit = func(it *item, part int) {
		if it.part != 0 {
			return
		}
		it.part = part
		if !it.pinned() {
			s.rows[it.row] = append(s.rows[it.row], it)
		}
		for _, h := range it.up {
			visit(h.high, part)
		}
		for _, h := range it.down {
			visit(h.low, part)
		}
	}
	open := 1 + len(nodes)
	for _, it := range nodes {
		if it.pinned() {
			s.rows[it.row] = append(s.rows[it.row], it)
			visit(it, open)
		}
	}
	side := 1
	for i, it := range nodes {
		if it.part == open && !it.pinned() {
			side = 1 + open
		}
		visit(it, side+i)
	}
	for _, row := range s.rows {
		sortRow(row)
	}
}

func (it *item) pinned() bool { return it.is(Input) || it.is(Output) }

func sortRow(row []*item) {
	slices.SortStableFunc(row, func(a, b *item) int {
		return cmp.Or(a.part-b.part, cmp.Compare(a.centre, b.centre))
	})
	number(row)
}

func (it *item) slots() int {
	if it.node == nil {
		return 1
	}
	return max(1, len(it.node.In), len(it.node.Out))
}

func number(row []*item) {
	slot := 0
	for _, it := range row {
		it.slot = slot
		slot += it.slots()
	}
}

func (s *sheet) shuffle(random *rand.Rand) {
	for _, row := range s.rows {
		if row[0].pinned() {
			continue
		}
		for _, it := range row {
			it.centre = random.Float64()
		}
		sortRow(row)
	}
}

// sweep sorts each row by the mean place of its neighbours in the row before. An item with none stays
// beside the item on its left.
func (s *sheet) sweep(upwards bool) {
	for i := 1; i < len(s.rows); i++ {
		row := s.rows[len(s.rows)-1-i]
		if upwards {
			row = s.rows[i]
		}
		if row[0].pinned() {
			continue
		}
		centre := -1.0
		for _, it := range row {
			hops, slot := it.up, (*hop).highSlot
			if upwards {
				hops, slot = it.down, (*hop).lowSlot
			}
			if len(hops) > 0 {
				sum := 0
				for _, h := range hops {
					sum += slot(h)
				}
				centre = float64(sum) / float64(len(hops))
			}
			it.centre = centre
		}
		sortRow(row)
	}
}

// exchange swaps neighbours while that removes crossings. With ties it also makes swaps that only move them.
func (s *sheet) exchange(ties bool) {
	for pass, improved := 0, true; improved && pass < 6; pass++ {
		improved = false
		for _, row := range s.rows {
			for i := 1; i < len(row) && !row[0].pinned(); i++ {
				a, b := row[i-1], row[i]
				now, then := pairCrossings(a, b)
				if a.part == b.part && (then < now || ties && pass == 0 && then == now && now > 0) {
					row[i-1], row[i] = b, a
					b.slot, a.slot = a.slot, a.slot+b.slots()
					improved = true
				}
			}
		}
	}
}

// pairCrossings counts the crossings among the hops of two items: with a on the left, and with b.
func pairCrossings(a, b *item) (ab, ba int) {
	count := func(x, y int) {
		if x > y {
			ab++
		} else if x < y {
			ba++
		}
	}
	for _, g := range a.up {
		for _, h := range b.up {
			count(g.highSlot(), h.highSlot())
		}
	}
	for _, g := range a.down {
		for _, h := range b.down {
			count(g.lowSlot(), h.lowSlot())
		}
	}
	return ab, ba
}

// countCrossings sorts each channel from left to right, sets the crossings of its hops, and returns the total.
func (s *sheet) countCrossings() int {
	total := 0
	var arrived []int // a Fenwick tree over the slots of the upper row
	for i, hops := range s.channels {
		slices.SortFunc(hops, func(a, b *hop) int {
			return cmp.Or(a.lowSlot()-b.lowSlot(), a.highSlot()-b.highSlot())
		})
		last := s.rows[i+1][len(s.rows[i+1])-1]
		size := last.slot + last.slots()
		// passed counts the hops seen so far that arrive beyond this slot, then adds one that arrives at it.
		passed := func(seen, slot int) int {
			for j := slot + 1; j > 0; j &= j - 1 {
				seen -= arrived[j]
			}
			for j := slot + 1; j <= size; j += j & -j {
				arrived[j]++
			}
			return seen
		}
		arrived = append(arrived[:0], make([]int, size+1)...)
		for seen, h := range hops {
			h.crossings = passed(seen, h.highSlot())
			total += h.crossings
		}
		clear(arrived)
		for j, h := range slices.Backward(hops) {
			h.crossings += passed(len(hops)-1-j, size-1-h.highSlot())
		}
	}
	return total
}
