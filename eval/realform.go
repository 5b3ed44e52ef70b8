package eval

// This file gives hybrid networks to diagrams with real wires. A diagram is a sum of them, which has one term unless
// it is signed.

import (
	"slices"

	"sdc/diagram"
)

// hasRealEnd reports whether some input or output of d is real.
func hasRealEnd(d *diagram.Diagram) bool {
	return d.Continuous && (d.In.Continuous() || d.Out.Continuous())
}

// integrated returns the form of a composite that has real wires inside it only.
func (c *compiler) integrated(d *diagram.Diagram) *form {
	var terms []*diagram.Diagram
	for _, term := range c.realComposite(d, nil) {
		for _, h := range c.expected(term) {
			if len(terms) == 0 && !d.Signed {
				return c.finish(&h.assembly)
			}
			terms = append(terms, c.finitePart(h, h.ports[:len(d.In)], h.ports[len(d.In):]))
		}
	}
	return c.form(diagram.Sum(nil, terms...))
}

// hybrids returns the terms of d, which the caller may change. Known is nil, or has for each port the components of a
// point on it, or nil. The terms then have that point in them, and a port of no dimension in that place.
func (c *compiler) hybrids(d *diagram.Diagram, known []*step) (terms []*hybrid) {
	for _, term := range c.sharedHybrids(d, known) {
		terms = append(terms, term.clone())
	}
	return terms
}

// sharedHybrids is hybrids for a caller that changes nothing. A box or a loop may ignore what is known.
func (c *compiler) sharedHybrids(d *diagram.Diagram, known []*step) (terms []*hybrid) {
	general := !slices.ContainsFunc(known, func(s *step) bool { return s != nil })
	if terms = c.realForms[d]; general && terms != nil {
		return terms
	}
	if general {
		known = make([]*step, len(d.In)+len(d.Out))
	}
	if c.deeper(func() { terms = c.newHybrids(d, known) }); general {
		c.realForms[d] = terms
	}
	for _, term := range terms {
		c.weight += 200 * float64(len(term.sizes)+len(term.gaussians))
	}
	return terms
}

func (c *compiler) newHybrids(d *diagram.Diagram, known []*step) []*hybrid {
	if !hasRealEnd(d) {
		return c.realComposite(d, known)
	}
	switch d.Op {
	case diagram.OpSum:
		return c.realSum(d, known)
	case diagram.OpNorm:
		return []*hybrid{c.realNorm(d, known)}
	case diagram.OpSupport:
		return []*hybrid{c.realSupport(d, known)}
	case diagram.OpLogBox:
		return c.realLogBox(d, known)
	case diagram.OpExp:
		return []*hybrid{c.realExp(d.Site, c.hybrids(d.Parts[0], known))}
	case diagram.OpArgmax:
		return []*hybrid{c.realArgmax(d, known)}
	case diagram.OpCollapse:
		return []*hybrid{c.collapse(d, known)}
	case diagram.OpQuotient:
		return c.hybrids(diagram.Par(d.Parts[0], diagram.Quotient(d.Site, diagram.Number(1), d.Parts[1])), known)
	case diagram.OpSumOver, diagram.OpSpread:
		return c.hybrids(c.unrolled(d), known)
	default:
		return c.realComposite(d, known)
	}
}

// staysClosedAmongReals is staysClosed for a part of a diagram with real wires. Points must be able to reach all that
// has a real end.
func (c *compiler) staysClosedAmongReals(d *diagram.Diagram) bool {
	if hasRealEnd(d) {
		return d.Loop != nil || d.Op == diagram.OpSpread || isLongRepeat(d)
	}
	return c.staysClosed(d)
}

func isLongRepeat(d *diagram.Diagram) bool {
	return d.Op == diagram.OpRepeat && d.Count >= diagram.LeastRolled
}

