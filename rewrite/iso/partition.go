package iso

// Colour refinement with a worklist (Hopcroft's method), on a graph with labelled arcs.

import (
	"cmp"
	"slices"
)

// A partition keeps the members of each cell next to each other in order.
type partition struct {
	order    []int32
	vertices []vertex
	cells    []cell
	queue    []int32
}

type vertex struct {
	cell, place int32
	// weight sums the labels of its arcs into the cell that is splitting the others.
	weight uint64
}

type cell struct {
	start, end int32
	// touched counts the members with a weight, which are moved to the end.
	touched int32
	queued  bool
}

func (p *partition) members(c int32) []int32 { return p.order[p.cells[c].start:p.cells[c].end] }

// refine returns the coarsest partition by colour in which the members of a cell have like neighbours.
func (g *Graph) refine(spend Spend) *partition {
	spend(len(g.colours))
	p := byColour(g.colours)
	var touched []int32
	for len(p.queue) > 0 {
		splitter := p.queue[len(p.queue)-1]
		p.queue = p.queue[:len(p.queue)-1]
		p.cells[splitter].queued = false
		spend(len(p.members(splitter)) / 2)
		touched = touched[:0]
		for _, v := range p.members(splitter) {
			for _, a := range g.arcsOf(v) {
				if p.touch(a) {
					touched = append(touched, p.vertices[a.to].cell)
				}
			}
		}
		for _, c := range touched {
			p.split(c)
		}
	}
	return p
}

func byColour(colours []uint64) *partition {
	n := len(colours)
	p := &partition{order: make([]int32, n), vertices: make([]vertex, n), cells: make([]cell, 0, n/2+1)}
	cellOf := map[uint64]int32{}
	for v, colour := range colours {
		c, ok := cellOf[colour]
		if !ok {
			c = int32(len(p.cells))
			cellOf[colour] = c
			p.cells, p.queue = append(p.cells, cell{queued: true}), append(p.queue, c)
		}
		p.vertices[v].cell = c
		p.cells[c].end++
	}
	start := int32(0)
	for c := range p.cells {
		size := p.cells[c].end
		p.cells[c].start, p.cells[c].end = start, start
		start += size
	}
	for v := range p.vertices {
		c := &p.cells[p.vertices[v].cell]
		p.vertices[v].place, p.order[c.end] = c.end, int32(v)
		c.end++
	}
	return p
}

// touch adds an arc to the weight of its end, and reports whether that is the first in its cell.
func (p *partition) touch(a arc) bool {
	v := &p.vertices[a.to]
	if v.weight += uint64(a.label); v.weight != uint64(a.label) {
		return false
	}
	c := &p.cells[v.cell]
	c.touched++
	place := c.end - c.touched
	other := p.order[place]
	p.order[v.place], p.order[place] = other, a.to
	p.vertices[other].place, v.place = v.place, place
	return c.touched == 1
}

// split divides a cell by weight. Unless the cell was queued, its largest piece need not be.
func (p *partition) split(c int32) {
	old := p.cells[c]
	p.cells[c].touched = 0
	from := old.end - old.touched
	byWeight := func(a, b int32) int { return cmp.Compare(p.vertices[a].weight, p.vertices[b].weight) }
	if tail := p.order[from:old.end]; !slices.IsSortedFunc(tail, byWeight) {
		slices.SortFunc(tail, byWeight)
	}
	first, largest := int32(len(p.cells)), c
	p.cells[c].end = from
	for start := from; start < old.end; {
		piece, end := c, start
		if start > old.start {
			piece = int32(len(p.cells))
			p.cells = append(p.cells, cell{start: start})
		}
		for weight := p.vertices[p.order[start]].weight; end < old.end && p.vertices[p.order[end]].weight == weight; end++ {
			p.vertices[p.order[end]] = vertex{cell: piece, place: end}
		}
		p.cells[piece].end = end
		if !old.queued && len(p.members(piece)) > len(p.members(largest)) {
			largest = piece
		}
		start = end
	}
	enqueue := func(piece int32) {
		if piece != largest {
			p.cells[piece].queued = true
			p.queue = append(p.queue, piece)
		}
	}
	enqueue(c)
	for piece := first; piece < int32(len(p.cells)); piece++ {
		enqueue(piece)
	}
}
