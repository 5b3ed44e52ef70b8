// Package grow makes and lengthens lists that may become very long. It doubles them, where append adds only a
// quarter and so copies such a list five times over.
package grow

import "unsafe"

const hugePage = 2 << 20

// large is the bytes of a list that pay for asking. One that is smaller than a huge page shares it with its neighbours.
const large = 32 << 10

// Make is make([]T, n), but for a large n asks the system for huge pages.
// The first touch of ordinary pages costs ten times a plain pass over them.
func Make[T any](n int) []T {
	list := make([]T, n)
	if bytes := uintptr(n) * unsafe.Sizeof(*new(T)); bytes >= large {
		adviseHugePages(unsafe.Pointer(&list[0]), bytes)
	}
	return list
}

// Room returns list with room for n more items.
func Room[S ~[]T, T any](list S, n int) S {
	if cap(list)-len(list) >= n {
		return list
	}
	return append(Make[T](max(2*len(list), len(list)+n, 4))[:0], list...)
}

// Append is append for one item.
func Append[S ~[]T, T any](list S, item T) S { return append(Room(list, 1), item) }