// realGraph returns d opened as far as its atoms and the parts that stay closed.
func (c *compiler) realGraph(d *diagram.Diagram) *diagram.Graph {
	if c.staysClosedAmongReals(d) && (hasRealEnd(d) || d.Loop != nil) || d.Op.IsAtom() {
		g := diagram.Boundary(d.In, d.Out)
		g.Edges = []diagram.Edge{{Of: d, In: g.In, Out: g.Out}}
		return g
	}
	g, err := diagram.Open(d, c.staysClosedAmongReals)
	if err != nil {
		panic(abort{errTooLarge()})
	}
	return g
}

// A gathering is a hybrid network that is being put together from the edges of a graph.
type gathering struct {
	*hybrid
	// values has the components of each variable of the graph that is known to be at a point.
	values []*step
	// signed has the terms of the one part that may have several, and signedAt its ports.
	signed   []*hybrid
	signedAt []Var
}

func (c *compiler) realComposite(d *diagram.Diagram, known []*step) []*hybrid {
	g := c.realGraph(d)
	all := &gathering{hybrid: c.newHybrid(g.Wires), values: make([]*step, len(g.Wires))}
	all.ports = slices.Concat(g.In, g.Out)
	if g.Redundant {
		c.equateTwice(all.hybrid)
	}
	for i, value := range known {
		if v := all.ports[i]; value != nil {
			all.gaussians = append(all.gaussians, c.realPoint(v, records{value, nil, all.dimensions[v]}, false))
			all.ports[i], all.values[v] = all.add(1, 0), value
		}
	}
	// Points come first, wherever they are written, so that they can move inside the other parts.
	for _, points := range [2]bool{true, false} {
		for _, e := range g.Edges {
			if isPointAtom(e.Of) == points {
				c.gatherPart(all, e.Of, slices.Concat(e.In, e.Out))
			}
		}
	}
	terms := []*hybrid{all.hybrid}
	if all.signed != nil {
		if terms = nil; len(all.signed)*len(all.sizes) > diagram.Limit {
			panic(abort{errTooLarge()})
		}
		for _, term := range all.signed {
			terms = append(terms, all.clone())
			c.include(terms[len(terms)-1], term, all.signedAt)
		}
	}
	for _, term := range terms {
		c.mergeJoined(term)
		c.applyRealPoints(term)
	}
	return terms
}

func isPointAtom(d *diagram.Diagram) bool {
	return len(d.In) == 0 && (d.Op == diagram.OpArgmax || d.Op == diagram.OpBox && d.Box.IsPoint())
}

// gatherPart adds the factors of a part at some ports.
func (c *compiler) gatherPart(all *gathering, d *diagram.Diagram, ports []Var) {
	if !hasRealEnd(d) {
		c.attach(&all.assembly, d, ports)
		return
	}
	terms := c.partAt(d, stepsAt(all.values, ports))
	if len(terms) > 1 {
		all.signed, all.signedAt = terms, ports
		return
	}
	before := len(all.gaussians)
	c.include(all.hybrid, terms[0], ports)
	for _, g := range all.gaussians[before:] {
		if g.point != nil && int(g.slots[0].v) < len(all.values) && all.values[g.slots[0].v] == nil {
			all.values[g.slots[0].v] = g.point
		}
	}
}

// partAt returns the terms of an atom or a loop, into which some points move if that is of use.
func (c *compiler) partAt(d *diagram.Diagram, known []*step) []*hybrid {
	switch {
	case d.Op == diagram.OpScan || d.Op == diagram.OpRepeat:
		return c.scanHybrids(d, known)
	case d.Op != diagram.OpBox:
		return c.sharedHybrids(d, known)
	case d.Box.Curve != nil || d.Box.Form == diagram.Affine && len(d.In) > 0 && known[0] != nil:
		return []*hybrid{c.realBox(d.Box, known)}
	case c.realBoxes[d.Box] == nil:
		c.realBoxes[d.Box] = []*hybrid{c.realBox(d.Box, make([]*step, len(known)))}
	}
	return c.realBoxes[d.Box]
}

// inputsKnown returns what is known of the inputs of d alone.
func inputsKnown(d *diagram.Diagram, known []*step) []*step {
	return append(slices.Clone(known[:len(d.In)]), make([]*step, len(d.Out))...)
}
