package kernel

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestForCallsEachIndexOnce(t *testing.T) {
	w := NewWorkers(4)
	for n := range 200 {
		calls := make([]int, n)
		w.For(n, func(_ *Workers, i int) { calls[i]++ })
		if diff := cmp.Diff(slices.Repeat([]int{1}, n), calls); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestForRaisesPanicsInTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "fault" {
			t.Errorf("recovered %v", got)
		}
	}()
	NewWorkers(2).For(100, func(*Workers, int) { panic("fault") })
}
