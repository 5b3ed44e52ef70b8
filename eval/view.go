package eval

// This file moves tables between the rows of a cluster and the variables of the model that those rows stand for.

import (
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A family is so many of a model's variables, of one size. Its tables have a row for each.
type family struct{ rows, size int }

func (f family) entries() float64 { return float64(f.rows) * float64(f.size) }

// A view lists variables of a model, piece by piece.
type view []piece

// A piece is some rows of a family from the first on, or that one row repeated.
type piece struct {
	family, first, rows int
	repeated            bool
}

func (v view) rows() (rows int) {
	for _, p := range v {
		rows += p.rows
	}
	return rows
}

// repeat returns a view of one variable, so many times.
func (v view) repeat(rows int) view { return view{{v[0].family, v[0].first, rows, true}} }

// part returns some rows of v.
func (v view) part(first, rows int) (part view) {
	for _, p := range v {
		if skipped := min(first, p.rows); skipped < p.rows && rows > 0 {
			if !p.repeated {
				p.first += skipped
			}
			p.rows, first = min(p.rows-skipped, rows), 0
			part, rows = append(part, p), rows-p.rows
		} else {
			first -= skipped
		}
	}
	return part
}

// isScattered reports whether v is so many pieces of one family that a loop over its rows is better than a step for each.
func (v view) isScattered() bool {
	const few = 4
	return len(v) > few && !slices.ContainsFunc(v, func(p piece) bool { return !p.sameFamily(v[0]) })
}

func (p piece) sameFamily(q piece) bool { return p.family == q.family }

// families lists those that v has rows of.
func (v view) families() (families []int) {
	for _, p := range v {
		if !slices.Contains(families, p.family) {
			families = append(families, p.family)
		}
	}
	return families
}

// all yields the family and the row of each variable of v.
func (v view) all(yield func(family, row int) bool) {
	for _, p := range v {
		for i := range p.rows {
			row := p.first
			if !p.repeated {
				row += i
			}
			if !yield(p.family, row) {
				return
			}
		}
	}
}

// overRows returns a loop over the variables of a scattered view, and the row of its family that a round is about.
func (c *compiler) overRows(v view) (l *loop, row *step) {
	var rows []float64
	for _, row := range v.all {
		rows = append(rows, float64(row))
	}
	l = c.newLoop(len(rows))
	return l, c.step(entryAt{}, 1, 0, c.known(rows), l.round)
}

// gather returns the row for each variable of a view, given the table of each family.
func (c *compiler) gather(m *clustered, v view, tables []*step) *step {
	if v.isScattered() {
		l, row := c.overRows(v)
		rows := l.stack(c.row(tables[v[0].family], row, float64(m.families[v[0].family].size)), l.round)
		l.close()
		return rows.last
	}
	parts := make([]*step, len(v))
	for i, p := range v {
		size := m.families[p.family].size
		if !p.repeated {
			parts[i] = c.slice(tables[p.family], float64(p.first*size), float64(p.rows*size))
			continue
		}
		row := c.slice(tables[p.family], float64(p.first*size), float64(size))
		parts[i] = c.laidOut([]int{p.rows, size}, operand{row, []Var{1}, one}, []Var{0, 1})
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return c.joined(parts)
}

// addInto adds to the table of a family, which may be nil, those rows of s that a view says belong to it.
func (c *compiler) addInto(total *step, m *clustered, family int, v view, s *step) *step {
	f, first := m.families[family], 0
	if v.isScattered() {
		l, row := c.overRows(v)
		next := c.row(s, l.round, float64(f.size))
		sums := l.add(&cell{entries: f.entries(), write: ir.OpAccumulate, next: next, shape: ir.Run(f.size, f.size), at: []*step{row}})
		l.close()
		return c.plus(total, sums.last)
	}
	for _, p := range v {
		if first += p.rows; p.family != family {
			continue
		}
		part := c.slice(s, float64((first-p.rows)*f.size), float64(p.rows*f.size))
		if p.repeated {
			part = c.multiply([]int{p.rows, f.size}, operand{part, []Var{0, 1}, one}, operand{scale: one}, []Var{1}, []Var{0}, tensor.Sum).step
		}
		total = c.plus(total, c.padded(part, float64(p.first*f.size), f.entries()))
	}
	return total
}
