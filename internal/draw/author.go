package draw

// This file has what an author may choose: labels, shapes, and which names to open.

import (
	"maps"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/source"
)

// A Shape is an outline that an author can give a box, or a variable of a DAG.
type Shape string

// The shapes. In a DAG, a Box is a decision and a Diamond a utility.
const (
	Box      Shape = "box"
	Dot      Shape = "dot"
	Triangle Shape = "triangle"
	Diamond  Shape = "diamond"
)

// Shapes lists the shapes.
var Shapes = []Shape{Box, Dot, Triangle, Diamond}

// reshape gives a node the shape that an author has chosen for it, if any.
func (n *node) reshape(chosen Shape, d *diagram.Diagram) {
	switch {
	case chosen == Box:
		n.shape = shapeBox
	case chosen == Dot:
		n.shape = shapeDot
	case chosen == Diamond:
		n.shape = shapeDiamond
	case chosen == Triangle && len(d.Out) == 0:
		n.shape = shapeCopoint
	case chosen == Triangle:
		n.shape = shapePoint
	}
}

// nameOf returns the name by which an author speaks of d, or "". That of a query is its model's.
func nameOf(d *diagram.Diagram) string {
	switch {
	case d.Query != nil:
		return d.Query.Model
	case d.Op == diagram.OpNamed:
		return d.Name.Text
	case d.Op == diagram.OpBox:
		return d.Box.Name
	}
	return ""
}

// Check returns an error if the options have a name that is nowhere in the sides.
func (o Options) Check(sides ...*diagram.Diagram) error {
	given := slices.Concat(o.Open, slices.Sorted(maps.Keys(o.Labels)), slices.Sorted(maps.Keys(o.Shapes)))
	if len(given) == 0 {
		return nil
	}
	names := map[string]bool{}
	diagram.Walk(func(d *diagram.Diagram) {
		names[nameOf(d)] = true
		for _, w := range slices.Concat(d.In, d.Out) {
			names[w.Name] = true
		}
		if d.Op == diagram.OpNet && d.Net.NameOf != nil {
			for v := range d.Net.Wires {
				name := d.Net.NameOf(diagram.Var(v))
				names[name], names[familyOf(name)] = true, true
			}
		}
	}, sides...)
	delete(names, "")
	for _, name := range given {
		if !names[name] {
			return source.Place{}.Errorf("nothing in this diagram is named %s", name).WithHint(source.Suggest(name, slices.Values(slices.Sorted(maps.Keys(names)))))
		}
	}
	return nil
}

// familyOf returns the s of s[t].
func familyOf(variable string) string {
	family, _, _ := strings.Cut(variable, "[")
	return family
}
