package script

// This file evaluates what is printed.

import (
	"sdc/diagram"
	"sdc/eval"
	"sdc/internal/source"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

func (r *runner) print(a *typed.Print) error {
	items := make([]Item, len(a.Items))
	for i := range a.Items {
		item, err := r.item(&a.Items[i])
		if err != nil {
			return err
		}
		items[i] = item
	}
	r.show(Result{Printed: items})
	return nil
}

func (r *runner) item(item *typed.Item) (Item, error) {
	switch {
	case item.Data != nil:
		wires := make(diagram.Type, len(item.Data.Positions))
		for i := range wires {
			wires[i] = item.Data.Wire
		}
		return &Point{wires, item.Data.Positions}, nil
	case item.Of == nil:
		return Text(item.Text), nil
	}
	p, err := r.prepare(printing, item.Of)
	if err != nil {
		return nil, err
	}
	d := p.Diagrams[0]
	switch {
	case item.Marginals:
		return r.marginals(&p.job, d)
	case r.showsAsPoint(d):
		positions, err := r.point(&p.job, d, printing)
		return &Point{d.Out, positions}, err
	}
	table, err := r.table(&p.job, d, printing)
	return &Value{In: d.In, Out: d.Out, Table: table, Diagram: d, Rounds: len(d.In) > 0 && d.In[0].Kind == diagram.RoundsWire}, err
}

// showsAsPoint reports whether d is a sample, the argmax of a state, or a point too wide for a table.
func (r *runner) showsAsPoint(d *diagram.Diagram) bool {
	d = d.Unnamed()
	switch {
	case len(d.In) > 0 || d.Abstract:
		return false
	case d.Op == diagram.OpArgmax, d.Op == diagram.OpBox && r.slots[d.Box].drawn:
		return true
	}
	return typecheck.Affordable(d.Out.Entries(), r.options.Memory) != nil && eval.IsPoint(d)
}

// errImpossible says that the conditions of marginals have no weight.
var errImpossible = &source.Error{Message: "the evidence is impossible: it has probability 0"}

// marginals evaluates the outputs of a query's joint state.
func (r *runner) marginals(j *job, joint *diagram.Diagram) (_ *Marginals, err error) {
	if j.marginals == nil {
		if err := concrete(joint); err != nil {
			return nil, err
		}
		if j.marginals, err = r.evaluator.Marginals(r.ctx, joint); err != nil {
			return nil, err
		}
	}
	tables, evidence, err := j.marginals.Run(r.ctx)
	if err != nil {
		return nil, err
	}
	if evidence.IsZero() {
		return nil, errImpossible
	}
	result := &Marginals{Variables: make([]Marginal, 0, len(tables)), Evidence: evidence}
	listed := make([]bool, len(joint.Net.Wires))
	for i, v := range joint.Net.Out {
		if !listed[v] {
			listed[v] = true
			result.Variables = append(result.Variables, Marginal{joint.Net.NameOf(v), joint.Out[i], tables[i]})
		}
	}
	return result, nil
}
