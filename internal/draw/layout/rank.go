package layout

// This file chooses the row of each node.

import "slices"

// rank returns the row of each node, and the number of rows.
//
// Boxes take even levels only, so that a fork before one of two parallel boxes does not stagger them.
// Each node goes as early as it can; then those that shorten the links by doing so go as late as they can.
func (s *sheet) rank() (rowOf []int, rows int) {
	before, after := make([][]int, len(s.Nodes)), make([][]int, len(s.Nodes))
	for _, l := range s.Links {
		after[l.From.Node] = append(after[l.From.Node], l.To.Node)
		before[l.To.Node] = append(before[l.To.Node], l.From.Node)
	}
	markBefore, markAfter := make([]bool, len(s.Nodes)), make([]bool, len(s.Nodes))
	for _, l := range s.Links {
		markAfter[l.From.Node] = markAfter[l.From.Node] || s.Nodes[l.To.Node].Kind == Mark
		markBefore[l.To.Node] = markBefore[l.To.Node] || s.Nodes[l.From.Node].Kind == Mark
	}
	span := func(from, to int) int {
		forks, joins := s.Nodes[from].Kind == Fork, s.Nodes[to].Kind == Join
		switch {
		case forks && joins:
			return 2 // a link cannot fan out and in within one channel
		case joins && markAfter[from], forks && markBefore[to]:
			return 2 // an arch leaves room for a mark under it
		}
		return 1
	}

	waits := s.findRungs(before, after)
	level := make([]int, len(s.Nodes))
	private := make([]bool, len(s.Nodes)) // all that leads to the node leads nowhere else
	for i, n := range s.Nodes {
		if n.Kind == Input {
			continue
		}
		level[i], private[i] = 1, true
		for _, from := range before[i] {
			level[i] = max(level[i], level[from]+span(from, i))
			private[i] = private[i] && private[from] && len(after[from]) == 1
		}
		if w, ok := waits[i]; ok {
			level[i] = max(level[i], level[w.after]+w.levels)
		}
		if n.isBox() {
			level[i] += level[i] % 2
		}
	}
	last := slices.Max(level) + 1
	for i, n := range slices.Backward(s.Nodes) {
		switch {
		case n.Kind == Output:
			level[i] = last
		case n.Kind == Input || len(after[i]) == 0:
		case private[i] || n.Kind == Fork:
			level[i] = last
			for _, to := range after[i] {
				level[i] = min(level[i], level[to]-span(i, to))
			}
			if n.isBox() {
				level[i] -= level[i] % 2
			}
		}
	}

	return rowsOf(level, before, span)
}

func (n *Node) isBox() bool { return n.Kind == Box || n.Kind == Block }

// A wait keeps a node some levels after an earlier one.
type wait struct{ after, levels int }

// findRungs finds the links that can come above another, because that one leads to a dead end.
// It holds each back until the one below has ended.
func (s *sheet) findRungs(before, after [][]int) map[int]wait {
	boxes := make([]int, len(s.Nodes)) // on the way from a node to a dead end; negative if it leads elsewhere
	for i, n := range slices.Backward(s.Nodes) {
		for _, to := range after[i] {
			if boxes[i] = max(boxes[i], boxes[to]); boxes[to] < 0 || len(before[to]) > 1 {
				boxes[i] = -1
				break
			}
		}
		switch {
		case n.Kind == Output:
			boxes[i] = -1
		case n.isBox() && boxes[i] >= 0:
			boxes[i]++
		}
	}
	waits := map[int]wait{}
	s.rungs = map[*Link]bool{}
	for i, l := range s.Links {
		if l.Above == nil || boxes[l.Above.To.Node] < 0 {
			continue
		}
		if s.rungs[&s.Links[i]] = true; s.Nodes[l.Above.From.Node].Kind != Fork {
			continue
		}
		held := l.From.Node
		if s.Nodes[held].Kind != Fork {
			held = l.To.Node
		}
		waits[held] = wait{l.Above.From.Node, 2 * boxes[l.Above.To.Node]}
	}
	return waits
}

// rowsOf gives no row to a level that holds no node, unless a link needs it.
func rowsOf(level []int, before [][]int, span func(from, to int) int) (rowOf []int, rows int) {
	atLevel := make([][]int, slices.Max(level)+1)
	for i := range level {
		atLevel[level[i]] = append(atLevel[level[i]], i)
	}
	rowOf = make([]int, len(level))
	for _, nodes := range atLevel {
		row := rows
		for _, i := range nodes {
			for _, from := range before[i] {
				row = max(row, rowOf[from]+span(from, i))
			}
		}
		for _, i := range nodes {
			rowOf[i], rows = row, row+1
		}
	}
	return rowOf, rows
}
