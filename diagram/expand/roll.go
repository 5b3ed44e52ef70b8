package expand

// This file arranges factors into scans.
//
// Factors that share variables along a free axis are fused, on one clock. Time is cut wherever one of them starts
// or ends, or something else touches one of their variables. A few steps are peeled from both ends of each stretch,
// so that nothing outside sees a variable inside the scan between them. The body of a scan is its first step,
// arranged in the same way along the remaining axes.

import (
	"maps"
	"slices"

	"sdc/diagram"
	"sdc/typecheck/typed"
)

// A scan looks back at most greatestLag steps, and has at most greatestCarry entries in what it carries and shares.
const (
	greatestLag   = 16
	greatestCarry = 1 << 22
)

// arrange returns factors that have no free axis, among them scans. The boundary is touched from outside.
func (r *roller) arrange(factors []*factor, boundary []typed.Ref) []*factor {
	for {
		var plain, looped []*factor
		for _, f := range factors {
			r.withoutShortAxes(f, func(part *factor) {
				if slices.ContainsFunc(part.axes, func(a axis) bool { return a.Len() > 1 }) {
					looped = append(looped, part)
				} else {
					plain = append(plain, part)
				}
			})
		}
		if looped == nil {
			return plain
		}
		factors = plain
		for _, g := range groupsOf(looped, append(plain[:len(plain):len(plain)], &factor{in: boundary})) {
			factors = append(factors, r.schedule(g)...)
		}
	}
}

// withoutShortAxes calls take on f for each value of those axes that are not worth a loop.
func (r *roller) withoutShortAxes(f *factor, take func(*factor)) {
	r.spend(r.e, 1)
	i := slices.IndexFunc(f.axes, func(a axis) bool { return a.Len() > 1 && a.Len() < diagram.LeastRolled })
	if i < 0 {
		take(f)
		return
	}
	for t := f.axes[i].From; t <= f.axes[i].To; t++ {
		r.withoutShortAxes(f.over(f.axes[i].index, typed.Span{From: t, To: t}), take)
	}
}

// A group is factors with free axes that are joined by shared variables.
type group struct {
	factors []*factor
	// touched are single variables of theirs that something else has too.
	touched []typed.Range
}

func groupsOf(looped, plain []*factor) []*group {
	type reach struct {
		typed.Regions
		factors []diagram.Var
	}
	reaches, parent := map[*typed.Family]*reach{}, make([]diagram.Var, len(looped))
	for i, f := range looped {
		parent[i] = diagram.Var(i)
		for _, ref := range f.ports() {
			region := f.region(ref)
			if region.Size() == 1 {
				continue
			}
			if reaches[ref.Family] == nil {
				reaches[ref.Family] = &reach{}
			}
			all := reaches[ref.Family]
			for k := range all.Meeting(region) {
				diagram.Unite(parent, diagram.Var(i), all.factors[k])
			}
			all.Add(region)
			all.factors = append(all.factors, diagram.Var(i))
		}
	}
	var groups []*group
	of := make([]*group, len(looped))
	for i, f := range looped {
		if of[i] = of[diagram.Root(parent, diagram.Var(i))]; of[i] == nil {
			of[i] = &group{}
			groups = append(groups, of[i])
		}
		of[i].factors = append(of[i].factors, f)
	}
	for _, f := range slices.Concat(plain, looped) {
		for _, ref := range f.ports() {
			if region, all := f.region(ref), reaches[ref.Family]; all != nil && region.Size() == 1 {
				for k := range all.Meeting(region) {
					g := of[all.factors[k]]
					g.touched = append(g.touched, typed.Range{Family: ref.Family, Region: region})
					break
				}
			}
		}
	}
	return groups
}

