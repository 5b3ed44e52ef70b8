// Package draw turns diagrams into pictures.
//
// A diagram is traced, as it was written, into a network of boxes, forks, bends and frames. Package layout
// places the network, and one routine paints it on a medium: a figure.Figure, or a grid of characters.
package draw

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/draw/figure"
	"sdc/internal/draw/layout"
)

// Options say how to draw. The zero value draws bottom to top, with each named part as one box.
type Options struct {
	LeftToRight bool
	// Depth is how many levels of names and queries to open, after the names that stand round every side.
	Depth int
	// Open has names to open at any depth.
	Open []string
	// KeepQuery draws a query as one box even if it is the whole picture.
	KeepQuery bool
	// Library opens calls of the standard library at any depth.
	Library bool
	// DAG draws variables and arrows in place of wires and boxes.
	DAG bool
	// Relations stand between the sides, in turn. The default is ==.
	Relations []ast.Op
	// Labels and Shapes are those that an author gives to names.
	Labels map[string]figure.Label
	Shapes map[string]Shape
	// NoWireLabels leaves out the names of wires.
	NoWireLabels bool
	// Limit is the most boxes and other nodes to draw. The default is 10,000.
	Limit int
}

// ErrTooLarge is part of the error for a diagram that nobody could read.
var ErrTooLarge = errors.New("this diagram is too large to read as a picture")

// Figure draws one diagram, or the sides of a claim.
func Figure(options Options, sides ...*diagram.Diagram) (*figure.Figure, error) {
	p, err := compose(options, paper{options.LeftToRight}.metrics(), sides)
	if err != nil {
		return nil, err
	}
	f := paper{options.LeftToRight}.figure(p, p.length)
	f.Title = title(options, sides)
	return f, nil
}

// Terms draws each term and sign of each side on its own, for a page that breaks them into lines itself.
func Terms(options Options, sides ...*diagram.Diagram) ([][]*figure.Figure, error) {
	const mostStretch = 200 // of a term's wires, to end level with those of the others
	medium := paper{options.LeftToRight}
	pictures, err := drawSides(options, medium.metrics(), sides)
	if err != nil {
		return nil, err
	}
	longest := abreast(slices.Concat(pictures...), 0).length
	figures := make([][]*figure.Figure, len(sides))
	for i, side := range pictures {
		for _, p := range side {
			length := longest
			if options.LeftToRight || p.closed() || longest-p.length > mostStretch {
				length = p.length
			}
			figures[i] = append(figures[i], medium.figure(p, length))
		}
		figures[i][0].Title = title(options, sides[i:i+1])
	}
	return figures, nil
}

// Text draws one diagram, or the sides of a claim, for a terminal.
func Text(options Options, sides ...*diagram.Diagram) (string, error) {
	medium := terminal{options.LeftToRight}
	p, err := compose(options, medium.metrics(), sides)
	if err != nil {
		return "", err
	}
	return medium.text(p)
}

// Sign returns the mathematical form of a script's comparison.
func Sign(relation string) string {
	return cmp.Or(map[string]string{"": "=", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}[relation], relation)
}

// SignBefore returns the sign between a side and the one before it.
func (o Options) SignBefore(side int) string {
	if side > len(o.Relations) {
		return "="
	}
	return Sign(o.Relations[side-1].String())
}

func title(options Options, sides []*diagram.Diagram) string {
	a := newArtist(options, metrics{})
	text := "String diagram of " + a.describe(sides[0])
	for i, side := range sides[1:] {
		text += " " + options.SignBefore(i+1) + " " + a.describe(side)
	}
	return text
}

func compose(options Options, m metrics, sides []*diagram.Diagram) (picture, error) {
	pictures, err := drawSides(options, m, sides)
	if err != nil {
		return picture{}, err
	}
	parts := pictures[0]
	for i, side := range pictures[1:] {
		parts = append(append(parts, m.symbol(shapeRelation, figure.Plain(options.SignBefore(i+1)))), side...)
	}
	return m.line(parts), nil
}

