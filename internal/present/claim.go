package present

// This file writes the verdict of a claim, and its grounds.

import (
	"fmt"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"sdc/internal/claims"
	"sdc/internal/script"
	"sdc/internal/source"
	"sdc/internal/unparse"
)

func verdictColour(v claims.Verdict) colour {
	switch {
	case v.OK():
		return green
	case v == claims.Unknown:
		return yellow
	}
	return red
}

// statement returns a statement on one line, without its keyword and comments.
func statement(place source.Place) string {
	const longest = 110
	var words []string
	for line := range strings.Lines(place.Text()[:min(len(place.Text()), 20*longest)]) {
		if !strings.Contains(line, `"`) {
			line, _, _ = strings.Cut(line, "#")
		}
		words = append(words, strings.Fields(line)...)
	}
	text := strings.Join(words, " ")
	for _, keyword := range []string{"print", "check", "prove"} {
		if rest, ok := strings.CutPrefix(text, keyword); ok && !source.IsName(text[:min(len(text), len(keyword)+1)]) {
			text = strings.TrimSpace(rest)
			break
		}
	}
	return displaywidth.TruncateString(printable(text), longest, "…")
}

func (p *Printer) claim(place source.Place, c *script.Claim) {
	verdict := p.out.paint(verdictColour(c.Verdict), fmt.Sprintf("%-7s", c.Verdict))
	remark := fmt.Sprintf("line %d", place.Line())
	if grounds := c.Grounds(); grounds != "" {
		remark += ", " + printable(grounds)
	}
	lines := []string{fmt.Sprintf("%s %s  %s", verdict, statement(place), p.out.paint(faint, "("+remark+")"))}
	add := func(title, text string) {
		if text != "" {
			lines = append(lines, "  "+title, indent(text, "    "))
		}
	}
	if len(c.Steps) > 0 {
		lines = append(lines, indent(unparse.AsWritten(c.Sides[0]), "     "))
	}
	for _, step := range c.Steps {
		reason := strings.ReplaceAll(unparse.Wrapped(printable(step.Title())), "\n", "\n     #")
		add(step.Relation+" "+p.out.paint(faint, "# "+reason), indent(unparse.AsWritten(step.After), " "))
	}
	if c.Reason != "" {
		lines = append(lines, "  "+printable(c.Reason))
	}
	add("what is left of the left side:", c.Left)
	add("what is left of the right side:", c.Right)
	add("counterexample:", c.Counterexample)
	if len(lines) == 1 {
		p.line(lines[0])
	} else {
		p.paragraph(lines)
	}
}
