package script

// This file keeps the values of vars. A large one whose wires fall into independent groups keeps a table for each.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// A held is the boxes that have the value of a var: one, or one for each group of its wires.
type held struct {
	boxes  []*diagram.Box
	groups [][]diagram.Var
}

// set gives a var new boxes, so that what was known of the old ones stays true.
// Only in a loop are the same boxes filled again and again.
func (r *runner) set(a *typed.Set) error {
	p, err := r.prepare(computing, a.Value)
	if err != nil {
		return err
	}
	var one [1]*tensor.Table
	d, tables, groups := p.Diagrams[0], one[:], [][]diagram.Var(nil)
	if p.job.factors != nil || p.job.table == nil && worthSeparating(a, d) {
		tables, groups, err = r.factors(&p.job, d)
	} else {
		tables[0], err = r.table(&p.job, d, computing)
	}
	if err != nil {
		return err
	}
	h := r.vars[a.Var]
	if h == nil || !h.boxes[0].Varies || r.variants == nil || !slices.EqualFunc(h.groups, groups, slices.Equal) {
		h = r.rebox(a, d, groups)
	}
	for i, box := range h.boxes {
		r.slots[box].table = tables[i]
	}
	if a.Declares {
		r.declared(a.Var)
	}
	return nil
}

func worthSeparating(a *typed.Set, d *diagram.Diagram) bool {
	const small = 4096 // entries
	return !a.Signed && d.In.Entries()*d.Out.Entries() > small
}

func (r *runner) factors(j *job, d *diagram.Diagram) (tables []*tensor.Table, groups [][]diagram.Var, err error) {
	if err := plan(r.ctx, &j.factors, r.evaluator.Factors, d, eval.ZeroIsError); err != nil {
		return nil, nil, err
	}
	if tables, err = j.factors.Run(r.ctx); len(tables) > 1 {
		groups = j.factors.Groups
	}
	return tables, groups, err
}

// rebox gives a var empty boxes on the wires of d.
func (r *runner) rebox(a *typed.Set, d *diagram.Diagram, groups [][]diagram.Var) *held {
	if old := r.vars[a.Var]; old != nil && !a.Var.Kept {
		for _, box := range old.boxes {
			delete(r.slots, box)
		}
	}
	h := &held{groups: groups}
	newBox := func(in, out diagram.Type) *diagram.Diagram {
		box := &diagram.Box{Name: a.Var.Name, In: in, Out: out, Varies: r.variants != nil}
		if a.Signed {
			box.Kind = diagram.Extended
		}
		r.slots[box], h.boxes = &slot{}, append(h.boxes, box)
		return diagram.Of(box)
	}
	r.vars[a.Var], a.Var.Kept = h, false
	if groups == nil {
		a.Var.Diagram = newBox(d.In, d.Out)
		return h
	}
	g := diagram.Boundary(d.In, d.Out)
	for _, group := range groups {
		inputs, _ := slices.BinarySearch(group, diagram.Var(len(d.In)))
		in, out := group[:inputs], group[inputs:]
		g.Edges = append(g.Edges, diagram.Edge{Of: newBox(g.TypeOf(in), g.TypeOf(out)), In: in, Out: out})
	}
	a.Var.Diagram = diagram.InParts(a.Var.Name, g)
	return h
}
