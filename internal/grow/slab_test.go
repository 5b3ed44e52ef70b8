package grow

import (
	"slices"
	"testing"
)

func TestSlabListsDoNotOverlap(t *testing.T) {
	var slab Slab[int]
	var lists [][]int
	for i := range 100 {
		lists = append(lists, slab.Copy([]int{i}, slices.Repeat([]int{i}, i%7)))
		_ = append(lists[i/2], -1)
	}
	for i, list := range lists {
		if !slices.Equal(list, slices.Repeat([]int{i}, 1+i%7)) {
			t.Errorf("list %d is %v", i, list)
		}
	}
}
