package report

// This file shows what statements declare, print and claim.

import (
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/claims"
	"sdc/internal/draw"
	"sdc/internal/present"
	"sdc/internal/script"
)

// A loop may show without end, so a cell keeps only its first results, and its first failures.
const mostBlocks, mostLines, mostFailures = 12, 100, 3

func (r *reporter) result(result script.Result) {
	if result.Claim != nil {
		r.verdicts[result.Claim.Verdict]++
	}
	c := r.cellAt(result.Place)
	if c == nil || !c.admits(result) {
		return
	}
	switch {
	case result.Declared != nil:
		r.declared(&c.output, result.Declared)
	case result.Claim != nil:
		r.claimed(c, result)
	case result.Simplified != nil:
		c.flush()
		r.equation(&c.output, draw.Options{}, result.Simplified.Before, result.Simplified.After)
		c.output.element(`pre class="printed"`, result.Simplified.Text())
		if grounds := (claims.Outcome{Assumes: result.Simplified.Assumes}).Grounds(); grounds != "" {
			c.output.note(grounds)
		}
	default:
		r.printed(c, result.Printed)
	}
}

// claimed shows a claim, unless it holds and looks just like the last one, as in each round of a loop.
func (r *reporter) claimed(c *cell, result script.Result) {
	var m markup
	r.claim(&m, result.Claim, c.drawsSteps)
	switch claim := *result.Claim; {
	case !claim.Verdict.OK():
		claim.Outcome = claims.Outcome{Verdict: claim.Verdict}
		r.failures = append(r.failures, script.Result{Place: result.Place, Claim: &claim})
	case m.String() == c.lastClaim:
		c.left++
		return
	default:
		c.lastClaim = m.String()
	}
	c.flush()
	c.output.raw(m.String())
}

func (c *cell) admits(result script.Result) bool {
	count, most := &c.blocks, mostBlocks
	switch {
	case result.Declared != nil:
		return true
	case result.Claim != nil && !result.Claim.Verdict.OK():
		count, most = &c.failures, mostFailures
	case result.Printed != nil && !slices.ContainsFunc(result.Printed, isBlock):
		count, most = &c.texts, mostLines
	}
	if *count++; *count > most {
		c.left++
	}
	return *count <= most
}

func (c *cell) flush() {
	if c.lines != nil {
		c.output.element(`pre class="printed"`, strings.Join(c.lines, "\n"))
		c.lines = nil
	}
}

func isBlock(item script.Item) bool {
	switch item := item.(type) {
	case script.Text, *script.Point, *script.RealPoint:
		return false
	case *script.Value:
		return len(item.In)+len(item.Out) > 0
	}
	return true
}

// asText returns items as the command prints them.
func asText(items ...script.Item) string {
	var text strings.Builder
	present.New(&text, &text, false).Result(script.Result{Printed: items})
	return strings.TrimRight(text.String(), "\n")
}

func (r *reporter) printed(c *cell, items []script.Item) {
	if !slices.ContainsFunc(items, isBlock) {
		if v, ok := items[0].(*script.Value); ok && len(items) == 1 && c.texts == 1 && r.isNews(v.Diagram) {
			r.equation(&c.output, draw.Options{}, v.Diagram)
		}
		c.lines = append(c.lines, asText(items...))
		return
	}
	c.flush()
	for len(items) > 0 {
		m, at := &c.output, slices.IndexFunc(items, isBlock)
		if at < 0 {
			c.lines = append(c.lines, asText(items...))
			return
		}
		m.raw("<figure>")
		if at > 0 {
			m.element("figcaption", asText(items[:at]...))
		}
		if v, ok := items[at].(*script.Value); ok && c.blocks == 1 && r.isNews(v.Diagram) {
			r.equation(m, draw.Options{}, v.Diagram)
		}
		m.item(items[at])
		m.raw("</figure>")
		items = items[at+1:]
	}
}

// isNews reports whether the picture of d would show more than its name, and has not been shown.
func (r *reporter) isNews(d *diagram.Diagram) bool {
	for d.Op == diagram.OpNamed && !isBox(d) {
		d = d.Parts[0]
	}
	return !r.drawn[d] && d.Op != diagram.OpNumber && !isBox(d)
}

func isBox(d *diagram.Diagram) bool {
	return d.Op == diagram.OpBox || d.Op == diagram.OpNamed && d.Name.OneBox
}

func isBoxNamed(d *diagram.Diagram, name string) bool {
	return d.Op == diagram.OpBox && d.Box.Name == name
}

func (r *reporter) declared(m *markup, d *script.Declared) {
	m.raw("<figure>")
	if len(d.Sides) == 1 && !isBox(d.Sides[0]) && !isBoxNamed(d.Sides[0].Unnamed(), d.Name) {
		m.formula(d.Name + " :=")
	}
	r.equation(m, draw.Options{KeepQuery: true}, d.Sides...)
	switch {
	case d.Value == nil:
	case d.Value.Table.Len() > mostRows*mostColumns:
		m.folded("Table", func() { m.item(d.Value) })
	default:
		m.item(d.Value)
	}
	m.raw("</figure>")
}

func (r *reporter) claim(m *markup, c *script.Claim, drawsSteps bool) {
	m.raw(`<div class="claim"><div class="judged">`)
	r.equation(m, draw.Options{Relations: c.Relations}, c.Sides...)
	m.badge(c.Verdict, string(c.Verdict))
	if c.Verdict.OK() && c.Reason != "" {
		m.element(`span class="note"`, c.Reason)
	}
	if grounds := c.Grounds(); grounds != "" {
		m.element(`span class="note"`, grounds)
	}
	m.raw("</div>")
	if !c.Verdict.OK() && c.Reason != "" {
		m.element("p", c.Reason)
	}
	if len(c.Steps) > 0 {
		m.folded("Steps", func() {
			if drawsSteps {
				r.steps(m, c)
			} else {
				m.element(`p class="note undrawn"`, "Drawing…")
			}
		})
	}
	if c.Left != "" {
		m.folded("What is left of the two sides", func() { m.code(c.Left + "\n==\n" + c.Right) })
	}
	if c.Counterexample != "" {
		m.folded("Counterexample", func() {
			m.raw(`<div data-script="`) // for the playground, since a long one is shown only in part
			m.text(c.Counterexample)
			m.raw(`">`)
			m.code(strings.TrimSpace(c.Counterexample))
			m.raw("</div>")
		})
	}
	m.raw("</div>")
}
