package tensor

// This file has lists, which grow and shrink at their end.

import (
	"math"
	"slices"

	"sdc/eval/tensor/kernel"
	"sdc/internal/grow"
)

// A List is a sequence of Numbers. Each part that is pushed keeps its own exponent, so parts of very different
// sizes take no more room than float64s. The zero List is empty.
type List struct {
	data []float64
	// runs say where the exponent changes. It starts at 0.
	runs []run
	// seen is the table that Table last returned, if that shares data.
	seen Table
}

// A run is the entries of a list from start on, which share an exponent.
type run struct {
	start int
	exp   int64
}

// Len returns the number of entries.
func (l *List) Len() int { return len(l.data) }

// Bytes returns the memory that the entries take.
func (l *List) Bytes() int64 { return int64(8*len(l.data) + 16*len(l.runs)) }

func (l *List) lastRun() run {
	if len(l.runs) == 0 {
		return run{}
	}
	return l.runs[len(l.runs)-1]
}

// move gives the list new memory, for so many entries.
func (l *List) move(capacity int) {
	l.data, l.seen = append(kernel.Make(capacity)[:0], l.data...), Table{}
}

// Reserve makes room for n more entries.
func (l *List) Reserve(n int) {
	if l.Len()+n > cap(l.data) {
		l.move(max(l.Len()+n, 2*l.Len()))
	}
}

// Clear empties the list. It holds on to its memory only if that is little.
func (l *List) Clear() {
	const little = 1 << 16
	if l.data, l.runs = l.data[:0], l.runs[:0]; cap(l.data) > little || l.seen.data != nil {
		*l = List{}
	}
}

// extend adds n entries with one exponent, and returns them for the caller to write.
func (l *List) extend(n int, exp int64) []float64 {
	start := len(l.data)
	if start+n > cap(l.data) || start < l.seen.Len() {
		l.move(2*start + n)
	}
	if exp != l.lastRun().exp && n > 0 {
		l.runs = grow.Append(l.runs, run{start, exp})
	}
	l.data = l.data[:start+n]
	return l.data[start:]
}

// Push appends the entries of t.
func (l *List) Push(t *Table) {
	if t.exps == nil {
		copyFew(l.extend(t.Len(), t.exp), t.data)
		return
	}
	for i := range t.data {
		l.PushNumber(t.At(i))
	}
}

// PushNumber appends one entry.
func (l *List) PushNumber(n Number) {
	// An entry of a wide table often shares the exponent before it, which takes less room.
	if exp := l.lastRun().exp; n.Frac == 0 || !finite(n.Frac) {
		l.extend(1, exp)[0] = n.Frac
	} else if shift := n.Exp - exp; -reach < shift && shift < reach {
		l.extend(1, exp)[0] = n.Frac * pow2(shift)
	} else {
		l.extend(1, n.Exp)[0] = n.Frac
	}
}

// PushPlain appends one entry that IsPlain.
func (l *List) PushPlain(x float64) { l.extend(1, 0)[0] = x }

// PopPlain removes the last entry and returns it, if it is stored as a finite float64. Otherwise it returns NaN.
func (l *List) PopPlain() float64 {
	x := l.data[l.Len()-1]
	if l.lastRun().exp != 0 || !finite(x) {
		return math.NaN()
	}
	l.truncate(l.Len() - 1)
	return x
}

// PopNumber removes the last entry, and returns it.
func (l *List) PopNumber() Number {
	n := scaled(l.data[l.Len()-1], l.lastRun().exp)
	l.truncate(l.Len() - 1)
	return n
}

// PopInto is Pop, into a table that IsOwn.
func (w *Workspace) PopInto(c *Table, l *List) {
	start := l.Len() - c.Len()
	if last := l.lastRun(); last.start <= start {
		copyFew(c.data, l.data[start:])
		w.seal(c, last.exp)
	} else {
		l.read(c, start)
	}
	l.truncate(start)
}

// truncate drops the entries from start on.
func (l *List) truncate(start int) {
	l.data = l.data[:start]
	for len(l.runs) > 0 && l.lastRun().start >= start {
		l.runs = l.runs[:len(l.runs)-1]
	}
}

// Pop removes the last n entries of a list that has so many, and returns them.
func (w *Workspace) Pop(l *List, n int) *Table {
	t, start := w.lend(n), l.Len()-n
	l.read(t, start)
	l.truncate(start)
	return t
}

// read fills t with the entries from start on.
func (l *List) read(t *Table, start int) {
	copy(t.data, l.data[start:])
	if last := l.lastRun(); last.start <= start {
		t.exp, t.infinite = last.exp, true // until it is measured
		t.measure()
		return
	}
	t.exps = make([]int64, t.Len())
	end := l.Len()
	for _, r := range slices.Backward(l.runs) {
		for i := max(r.start, start); i < end; i++ {
			t.exps[i-start] = r.exp
		}
		if end = r.start; end <= start {
			break
		}
	}
	t.narrow()
}

// Table returns the entries. If they share one exponent, it looks only at those that are new since the last call.
func (l *List) Table() *Table {
	last, n := l.lastRun(), l.Len()
	if last.start > 0 || n < l.seen.Len() {
		t := &Table{data: kernel.Make(n)}
		l.read(t, 0)
		return t
	}
	lo, hi, infinite := (&Table{data: l.data[l.seen.Len():], infinite: true}).bounds()
	t := Table{data: l.data[:n:n], exp: last.exp, lo: min(l.seen.lo, lo), hi: max(l.seen.hi, hi), infinite: l.seen.infinite || infinite}
	l.seen = t
	return &t
}
