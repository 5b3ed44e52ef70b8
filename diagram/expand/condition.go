package expand

// This file makes the factors of the conditions of a query on a model with rolled loops.

import (
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// cut has the mechanisms of some variables set others, which nothing reads.
func (r *roller) cut(ranges []typed.Range) {
	for _, members := range ranges {
		require(members.Path == nil)
		r.spend(r.e, len(r.factors)/nodeCost)
		for i := 0; i < len(r.factors); i++ {
			f := r.factors[i]
			for k, ref := range f.out {
				if ref.Family != members.Family || !f.region(ref).Meets(members.Region) {
					continue
				}
				f = r.narrowed(f, ref, members.Region)
				w, _ := wireOf(f, ref)
				f.out = slices.Clone(f.out)
				f.out[k], r.factors[i] = r.private(f, w), f
			}
		}
	}
}

// narrowed returns the part of f in which a reference stays in a region, and adds the other parts as factors.
func (r *roller) narrowed(f *factor, ref typed.Ref, region typed.Region) *factor {
	for d, s := range ref.Index {
		if s.Loop == nil {
			continue
		}
		all := f.axisOf(s.Loop).Span
		inside := typed.Span{From: max(all.From, region[d].From-s.Offset), To: min(all.To, region[d].To-s.Offset)}
		for _, rest := range []typed.Span{{From: all.From, To: inside.From - 1}, {From: inside.To + 1, To: all.To}} {
			if rest.Len() > 0 {
				r.factors = append(r.factors, f.over(s.Loop, rest))
			}
		}
		f = f.over(s.Loop, inside)
	}
	return f
}

// condition adds the factors of a condition, which has a state, or positions, or neither.
func (r *roller) condition(c typed.Condition, state *diagram.Diagram) {
	switch {
	case state != nil && c.Role == typed.Observe:
		r.factors = append(r.factors, &factor{in: r.singles(c.Vars), diagram: func() *diagram.Diagram { return diagram.Flip(state) }})
	case state != nil:
		r.factors = append(r.factors, &factor{out: r.singles(c.Vars), diagram: func() *diagram.Diagram { return state }})
	case c.Positions != nil:
		values := seriesIn(c)
		for _, f := range along(c.Vars[0], 0) {
			r.factors = append(r.factors, r.valued(f, values, c.Role != typed.Observe))
		}
	}
}

func seriesIn(c typed.Condition) *series {
	if c.Data != nil {
		return &series{running: &c, gaps: c.Data.HasGaps()}
	}
	gaps := slices.Contains(c.Positions, typed.Missing) || c.Items != nil && slices.ContainsFunc(c.Items.NumbersAt(c.Positions), math.IsNaN)
	return &series{positions: c.Positions, gaps: gaps, data: c.Items}
}

// valued completes a factor on one variable: it observes that, or sets it, at its position in a series.
func (r *roller) valued(f *factor, values *series, sets bool) *factor {
	w, _ := wireOf(f, f.in[0])
	if !values.gaps {
		f.known = values
	}
	if sets {
		f.in, f.out = nil, f.in
	}
	f.diagram = func() *diagram.Diagram {
		d := r.valueAt(values, w, f.position)
		if sets {
			return d
		}
		return diagram.Flip(d)
	}
	return f
}

func (r *roller) valueAt(values *series, w *diagram.Wire, position typed.Linear) *diagram.Diagram {
	c, _ := r.courseOf(position)
	if values.running != nil { // it follows the indices round the query, which need not be those round the model
		inside := r.scope
		r.scope = r.queryScope
		defer func() { r.scope = inside }()
	}
	switch {
	case values.running != nil && c.loops == nil:
		return r.runningItem(r.e, *values.running, c.start)
	case values.running != nil && values.box == nil:
		point, data := itemBox(w, false), values.running
		values.box = r.define(r.e, seriesOf(&point, len(data.Positions)), Definition{Data: data.Data, First: data.First}).Box
	case c.loops == nil && values.positions[c.start] == typed.Missing:
		return diagram.Flip(diagram.Discard(diagram.Type{w}))
	case c.loops == nil && values.data != nil:
		return realItem(values.data, values.positions[c.start])
	case c.loops == nil:
		return r.points.State(w, int(values.positions[c.start]))
	case values.box == nil && values.data != nil:
		all := seriesOf(&diagram.Box{Name: values.data.Name, Out: diagram.Type{w}}, len(values.positions))
		all.Table, values.box = tensor.New(nil, values.data.NumbersAt(values.positions)), &all
	case values.box == nil:
		values.box = positionsOf("data", w, values.positions)
	}
	return c.read(itemBox(w, values.gaps), values.box, values.gaps)
}

// passKnown gives a mechanism in a loop its own copy of each argument whose value is known. So a scan need not carry
// past observations, and sequences that share their inputs stay apart.
func (r *roller) passKnown(conditions []typed.Condition) {
	known := map[*typed.Family][]int{}
	for i, c := range conditions {
		if len(c.Positions) > 1 && !seriesIn(c).gaps {
			known[c.Vars[0].Family] = append(known[c.Vars[0].Family], i)
		}
	}
	values := make([]*series, len(conditions))
	for _, f := range r.factors {
		for k, ref := range f.in {
			if f.known != nil || len(f.axes) == 0 || known[ref.Family] == nil {
				continue
			}
			region := f.region(ref)
			i := slices.IndexFunc(known[ref.Family], func(i int) bool { return slices.Equal(conditions[i].Vars[0].Region.Meet(region), region) })
			if i < 0 {
				continue
			}
			if i = known[ref.Family][i]; values[i] == nil {
				values[i] = seriesIn(conditions[i])
			}
			w, _ := wireOf(f, ref)
			f.in = slices.Clone(f.in)
			f.in[k] = r.private(f, w)
			copied := &factor{axes: f.axes, in: f.in[k : k+1], position: positionIn(conditions[i].Vars[0].Region, ref)}
			r.factors = append(r.factors, r.valued(copied, values[i], true))
		}
	}
}

// positionIn returns how many members of a region come before the one that a reference names.
func positionIn(region typed.Region, ref typed.Ref) (position typed.Linear) {
	for d, s := range ref.Index {
		subscript := typed.Linear{Constant: s.Offset - region[d].From}
		if s.Loop != nil {
			subscript.Terms = []typed.Term{{Index: s.Loop, Stride: 1}}
		}
		position = position.Plus(region[d+1:].Size(), subscript)
	}
	return position
}
