package layout

// This file keeps positions that satisfy least distances, while more and more of them are tied together.

// An anchor is a position: an unknown plus an offset.
type anchor struct{ unknown, offset int }

func (a anchor) plus(offset int) anchor { return anchor{a.unknown, a.offset + offset} }

// A bound says that its right anchor is not left of its left one.
type bound struct{ left, right anchor }

// A system is a set of difference constraints, with a solution. Tied unknowns form a class (union-find),
// whose root holds the position and the bounds that push others to the right.
type system struct {
	parent []anchor
	x      []int
	pushes [][]bound
	// effort is how many more bounds tie may look at.
	effort int
	queued []bool
}

func (s *system) fresh() anchor {
	a := anchor{unknown: len(s.parent)}
	s.parent, s.x, s.pushes, s.queued = append(s.parent, a), append(s.x, 0), append(s.pushes, nil), append(s.queued, false)
	return a
}

// root returns the same position as a, measured from the root of its class.
func (s *system) root(a anchor) anchor {
	for s.parent[a.unknown].unknown != a.unknown {
		a = s.parent[a.unknown].plus(a.offset)
	}
	return a
}

func (s *system) at(a anchor) int {
	a = s.root(a)
	return s.x[a.unknown] + a.offset
}

// separate keeps right at least gap beyond left. It takes effect at the next settle.
func (s *system) separate(left, right anchor, gap int) {
	b := bound{left.plus(gap), right}
	list := &s.pushes[s.root(left).unknown]
	if n := len(*list); n == 0 || (*list)[n-1] != b { // two long links are neighbours in row after row
		*list = append(*list, b)
	}
}

// settle moves positions to the right until every bound holds.
func (s *system) settle() {
	var roots []int
	for v, parent := range s.parent {
		if parent.unknown == v {
			roots = append(roots, v)
		}
	}
	s.push(roots, -1)
}

// push moves to the right whatever the queued classes are too close to. It stops, and fails, if that
// would move the fixed class. It returns the positions that it overwrote, oldest first.
func (s *system) push(queue []int, fixed int) (old []anchor, ok bool) {
	for _, v := range queue {
		s.queued[v] = true
	}
	ok = true
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		s.queued[v] = false
		for i := 0; ok && i < len(s.pushes[v]); i++ {
			s.effort--
			b := s.pushes[v][i]
			right := s.root(b.right)
			w, least := right.unknown, s.at(b.left)-right.offset
			if s.x[w] >= least {
				continue
			}
			if fixed >= 0 {
				old, ok = append(old, anchor{w, s.x[w]}), w != fixed
			}
			s.x[w] = least
			if !s.queued[w] {
				s.queued[w], queue = true, append(queue, w)
			}
		}
	}
	return old, ok
}

// tie makes a and b one position from now on, if the bounds allow it.
func (s *system) tie(a, b anchor) {
	if s.at(a) > s.at(b) {
		a, b = b, a
	}
	a, b = s.root(a), s.root(b)
	if a.unknown == b.unknown {
		return
	}
	if distance := s.at(b) - s.at(a); distance > 0 {
		if s.effort < 0 {
			return
		}
		s.x[a.unknown] += distance
		if old, ok := s.push([]int{a.unknown}, b.unknown); !ok {
			for i := len(old) - 1; i >= 0; i-- {
				s.x[old[i].unknown] = old[i].offset
			}
			s.x[a.unknown] -= distance
			return
		}
	}
	if len(s.pushes[a.unknown]) > len(s.pushes[b.unknown]) {
		a, b = b, a
	}
	s.parent[a.unknown] = b.plus(-a.offset)
	s.pushes[b.unknown], s.pushes[a.unknown] = append(s.pushes[b.unknown], s.pushes[a.unknown]...), nil
}
