package rewrite

// Exact values on small tables of fractions, to confirm what floating point has found. This is slow and plain
// on purpose, and shares only its arithmetic with the prover.

import (
	"context"
	"math"
	"math/big"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// Tables gives wires their sizes, and boxes their entries.
type Tables interface {
	Size(*diagram.Wire) int
	// Fractions returns the table of a box, inputs first, or nil if it has none that is small and finite.
	Fractions(*diagram.Box) []*big.Rat
}

// A Difference is an entry of one side less that of the other. Equal infinities differ by 0.
type Difference struct {
	Sign int
	// Size is about its magnitude.
	Size tensor.Number
}

// An Ending says how Differences ended.
type Ending uint8

// The endings.
const (
	Settled   Ending = iota
	Unsettled        // a side has no value, or some irrational numbers are too close to tell apart
	TooLarge
)

const (
	exactWork   = 1_000_000
	exactWeight = 1 << 12
)

// Differences works out left - right with no rounding. It also returns the steps of work that this took.
func Differences(ctx context.Context, left, right *diagram.Diagram, tables Tables) (_ []Difference, _ Ending, work int) {
	env := newEnvironment(ctx)
	x := evaluation{env.arithmetic(), tables, map[*diagram.Diagram][]scalar{}}
	var differences []Difference
	stopped := env.attempt(exactWork, func() {
		as, bs := x.table(left), x.table(right)
		for i, a := range as {
			difference := Difference{Sign: x.compare(a, bs[i])}
			if a.form != nil && bs[i].form != nil {
				difference.Size = enclosure(x.add(a, bs[i].negated()).form).Near.Abs()
			} else if difference.Sign != 0 {
				difference.Size = tensor.NumberOf(math.Inf(1))
			}
			differences = append(differences, difference)
		}
	})
	work = exactWork - max(env.left, 0)
	switch stopped {
	case "":
		return differences, Settled, work
	case boundNoValue, boundSign:
		return nil, Unsettled, work
	default:
		return nil, TooLarge, work
	}
}

type evaluation struct {
	arithmetic
	Tables
	done map[*diagram.Diagram][]scalar
}

// entries returns the size of a table on some wires.
func (x evaluation) entries(wires ...diagram.Type) int {
	count := 1
	for _, wire := range slices.Concat(wires...) {
		if count *= x.Size(wire); count > exactWork {
			panic(boundSize)
		}
	}
	return count
}

func (x evaluation) zeros(wires ...diagram.Type) []scalar {
	x.n.spend(x.entries(wires...))
	return slices.Repeat([]scalar{rational(arith.Zero)}, x.entries(wires...))
}

// table returns the entries of d, inputs first. They are shared, so a caller must not change them.
func (x evaluation) table(d *diagram.Diagram) []scalar {
	if x.done[d] == nil {
		x.n.spend(x.entries(d.In, d.Out))
		x.done[d] = x.workOut(d)
	}
	return x.done[d]
}

func (x evaluation) workOut(d *diagram.Diagram) []scalar {
	if d.Rolled || d.Continuous || d.Weight > exactWeight {
		panic(boundSize)
	}
	switch d.Op {
	case diagram.OpBox:
		if d.Box.Equals != nil {
			return x.table(d.Box.Equals)
		}
		fractions := x.Fractions(d.Box)
		if fractions == nil {
			panic(boundSize)
		}
		return lists.Map(fractions, func(r *big.Rat) scalar { return rational(arith.RatioOf(r)) })
	case diagram.OpPoint:
		table := x.zeros(d.Out)
		table[d.Count] = rational(arith.One)
		return table
	case diagram.OpNumber:
		return []scalar{x.n.numberOf(d)}
	case diagram.OpSum:
		table := x.zeros(d.In, d.Out)
		for _, part := range d.Parts {
			for i, entry := range x.table(part) {
				table[i] = x.add(table[i], entry)
			}
		}
		return table
	case diagram.OpSupport:
		return lists.Map(x.table(d.Parts[0]), func(a scalar) scalar { return rational(arith.Integer(x.sign(a))) })
	case diagram.OpLogBox:
		return lists.Map(x.table(d.Parts[0]), func(a scalar) scalar { return x.log(a).negated() })
	case diagram.OpExp:
		return lists.Map(x.table(d.Parts[0]), x.exp)
	case diagram.OpQuotient:
		return lists.Map(x.table(d.Parts[0]), func(a scalar) scalar { return x.divide(a, x.table(d.Parts[1])[0]) })
	case diagram.OpNorm:
		return x.byRows(d, x.norm)
	case diagram.OpArgmax:
		return x.byRows(d, x.argmax)
	default:
		g, err := diagram.Open(d, nil)
		if err != nil || d.Op.IsAtom() {
			panic(boundSize)
		}
		return x.contract(g)
	}
}

func (x evaluation) byRows(d *diagram.Diagram, change func(row []scalar) []scalar) (table []scalar) {
	for row := range slices.Chunk(x.table(d.Parts[0]), x.entries(d.Out)) {
		table = append(table, change(row)...)
	}
	return table
}

func (x evaluation) norm(row []scalar) []scalar {
	total := x.apply("+", slices.Clip(row))
	if total.isZero() {
		return row
	}
	return lists.Map(row, func(a scalar) scalar { return x.divide(a, total) })
}

func (x evaluation) argmax(row []scalar) []scalar {
	best := 0
	for i := range row {
		if x.compare(row[i], row[best]) > 0 {
			best = i
		}
	}
	point := slices.Repeat([]scalar{rational(arith.Zero)}, len(row))
	point[best] = rational(arith.One)
	return point
}

// An operand is a table at some variables of a graph.
type operand struct {
	entries []scalar
	vars    []variable
}

// contract sums out the private variables of g one at a time, each time the one that gives the smallest table.
func (x evaluation) contract(g *diagram.Graph) []scalar {
	operands := lists.Map(g.Edges, func(e diagram.Edge) operand { return operand{x.table(e.Of), slices.Concat(e.In, e.Out)} })
	ports := slices.Concat(g.In, g.Out)
	private := slices.DeleteFunc(firstVariables(len(g.Wires)), func(v variable) bool { return slices.Contains(ports, v) })
	around := func(v variable) (touching []operand, others []variable) {
		x.n.spend(len(operands) / fewEdges)
		for _, o := range operands {
			if slices.Contains(o.vars, v) {
				touching, others = append(touching, o), append(others, o.vars...)
			}
		}
		return touching, slices.DeleteFunc(distinct(others), func(other variable) bool { return other == v })
	}
	for len(private) > 0 {
		widths := lists.Map(private, func(v variable) int { _, others := around(v); return len(others) })
		at := slices.Index(widths, slices.Min(widths))
		v := private[at]
		touching, others := around(v)
		operands = slices.DeleteFunc(operands, func(o operand) bool { return slices.Contains(o.vars, v) })
		operands, private = append(operands, operand{x.sumOfProducts(g, touching, others, v), others}), slices.Delete(private, at, at+1)
	}
	return x.sumOfProducts(g, operands, ports)
}

// sumOfProducts returns the table, on some variables that may repeat, of a product that is summed over others.
func (x evaluation) sumOfProducts(g *diagram.Graph, operands []operand, kept []variable, summed ...variable) []scalar {
	table, all := x.zeros(g.TypeOf(kept)), append(distinct(kept), summed...)
	values := map[variable]int{}
	index := func(vars []variable) (i int) {
		for _, v := range vars {
			i = i*x.Size(g.Wires[v]) + values[v]
		}
		return i
	}
	for count := range x.entries(g.TypeOf(all)) {
		x.n.spend(1 + len(operands))
		for _, v := range all {
			values[v], count = count%x.Size(g.Wires[v]), count/x.Size(g.Wires[v])
		}
		product := rational(arith.One)
		for _, o := range operands {
			product = x.multiply(product, o.entries[index(o.vars)])
		}
		table[index(kept)] = x.add(table[index(kept)], product)
	}
	return table
}
