package expand

import "slices"

// A set keeps its members in the order in which they came. A copy of it is the set as it was then.
type set[T comparable] struct {
	members []T
	// at has the position of each member, once there are many. Copies share it, so an entry may be out of date.
	at map[T]int
}

func (s *set[T]) add(more ...T) {
	const few = 16
	for _, member := range more {
		if s.at == nil && len(s.members) > few {
			s.at = make(map[T]int, len(s.members))
			for i, member := range s.members {
				s.at[member] = i
			}
		}
		if s.has(member) {
			continue
		}
		if s.at != nil {
			s.at[member] = len(s.members)
		}
		s.members = append(s.members, member)
	}
}

func (s *set[T]) has(member T) bool {
	if s.at == nil {
		return slices.Contains(s.members, member)
	}
	i, ok := s.at[member]
	return ok && i < len(s.members) && s.members[i] == member
}

// Merge returns a list that has no repeats, followed by those of more that it lacks.
func Merge[T comparable](list []T, more ...T) []T {
	s := set[T]{members: slices.Clip(list)}
	s.add(more...)
	return s.members
}
