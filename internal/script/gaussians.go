package script

// This file has the results that have real wires.

import (
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/gauss"
	"sdc/eval/tensor"
)

// A RealPoint is a point with a real wire, or data on one. Numbers has, wire by wire, a position or the components.
// A missing component is NaN.
type RealPoint struct {
	Wires   diagram.Type
	Numbers []float64
}

// Gaussians are the value of a diagram with a real wire at an end. For each value of its finite wires, that is a sum
// of Gaussians or, if it is signed, a quadratic.
type Gaussians struct {
	// Box has the wires, and holds Table.
	Box   *diagram.Box
	Table *tensor.Table
	// Diagram is what was evaluated. It may be nil.
	Diagram *diagram.Diagram
}

func (*RealPoint) item() {}
func (*Gaussians) item() {}

// Each yields each wire with its numbers.
func (p *RealPoint) Each(yield func(*diagram.Wire, []float64) bool) {
	numbers := p.Numbers
	for _, w := range p.Wires {
		n := max(w.Dimension(), 1)
		if !yield(w, numbers[:n:n]) {
			return
		}
		numbers = numbers[n:]
	}
}

// IsPath reports whether p is on one wire, once or many times.
func (p *RealPoint) IsPath() bool {
	return len(p.Wires) > 0 && !slices.ContainsFunc(p.Wires, func(w *diagram.Wire) bool { return w != p.Wires[0] })
}

// Argument returns p as that of a def.
func (p *RealPoint) Argument() Argument {
	return Argument{Table: tensor.New(nil, slices.Clone(p.Numbers)), Out: p.Wires, Like: &diagram.Box{Kind: diagram.Function}}
}

// Argument returns g as that of a def.
func (g *Gaussians) Argument() Argument {
	return Argument{Table: g.Table, In: g.Box.In, Out: g.Box.Out, Like: g.Box}
}

func gaussiansOf(box *diagram.Box, table *tensor.Table) *Gaussians {
	return &Gaussians{Box: box, Table: table}
}

// realItem returns the item of a table that a box on real wires holds.
func realItem(box *diagram.Box, table *tensor.Table) Item {
	if box.IsPoint() {
		numbers, _ := table.Floats()
		return &RealPoint{box.Out.Spread(), numbers}
	}
	return gaussiansOf(box, table)
}

// Finite returns the finite wires, inputs first. There is an entry for each of their values.
func (g *Gaussians) Finite() diagram.Type { return slices.Concat(g.Box.In, g.Box.Out).Finite() }

// Len returns the number of entries.
func (g *Gaussians) Len() int { return int(g.Box.In.Entries() * g.Box.Out.Entries()) }

// Rounds reports whether the first input is the round of a record.
func (g *Gaussians) Rounds() bool { return len(g.Box.In) > 0 && g.Box.In[0].Kind == diagram.RoundsWire }

func (g *Gaussians) record(entry int) *tensor.Table {
	each := g.Table.Len() / g.Len()
	return g.Table.Part(entry*each, (entry+1)*each)
}

// Terms returns the Gaussians of an entry, unless g is signed.
func (g *Gaussians) Terms(entry int) []gauss.Term {
	return gauss.Terms(g.record(entry), g.Box.In.Dimension(), g.Box.Out.Dimension())
}

// Quadratic returns the matrix Q of an entry, if g is signed. The entry is zᵀ Q z, where z has the components and then 1.
func (g *Gaussians) Quadratic(entry int) [][]float64 {
	numbers, _ := g.record(entry).Floats()
	return slices.Collect(slices.Chunk(numbers, g.Box.In.Dimension()+g.Box.Out.Dimension()+1))
}

// IsPlain reports whether a term is its weight times a normal distribution of the outputs, and nothing more.
func IsPlain(t gauss.Term) bool {
	return t.Normal && len(t.Soft)+len(t.Exact)+len(t.Support)+len(t.Slope) == 0
}

