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
	// exps has an exponent for each entry of the wide runs, in order.
	exps []int64
	// seen is the table that Table last returned, if that shares data.
	seen Table
}

// A run is the entries of a list from start on, which share an exponent unless that is ownExps.
type run struct {
	start int
	exp   int64
}

// ownExps marks a wide run. No number has it for an exponent.
const ownExps = math.MinInt64

// Len returns the number of entries.
func (l *List) Len() int { return len(l.data) }

// Bytes returns the memory that the entries take.
func (l *List) Bytes() int64 { return int64(8*len(l.data) + 8*len(l.exps) + 16*len(l.runs)) }

func (l *List) lastRun() run {
	if len(l.runs) == 0 {
		return run{}
	}
	return l.runs[len(l.runs)-1]
}

// move gives the list new memory, for so many entries.
func (l *List) move(capacity int) {
	l.data, l.seen = append(kernel.Make(capacityFor(max(capacity, 1)))[:0], l.data...), Table{}
}

// Reserve makes room in a list for n more entries.
func (w *Workspace) Reserve(l *List, n int) {
	if l.Len()+n <= cap(l.data) {
		return
	}
	old, shared := l.data, l.seen.data != nil
	l.data, l.seen = w.lend(max(len(old)+n, 2*len(old))).data[:len(old)], Table{}
	copy(l.data, old)
	if old != nil && !shared {
		w.freeMemory(old)
	}
}

// Clear empties a list, which holds on to its memory only if that is little.
func (w *Workspace) Clear(l *List) {
	const little = 1 << 16
	l.data, l.runs, l.exps = l.data[:0], l.runs[:0], l.exps[:0]
	switch {
	case l.seen.data != nil:
		*l = List{}
	case cap(l.data) > little:
		w.freeMemory(l.data)
		w.freeExps(l.exps)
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
	l.pushWide(t.data, t.exps)
}

func (l *List) pushWide(data []float64, exps []int64) {
	copy(l.extend(len(data), ownExps), data)
	if len(l.exps)+len(exps) > cap(l.exps) {
		l.exps = append(kernel.MakeExps(capacityFor(len(l.exps) + len(exps) + cap(l.data) - len(l.data)))[:0], l.exps...)
	}
	l.exps = append(l.exps, exps...)
}

// PushNumber appends one entry.
func (l *List) PushNumber(n Number) {
	// Sharing the exponent before it takes less room.
	switch exp := l.lastRun().exp; {
	case n.IsFaint() || exp == ownExps:
		l.pushWide([]float64{n.Frac}, []int64{n.Exp})
	case n.Frac == 0 || !finite(n.Frac):
		l.extend(1, exp)[0] = n.Frac
	case -reach < n.Exp-exp && n.Exp-exp < reach:
		l.extend(1, exp)[0] = n.Frac * pow2(n.Exp-exp)
	default:
		l.extend(1, n.Exp)[0] = n.Frac
	}
}

// PushPlain appends one entry that IsPlain.
func (l *List) PushPlain(x float64) {
	if len(l.runs) == 0 && l.seen.data == nil && len(l.data) < cap(l.data) {
		l.data = append(l.data, x)
		return
	}
	l.extend(1, 0)[0] = x
}

// PopPlain removes the last entry and returns it, if it is stored as a finite float64. Otherwise it returns NaN.
func (l *List) PopPlain() float64 {
	x := l.data[l.Len()-1]
	if len(l.runs) == 0 && finite(x) {
		l.data = l.data[:l.Len()-1]
		return x
	}
	if l.lastRun().exp != 0 || !finite(x) {
		return math.NaN()
	}
	l.truncate(l.Len() - 1)
	return x
}

// PopNumber removes the last entry, and returns it.
func (l *List) PopNumber() Number {
	exp := l.lastRun().exp
	if exp == ownExps {
		exp = l.exps[len(l.exps)-1]
	}
	n := scaled(l.data[l.Len()-1], exp)
	l.truncate(l.Len() - 1)
	return n
}

// PopInto is Pop, into a table that IsOwn.
func (w *Workspace) PopInto(c *Table, l *List) {
	start := l.Len() - c.Len()
	if last := l.lastRun(); last.start <= start && last.exp != ownExps {
		copyFew(c.data, l.data[start:])
		w.seal(c, last.exp)
	} else {
		l.read(w, c, start)
	}
	l.truncate(start)
}

// truncate drops the entries from start on.
func (l *List) truncate(start int) {
	for end := l.Len(); len(l.runs) > 0; l.runs = l.runs[:len(l.runs)-1] {
		last := l.lastRun()
		if last.exp == ownExps {
			l.exps = l.exps[:len(l.exps)-(end-max(last.start, start))]
		}
		if end = last.start; end < start {
			break
		}
	}
	l.data = l.data[:start]
}

// Pop removes the last n entries of a list that has so many, and returns them.
func (w *Workspace) Pop(l *List, n int) *Table {
	t, start := w.lend(n), l.Len()-n
	l.read(w, t, start)
	l.truncate(start)
	return t
}

// read fills t with the entries from start on. The workspace may be nil.
func (l *List) read(w *Workspace, t *Table, start int) {
	copy(t.data, l.data[start:])
	if last := l.lastRun(); last.start <= start && last.exp != ownExps {
		t.exp, t.infinite = last.exp, true // until it is measured
		t.measure()
		return
	}
	t.exps = w.lendExps(t.Len())
	end, exps := l.Len(), l.exps
	for _, r := range slices.Backward(l.runs) {
		part := t.exps[max(r.start, start)-start : end-start]
		if r.exp == ownExps {
			copy(part, exps[len(exps)-len(part):])
			exps = exps[:len(exps)-len(part)]
		} else {
			for i := range part {
				part[i] = r.exp
			}
		}
		if end = r.start; end <= start {
			break
		}
	}
	clear(t.exps[:max(end-start, 0)]) // those before the first run
	t.narrow()
}

// Table returns the entries. If they share one exponent, it looks only at those that are new since the last call.
func (l *List) Table() *Table {
	last, n := l.lastRun(), l.Len()
	if last.start > 0 || last.exp == ownExps || n < l.seen.Len() {
		t := &Table{data: kernel.Make(n)}
		l.read(nil, t, 0)
		return t
	}
	lo, hi, infinite := (&Table{data: l.data[l.seen.Len():], infinite: true}).bounds()
	t := Table{data: l.data[:n:n], exp: last.exp, lo: min(l.seen.lo, lo), hi: max(l.seen.hi, hi), infinite: l.seen.infinite || infinite}
	l.seen = t
	return &t
}
