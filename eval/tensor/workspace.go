package tensor

// This file has the Workspace, which lends memory and threads to steps.

import (
	"context"
	"math/bits"
	"slices"
	"unsafe"

	"sdc/eval/tensor/kernel"
)

// A Workspace runs steps, for one goroutine at a time. Their results are lent: see Free and Table.Keep.
// If its context ends, results are unfinished and must be discarded.
type Workspace struct {
	ctx     context.Context
	workers *kernel.Workers
	// spare holds freed tables, by class of capacity.
	spare [][]*Table
	// room is how many more entries spare may hold.
	room int
	// spareExps holds the exponents of tables that are freed or have turned narrow.
	spareExps  [][]int64
	sharedExps [2][1]int64
	searched   [4]searched
	banded     [4]banded
	overflowed bool
}

// greatestSpare is the most bytes of freed tables that are worth holding on to.
const greatestSpare = 256 << 20

// NewWorkspace returns a workspace that holds on to at most spareBytes of freed tables.
func NewWorkspace(threads int, spareBytes int64) *Workspace {
	return &Workspace{ctx: context.Background(), workers: kernel.NewWorkers(threads), room: int(min(spareBytes, greatestSpare) / 8)}
}

// Begin starts a run of steps, which stop early once ctx has ended.
func (w *Workspace) Begin(ctx context.Context) {
	w.ctx, w.overflowed = ctx, false
	w.workers.Watch(ctx)
}

// Overflowed reports whether some result since Begin has overflowed, and so is wrong.
func (w *Workspace) Overflowed() bool { return w.overflowed }

// class rounds a length up to one of four capacities in each doubling.
func class(n int) (index, capacity int) {
	shift := max(bits.Len(uint(n-1))-3, 1)
	steps := (n-1)>>shift + 1
	return 4*(shift-1) + steps, steps << shift
}

// lend returns a narrow table whose entries are yet to be written.
func (w *Workspace) lend(n int) *Table {
	if t := w.reuse(n); t != nil {
		return t
	}
	return fresh(n)
}

// reuse is lend from the spare tables. It returns nil if none suits.
func (w *Workspace) reuse(n int) *Table {
	index, _ := class(n)
	// A table up to twice as large costs less than fresh memory.
	for i := index; i < min(index+5, len(w.spare)); i++ {
		if last := len(w.spare[i]) - 1; last >= 0 {
			t := w.spare[i][last]
			w.spare[i][last], w.spare[i] = nil, w.spare[i][:last]
			w.room += cap(t.data)
			t.data, t.exp, t.lo, t.hi, t.infinite = t.data[:n], 0, 0, 0, false
			t.lent = true
			return t
		}
	}
	return nil
}

// fresh is lend from new memory, which holds zeros.
func fresh(n int) *Table { return &Table{data: kernel.Make(capacityFor(n))[:n], lent: true} }

func capacityFor(n int) int {
	if n > greatestSpare/8 { // it is never lent again, so room to spare is waste
		return n
	}
	_, capacity := class(n)
	return capacity
}

// lendWide returns a wide table of zeros.
func (w *Workspace) lendWide(n int) *Table {
	t := w.lend(n)
	clear(t.data)
	t.exps = w.lendExps(n)
	clear(t.exps)
	return t
}

// greatestScratch is the most entries that are worth holding on to beside the spare tables.
const greatestScratch = 1 << 17

// lendExps returns n exponents that are yet to be written. Without a workspace, they are new.
func (w *Workspace) lendExps(n int) []int64 {
	if w == nil {
		return kernel.MakeExps(n)
	}
	if n > greatestScratch {
		return recast[int64](w.lend(n).data)
	}
	for i, exps := range slices.Backward(w.spareExps) {
		if n <= cap(exps) && cap(exps) <= 2*n {
			w.spareExps = slices.Delete(w.spareExps, i, i+1)
			return exps[:n]
		}
	}
	return kernel.MakeExps(n)
}

func (w *Workspace) freeExps(exps []int64) {
	const most = 32
	if exps == nil {
		return
	}
	if cap(exps) > greatestScratch {
		w.freeMemory(recast[float64](exps))
		return
	}
	if len(w.spareExps) == most {
		w.spareExps = slices.Delete(w.spareExps, 0, 1)
	}
	w.spareExps = append(w.spareExps, exps)
}

// freeMemory takes back memory that no table has, if it is of a size that is lent.
func (w *Workspace) freeMemory(data []float64) {
	if cap(data) == capacityFor(cap(data)) {
		w.Free(&Table{data: data, lent: true})
	}
}

// recast lets the entries of large tables and their exponents use the same memory in turn.
func recast[To, From int64 | float64](x []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(x))), cap(x))[:len(x)]
}

// Share returns t for one more holder, who also calls Free.
func (t *Table) Share() *Table {
	if t.lent {
		t.sharers++
	}
	return t
}

// Free takes back a table once each of its holders is done with it. It ignores one that is not lent.
func (w *Workspace) Free(t *Table) {
	if t == nil || !t.lent {
		return
	}
	if t.sharers > 0 {
		t.sharers--
		return
	}
	w.freeExps(t.exps)
	if t.exps = nil; cap(t.data) > w.room {
		return
	}
	index, _ := class(cap(t.data))
	for index >= len(w.spare) {
		w.spare = append(w.spare, nil)
	}
	t.lent, t.extreme = false, false
	w.room -= cap(t.data)
	w.spare[index] = append(w.spare[index], t)
}

// settle makes a result narrow and within reach, or else wide.
func (w *Workspace) settle(t *Table) *Table {
	if t.exps == nil {
		if t.lo >= -reach && t.hi <= reach && t.isModerate() {
			return t
		}
		t.measure()
		if w.overflowed = w.overflowed || t.exp > GreatestExp; t.centre() {
			return t
		}
		t.widen(w.lendExps(t.Len()))
	}
	exps := t.exps
	if w.overflowed = !t.narrow() || w.overflowed; t.exps == nil {
		w.freeExps(exps)
	}
	return t
}

// An Axis is one index of a step: its size, and its strides in two operands and the result, 0 where it is absent.
type Axis = kernel.Axis

// walk calls row at each value of all axes but the last, which it passes on.
func (w *Workspace) walk(axes []Axis, a, b, c int, row func(last Axis, a, b, c int)) {
	switch len(axes) {
	case 0:
		row(Axis{Size: 1}, a, b, c)
	case 1:
		row(axes[0], a, b, c)
	default:
		for i, x := 0, axes[0]; i < x.Size && w.ctx.Err() == nil; i++ {
			w.walk(axes[1:], a+i*x.A, b+i*x.B, c+i*x.C, row)
		}
	}
}
