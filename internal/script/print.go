package script

// This file evaluates what is printed.

import (
	"cmp"
	"slices"
	"strconv"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/formula"
	"sdc/eval/tensor"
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
	known := make([]Item, len(items))
	for i, item := range items {
		if item.Of != nil {
			exprs = append(exprs, item.Of)
		} else if item.Data != nil {
			values, ok, err := formula.Values(c.ctx, item.Data, c.scope, &source.Site{Place: c.place, Caller: c.called.caller})
			if err != nil || !ok {
				return cmp.Or(err, errIrregular)
			}
			known[i] = dataItem(item.Data, values)
		}
	}
	place := c.place
	return c.expand(printing, nil, exprs, func(e *expansion) error {
		jobs := make([]job, len(items))
		estimates := estimatesIn(e.Diagrams)
		sayApproximate := c.sayingApproximate(estimates)
		return c.effect("print", slices.Concat(e.Diagrams, estimates), func() (err error) {
			sayApproximate()
			shown, diagrams := make([]Item, len(items)), e.Diagrams
			for i, item := range items {
				switch {
				case item.Data != nil:
					shown[i] = known[i]
				case item.Fit != nil:
					shown[i] = c.fitItem(c.fits[item.Fit])
				case item.Of == nil:
					shown[i] = Text(item.Text)
				default:
					if shown[i], err = c.item(diagrams[0], &jobs[i]); err != nil {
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

// dataItem returns data on a wire as a point, and numbers as a signed effect on their items.
func dataItem(data *typed.Data, values []float64) Item {
	if data.Wire != nil && data.Wire.Kind == diagram.RealWire {
		return &RealPoint{slices.Repeat(diagram.Type{data.Wire}, len(values)), data.NumbersAt(values)}
	}
	if data.Wire == nil && len(values) > 0 {
		items := &diagram.Wire{Name: "item", Kind: diagram.RoundsWire, Size: len(values), Labels: make([]string, len(values))}
		for i := range values {
			items.Labels[i] = strconv.Itoa(i + 1)
		}
		box := &diagram.Box{Name: data.Name, In: diagram.Type{items}, Kind: diagram.Extended, Table: tensor.New([]int{len(values)}, values)}
		return &Value{In: box.In, Table: box.Table, Diagram: diagram.Of(box), Rounds: true}
	}
	p := &Point{slices.Repeat(diagram.Type{data.Wire}, len(values)), make([]int, len(values))}
	for i, position := range values {
		p.Positions[i] = int(position)
	}
	return p
}

// item evaluates the diagram of an item.
func (r *runner) item(d *diagram.Diagram, j *job) (Item, error) {
	switch box := d.Unnamed().Box; {
	case box != nil && box.Posterior != nil:
		return marginalsOf(box.Posterior, r.slots.Table(box)), nil
	case d.HasRealEnd():
		return r.realItem(d, j)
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
