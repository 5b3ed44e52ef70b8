package expand

// This file turns a query on a model with rolled loops into factors: mechanisms, conditions and targets alike are
// something on a few variables, for all values of some indices. roll.go arranges those into scans.

import (
	"slices"

	"sdc/diagram"
	"sdc/typecheck/typed"
)

// A factor is an edge, or a target, for each value of its axes.
type factor struct {
	axes    []axis
	in, out []typed.Ref
	// diagram expands the edge, once the indices have their values. It is nil for a target, which has one of in.
	diagram func() *diagram.Diagram
	// position is where a target stands among all the targets, or a known point among its positions.
	position typed.Linear
	// known is set if the factor only says that a variable has some value, which is never missing.
	known *series
	// bundles are what a scan gives, after out.
	bundles []output
}

// An axis is free while its span has several values. Inside a scan it has the value of the first step.
type axis struct {
	index *typed.Index
	typed.Span
	loop *diagram.Loop
}

// A series has a position on a wire for each variable of a range.
type series struct {
	box       *diagram.Box
	positions []float64
	gaps      bool
}

func (f *factor) axisOf(index *typed.Index) *axis {
	return &f.axes[slices.IndexFunc(f.axes, func(a axis) bool { return a.index == index })]
}

func (f *factor) isFree(index *typed.Index) bool { return index != nil && f.axisOf(index).Len() > 1 }

// region returns the members that a reference of f reaches.
func (f *factor) region(ref typed.Ref) typed.Region {
	return ref.Region(nil, func(index *typed.Index) typed.Span { return f.axisOf(index).Span })
}

// over returns f with another span for one index.
func (f *factor) over(index *typed.Index, span typed.Span) *factor {
	part := *f
	part.axes = slices.Clone(f.axes)
	part.axisOf(index).Span = span
	return &part
}

func (f *factor) ports() []typed.Ref { return slices.Concat(f.out, f.in) }

// A roller makes the diagram of one query.
type roller struct {
	*expander
	e       *typed.Expr
	factors []*factor
	// ordered is set unless the targets may come in any order.
	ordered bool
	// variables counts those of the model, and those made here.
	variables int
	// outside is how many of the cursors are those of loops round the query, and scans has those being made.
	outside int
	scans   []firstStep
}

// rolledQuery returns the joint diagram of a query as a net of scans, or nil if the model must be written out.
func (x *expander) rolledQuery(e *typed.Expr, t *template, q *typed.Query, conditions []typed.Condition, states []*diagram.Diagram) *diagram.Diagram {
	defer t.enter(x)()
	if x.unrolled && t.Size() >= diagram.Limit { // it cannot be written out, but it can still be sampled
		x.unrolled = false
		defer func() { x.unrolled = true }()
	}
	return x.tryRolled(func() *diagram.Diagram {
		r := &roller{expander: x, e: e, ordered: !q.Marginals, variables: q.Model.Variables, outside: len(x.cursors)}
		require(len(q.Model.Inners) == 0 || !q.All && !slices.ContainsFunc(q.Model.Inners, exposes))
		r.mechanisms(t, q.Model.Steps, nil, nil)
		for _, c := range conditions {
			if c.Role != typed.Observe {
				r.cut(c.Vars)
			}
		}
		for i, c := range conditions {
			r.condition(c, states[i])
		}
		r.passKnown(conditions)
		if q.All {
			r.allTargets(q.Model)
		} else {
			r.targets(q.Targets)
		}
		g, outputs := r.net(r.factors, r.singles(q.In), nil)
		for _, o := range outputs {
			if g.Out = append(g.Out, o.v); q.Marginals {
				g.Members = append(g.Members, o.Members)
			}
		}
		if q.Marginals {
			return diagram.Net(g)
		}
		return diagram.Spread(diagram.Net(g))
	})
}

func exposes(inner typed.Inner) bool { return inner.Exposed != nil }

// require gives up on rolling unless something holds.
func require(holds bool) {
	if !holds {
		panic(irregular{})
	}
}

// mechanisms adds the factors of some steps, inside loops that have some axes and lets.
func (r *roller) mechanisms(t *template, steps []typed.Step, axes []axis, lets []typed.Let) {
	for _, step := range steps {
		if loop := step.Loop; loop != nil {
			r.mechanisms(t, loop.Steps, append(slices.Clip(axes), axis{index: loop.Index, Span: loop.Span}), slices.Concat(lets, loop.Lets))
			continue
		}
		r.factors = append(r.factors, &factor{axes: axes, in: step.In, out: step.Out, diagram: func() *diagram.Diagram {
			if !step.Varies {
				return t.fixed[step.Of]
			}
			r.bindAll(lets)
			return r.expr(step.Of)
		}})
	}
}

// singles returns a reference to each variable of some ranges.
func (r *roller) singles(ranges []typed.Range) (refs []typed.Ref) {
	for _, each := range ranges {
		require(each.Path == nil && len(refs)+each.Region.Size() <= mostSingles)
		for at := range each.Region.Each {
			refs = append(refs, typed.RefTo(each.Family, at))
		}
	}
	return refs
}

