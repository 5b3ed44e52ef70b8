package eval

// This file has hybrid networks, which have real variables beside the finite ones.
//
// A hybrid network is a finite one times Gaussian factors, whose batch axes are finite variables. Real variables are
// integrated out first (eliminate.go). That leaves weights on finite variables, which the rest of this package sums.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/gauss"
)

// A hybrid is a product, summed and integrated over its private variables. A real variable has size 1.
type hybrid struct {
	assembly
	// dimensions has 0 for a finite variable, and for a real one that has been integrated out.
	dimensions []int
	gaussians  []gaussian
	scans      []realScan
	// quadratic is nil, or the one signed factor that has real variables.
	quadratic *quadratic
}

// A slot says what some columns of a Gaussian or a quadratic stand for: a real variable, or else known numbers.
type slot struct {
	v         Var
	dimension int
	known     *step
	// out marks the outputs of a channel.
	out bool
}

// A gaussian is a factor of package gauss for each value of its batch. Its slots are never changed.
type gaussian struct {
	records
	rows  int
	slots []slot
	// point has the components, if the factor is a point on its one slot.
	point *step
}

// A quadratic is (A z)·(B z), where z is the numbers of its slots and then 1.
type quadratic struct {
	a, b  matrices
	slots []slot
}

func dimensionOf(slots []slot) (n int) {
	for _, s := range slots {
		n += s.dimension
	}
	return n
}

// freeIn returns the distinct variables of some slots.
func freeIn(slots []slot) (vars []Var) {
	for _, s := range slots {
		if s.known == nil && !slices.Contains(vars, s.v) {
			vars = append(vars, s.v)
		}
	}
	return vars
}

func (g gaussian) shape() gauss.Shape { return gauss.Shape{Rows: g.rows, N: dimensionOf(g.slots)} }

// isWeight reports whether g has no real variable left.
func (g gaussian) isWeight() bool {
	return !slices.ContainsFunc(g.slots, func(s slot) bool { return s.known == nil })
}

// newHybrid returns the product of nothing, with a port for each wire.
func (c *compiler) newHybrid(types ...diagram.Type) *hybrid {
	wires := slices.Concat(types...)
	h := &hybrid{assembly: assembly{network: network{c.sizesOf(wires), productOf(), newClasses(len(wires))}}}
	for _, w := range wires {
		h.dimensions = append(h.dimensions, w.Dimension())
	}
	return h
}

func (h *hybrid) clone() *hybrid {
	return &hybrid{
		assembly{*h.network.clone(), slices.Clone(h.joined), slices.Clip(h.parts)},
		slices.Clone(h.dimensions), slices.Clone(h.gaussians), slices.Clone(h.scans), h.quadratic,
	}
}

func (h *hybrid) add(size, dimension int) Var {
	v := h.newVar(size)
	if h.dimensions = append(h.dimensions, dimension); h.joined != nil {
		h.joined = append(h.joined, v)
	}
	return v
}

// catchUp gives h a place for each variable that a clone of it has gained.
func (h *hybrid) catchUp(clone *hybrid) {
	for len(h.sizes) < len(clone.sizes) {
		h.add(1, 0)
	}
}

// reals returns those of vars that are real.
func (h *hybrid) reals(vars []Var) []Var {
	return slices.DeleteFunc(slices.Clone(vars), func(v Var) bool { return h.dimensions[v] == 0 })
}

func (h *hybrid) slotsOf(vars []Var) (slots []slot) {
	for _, v := range vars {
		slots = append(slots, slot{v: v, dimension: h.dimensions[v]})
	}
	return slots
}

func (h *hybrid) dimensionAt(vars []Var) (n int) {
	for _, v := range vars {
		n += h.dimensions[v]
	}
	return n
}

// batch returns the finite variables that the Gaussians depend on.
func (h *hybrid) batch() (vars []Var) {
	for _, g := range h.gaussians {
		vars = append(vars, g.batch...)
	}
	return distinctOf(vars, len(h.sizes))
}

