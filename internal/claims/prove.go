package claims

// This file gives the verdict of prove: a proof of each link, or else a counterexample, or else what is left.

import (
	"context"
	"fmt"
	"slices"

	"sdc/diagram"
	"sdc/internal/unparse"
	"sdc/rewrite"
)

// A Link is one equation of a chain, from the term before it.
type Link struct {
	To *diagram.Diagram
	// Rules are the cited rules, and the cited lemmas that were proved.
	Rules []rewrite.Rule
	// Unproved names the cited lemmas that were not.
	Unproved []string
}

// A stretch is one or more links that are proved as one equation.
type stretch struct {
	from, to *diagram.Diagram
	// first and last number its links from 1.
	first, last int
	rules       []rewrite.Rule
}

// Prove decides the chain of equations from first through one or more links.
func (j *Judge) Prove(ctx context.Context, first *diagram.Diagram, links []Link, explain bool) (Outcome, error) {
	for _, link := range links {
		if len(link.Unproved) > 0 {
			return Outcome{Verdict: Unknown, Reason: "it cites " + link.Unproved[0] + ", which was not proved"}, nil
		}
	}
	stretches, err := divide(ctx, first, links)
	if err != nil {
		return Outcome{}, err
	}
	var steps []rewrite.Step
	for _, s := range stretches {
		proof, err := rewrite.Prove(ctx, s.from, s.to, s.rules, explain)
		if err != nil {
			return Outcome{}, err
		}
		steps = append(steps, proof.Steps...)
		if !proof.Proved {
			outcome, err := j.unproved(ctx, first, links, s, proof)
			if outcome.Verdict == Unknown {
				outcome.Steps = steps
			}
			return outcome, err
		}
	}
	return Outcome{Verdict: Proved, Steps: steps}, nil
}

// divide cuts a chain at each middle term that always has a value.
// Through any other term, a == b and b == c do not give a == c.
func divide(ctx context.Context, first *diagram.Diagram, links []Link) ([]stretch, error) {
	var stretches []stretch
	s := stretch{from: first, first: 1}
	for i, link := range links {
		s.to, s.last, s.rules = link.To, i+1, link.addCited(s.rules)
		if i < len(links)-1 {
			hasValue, err := rewrite.HasValue(ctx, link.To)
			if err != nil {
				return nil, err
			}
			if !hasValue {
				continue
			}
		}
		stretches = append(stretches, s)
		s = stretch{from: link.To, first: i + 2}
	}
	return stretches, nil
}

func (l Link) addCited(rules []rewrite.Rule) []rewrite.Rule {
	for _, rule := range l.Rules {
		if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// unproved gives the verdict on a chain in which s has no proof.
func (j *Judge) unproved(ctx context.Context, first *diagram.Diagram, links []Link, s stretch, proof *rewrite.Proof) (Outcome, error) {
	outcome, err := j.refute(ctx, first, links)
	if err != nil || outcome.Verdict == Refuted {
		return outcome, err
	}
	subject := ""
	if len(links) > 1 {
		subject = fmt.Sprintf(" for link %d of %d", s.first, len(links))
		if s.last > s.first {
			subject = fmt.Sprintf(" for links %d to %d, taken as one since a term between them may lack a value", s.first, s.last)
		}
		for i, from := s.first-1, s.from; i < s.last; i, from = i+1, links[i].To {
			if outcome, err = j.refute(ctx, from, links[i:i+1]); err != nil {
				return outcome, err
			}
			if outcome.Verdict == Refuted {
				outcome.Verdict = Unknown
				outcome.Reason = fmt.Sprintf("link %d of %d is false, though no tables were found that tell the ends apart: %s",
					i+1, len(links), outcome.Reason)
				return outcome, nil
			}
		}
	}
	reason := "no proof and no counterexample were found" + subject
	if proof.GaveUp != "" {
		reason += "; " + proof.GaveUp
	}
	left, right := proof.Residue()
	return Outcome{Verdict: Unknown, Reason: reason, Left: unparse.Expr(left), Right: unparse.Expr(right)}, nil
}

// refute looks for tables that satisfy all that a chain cites, and tell its ends apart.
func (j *Judge) refute(ctx context.Context, first *diagram.Diagram, links []Link) (Outcome, error) {
	var rules []rewrite.Rule
	for _, link := range links {
		rules = link.addCited(rules)
	}
	b := j.newExperiment(equation(first, links[len(links)-1].To), rules, true).search(ctx)
	if b == nil {
		return Outcome{Verdict: Unknown}, ctx.Err()
	}
	return b.report(ctx, Refuted)
}