// schedule returns the scans of a group along one axis, and its steps that are peeled.
func (r *roller) schedule(g *group) (factors []*factor) {
	c := clockFor(g.factors)
	var cuts []int
	for i := range g.factors {
		cuts = append(cuts, c.times(i).From, c.times(i).To+1)
	}
	for _, member := range g.touched {
		w := c.windows[member.Family]
		time := member.Region[w.subscript].From - w.To
		cuts = append(cuts, time, time+1)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	// A value that is known, and read by nothing else, sums to 1.
	idle := len(g.factors) == 1 && g.factors[0].known != nil
	for k, from := range cuts[:len(cuts)-1] {
		to := cuts[k+1] - 1
		var active []int
		for i := range g.factors {
			if times := c.times(i); times.From <= from && from <= times.To {
				active = append(active, i)
			}
		}
		r.spend(r.e, len(g.factors)/nodeCost)
		rolled := typed.Span{From: from + c.lag, To: to - c.lag}
		for time := from; time <= to && active != nil; time++ {
			if time == rolled.From && rolled.Len() > 1 && rolled.Len() >= diagram.LeastRolled/2 {
				if time = rolled.To; !idle {
					factors = append(factors, r.scan(c, active, rolled))
				}
				continue
			}
			for _, i := range active {
				factors = append(factors, c.at(i, time))
			}
		}
	}
	return factors
}

// A track is the members of a family that differ only in their time.
type track struct {
	ref       typed.Ref
	subscript int
	// The members at time + From to time + To are touched.
	typed.Span
}

func (t track) at(time int) typed.Ref {
	ref := typed.Ref{Family: t.ref.Family, Index: slices.Clone(t.ref.Index)}
	ref.Index[t.subscript].Offset = time
	return ref
}

// appendCarry appends the variables that the step at a time takes from the one before.
func appendCarry(refs []typed.Ref, tracks []track, time int) []typed.Ref {
	for _, t := range tracks {
		for offset := t.From; offset < t.To; offset++ {
			refs = append(refs, t.at(time+offset))
		}
	}
	return refs
}

// boundaryOf returns the tracks that some factors carry, and the variables that all their steps share.
func (c *clock) boundaryOf(active []int) (tracks []track, shared []typed.Ref) {
	for _, i := range active {
		f := c.factors[i]
		for _, ref := range f.ports() {
			region := f.region(ref)
			if region.Size() == 1 {
				if member := typed.RefTo(ref.Family, region); !slices.ContainsFunc(shared, func(other typed.Ref) bool { return sameRef(member, other) }) {
					shared = append(shared, member)
				}
				continue
			}
			w := c.windows[ref.Family]
			if w.Len() == 1 {
				continue
			}
			offset := ref.Index[w.subscript].Offset - c.shifts[i]
			t := track{typed.RefTo(ref.Family, region), w.subscript, typed.Span{From: offset, To: offset}}
			if k := slices.IndexFunc(tracks, func(other track) bool { return other.ref.Family == ref.Family && sameRef(other.at(0), t.at(0)) }); k >= 0 {
				tracks[k].Span = widened(tracks[k].Span, offset)
			} else {
				tracks = append(tracks, t)
			}
		}
	}
	return tracks, shared
}

func sameRef(a, b typed.Ref) bool { return a.Family == b.Family && slices.Equal(a.Index, b.Index) }

// scan returns the factor that runs some factors of a clock over a stretch of time.
func (r *roller) scan(c *clock, active []int, times typed.Span) *factor {
	tracks, shared := c.boundaryOf(active)
	in := append(appendCarry(nil, tracks, times.From), shared...)
	loop := &diagram.Loop{Steps: times.Len(), Carried: len(in) - len(shared)}
	var first []*factor
	for _, i := range active {
		f := c.at(i, times.From)
		f.axisOf(c.indices[i]).loop = loop
		first = append(first, f)
	}
	r.scans = append(r.scans, firstStep{loop, c, times.From})
	g, outputs := r.net(first, in, appendCarry(nil, tracks, times.From+1))
	r.scans = r.scans[:len(r.scans)-1]
	require(g.TypeOf(g.In).Entries() <= greatestCarry && slices.Equal(g.TypeOf(g.In[:loop.Carried]), g.TypeOf(g.Out)))
	bundles, groups := r.bundle(loop, outputs)
	for _, o := range outputs {
		g.Out = append(g.Out, o.v)
	}
	d := diagram.Scan(loop, diagram.Net(g), groups...)
	return &factor{in: in, out: appendCarry(nil, tracks, times.To+1), bundles: bundles, diagram: func() *diagram.Diagram { return d }}
}

// An output is a target, or a bundle of them.
type output struct {
	v diagram.Var
	diagram.Members
	// width counts the targets, and along says how they move with each loop round them.
	width int
	along map[*diagram.Loop]diagram.Axis
}

// bundle returns the bundles that a loop makes of the outputs of its body, and how many of those are in each.
// If order matters, a bundle must be all the targets from its first to its last.
func (r *roller) bundle(loop *diagram.Loop, outputs []output) (bundles []output, groups []int) {
	for len(outputs) > 0 {
		b, n := outputs[0], 1
		axis := b.along[loop]
		for ; r.ordered && b.width != axis.Stride; n++ {
			require(n < len(outputs) && outputs[n].Position == b.Position+b.width)
			require(maps.EqualFunc(b.along, outputs[n].along, func(a, b diagram.Axis) bool { return a.Stride == b.Stride }))
			b.width += outputs[n].width
		}
		b.width, b.Axes = b.width*loop.Steps, append([]diagram.Axis{axis}, b.Axes...)
		b.along = maps.Clone(b.along)
		delete(b.along, loop)
		bundles, groups, outputs = append(bundles, b), append(groups, n), outputs[n:]
	}
	return bundles, groups
}
