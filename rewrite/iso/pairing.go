package iso

// The search for an isomorphism between the two halves of a graph: refine the colours, pair what they
// decide, and treat each connected piece of the rest alone, guessing one pair where nothing else helps.

import "slices"

// PairHalves returns the partner of each vertex in the first half of g, or nil.
func (g *Graph) PairHalves(spend Spend) []int32 {
	half := int32(len(g.colours) / 2)
	s := pairing{spend: spend, Graph: g, partition: g.refine(spend), partners: make([]int32, half)}
	settled := make([]bool, len(g.colours))
	undecided := false
	for c := range s.cells {
		members, balance := s.members(int32(c)), 0
		for _, v := range members {
			if v < half {
				balance++
			}
		}
		switch {
		case 2*balance != len(members):
			return nil
		case balance == 1:
			s.partners[min(members[0], members[1])] = max(members[0], members[1])
			settled[members[0]], settled[members[1]] = true, true
		default:
			undecided = true
		}
	}
	if undecided && !s.pairPieces(settled) {
		return nil
	}
	return s.partners
}

type pairing struct {
	*Graph
	*partition
	spend    Spend
	partners []int32
	// Scratch space, which is 0 between uses.
	perCell, perVertex []int32
}

// pairPieces need never undo a choice, since isomorphism is an equivalence.
func (s *pairing) pairPieces(settled []bool) bool {
	s.perCell, s.perVertex = make([]int32, len(s.cells)), make([]int32, len(settled))
	block := make([]int32, 0, len(settled))
	waiting := map[uint64][][]int32{}
	for v := range int32(len(settled)) {
		if settled[v] {
			continue
		}
		start, key := len(block), uint64(0)
		block, settled[v] = append(block, v), true
		for i := start; i < len(block); i++ {
			key += scrambled(s.vertices[block[i]].cell)
			for _, a := range s.arcsOf(block[i]) {
				if !settled[a.to] {
					block, settled[a.to] = append(block, a.to), true
				}
			}
		}
		piece, others := block[start:], waiting[key]
		if int(v) < len(s.partners) {
			waiting[key] = append(others, piece)
			continue
		}
		i := slices.IndexFunc(others, func(other []int32) bool { return len(other) == len(piece) && s.pairPiece(other, piece) })
		if i < 0 {
			return false
		}
		others[i] = others[0]
		waiting[key] = others[1:]
	}
	return true
}

func (s *pairing) pairPiece(left, right []int32) bool {
	s.spend(len(left))
	count := func(v int32) *int32 { return &s.perCell[s.vertices[v].cell] }
	for _, v := range left {
		*count(v)++
	}
	// The guess is made in a smallest cell, and from the middle, where it is likeliest to cut the piece in two.
	pivot, distinct := len(left)/2, true
	for i, v := range left {
		distinct = distinct && *count(v) == 1
		if *count(v) < *count(left[pivot]) {
			pivot = i
		}
	}
	if distinct {
		for _, v := range right {
			*count(v) = v
		}
		for _, v := range left {
			s.partners[v] = *count(v)
		}
	}
	for i := range left {
		*count(left[i]), *count(right[i]) = 0, 0
	}
	return distinct || s.guess(slices.Concat(left, right), pivot)
}

// guess tries each partner for the vertex at pivot, in the graph of two pieces.
func (s *pairing) guess(both []int32, pivot int) bool {
	g := s.induced(both)
	colour, chosen := g.colours[pivot], uint64(len(s.cells))
	g.colours[pivot] = chosen
	for candidate := len(both) / 2; candidate < len(both); candidate++ {
		if g.colours[candidate] != colour {
			continue
		}
		g.colours[candidate] = chosen
		if partners := g.PairHalves(s.spend); partners != nil {
			for v, partner := range partners {
				s.partners[both[v]] = both[partner]
			}
			return true
		}
		g.colours[candidate] = colour
	}
	return false
}

// induced returns the graph on some vertices, coloured by their cells.
func (s *pairing) induced(vertices []int32) *Graph {
	g := &Graph{colours: make([]uint64, len(vertices)), starts: make([]int32, len(vertices)+1)}
	for i, v := range vertices {
		s.perVertex[v] = int32(i) + 1
	}
	for i, v := range vertices {
		g.colours[i] = uint64(s.vertices[v].cell)
		for _, a := range s.arcsOf(v) {
			if to := s.perVertex[a.to]; to > 0 {
				g.arcs = append(g.arcs, arc{to - 1, a.label})
			}
		}
		g.starts[i+1] = int32(len(g.arcs))
	}
	for _, v := range vertices {
		s.perVertex[v] = 0
	}
	return g
}

// scrambled hashes a cell, so that sums over different multisets of cells seldom agree.
func scrambled(cell int32) uint64 {
	h := uint64(cell+1) * 0x9e3779b97f4a7c15
	return (h ^ h>>29) * 0xbf58476d1ce4e5b9
}
