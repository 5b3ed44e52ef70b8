package unparse

// This file finds what a diagram needs in scope, and makes up names that are valid and not taken.

import (
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/internal/source"
)

// Contents returns the wires and boxes that the source of some diagrams may name, in the order of first use.
func Contents(roots ...*diagram.Diagram) (wires []*diagram.Wire, boxes []*diagram.Box) {
	seen, seenWire, seenBox := map[*diagram.Diagram]bool{}, map[*diagram.Wire]bool{}, map[*diagram.Box]bool{}
	addWires := func(types ...diagram.Type) {
		for _, t := range types {
			for _, w := range t {
				if !seenWire[w] {
					seenWire[w], wires = true, append(wires, w)
				}
			}
		}
	}
	var visit func(...*diagram.Diagram)
	visit = func(parts ...*diagram.Diagram) {
		for _, d := range parts {
			if seen[d] {
				continue
			}
			seen[d] = true
			switch {
			case d.Op == diagram.OpNamed:
				visit(d.Name.Args...)
				addWires(d.Name.Types...)
			case d.Op == diagram.OpNet:
				addWires(d.Net.Wires)
				for _, edge := range d.Net.Edges {
					visit(edge.Of)
				}
			case d.Op == diagram.OpBox && d.Box.Equals != nil:
				visit(d.Box.Equals)
			case len(d.Parts) == 0:
				addWires(d.In, d.Out)
				if d.Box != nil && !seenBox[d.Box] {
					seenBox[d.Box], boxes = true, append(boxes, d.Box)
				}
			}
			visit(d.Parts...)
		}
	}
	visit(roots...)
	return wires, boxes
}

// builtIn has the names that the printer writes, and those that could start a declaration.
const builtIn = "id swap copy discard cap flip merge cup ones norm support repeat argmax logbox log exp inf " +
	"state effect dist point data"

// names is a scope.
type names struct {
	outer *names
	// taken has, for each name in use, the last suffix that was tried on it.
	taken map[string]int
}

func newNames() *names {
	n := &names{taken: map[string]int{}}
	for name := range strings.FieldsSeq(builtIn) {
		n.reserve(name)
	}
	return n
}

func (n *names) inner() *names { return &names{outer: n, taken: map[string]int{}} }

func (n *names) reserve(name string) { n.taken[name] = max(n.taken[name], 1) }

func (n *names) has(name string) bool { return n != nil && (n.taken[name] > 0 || n.outer.has(name)) }

// fresh takes a name as near to a wish as it can: lib.f becomes lib_f, and s[1] becomes s_1.
func (n *names) fresh(wish string) string {
	base := strings.Join(strings.FieldsFunc(wish, func(r rune) bool { return !source.ContinuesName(r) }), "_")
	if !source.IsName(base) {
		base = "x" + base
	}
	name := base
	for n.has(name) {
		n.taken[base] = max(n.taken[base], 1) + 1
		name = base + "_" + strconv.Itoa(n.taken[base])
	}
	n.reserve(name)
	return name
}

// firstName returns the name that a text such as lib.f or obs[3] starts with.
func firstName(text string) string {
	if i := strings.IndexFunc(text, func(r rune) bool { return !source.ContinuesName(r) }); i >= 0 {
		return text[:i]
	}
	return text
}

// isWrittenInPlace reports whether the name of b is the text of a table or a calculation,
// which cannot simply stand where a name does.
func isWrittenInPlace(b *diagram.Box) bool {
	return strings.IndexAny(b.Name, "[{(") == 0 || strings.HasPrefix(b.Name, "load(") || b.Name == "random" ||
		strings.ContainsAny(b.Name, " \t\r\n+-*/%^<>=;⊗∘")
}

// wish returns what b would best be called.
func wish(b *diagram.Box) string {
	switch {
	case !isWrittenInPlace(b):
		return b.Name
	case len(b.In)+len(b.Out) == 0:
		return "number"
	case b.IsPoint():
		return "value"
	}
	return "table"
}
