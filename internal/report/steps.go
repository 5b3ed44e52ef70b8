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

const mostSteps, sameDiagram = 12, "the same diagram"

// A link is a diagram, with the sign and the reason that join it to the one before.
type link struct {
	sign, reason string
	to           *diagram.Diagram
}

// chainOf goes forwards from the left side of a claim, then backwards to the right. The steps of a claim
// with more sides belong to different parts of it, so they are only listed.
func chainOf(c *script.Claim) []link {
	steps := c.Steps[:min(len(c.Steps), mostSteps)]
	var chain []link
	if len(c.Sides) > 2 {
		for _, s := range steps {
			chain = append(chain, link{"→", s.Title(), s.After})
		}
		return chain
	}
	chain = append(chain, link{to: c.Sides[0]})
	for _, s := range steps {
		if !s.Right {
			chain = append(chain, link{"=", s.Name(), s.After})
		}
	}
	sign, reason := "=", sameDiagram
	switch {
	case !c.Verdict.OK():
		sign, reason = "≟", "not shown"
	case len(steps) < len(c.Steps):
		reason = "further steps"
	}
	for _, s := range slices.Backward(steps) {
		if s.Right {
			chain = append(chain, link{sign, reason, s.After})
			sign, reason = "=", s.Name()
		}
	}
	return append(chain, link{sign, reason, c.Sides[1]})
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
		m.raw(`<div class="link">`)
		if l.sign != "" {
			m.raw(`<span class="because">`)
			m.element(`span class="relation"`, l.sign)
			m.element("small", l.reason)
			m.raw("</span>")
		}
		m.drawings(draw.Options{}, wide, narrow)
		m.raw("</div>")
	}
	m.raw("</div>")
	if left := len(c.Steps) - mostSteps; left > 0 {
		m.note(fmt.Sprintf("%d more steps are left out.", left))
	}
}
