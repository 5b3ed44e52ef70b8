package eval_test

// This file is a deliberately naive evaluator: every node becomes its whole matrix, by its definition.

import (
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
)

// An entry is a value, and the size of the terms that were added to make it, to which its error is in proportion.
type entry struct{ value, size tensor.Number }

func exactly(n tensor.Number) entry { return entry{n, n.Abs()} }

func (e entry) plus(f entry) entry  { return entry{e.value.Add(f.value), e.size.Add(f.size)} }
func (e entry) times(f entry) entry { return entry{e.value.Mul(f.value), e.size.Mul(f.size)} }
func (e entry) undefined() bool     { return math.IsNaN(e.value.Frac) }
func (e entry) finite() bool        { return !e.undefined() && !e.value.IsInf() }

func (e entry) near(n tensor.Number) bool {
	if !e.finite() {
		return n == e.value
	}
	return !math.IsNaN(n.Frac) && n.Sub(e.value).Abs().Cmp(e.size.Mul(tensor.NumberOf(1e-10))) <= 0
}

var unit = exactly(tensor.NumberOf(1))

type matrix struct {
	rows, columns int
	entries       []entry
}

func matrixOf(rows, columns int, f func(i, j int) entry) matrix {
	m := matrix{rows, columns, make([]entry, rows*columns)}
	for k := range m.entries {
		m.entries[k] = f(k/columns, k%columns)
	}
	return m
}

func (m matrix) at(i, j int) entry { return m.entries[i*m.columns+j] }
func (m matrix) row(i int) []entry { return m.entries[i*m.columns : (i+1)*m.columns] }

func total(entries []entry) (sum entry) {
	for _, e := range entries {
		sum = sum.plus(e)
	}
	return sum
}

func (m matrix) then(n matrix) matrix {
	return matrixOf(m.rows, n.columns, func(i, j int) (sum entry) {
		for k := range m.columns {
			sum = sum.plus(m.at(i, k).times(n.at(k, j)))
		}
		return sum
	})
}

func (m matrix) beside(n matrix) matrix {
	return matrixOf(m.rows*n.rows, m.columns*n.columns, func(i, j int) entry {
		return m.at(i/n.rows, j/n.columns).times(n.at(i%n.rows, j%n.columns))
	})
}

type naive struct {
	slots eval.Slots
	zero  eval.Zero
	// noValue is set if some part has none, and delicate if rounding may change the answer by much.
	noValue, delicate bool
	known             map[*diagram.Diagram]matrix
}

func evaluateNaively(slots eval.Slots, d *diagram.Diagram, zero eval.Zero) (*naive, matrix) {
	n := &naive{slots: slots, zero: zero, known: map[*diagram.Diagram]matrix{}}
	m := n.matrix(d)
	n.noValue = n.noValue || slices.ContainsFunc(m.entries, entry.undefined)
	return n, m
}

func (n *naive) matrix(d *diagram.Diagram) matrix {
	if _, found := n.known[d]; !found {
		n.known[d] = n.define(d)
	}
	return n.known[d]
}

func relation(d *diagram.Diagram, holds func(i, j int) bool) matrix {
	return matrixOf(int(d.In.Entries()), int(d.Out.Entries()), func(i, j int) entry {
		if holds(i, j) {
			return unit
		}
		return entry{}
	})
}

func flat(t diagram.Type, at func(i int) int) (index int) {
	for i, w := range t {
		index = index*w.Size + at(i)
	}
	return index
}

func (n *naive) define(d *diagram.Diagram) matrix {
	rows, columns := int(d.In.Entries()), int(d.Out.Entries())
	parts := make([]matrix, len(d.Parts))
	for i, part := range d.Parts {
		parts[i] = n.matrix(part)
	}
	fold := func(parts []matrix, join func(a, b matrix) matrix) matrix {
		m := parts[0]
		for _, part := range parts[1:] {
			m = join(m, part)
		}
		return m
	}
	switch d.Op {
	case diagram.OpID:
		return relation(d, func(i, j int) bool { return i == j })
	case diagram.OpSwap:
		first := int(d.In[:d.Count].Entries())
		return relation(d, func(i, j int) bool { return j == i%(rows/first)*first+i/(rows/first) })
	case diagram.OpCopy:
		return relation(d, func(i, j int) bool { return j == i*rows+i })
	case diagram.OpDiscard:
		return relation(d, func(int, int) bool { return true })
	case diagram.OpCap:
		half := int(d.In[:len(d.In)/2].Entries())
		return relation(d, func(i, _ int) bool { return i/half == i%half })
	case diagram.OpPoint:
		return relation(d, func(_, j int) bool { return j == d.Count })
	case diagram.OpNumber:
		return matrix{1, 1, []entry{exactly(d.Value)}}
	case diagram.OpBox:
		if d.Box.IsPoint() {
			return relation(d, func(_, j int) bool { return j == flat(d.Out, func(i int) int { return n.slots.Point(d.Box)[i] }) })
		}
		return matrixOf(rows, columns, func(i, j int) entry { return exactly(n.slots.Table(d.Box).At(i*columns + j)) })
	case diagram.OpNamed:
		return parts[0]
	case diagram.OpSeq:
		return fold(parts, matrix.then)
	case diagram.OpRepeat:
		return fold(slices.Repeat(parts, d.Count), matrix.then)
	case diagram.OpPar:
		return fold(parts, matrix.beside)
	case diagram.OpSum:
		return fold(parts, func(a, b matrix) matrix {
			return matrixOf(rows, columns, func(i, j int) entry { return a.at(i, j).plus(b.at(i, j)) })
		})
	case diagram.OpNet:
		return n.net(d.Net, rows, columns)
	default:
	}
	return matrixOf(rows, columns, func(i, j int) entry { return n.entry(d, parts, i, j) })
}

