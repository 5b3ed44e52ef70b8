package eval

// This file splits the body of a scan into parts that can run apart, so that no message carries all of them at once.

import (
	"slices"

	"sdc/diagram"
)

// A scanPart is a scan, and the ports of its diagram to which its variables and bundles are attached.
type scanPart struct {
	scan
	inPorts, sharedPorts, outPorts, bundlePorts []Var
}

// scanParts returns a scan for each group of the body's factors that carried variables connect. So a factor on
// shared variables alone is a plate of its own.
func scanParts(d *diagram.Diagram, body *form) (parts []*scanPart) {
	carried, inputs := d.Loop.Carried, len(d.In)
	in, shared, out := body.ports[:carried], body.ports[carried:inputs], body.ports[inputs:][:carried]
	newPart := func(factors ...factor) *scanPart {
		parts = append(parts, &scanPart{scan: scan{steps: d.Loop, sizes: body.sizes, factors: factors}})
		return parts[len(parts)-1]
	}
	if d.Out.Bundled() || !distinctFrom(shared, slices.Concat(in, out)) {
		p := newPart(body.factors...)
		p.attach(d, body, func(Var) bool { return true })
		given := body.ports[inputs+carried:]
		for i, w := range d.Out[carried:] {
			p.bundles, given = append(p.bundles, given[:len(w.Of)]), given[len(w.Of):]
			p.bundlePorts = append(p.bundlePorts, Var(inputs+carried+i))
		}
		return parts
	}

	joined := newClasses(len(body.sizes))
	for i, v := range in {
		diagram.Unite(joined, v, out[i])
	}
	carriedBy := func(f factor) []Var {
		return slices.DeleteFunc(slices.Clone(f.vars), func(v Var) bool { return slices.Contains(shared, v) })
	}
	for _, f := range body.factors {
		vars := carriedBy(f)
		for _, v := range vars {
			diagram.Unite(joined, vars[0], v)
		}
	}
	byClass := map[Var]*scanPart{}
	for _, v := range in {
		if class := joined.find(v); body.sizes[v] > 1 && byClass[class] == nil {
			byClass[class] = newPart()
		}
	}
	for _, f := range body.factors {
		if vars := carriedBy(f); len(vars) == 0 {
			newPart(f)
		} else {
			p := byClass[joined.find(vars[0])]
			p.factors = append(p.factors, f)
		}
	}
	for _, p := range parts {
		touched := varsOf(p.factors)
		p.attach(d, body, func(v Var) bool { return byClass[joined.find(v)] == p || slices.Contains(touched, v) })
	}
	return parts
}

// distinctFrom reports whether vars differ from one another, and from some others.
func distinctFrom(vars, others []Var) bool {
	return len(distinct(vars)) == len(vars) && !slices.ContainsFunc(vars, func(v Var) bool { return slices.Contains(others, v) })
}

// attach gives p those carried and shared variables of the body that belong to it.
func (p *scanPart) attach(d *diagram.Diagram, body *form, belongs func(Var) bool) {
	inputs := len(d.In)
	for i, v := range body.ports[:inputs] {
		switch {
		case body.sizes[v] == 1 || !belongs(v):
		case i < d.Loop.Carried:
			p.in, p.inPorts = append(p.in, v), append(p.inPorts, Var(i))
			p.out, p.outPorts = append(p.out, body.ports[inputs+i]), append(p.outPorts, Var(inputs+i))
		default:
			p.shared, p.sharedPorts = append(p.shared, v), append(p.sharedPorts, Var(i))
		}
	}
}
