package tensor

// This file moves batches to and from lists, and writes them into tables.

import "sdc/eval/tensor/kernel"

// Peek fills some batches with what would be popped for each in turn, round after round. It leaves the list as it is.
func (l *List) Peek(rounds int, batches []*Batch) int {
	entries := 0
	for _, b := range batches {
		entries += b.width
	}
	end := l.Len()
	for _, b := range batches {
		end -= b.width
		if rounds = l.peek(rounds, b, Progression{end, -entries}); !finite(kernel.Total(b.rows(rounds))) {
			return 0
		}
	}
	return rounds
}

// peek fills b with the entries from each of some falling starts on, for as long as those of a row share an exponent.
func (l *List) peek(rounds int, b *Batch, starts Progression) (done int) {
	for k := len(l.runs) - 1; done < rounds; k-- {
		var r run // before the first, the exponent is 0
		if k >= 0 {
			r = l.runs[k]
		}
		start := starts.At(done)
		if start < r.start && (k < 0 || start+b.width > r.start) || start >= r.start && isExtreme(r.exp) {
			break
		}
		if start >= r.start {
			count := min((start-r.start)/-starts.Step+1, rounds-done)
			copyRuns(count, b.width, b.data, Progression{done * b.width, b.width}, l.data, Progression{start, starts.Step})
			if r.exp != 0 {
				fill(b.exps[done:][:count], r.exp)
				b.markScaled()
			}
			if done += count; done < rounds && starts.At(done)+b.width > r.start {
				break
			}
		}
	}
	return done
}

// Drop removes the last n entries.
func (l *List) Drop(n int) { l.truncate(l.Len() - n) }

// PushBatches appends the row of each batch in turn, round after round.
func (l *List) PushBatches(rounds int, batches []*Batch) {
	for i := 0; i < rounds; {
		// The rows of a single batch go together for as long as they have one exponent.
		end := i + 1
		for exps := batches[0].exps; len(batches) == 1 && end < rounds && exps[end] == exps[i]; {
			end++
		}
		for _, b := range batches {
			copyFew(l.extend((end-i)*b.width, b.exps[i]), b.rows(end)[i*b.width:])
		}
		i = end
	}
}

// Room returns the greatest offset from which k writes only entries of t.
func (t *Table) Room(k *Small) int { return t.Len() - 1 - int(k.last.c) }

// PutRuns is UpdateBatch that puts, for offsets in a progression. It reports whether it could.
func (t *Table) PutRuns(rounds int, offsets Progression, k *Small, a *Batch) bool {
	if !k.run || len(k.terms) > 1 || t.exps != nil || t.exp != 0 {
		return false
	}
	rows := a.PlainRows(rounds)
	if len(rows) < rounds*a.width {
		return false
	}
	copyRuns(rounds, len(k.outputs), t.data, offsets, rows, Progression{0, a.width})
	lo, hi := between(kernel.Range(rows)).bounds()
	t.lo, t.hi = min(t.lo, lo), max(t.hi, hi)
	return true
}

// UpdateBatch is UpdateInto for a Writable table, with a row and an offset for each round. The axes are those of k.
func (w *Workspace) UpdateBatch(t *Table, offsets []int32, k *Small, axes []Axis, a *Batch, add bool) {
	for i := 0; i < len(offsets); i++ {
		if !t.irregular() && len(k.terms) == 1 {
			i = w.updateNarrow(t, offsets, i, k, a, add)
		}
		if i == len(offsets) {
			break
		}
		if row := a.Row(i); add {
			w.Accumulate(t, int(offsets[i]), axes, &row)
		} else {
			w.Put(t, int(offsets[i]), axes, &row)
		}
	}
}

// updateNarrow does the rounds from one on, for as long as float64s hold their rows at the exponent of t.
func (w *Workspace) updateNarrow(t *Table, offsets []int32, i int, k *Small, a *Batch, add bool) int {
	var m magnitudes
	for ; i < len(offsets); i++ {
		shift := a.exps[i] - t.exp
		if shift < -reach || shift > reach {
			break
		}
		factor, from, to := pow2(shift), a.row(i), t.data[offsets[i]:]
		if n := len(k.outputs); k.run && n >= leastForLine {
			if add {
				kernel.AddScaled(to[:n], from[:n], factor)
			} else {
				kernel.Scale(to[:n], from[:n], factor)
			}
			m = m.and(between(kernel.Range(to[:n])))
			continue
		}
		for _, o := range k.outputs {
			x := factor * from[o.a]
			if add {
				x += to[o.c]
			}
			to[o.c], m = x, m.with(x)
		}
	}
	lo, hi := m.bounds()
	if t.lo, t.hi = min(t.lo, lo), max(t.hi, hi); !m.within(reach) {
		w.resettle(t)
	}
	return i
}

func (m magnitudes) and(n magnitudes) magnitudes {
	return magnitudes{max(m.least, n.least), max(m.greatest, n.greatest)}
}