func (n *naive) net(g *diagram.Graph, rows, columns int) matrix {
	m := matrixOf(rows, columns, func(int, int) entry { return entry{} })
	values := make([]int, len(g.Wires))
	index := func(vars []diagram.Var) int { return flat(g.TypeOf(vars), func(i int) int { return values[vars[i]] }) }
	for all := range int(g.Wires.Entries()) {
		for v, w := range g.Wires {
			values[v], all = all%w.Size, all/w.Size
		}
		term := unit
		for _, e := range g.Edges {
			term = term.times(n.matrix(e.Of).at(index(e.In), index(e.Out)))
		}
		at := &m.entries[index(g.In)*columns+index(g.Out)]
		*at = at.plus(term)
	}
	return m
}

// entry defines the nodes that work on each entry, or each row, of their first part.
func (n *naive) entry(d *diagram.Diagram, parts []matrix, i, j int) entry {
	f := parts[0]
	switch d.Op {
	case diagram.OpFlip:
		return f.at(j, i)
	case diagram.OpLog:
		return f.at(i*int(d.Out.Entries())+j, 0).times(exactly(tensor.NumberOf(-1)))
	case diagram.OpLogBox:
		log := f.entries[i].value.Log()
		if n.delicate = n.delicate || math.Abs(log) > 1e6 && !math.IsInf(log, 0); math.IsInf(log, 0) {
			return exactly(tensor.NumberOf(-log))
		}
		// The logs of its factors may be much larger, and cancel.
		return entry{tensor.NumberOf(-log), tensor.NumberOf(math.Abs(log) + 1)}
	case diagram.OpSupport:
		if f.at(i, j).value.IsZero() {
			return entry{}
		}
		return unit
	case diagram.OpNorm:
		n.noValue = n.noValue || (d.Required || len(d.In) == 0 && n.zero == eval.ZeroIsError) && total(f.entries).value.IsZero()
		if f.at(i, j).value.IsZero() {
			return entry{}
		}
		return exactly(f.at(i, j).value.Div(total(f.row(i)).value))
	case diagram.OpExp:
		return n.exp(f.at(i, j))
	case diagram.OpQuotient:
		return n.quotient(f.at(i, j), parts[1].at(0, 0))
	default:
		if n.argmax(f.row(i), d.Parts[0].Signed) == j {
			return unit
		}
		return entry{}
	}
}

func (n *naive) exp(e entry) entry {
	if !e.finite() {
		n.noValue = n.noValue || !(e.value.Frac < 0)
		return entry{}
	}
	if e.size.Cmp(tensor.NumberOf(1e4)) > 0 {
		n.delicate = true
		return unit
	}
	twos := math.Round(e.value.Float() / math.Ln2)
	return exactly(tensor.NumberOf(math.Exp(e.value.Float() - twos*math.Ln2)).Mul(tensor.Number{Frac: 1, Exp: int64(twos)}))
}

func (n *naive) quotient(e, by entry) entry {
	n.delicate = n.delicate || by.finite() && by.value.Abs().Mul(tensor.NumberOf(100)).Cmp(by.size) < 0
	if by.value.IsZero() || by.undefined() || !by.finite() && !e.finite() {
		n.noValue = true
		return entry{}
	}
	return e.times(exactly(unit.value.Div(by.value)))
}

func (n *naive) argmax(row []entry, signed bool) (best int) {
	if slices.ContainsFunc(row, entry.undefined) || !signed && total(row).value.IsZero() {
		n.noValue = true
		return 0
	}
	for j, e := range row {
		if e.value.Cmp(row[best].value) > 0 {
			best = j
		}
	}
	for j, e := range row {
		n.delicate = n.delicate || j != best && (e.near(row[best].value) || row[best].near(e.value))
	}
	return best
}