func renamed(vars, to []Var) []Var {
	vars = slices.Clone(vars)
	for i, v := range vars {
		vars[i] = to[v]
	}
	return vars
}

func renamedSlots(slots []slot, to []Var) []slot {
	slots = slices.Clone(slots)
	for i, s := range slots {
		if s.known == nil {
			slots[i].v = to[s.v]
		}
	}
	return slots
}

// takeReals adds the real factors of a part to h, with each variable v as to[v].
func (h *hybrid) takeReals(part *hybrid, to []Var) {
	for _, g := range part.gaussians {
		g.batch, g.slots = renamed(g.batch, to), renamedSlots(g.slots, to)
		h.gaussians = append(h.gaussians, g)
	}
	for _, s := range part.scans {
		s.vars = renamed(s.vars, to)
		h.scans = append(h.scans, s)
	}
	if part.quadratic != nil {
		q := *part.quadratic
		q.a.batch, q.b.batch, q.slots = renamed(q.a.batch, to), renamed(q.b.batch, to), renamedSlots(q.slots, to)
		h.quadratic = &q
	}
}

// include multiplies h by a part, whose ports go to some variables.
func (c *compiler) include(h, part *hybrid, ports []Var) {
	to := slices.Repeat([]Var{-1}, len(part.sizes))
	for i, v := range part.ports {
		if to[v] >= 0 {
			if part.dimensions[v] > 0 && (to[v] == ports[i] || h.joined != nil && h.joined.find(to[v]) == h.joined.find(ports[i])) {
				c.equateTwice(h)
			}
			h.join(to[v], ports[i])
		}
		to[v] = ports[i]
	}
	for v := range to {
		if to[v] < 0 {
			to[v] = h.add(part.sizes[v], part.dimensions[v])
		}
	}
	h.scale, h.parts = c.times(h.scale, part.scale), append(h.parts, part.parts...)
	for _, f := range part.factors {
		h.factors = append(h.factors, c.through(f, to))
	}
	if h.takeReals(part, to); len(h.gaussians)+len(h.factors) > diagram.Limit {
		panic(abort{errTooLarge()})
	}
}

// equateTwice multiplies h by δ(0), which is what comes of making a real variable equal to itself.
func (c *compiler) equateTwice(h *hybrid) {
	zero := c.numbers([]float64{0})
	g := c.realPoint(0, zero, false)
	g.slots, g.point = []slot{{dimension: 1, known: zero.table}}, nil
	h.gaussians = append(h.gaussians, g)
}

// mergeJoined makes one variable of those that have been joined.
func (c *compiler) mergeJoined(h *hybrid) {
	if h.joined == nil {
		return
	}
	c.merge(&h.network, h.joined)
	for v, head := range h.joined {
		if head != Var(v) {
			h.dimensions[v] = 0
		}
	}
	before := *h
	h.gaussians, h.scans, h.joined = nil, nil, nil
	h.takeReals(&before, before.joined)
}

// untied returns vars with no real variable twice. A new one that equals it takes the place of each repeat.
func (c *compiler) untied(h *hybrid, vars []Var) []Var {
	vars, seen := slices.Clone(vars), make([]bool, len(h.sizes))
	for i, v := range vars {
		if n := h.dimensions[v]; n > 0 && seen[v] {
			vars[i] = h.add(1, n)
			identity := c.numbers(diagonal(n, n+1))
			h.gaussians = append(h.gaussians, c.affine(h.sizes, identity, h.slotsOf([]Var{v}), h.slotsOf(vars[i:i+1]), diagram.Affine))
		}
		seen[v] = true
	}
	return vars
}

// diagonal returns a matrix that has 1 where the row and the column agree.
func diagonal(rows, columns int) []float64 {
	entries := make([]float64, rows*columns)
	for i := range min(rows, columns) {
		entries[i*columns+i] = 1
	}
	return entries
}
