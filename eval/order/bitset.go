package order

// This file has sets of small numbers. Those that meet in an operation have one length.

import (
	"iter"
	"math/bits"
)

type bitset []uint64

func (s bitset) has(i int32) bool { return s[i>>6]>>(i&63)&1 != 0 }
func (s bitset) add(i int32)      { s[i>>6] |= 1 << (i & 63) }
func (s bitset) remove(i int32)   { s[i>>6] &^= 1 << (i & 63) }

func (s bitset) addAll(t bitset) {
	for i, word := range t {
		s[i] |= word
	}
}

func (s bitset) removeAll(t bitset) {
	for i, word := range t {
		s[i] &^= word
	}
}

// all yields the members, least first.
func (s bitset) all() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(int32(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
