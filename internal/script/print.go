package script

// This file evaluates what is printed.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval"
	"sdc/internal/source"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

func (c *compiler) print(a *typed.Print) error {
	if c.quiet {
		return nil
	}
	return c.items(a.Items, func(place source.Place, items []Item) { c.present(Result{Place: place, Printed: items}) })
}

// items has some items evaluated and shown when their statement runs.
func (c *compiler) items(items []typed.Item, show func(source.Place, []Item)) error {
	var exprs []*typed.Expr
	for _, item := range items {
		if item.Of != nil {
			exprs = append(exprs, item.Of)
		}
	}
	place := c.place
	return c.expand(printing, nil, exprs, func(e *expansion) error {
		jobs := make([]job, len(items))
		return c.effect("print", e.Diagrams, func() (err error) {
			shown, diagrams := make([]Item, len(items)), e.Diagrams
			for i, item := range items {
				switch {
				case item.Data != nil:
					shown[i] = dataItem(item.Data)
				case item.Of == nil:
					shown[i] = Text(item.Text)
				default:
					if shown[i], err = c.item(item, diagrams[0], &jobs[i]); err != nil {
						return err
					}
					diagrams = diagrams[1:]
				}
			}
			show(place, shown)
			return nil
		})
	})
}

func dataItem(data *typed.Data) *Point {
	p := &Point{slices.Repeat(diagram.Type{data.Wire}, len(data.Values)), make([]int, len(data.Values))}
	for i, position := range data.Values {
		p.Positions[i] = int(position)
	}
	return p
}

// item evaluates the diagram of an item.
func (r *runner) item(item typed.Item, d *diagram.Diagram, j *job) (Item, error) {
	switch {
	case item.Marginals:
		return r.marginals(j, d)
	case r.showsAsPoint(d):
		positions, err := r.point(j, d, printing)
		return &Point{d.Out, positions}, err
	}
	table, err := r.table(j, d, printing)
	return &Value{In: d.In, Out: d.Out, Table: table, Diagram: d, Rounds: len(d.In) > 0 && d.In[0].Kind == diagram.RoundsWire}, err
}

// showsAsPoint reports whether d is a sample, the argmax of a state, or a point too wide for a table.
func (r *runner) showsAsPoint(d *diagram.Diagram) bool {
	if d = d.Unnamed(); d.Op == diagram.OpSpread && d.Parts[0].Op == diagram.OpArgmax {
		d = d.Parts[0]
	}
	switch {
	case len(d.In) > 0 || d.Abstract:
		return false
	case d.Op == diagram.OpArgmax, d.Op == diagram.OpBox && d.Box.Sampled:
		return true
	}
	return typecheck.Affordable(d.Out.Entries(), r.options.Memory) != nil && eval.IsPoint(d)
}
