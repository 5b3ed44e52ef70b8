package eval

// This file groups the variables or the tables of a clustered model in other ways, which leave its value the same.

import (
	"fmt"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// merged puts the single variables of m that have one size into one family, so that they share their steps. It uses m up.
func (m *clustered) merged() *clustered {
	var families []family
	moved, bySize := make([]piece, len(m.families)), map[int]int{}
	for i, f := range m.families {
		into, known := bySize[f.size]
		if !known || f.rows > 1 {
			into, families = len(families), append(families, family{0, f.size})
		}
		if f.rows == 1 {
			bySize[f.size] = into
		}
		moved[i] = piece{family: into, first: families[into].rows}
		families[into].rows += f.rows
	}
	move := func(views []view) {
		for i, v := range views {
			views[i] = slices.Clone(v)
			for j, p := range v {
				views[i][j].family, views[i][j].first = moved[p.family].family, moved[p.family].first+p.first
			}
		}
	}
	for _, k := range m.clusters {
		move(k.views)
	}
	move(m.outputs)
	m.families = families
	return m
}

// byShape returns m with some known tables, and a cluster for each. Tables outside loops that have one shape are the rows
// of one cluster, so that a large network takes few steps.
func (c *compiler) byShape(m *clustered, tables []*tensor.Table) *clustered {
	apart := &clustered{scale: m.scale, families: m.families}
	rows, byKey := map[*cluster][]*tensor.Table{}, map[string]*cluster{}
	for _, from := range m.clusters {
		for _, x := range from.tables {
			scope := from.scope(x)
			sizes, families := sizesAt(from.sizes, scope), make([]int, len(scope))
			for i, v := range scope {
				families[i] = from.views[v][0].family
			}
			key := fmt.Sprint(families)
			k := byKey[key]
			if k == nil || from.rows() > 1 {
				k = &cluster{sizes: append(sizes, 0), views: make([]view, len(scope))}
				apart.clusters = append(apart.clusters, k)
			}
			if from.rows() == 1 {
				byKey[key] = k
			}
			for i, v := range scope {
				k.views[i] = append(k.views[i], from.views[v]...)
			}
			k.sizes[k.row()] += from.rows()
			rows[k], tables = append(rows[k], tables[0]), tables[1:]
		}
	}
	for _, k := range apart.clusters {
		x := operand{c.constant(tensor.Concat(rows[k])), newClasses(len(k.views)), one}
		if x.step.entries > entriesAt(k.sizes, x.vars) {
			x.vars = k.along(x.vars...)
		}
		k.tables = []operand{x}
	}
	return apart
}

// writtenOut returns m as one cluster of one row.
func (c *compiler) writtenOut(m *clustered) *clustered {
	flat, k := &clustered{scale: m.scale}, &cluster{}
	first := make([]int, len(m.families))
	for i, f := range m.families {
		if first[i] = len(k.sizes); first[i]+f.rows > diagram.Limit {
			panic(abort{errTooLarge()})
		}
		for range f.rows {
			k.sizes, k.views = append(k.sizes, f.size), append(k.views, view{{family: len(flat.families), rows: 1}})
			flat.families = append(flat.families, family{1, f.size})
		}
	}
	at := func(v view, row int) Var {
		p := v.part(row, 1)[0]
		return Var(first[p.family] + p.first)
	}
	for _, from := range m.clusters {
		for row := range from.rows() {
			for _, x := range from.tables {
				y := operand{step: x.step, scale: one}
				for _, v := range from.scope(x) {
					y.vars = append(y.vars, at(from.views[v], row))
				}
				if len(y.vars) < len(x.vars) {
					y.step = c.row(x.step, c.integer(row), entriesAt(k.sizes, y.vars))
				}
				k.tables = append(k.tables, y)
			}
		}
	}
	for _, v := range m.outputs {
		var written view
		for row := range v.rows() {
			written = append(written, k.views[at(v, row)]...)
		}
		flat.outputs = append(flat.outputs, written)
	}
	k.sizes, flat.clusters, flat.wires = append(k.sizes, 1), []*cluster{k}, m.wires
	return flat
}
