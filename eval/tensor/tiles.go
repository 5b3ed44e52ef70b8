package tensor

// This file takes a wide contraction as vectors times matrices, for the kernel that skips what is negligible.

import (
	"slices"

	"sdc/eval/tensor/kernel"
)

const (
	// fewVectors is how many vectors a matrix may take before a product of matrices in bands is the faster.
	fewVectors = 4
	// leastTiledUses is how many vectors pay for cutting a matrix into tiles.
	leastTiledUses = 3
	// greatestTiledEntries bounds the entries that one contraction holds in tiles.
	greatestTiledEntries = 1 << 23
)

// A tiling is a contraction seen with one operand as the matrix. In its axes and offsets, that operand comes first.
type tiling struct {
	// rows are the terms, and columns are the entries of the result that share a vector.
	rows, columns []place
	// outer has the other axes. Along them, each matrix meets so many vectors.
	outer             []Axis
	vectors, matrices int

	// tiled has the matrices of table, by offset. A table that is lent may change, so it is tiled afresh each time.
	table *Table
	uses  int
	tiled map[int]*kernel.WideMatrix
}

// A place is an offset in the matrix, and one in the vector for a row or in the result for a column.
type place struct{ matrix, other int }

// newTiling returns the tiling with the first operand as the matrix, or nil if its matrices are too small or large.
func newTiling(axes []Axis) *tiling {
	t := &tiling{vectors: 1, matrices: 1}
	var summed, kept []Axis
	rows, columns := 1, 1
	for _, x := range axes {
		switch {
		case x.C == 0:
			summed, rows = append(summed, x), rows*x.Size
		case x.B == 0:
			kept, columns = append(kept, Axis{Size: x.Size, A: x.A, B: x.C}), columns*x.Size
		case x.A == 0:
			t.outer, t.vectors = append(t.outer, x), t.vectors*x.Size
		default:
			t.outer, t.matrices = append(t.outer, x), t.matrices*x.Size
		}
	}
	if min(rows, columns) < kernel.Side/2 || rows*columns*t.matrices > greatestTiledEntries {
		return nil
	}
	t.rows, t.columns = placesAlong(summed), placesAlong(kept)
	return t
}

// placesAlong lists the offsets along the strides A and B of some axes, with the least stride in A fastest.
func placesAlong(axes []Axis) []place {
	slices.SortStableFunc(axes, func(x, y Axis) int { return x.A - y.A })
	places := []place{{}}
	for _, x := range axes {
		for i := range (x.Size - 1) * len(places) {
			places = append(places, place{places[i].matrix + x.A, places[i].other + x.B})
		}
	}
	return places
}

// contractTiles returns nil unless one operand is matrices that are used often enough. If bands are still
// to be tried, it takes only one that meets a few vectors again and again. The operands are finite and moderate.
func (w *Workspace) contractTiles(p *Product, a, b operand, beforeBands bool) *Table {
	if p.terms < kernel.Side/2 || p.size < kernel.Side/2 {
		return nil
	}
	if p.tilings == nil {
		p.tilings = &[2]*tiling{newTiling(p.axes), newTiling(exchanged(p.axes))}
	}
	t := p.tilings[0]
	if other := p.tilings[1]; t == nil || other != nil && other.vectors < t.vectors {
		t, a, b = other, b, a
	}
	if t == nil || beforeBands && t.vectors > fewVectors {
		return nil
	}
	if t.table != a.Table || a.lent {
		t.table, t.uses, t.tiled = a.Table, 0, nil
	}
	if a.lent {
		defer func() { t.table, t.tiled = nil, nil }()
	}
	if t.uses += t.vectors; t.uses < leastTiledUses || beforeBands && t.uses == t.vectors {
		return nil
	}
	c := w.lendWide(p.size)
	w.walk(t.outer, a.offset, b.offset, 0, func(x Axis, i, j, k int) {
		for n := 0; n < x.Size && (n == 0 || w.ctx.Err() == nil); n++ {
			t.multiply(t.matrixAt(i+n*x.A), operand{c, k + n*x.C}, operand{b.Table, j + n*x.B}, p.reduce)
		}
	})
	return c
}

func (t *tiling) matrixAt(offset int) *kernel.WideMatrix {
	m := t.tiled[offset]
	if m == nil {
		if t.tiled == nil || (len(t.tiled)+1)*len(t.rows)*len(t.columns) > greatestTiledEntries {
			t.tiled = map[int]*kernel.WideMatrix{}
		}
		m = kernel.NewWideMatrix(len(t.rows), len(t.columns), func(row, column int) (float64, int64) {
			n := t.table.At(offset + t.rows[row].matrix + t.columns[column].matrix)
			return n.Frac, n.Exp
		})
		t.tiled[offset] = m
	}
	return m
}

func (t *tiling) multiply(m *kernel.WideMatrix, result, vector operand, reduce Reduce) {
	in, out := m.In, m.Out
	if data, exps := vector.data, vector.exps; exps != nil {
		for i, row := range t.rows {
			at := vector.offset + row.other
			in[uint(i)/kernel.Side].Set(int(uint(i)%kernel.Side), data[at], exps[at])
		}
	} else {
		for i, row := range t.rows {
			n := vector.At(vector.offset + row.other)
			in[i/kernel.Side].Set(i%kernel.Side, n.Frac, n.Exp)
		}
	}
	m.Multiply(reduce)
	data, exps := result.data, result.exps
	for i, column := range t.columns {
		strip, at := &out[uint(i)/kernel.Side], result.offset+column.other
		if frac := strip.Frac[uint(i)%kernel.Side]; frac != 0 {
			data[at], exps[at] = frac, int64(strip.Exp[uint(i)%kernel.Side])
		}
	}
}
