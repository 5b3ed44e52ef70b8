package present

// This file writes the solution of an influence diagram.

import (
	"fmt"
	"math"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/decide"
)

// Strategy writes a table for each decision, and then the expected utility.
func (p *Printer) Strategy(s *decide.Strategy) {
	p.write(func() {
		if p.json {
			p.emit(newObject("decision", 0).number("expected_utility", s.ExpectedUtility).
				list("policies", len(s.Policies), func(o object, i int) object { return p.jsonPolicy(o, s.Policies[i]) }))
			return
		}
		for _, policy := range s.Policies {
			p.paragraph(p.policy(policy))
		}
		p.line("expected utility: " + scalar(s.ExpectedUtility))
	})
}

// policy has a row for each case: what is given, the choice, and the expected utility of each option.
func (p *Printer) policy(policy decide.Policy) []string {
	g := grid{stream: p.out}
	heading := append(headings(policy.Given), cell{text: printable(policy.Decision.Name), colour: bold})
	for option := range policy.Decision.Size {
		heading = append(heading, cell{text: "if " + printable(policy.Decision.Label(option)), colour: faint})
	}
	g.add(heading...)
	cases, whole := policy.Cases[:min(len(policy.Cases), mostLabels)], true
	for _, c := range cases {
		for _, x := range c.Utilities {
			whole = whole && x == math.Trunc(x)
		}
	}
	for _, c := range cases {
		cells := append(labels(policy.Given, c.Given), cell{text: printable(policy.Decision.Label(c.Choice)), colour: bold})
		for _, x := range c.Utilities {
			cells = append(cells, number(tensor.NumberOf(x), whole))
		}
		g.add(cells...)
	}
	if left := len(policy.Cases) - len(cases); left > 0 {
		return append(g.lines(), fmt.Sprintf("… and %d more; --json shows all", left))
	}
	return g.lines()
}

func (p *Printer) jsonPolicy(o object, policy decide.Policy) object {
	given, decision := policy.Given, policy.Decision
	o = append(o, '{').text("decision", decision.Name).
		list("options", decision.Size, func(o object, i int) object { return o.quoted(decision.Label(i)) }).
		list("given", len(given), func(o object, i int) object { return o.quoted(given[i].Name) }).
		list("cases", len(policy.Cases), func(o object, i int) object {
			return jsonCase(o, given, decision, policy.Cases[i]).spilled(p.out.Writer)
		})
	return append(o, '}')
}

func jsonCase(o object, given diagram.Type, decision *diagram.Wire, c decide.Case) object {
	positions := given.AppendPositions(make([]int, 0, 32), c.Given)
	o = append(o, '{').list("given", len(given), func(o object, i int) object { return o.quoted(given[i].Label(positions[i])) }).
		text("choice", decision.Label(c.Choice)).
		list("expected_utilities", len(c.Utilities), func(o object, i int) object { return tensor.NumberOf(c.Utilities[i]).Append(o, -1) })
	return append(o, '}')
}
