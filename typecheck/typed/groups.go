package typed

// This file finds the few rows at which a condition such as who == s can hold, so that many groups cost one pass.

import (
	"math"
	"slices"
	"sync"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A Key says that a condition holds only in rows where some data equals Value, which is the same for all rows.
type Key struct {
	By *Data
	// Spelt, if it is not nil, has the number that is compared in place of each position.
	Spelt *Data
	Value *Num
}

// Keys returns those of the part's condition.
func (p *Part) Keys() (keys []Key) {
	guarded := false // an earlier test, such as t > 1, may be what gives a later key a value
	var visit func(required *Num)
	visit = func(n *Num) {
		switch {
		case !p.followsRow(n):
			guarded = true
		case n.Op == Choose && n.Rest[1].isZero():
			visit(n.A)
			visit(n.Rest[0])
		case n.Op == Choose && n.Rest[0].isZero():
			guarded = guarded || !p.followsRow(n.A)
			visit(n.Rest[1])
		case n.Op == Apply && n.Fn == ir.Support:
			visit(n.A)
		case n.Op == Apply && n.Fn == ir.Equal:
			for _, sides := range [][2]*Num{{n.A, n.B}, {n.B, n.A}} {
				key := p.column(sides[0])
				if key.Value = sides[1]; key.By != nil && !p.followsRow(key.Value) && (!guarded || key.Value.Op == Const || key.Value.Op == Current) {
					keys = append(keys, key)
				}
			}
		}
	}
	visit(p.Where)
	return keys
}

// IsOnly reports whether the part's condition says nothing but a key: it holds in all the rows that have the key's value.
func (p *Part) IsOnly(key Key) bool {
	n := p.Where
	if n.Op == Choose && n.A.Op == Absent && n.A.Data == key.By && n.A.A.Index == p.Row && n.Rest[0].isZero() {
		n = n.Rest[1]
	}
	return n.Op == Apply && n.Fn == ir.Equal && (n.A == key.Value || n.B == key.Value)
}

func (n *Num) isZero() bool { return n.Op == Const && n.Value.IsZero() }

// column returns the data whose item in the present row is n, if there is any.
func (p *Part) column(n *Num) Key {
	switch {
	case n.Op != Datum || n.Data.Part != nil:
		return Key{}
	case n.A.Op == Current && n.A.Index == p.Row:
		return Key{By: n.Data}
	case n.Data.Spelt:
		if n.A.Op == Apply { // the position plus 1
			return Key{By: p.column(n.A.A).By, Spelt: n.Data}
		}
	}
	return Key{}
}

func (p *Part) followsRow(root *Num) bool {
	seen := map[*Num]bool{}
	var follows func(*Num) bool
	follows = func(n *Num) bool {
		if n == nil || seen[n] {
			return false
		}
		seen[n] = true
		if n.Index == p.Row || n.NumDetail != nil && n.Data != nil && slices.Contains(n.Data.Free, p.Row) {
			return true
		}
		for operand := range n.Operands {
			if follows(operand) {
				return true
			}
		}
		return false
	}
	return follows(root)
}

// Groups are the rows of some data, sorted by the remainder of each value's whole part on division by Count.
type Groups struct {
	// Rows are counted from 1. Starts has where those of each group start, and then where the last end.
	Rows, Starts *tensor.Table
	// Filled of the groups have rows.
	Count, Filled int
	// Values has the value of each group's rows. It is nil if some group has several.
	Values *tensor.Table
}

// sortings are the items of some data in the order of each of a few groupings.
type sortings struct {
	sync.Mutex
	tables map[*Groups]*tensor.Table
}

// Sorted returns the items of some data with as many rows, in the order of Rows.
func (g *Groups) Sorted(d *Data) *tensor.Table {
	const mostKept = 8
	d.sorted.Lock()
	defer d.sorted.Unlock()
	if table := d.sorted.tables[g]; table != nil {
		return table
	}
	if len(d.sorted.tables)%mostKept == 0 {
		d.sorted.tables = map[*Groups]*tensor.Table{}
	}
	rows, _ := g.Rows.Floats()
	items := make([]float64, len(rows))
	for i, row := range rows {
		if row > 0 {
			items[i] = d.Values[int(row)-1]
		}
	}
	d.sorted.tables[g] = tensor.New(nil, items)
	return d.sorted.tables[g]
}

// GreatestKey is what a greater value counts as, when its group is found.
const GreatestKey = 1 << 52

// Groups returns those of a key whose data has its values.
func (k Key) Groups() *Groups {
	cached := &k.By.byValue
	if k.Spelt != nil {
		cached = &k.By.byLabel
	}
	if cached.Load() == nil {
		cached.Store(k.group())
	}
	return cached.Load()
}

func (k Key) group() *Groups {
	d := k.By
	g := &Groups{Count: max(len(d.Values), 1)}
	if d.Wire != nil && k.Spelt == nil {
		g.Count = min(g.Count, d.Wire.Size)
	}
	valueOf := func(x float64) float64 {
		if k.Spelt != nil {
			return k.Spelt.Values[int(x)]
		}
		return x
	}
	groupOf := func(x float64) int {
		if x = valueOf(x); math.IsNaN(x) {
			return 0
		}
		return (int(math.Floor(max(min(x, GreatestKey), -GreatestKey)))%g.Count + g.Count) % g.Count
	}
	starts := make([]float64, g.Count+2)
	for _, x := range d.Values {
		if !d.IsMissing(x) {
			starts[groupOf(x)+2]++
		}
	}
	for i := 1; i < len(starts); i++ {
		if starts[i] > 0 {
			g.Filled++
		}
		starts[i] += starts[i-1]
	}
	rows, values := make([]float64, len(d.Values)+1), make([]float64, g.Count)
	for row, x := range d.Values {
		if !d.IsMissing(x) {
			group := groupOf(x)
			rows[int(starts[group+1])], values[group] = float64(row+1), valueOf(x)
			starts[group+1]++
		}
	}
	g.Rows, g.Starts = tensor.New(nil, rows), tensor.New(nil, starts)
	if !slices.ContainsFunc(d.Values, func(x float64) bool { return !d.IsMissing(x) && values[groupOf(x)] != valueOf(x) }) {
		g.Values = tensor.New(nil, values)
	}
	return g
}
