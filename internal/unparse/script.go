package unparse

// This file writes a claim as a script that stands alone: wires, boxes with their tables, lets, rules and a check.

import (
	"slices"
	"strconv"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
)

// A Claim is a comparison, and the rules that are assumed for it.
type Claim struct {
	Left, Right *diagram.Diagram
	Op          ast.Op
	// Within is negative if there is none.
	Within float64
	Rules  []Rule
}

// A Rule is a named equation or inequality.
type Rule struct {
	Name        string
	Left, Right *diagram.Diagram
	Op          ast.Op
}

// Values gives wires their sizes and boxes their tables.
type Values interface {
	Size(*diagram.Wire) int
	// Entries returns the table of a box that is no point, inputs first. If it returns nil,
	// the script leaves the table out and says so.
	Entries(*diagram.Box) []float64
	// Point returns the position of each output of a point.
	Point(*diagram.Box) []int
}

// Script returns a script that declares all that a claim names, and checks it.
func Script(c Claim, values Values) string {
	roots := []*diagram.Diagram{c.Left, c.Right}
	for _, rule := range c.Rules {
		roots = append(roots, rule.Left, rule.Right)
	}
	p := newPrinter()
	p.keepNames = true
	for _, root := range roots {
		p.survey(root)
	}
	wires, boxes := Contents(roots...)
	p.rename(wires, boxes)

	var lines []string
	for _, w := range wires {
		lines = append(lines, p.declareWire(w, values.Size(w)))
	}
	for _, b := range boxes {
		lines = append(lines, p.declareBox(b, values))
	}
	var claims []string
	for _, rule := range c.Rules {
		claims = append(claims, "rule "+p.names.fresh(rule.Name)+" : "+p.comparison(rule.Left, rule.Op, rule.Right))
	}
	check := "check " + p.comparison(c.Left, c.Op, c.Right)
	if c.Within >= 0 {
		check += " within " + numberText(c.Within)
	}
	for _, let := range p.lets {
		lines = append(lines, let.String())
	}
	return strings.Join(slices.Concat(lines, claims, []string{check, ""}), "\n")
}

// rename names wires and boxes. Those whose own names will do choose first.
func (p *printer) rename(wires []*diagram.Wire, boxes []*diagram.Box) {
	for _, plain := range []bool{true, false} {
		for _, w := range wires {
			if source.IsName(w.Name) == plain {
				p.wires[w] = p.names.fresh(w.Name)
			}
		}
		for _, b := range boxes {
			if source.IsName(b.Name) == plain {
				p.boxes[b] = p.names.fresh(wish(b))
			}
		}
	}
}

func (p *printer) comparison(left *diagram.Diagram, op ast.Op, right *diagram.Diagram) string {
	l, r := p.term(left), p.term(right)
	unify(l.in, r.in)
	unify(l.out, r.out)
	return l.String() + " " + op.String() + " " + r.String()
}

func (p *printer) declareWire(w *diagram.Wire, size int) string {
	if w.Labels == nil {
		return "wire " + p.wires[w] + " = " + strconv.Itoa(size)
	}
	labels := make([]string, size)
	for i := range labels {
		labels[i] = source.Quote(w.Labels[i])
	}
	return "wire " + p.wires[w] + " = {" + strings.Join(labels, ", ") + "}"
}

func (p *printer) declareBox(b *diagram.Box, values Values) string {
	if entries := paramEntries(b, values); entries != nil {
		return "param " + p.boxes[b] + " in " + numberText(b.Range[0]) + ".." + numberText(b.Range[1]) + " = " + numberText(entries[0])
	}
	keyword, short, signature := "box", "state", p.signature(b)
	switch b.Kind {
	case diagram.Channel:
		keyword, short = "channel", "dist"
	case diagram.Function:
		keyword, short = "function", "point"
	default:
	}
	switch {
	case b.Signed():
	case len(b.In) == 0 && len(b.Out) > 0:
		keyword, signature = short, p.typeText(b.Out)
	case len(b.In) > 0 && len(b.Out) == 0 && b.Kind == diagram.Plain:
		keyword, signature = "effect", p.typeText(b.In)
	}
	if b.Positive {
		keyword = "positive " + keyword
	}
	head := keyword + " " + p.boxes[b] + " : " + signature
	if b.IsPoint() {
		return head + " = " + p.points(b.Out, values.Point(b))
	}
	entries := values.Entries(b)
	if entries == nil {
		return head + "  # keeps its table, which cannot be written here"
	}
	return head + " = " + newTableWriter(b, values, len(entries)).text(0, entries)
}

// paramEntries returns the value of a scalar param, and nil for any other box.
func paramEntries(b *diagram.Box, values Values) []float64 {
	if b.Range == nil {
		return nil
	}
	return values.Entries(b)
}

func (p *printer) points(t diagram.Type, positions []int) string {
	if len(t) == 0 {
		return "1"
	}
	texts := make([]string, len(t))
	for i, w := range t {
		texts[i] = p.point(w, positions[i])
	}
	return strings.Join(texts, " * ")
}