// mostSingles is how many variables one part of a query may need one by one, for rolling to be worth trying.
const mostSingles = 1 << 16

// along returns a factor on the members of a range, for each block that has some. Their positions count from first.
func along(members typed.Range, first int) (factors []*factor) {
	require(members.Path == nil)
	for _, part := range members.Family.Parts(members.Region) {
		f, ref := &factor{position: typed.Linear{Constant: first}}, typed.Ref{Family: members.Family}
		for d, span := range part {
			index, stride := &typed.Index{Whole: true}, members.Region[d+1:].Size()
			f.axes, ref.Index = append(f.axes, axis{index: index, Span: span}), append(ref.Index, typed.Subscript{Loop: index})
			f.position.Constant -= stride * members.Region[d].From
			f.position.Terms = append(f.position.Terms, typed.Term{Index: index, Stride: stride})
		}
		f.in = []typed.Ref{ref}
		factors = append(factors, f)
	}
	return factors
}

// wireOf returns the wire of the first variable that a reference of f reaches, and the number of that.
func wireOf(f *factor, ref typed.Ref) (*diagram.Wire, int) {
	number, block := ref.Family.Find(typed.Single(f.region(ref).Corner()))
	t := ref.Family.Blocks[block].Type
	require(len(t) == 1)
	return t[0], number
}

// private returns a new variable for each value of the axes of f.
func (r *roller) private(f *factor, w *diagram.Wire) typed.Ref {
	ref := typed.Ref{Family: &typed.Family{Rank: len(f.axes), Blocks: []typed.Block{{Type: diagram.Type{w}}}, First: r.variables}}
	for _, a := range f.axes {
		ref.Index = append(ref.Index, typed.Subscript{Loop: a.index})
	}
	ref.Family.Regions.Add(f.region(ref))
	r.variables += f.region(ref).Size()
	return ref
}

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
		values := &series{positions: c.Positions, gaps: slices.Contains(c.Positions, typed.Missing)}
		for _, f := range along(c.Vars[0], 0) {
			r.factors = append(r.factors, r.valued(f, values, c.Role != typed.Observe))
		}
	}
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
	if c.loops == nil && values.positions[c.start] == typed.Missing {
		return diagram.Flip(diagram.Discard(diagram.Type{w}))
	} else if c.loops == nil {
		return r.points.State(w, int(values.positions[c.start]))
	}
	if values.box == nil {
		values.box = positionsOf("data", w, values.positions)
	}
	box := diagram.Box{Name: "datum", Out: diagram.Type{w}}
	if !values.gaps {
		box.Kind = diagram.Function
	}
	return c.read(box, values.box, values.gaps)
}

// passKnown gives a mechanism in a loop its own copy of each argument whose value is known. So a scan need not carry
// past observations, and sequences that share their inputs stay apart.
func (r *roller) passKnown(conditions []typed.Condition) {
	known := map[*typed.Family][]int{}
	for i, c := range conditions {
		if len(c.Positions) > 1 && !slices.Contains(c.Positions, typed.Missing) {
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
				values[i] = &series{positions: conditions[i].Positions}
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

func (r *roller) targets(ranges []typed.Range) {
	position := 0
	for i, members := range ranges {
		for _, earlier := range ranges[:i] { // marginals list a variable once
			require(r.ordered || earlier.Family != members.Family || !earlier.Region.Meets(members.Region))
		}
		r.spend(r.e, i/nodeCost)
		r.factors = append(r.factors, along(members, position)...)
		position += members.Region.Size()
	}
}

// allTargets asks for every variable that has a name, in the order in which they are set.
func (r *roller) allTargets(m *typed.Model) {
	position := 0
	for _, members := range m.Declared {
		if members.Family.Name != "" {
			r.factors = append(r.factors, along(members, position)...)
			position += members.Region.Size()
		}
	}
	r.namedIn(m.Steps, nil, typed.Linear{Constant: position})
}

// namedIn asks for the named variables that some steps set, the first of which is at a position.
func (r *roller) namedIn(steps []typed.Step, axes []axis, position typed.Linear) {
	for _, step := range steps {
		if loop := step.Loop; loop != nil {
			each := namedCount(loop.Steps)
			round := typed.Linear{Constant: -loop.From, Terms: []typed.Term{{Index: loop.Index, Stride: 1}}}
			r.namedIn(loop.Steps, append(slices.Clip(axes), axis{index: loop.Index, Span: loop.Span}), position.Plus(each, round))
			position.Constant += each * loop.Len()
		}
		for k, ref := range step.Out {
			if ref.Family.Name != "" {
				r.factors = append(r.factors, &factor{axes: axes, in: step.Out[k : k+1], position: position})
				position.Constant++
			}
		}
	}
}

func namedCount(steps []typed.Step) (count int) {
	for _, step := range steps {
		if step.Loop != nil {
			count += step.Loop.Len() * namedCount(step.Loop.Steps)
		}
		for _, ref := range step.Out {
			if ref.Family.Name != "" {
				count++
			}
		}
	}
	return count
}
