package expand

// This file makes the factors of the targets of a query on a model with rolled loops.

import (
	"slices"

	"sdc/typecheck/typed"
)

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
