package report

// This file shows the steps of a proof as a chain of pictures.

import (
	"fmt"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/draw"
	"sdc/internal/draw/figure"
	"sdc/internal/script"
)

const mostSteps, sameDiagram = 24, "the same diagram"

// A link is a diagram, with the sign and the reason that join it to the one before.
type link struct {
	sign, reason string
	to           *diagram.Diagram
}

// chainOf goes from the first side of a claim, through its steps, to the last.
func chainOf(c *script.Claim) []link {
	chain := []link{{to: c.Sides[0]}}
	for _, s := range c.Steps[:min(len(c.Steps), mostSteps)] {
		chain = append(chain, link{draw.Sign(s.Relation), s.Title(), s.After})
	}
	last := link{"=", sameDiagram, c.Sides[len(c.Sides)-1]}
	switch {
	case !c.Verdict.OK():
		last.sign, last.reason = draw.Sign(c.Relation)+"?", "not shown"
	case len(c.Steps) > mostSteps:
		last.sign, last.reason = draw.Sign(c.Relation), "further steps"
	}
	return append(chain, last)
}

// steps draws the chain of a claim. It leaves out a step of mere wiring that changes nothing in the picture.
func (r *reporter) steps(m *markup, c *script.Claim) {
	m.raw(`<div class="chain">`)
	var previous []*figure.Figure
	for _, l := range chainOf(c) {
		wide, narrow := r.draw(draw.Options{}, l.to)
		terms := slices.Concat(wide...)
		if terms != nil && slices.EqualFunc(terms, previous, (*figure.Figure).LooksLike) &&
			(l.reason == sameDiagram || strings.HasPrefix(l.reason, "wiring")) {
			continue
		}
		previous = terms
		because := make([]markup, 1)
		if sign := &because[0]; l.sign != "" {
			sign.raw(`<span class="because">`)
			sign.element(`span class="relation"`, l.sign)
			sign.element("small", l.reason)
			sign.raw("</span>")
		}
		m.drawings(because, wide, narrow)
	}
	m.raw("</div>")
	if left := len(c.Steps) - mostSteps; left > 0 {
		m.note(fmt.Sprintf("%d more steps are left out.", left))
	}
}
