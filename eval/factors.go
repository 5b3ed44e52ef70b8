package eval

// This file gives a diagram as a product of tables on separate wires.

import (
	"context"

	"sdc/diagram"
	"sdc/eval/ir"
)

// Factors emits tables whose product is d, which is not signed and has at least one wire. There is one for each
// group of wires that nothing joins to the others. A group has their positions among the inputs and then the outputs.
func (em *Emitter) Factors(ctx context.Context, d *diagram.Diagram, zero Zero) (tables []*ir.Value, groups [][]diagram.Var, err error) {
	tables, err = em.compile(ctx, zero, func(c *compiler) (f *form, steps []*step) {
		f = c.formOf(d)
		var parts []*form
		parts, groups = c.separate(f)
		for _, part := range parts {
			steps = append(steps, c.table(part))
		}
		return f, steps
	})
	return tables, groups, err
}

// separate returns a form for each group of ports that factors or equalities connect. The first has the scalars.
func (c *compiler) separate(f *form) (parts []*form, groups [][]Var) {
	joined := newClasses(len(f.sizes))
	for i, v := range f.ports {
		diagram.Unite(joined, Var(i), v)
	}
	for _, part := range f.factors {
		for _, v := range part.vars {
			diagram.Unite(joined, part.vars[0], v)
		}
	}
	group, local := make([]int, len(f.sizes)), make([]Var, len(f.sizes))
	for v := range Var(len(f.sizes)) {
		if head := joined.find(v); head == v {
			group[v], parts, groups = len(parts), append(parts, &form{network: network{product: productOf()}}), append(groups, nil)
		} else {
			group[v] = group[head]
		}
		part := parts[group[v]]
		local[v], groups[group[v]] = Var(len(part.sizes)), append(groups[group[v]], v)
		part.sizes, part.ports = append(part.sizes, f.sizes[v]), append(part.ports, local[f.ports[v]])
	}
	parts[0].scale = f.scale
	for _, factor := range f.factors {
		part := parts[0]
		if len(factor.vars) > 0 {
			part = parts[group[factor.vars[0]]]
		}
		part.factors = append(part.factors, c.through(factor, local))
	}
	return parts, groups
}