// drawSides draws the terms of each side tidily. If two neighbours then look the same, the claim is about what that
// hides: the wiring, so it draws every copy and swap just as it was written; or else the names round the sides.
func drawSides(options Options, m metrics, sides []*diagram.Diagram) ([][]picture, error) {
	first := newArtist(options, m)
	tidy, err := first.sides(first.openOutermost(sides))
	if err == nil && len(first.models) > 1 {
		first = newArtist(options, m)
		first.namesModels = true
		tidy, err = first.sides(first.openOutermost(sides))
	}
	if err != nil || !anyAlike(tidy) {
		return tidy, err
	}
	for _, literal := range []bool{true, false} {
		a, shown := newArtist(options, m), sides
		if a.literal, a.namesModels = literal, first.namesModels; literal {
			shown = a.openOutermost(sides)
		}
		if pictures, err := a.sides(shown); err == nil && !anyAlike(pictures) {
			return pictures, nil
		}
	}
	return tidy, nil
}

func anyAlike(sides [][]picture) bool {
	for i := 1; i < len(sides); i++ {
		a, b := abreast(sides[i-1], 0), abreast(sides[i], 0)
		if a.width == b.width && a.length == b.length && slices.Equal(a.look(), b.look()) {
			return true
		}
	}
	return false
}

// look describes what is painted, in whatever order that is done.
func (p picture) look() []string {
	var look []string
	for _, m := range p.marks(p.length) {
		look = append(look, fmt.Sprint(m))
	}
	slices.Sort(look)
	return look
}

// An artist draws pictures, within one budget.
type artist struct {
	Options
	metrics
	// literal keeps each copy and swap as it was written.
	literal bool
	// alone is set if the picture is compared with no other.
	alone bool
	// internal has the names that library calls use among themselves.
	internal map[*diagram.Diagram]bool
	// models has those of the queries that are drawn as boxes. If they are several, each box names its own.
	models      map[string]bool
	namesModels bool
	used, steps int
	err         error
}

func newArtist(options Options, m metrics) *artist {
	options.Limit = cmp.Or(options.Limit, 10_000)
	return &artist{Options: options, metrics: m, internal: map[*diagram.Diagram]bool{}, models: map[string]bool{}}
}

func (a *artist) sides(sides []*diagram.Diagram) ([][]picture, error) {
	pictures := make([][]picture, len(sides))
	for i, d := range sides {
		if a.DAG {
			d = a.unrolled(d)
		}
		switch terms := a.terms(d, a.Depth); {
		case a.DAG:
			pictures[i] = []picture{a.dag(d)}
		case len(sides) > 1 && d.Op == diagram.OpNumber:
			pictures[i] = []picture{a.symbol(shapeSign, figure.Plain(number(d.Value.Float())))}
		default:
			a.alone = len(sides) == 1 && len(terms) == 1
			pictures[i] = a.summands(terms)
		}
	}
	return pictures, a.err
}

// spend counts work, and reports whether it may go on.
func (a *artist) spend(nodes, steps int) bool {
	a.used, a.steps = a.used+nodes, a.steps+steps
	switch {
	case a.err != nil:
	case a.used > a.Limit:
		a.err = fmt.Errorf("%w: it has more than %d boxes, forks and ends", ErrTooLarge, a.Limit)
	case a.steps > 500*a.Limit:
		a.err = fmt.Errorf("%w: it has too much wiring", ErrTooLarge)
	}
	return a.err == nil
}

// unrolled returns d with every step of its loops.
func (a *artist) unrolled(d *diagram.Diagram) *diagram.Diagram {
	if !d.Rolled || !a.spend(0, int(min(10*d.Weight, math.MaxInt32))) {
		return d
	}
	unrolled, err := diagram.Unroll(d)
	if err != nil {
		a.err = ErrTooLarge
		return d
	}
	return unrolled
}

// fits reports whether there is room for some more nodes, before they are made.
func (a *artist) fits(nodes int) bool {
	defer func() { a.used -= nodes }()
	return a.spend(nodes, 0)
}

func (a *artist) arrange(g *layout.Graph, style layout.Style) bool {
	if a.err == nil {
		if err := layout.Arrange(g, style); err != nil {
			a.err = fmt.Errorf("%w: it has %w", ErrTooLarge, err)
		}
	}
	return a.err == nil
}
