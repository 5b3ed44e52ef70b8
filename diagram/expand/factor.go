package expand

// This file turns a query on a model with rolled loops into factors: mechanisms, conditions and targets alike are
// something on a few variables, for all values of some indices. roll.go arranges those into scans.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/formula"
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
	// data is set on a real wire. The positions are then its values.
	data *typed.Data
	// running is set in place of the positions if only running tells them.
	running *typed.Condition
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
	// queryScope has the indices round the query.
	queryScope *formula.Scope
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
	scope := x.scope
	defer t.enter(x)()
	if x.unrolled && t.Size() >= diagram.Limit { // it cannot be written out, but it can still be sampled
		x.unrolled = false
		defer func() { x.unrolled = true }()
	}
	return x.tryRolled(func() *diagram.Diagram {
		r := &roller{expander: x, e: e, queryScope: scope, ordered: !q.Marginals, variables: q.Model.Variables, outside: len(x.cursors)}
		require(len(q.Model.Inners) == 0 || !q.All && !slices.ContainsFunc(q.Model.Inners, exposes))
		require(len(q.Model.Steps)+len(conditions) <= max(64, t.Size()/8)) // else little would stay rolled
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
