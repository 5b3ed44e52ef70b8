package eval

// This file has the job that gives a diagram as a product of tables on separate wires.

import (
	"context"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// A FactorsJob gives one table for each group of a diagram's wires that nothing joins to the others.
type FactorsJob struct {
	job
	// Groups has the positions of each group's wires, in order, among the inputs and then the outputs.
	Groups [][]diagram.Var
	tables []*step
	dims   [][]int
}

// Factors prepares tables whose product is d, which is not signed and has at least one wire.
func (e *Evaluator) Factors(ctx context.Context, d *diagram.Diagram, zero Zero) (*FactorsJob, error) {
	j := &FactorsJob{}
	return finished(j, j.prepare(ctx, e, d, zero, func(c *compiler, f *form) []*step {
		var parts []*form
		parts, j.Groups = c.separate(f)
		for _, part := range parts {
			j.tables, j.dims = append(j.tables, c.table(part)), append(j.dims, part.sizes)
		}
		return j.tables
	}))
}

// Run returns the table of each group, which the caller may keep.
func (j *FactorsJob) Run(ctx context.Context) ([]*tensor.Table, error) {
	if err := j.start(ctx, j.program); err != nil {
		return nil, err
	}
	defer j.finish(j.program)
	tables := make([]*tensor.Table, len(j.tables))
	for i, s := range j.tables {
		tables[i] = s.value.Shaped(j.dims[i])
	}
	return tables, nil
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
