package eval

// This file hands the finite part of a hybrid network to the rest of the package, and takes it back.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// weighing returns records of one number as a finite factor.
func (c *compiler) weighing(sizes []int, r records, signed bool) factor {
	f := c.factorOf(r.table, sizes, c.proper(sizes, r.batch))
	f.signed, f.infinite = signed, signed
	return f
}

// weigh makes finite factors of the Gaussians that have no real variable left.
func (c *compiler) weigh(h *hybrid) {
	var logs []records
	h.gaussians = slices.DeleteFunc(h.gaussians, func(g gaussian) bool {
		if !g.isWeight() {
			return false
		}
		if g.slots != nil {
			g, _ = c.combine(h, []gaussian{g}, nil, nil, false)
		}
		if last := len(logs) - 1; last >= 0 && slices.Equal(logs[last].batch, g.batch) {
			logs[last].table = c.apply(ir.Add, logs[last].table, g.table)
		} else {
			logs = append(logs, g.records)
		}
		return true
	})
	for _, log := range logs {
		log.table = c.apply(ir.Exp, log.table, nil)
		h.factors = append(h.factors, c.weighing(h.sizes, log, false))
	}
}

// finitePart returns the finite factors of h as a diagram on some inputs and outputs, for the operations on finite
// diagrams to work on. A real variable stands in it as a wire with one value.
func (c *compiler) finitePart(h *hybrid, in, out []Var) *diagram.Diagram {
	a := assembly{network: *h.network.clone(), parts: h.parts}
	a.ports = slices.Concat(in, out)
	wires, made := make(diagram.Type, len(a.ports)), map[int]*diagram.Wire{}
	for i, v := range a.ports {
		if made[h.sizes[v]] == nil {
			made[h.sizes[v]] = &diagram.Wire{Size: h.sizes[v]}
		}
		wires[i] = made[h.sizes[v]]
	}
	d := diagram.Of(&diagram.Box{In: wires[:len(in)], Out: wires[len(in):]})
	d.Signed = h.scale.Frac < 0 || h.scale.IsInf() || slices.ContainsFunc(h.factors, func(f factor) bool { return f.signed })
	c.forms[d] = c.finish(&a)
	return d
}

// setFinitePart replaces the finite factors of h by a diagram on some variables, which are all that it keeps.
func (c *compiler) setFinitePart(h *hybrid, d *diagram.Diagram, vars []Var) {
	sizes := slices.Repeat([]int{1}, len(h.sizes))
	for _, v := range vars {
		sizes[v] = h.sizes[v]
	}
	h.sizes, h.product, h.parts = sizes, productOf(), nil
	c.attachForm(&h.assembly, c.form(d), vars)
	c.mergeJoined(h)
}

// weightsOn returns the finite factors of h, summed over all but some variables.
func (c *compiler) weightsOn(h *hybrid, vars []Var) records {
	every := make([]Var, len(h.sizes))
	for v := range every {
		every[v] = Var(v)
	}
	vars = c.proper(h.sizes, vars)
	table := c.reduced(h.sizes, h.product, vars, every, tensor.Sum)
	return records{table, vars, 1}
}
