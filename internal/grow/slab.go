package grow

import "unsafe"

// A Slab cuts short lists from long blocks, which is much faster than making each. A block stays in memory for as long
// as any part of it is used. The zero Slab is ready.
type Slab[T any] struct {
	spare []T
	taken int
}

// Take returns n zero items, with no room for more.
func (s *Slab[T]) Take(n int) []T {
	if len(s.spare) < n {
		// Blocks grow with what has been taken, so a slab that is little used wastes little.
		const least = 4
		s.spare = Make[T](n + min(least+s.taken/4, int(4*hugePage/unsafe.Sizeof(*new(T)))))
	}
	list := s.spare[:n:n]
	s.spare, s.taken = s.spare[n:], s.taken+n
	return list
}

// New returns one zero item.
func (s *Slab[T]) New() *T { return &s.Take(1)[0] }

// Copy returns some lists, one after another.
func (s *Slab[T]) Copy(lists ...[]T) []T {
	n := 0
	for _, list := range lists {
		n += len(list)
	}
	all := s.Take(n)[:0]
	for _, list := range lists {
		all = append(all, list...)
	}
	return all
}
