package tensor

// This file multiplies a small table by one part of another table after another, as a filter does.

// isSquare reports whether k multiplies the vector b by the square matrix a, which is laid out row by row.
func (k *Small) isSquare() bool {
	n := int32(len(k.outputs))
	if len(k.terms) != int(n) {
		return false
	}
	for i := range n {
		if k.outputs[i] != (offset{i, 0, i}) || k.terms[i] != (offset{i * n, i, 0}) {
			return false
		}
	}
	return true
}

// MayChain reports whether Chain can start on these tables.
func MayChain(x, a *Table) bool { return x.IsOwn() && !x.irregular() && !a.irregular() }

// Chain does ContractInto from each offset of a in turn, with x as both the other operand and the result. It first
// pushes x on the tape, unless that is nil. Spare IsOwn, and is overwritten. Chain returns how many products it has
// done, since it stops where ContractInto would give up.
func (w *Workspace) Chain(x, spare *Table, k *Small, a *Table, offsets []int32, tape *List) (done int) {
	for i, offset := range offsets {
		if !within(a, int(offset), k.last.a) {
			offsets = offsets[:i]
			break
		}
	}
	for done < len(offsets) && !x.irregular() && !w.overflowed {
		if k.chain != nil && a.exp == 0 {
			done += w.chainInRegisters(x, k, a, offsets[done:], tape)
			continue
		}
		if !w.ContractInto(spare, k, a, int(offsets[done]), x) {
			break
		}
		if tape != nil {
			tape.Push(x)
		}
		*x, *spare, done = *spare, *x, done+1
	}
	return done
}

// chainInRegisters is Chain for as long as x keeps its exponent.
func (w *Workspace) chainInRegisters(x *Table, k *Small, a *Table, offsets []int32, tape *List) (done int) {
	n, vector := x.Len(), &w.chained[0]
	clear(vector[copy(vector[:], x.data):])
	if tape == nil {
		done = k.chain(vector, n, &a.data[0], offsets, &w.chained[1][0], 0)
	} else {
		start := tape.Len()
		done = k.chain(vector, n, &a.data[0], offsets, &tape.extend(n*(len(offsets)-1)+len(vector), x.exp)[0], n)
		tape.truncate(start + n*done)
	}
	copy(x.data, vector[:])
	w.seal(x, x.exp)
	return done
}

// Gather sets each of z to the entry of t at a position times a stride, and reports whether t.Plain would give them all.
func (t *Table) Gather(z, positions []float64, stride int) bool {
	if t.irregular() || t.exp != 0 {
		return false
	}
	data := t.data
	for i, position := range positions[:len(z)] {
		at := int(position) * stride
		if uint(at) >= uint(len(data)) {
			return false
		}
		z[i] = data[at]
	}
	return true
}