// Plain returns the terms of each entry, if all are plain and no input is real. So each mean is one column.
func (g *Gaussians) Plain() (entries [][]gauss.Term, ok bool) {
	if g.Box.Signed() || g.Box.In.Continuous() {
		return nil, false
	}
	for entry := range g.Len() {
		terms := g.Terms(entry)
		if entries = append(entries, terms); slices.ContainsFunc(terms, func(t gauss.Term) bool { return !IsPlain(t) }) {
			return nil, false
		}
	}
	return entries, true
}

// IsWhole reports whether a weight is 1, but for rounding.
func IsWhole(weight tensor.Number) bool {
	const rounding = 1e-9
	return 1-rounding < weight.Float() && weight.Float() < 1+rounding
}

// Points returns the components of each entry in turn, if each is a point.
func (g *Gaussians) Points() (numbers []float64, ok bool) {
	entries, ok := g.Plain()
	for _, terms := range entries {
		if len(terms) != 1 || !IsWhole(terms[0].Weight) || slices.ContainsFunc(slices.Concat(terms[0].Cov...), func(x float64) bool { return x != 0 }) {
			return nil, false
		}
		numbers = append(numbers, slices.Concat(terms[0].Mean...)...)
	}
	return numbers, ok
}

// ComponentNames returns a name for each component of the real wires of some types, such as X.place.
// A wire that stands several times gets primes, or numbers if they would be many.
func ComponentNames(types ...diagram.Type) (names []string) {
	const mostPrimes = 2
	wires := slices.Concat(types...).Reals()
	total, seen := map[*diagram.Wire]int{}, map[*diagram.Wire]int{}
	for _, w := range wires {
		total[w]++
	}
	for _, w := range wires {
		name := w.Name + strings.Repeat("'", min(seen[w], mostPrimes))
		if seen[w]++; total[w] > mostPrimes+1 {
			name = w.Name + "#" + strconv.Itoa(seen[w])
		}
		names = append(names, Components(name, w)...)
	}
	return names
}

// Components returns the name of each component of a variable on a real wire: x, x.place or x[0].
func Components(name string, w *diagram.Wire) []string {
	if w.Axis == nil {
		return []string{name}
	}
	names := make([]string, w.Axis.Size)
	for i := range names {
		if names[i] = name + "." + w.Axis.Label(i); w.Axis.Labels == nil {
			names[i] = name + "[" + w.Axis.Label(i) + "]"
		}
	}
	return names
}

// realItem evaluates a diagram with a real wire at an end.
func (r *runner) realItem(d *diagram.Diagram, j *job) (Item, error) {
	if box := d.Unnamed().Box; box != nil && !box.Abstract && box.Form == diagram.AsPoint { // it may have a missing component
		return realItem(&diagram.Box{Out: d.Out, Kind: diagram.Function}, r.slots.Table(box)), nil
	}
	if eval.IsPoint(d) {
		if err := plan(r.ctx, &j.point, r.evaluator.Point, d, printing.zero); err != nil {
			return nil, err
		}
		table, err := j.point.Numbers(r.ctx)
		if err != nil {
			return nil, err
		}
		return realItem(&diagram.Box{Out: d.Out, Kind: diagram.Function}, table), nil
	}
	table, err := r.table(j, d, printing)
	if err != nil {
		return nil, err
	}
	return &Gaussians{diagram.Holding("", d, table.Len()), table, d}, nil
}

// SplitMean returns b and A of a normal term, whose mean is A x + b. A is nil if there is no real input.
func SplitMean(t gauss.Term) (mean []float64, slopes [][]float64) {
	for _, row := range t.Mean {
		last := len(row) - 1
		if mean = append(mean, row[last]); last > 0 {
			slopes = append(slopes, row[:last])
		}
	}
	return mean, slopes
}

// Weights returns those of all the terms of some entries.
func Weights(entries [][]gauss.Term) *tensor.Table {
	var weights []tensor.Number
	for _, t := range slices.Concat(entries...) {
		weights = append(weights, t.Weight)
	}
	return tensor.FromNumbers(nil, weights)
}

// Moments returns the mean and the covariance of a marginal on a real wire.
func (m Marginal) Moments() (mean []float64, cov [][]float64) {
	numbers, _ := m.Table.Floats()
	n := m.Wire.Dimension()
	return numbers[:n:n], slices.Collect(slices.Chunk(numbers[n:], n))
}
