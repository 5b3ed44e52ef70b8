package claims

// This file gives the verdict of prove: a proof of each link, or else a counterexample, or else what is left.

import (
	"cmp"
	"context"
	"fmt"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/unparse"
	"sdc/rewrite"
)

// A segment is one or more links that are proved as one relation.
type segment struct {
	from  *diagram.Diagram
	links []Link
	// before counts the links of the chain that come before it.
	before int
}

func (s segment) to() *diagram.Diagram { return s.links[len(s.links)-1].To }

func (s segment) sides() []*diagram.Diagram {
	sides := []*diagram.Diagram{s.from}
	for _, link := range s.links {
		sides = append(sides, link.To)
	}
	return sides
}

func (s segment) comparison() Comparison { return relate(s.from, relation(s.links), s.to()) }

// canBeTried reports whether trials can make up tables for the ends of s, and for the laws that it cites.
func (s segment) canBeTried() bool {
	equations, inequalities := rulesOf(citedBy(s.links))
	return !s.from.Rolled && !s.to().Rolled && !rewrite.Continuous(append(equations, inequalities...), s.from, s.to())
}

func (s segment) prove(ctx context.Context, explain bool) (*rewrite.Proof, error) {
	equations, inequalities := rulesOf(citedBy(s.links))
	if relation(s.links) != ast.Equal {
		inequalities = append(inequalities, ranges(s.from, s.to())...)
	}
	switch relation(s.links) {
	case ast.LessEqual:
		return rewrite.ProveAtMost(ctx, s.from, s.to(), equations, inequalities, explain)
	case ast.GreaterEqual:
		proof, err := rewrite.ProveAtMost(ctx, s.to(), s.from, equations, inequalities, explain)
		if err == nil {
			proof.Steps = rewrite.Reversed(s.to(), proof.Steps)
		}
		return proof, err
	default:
		return rewrite.Prove(ctx, s.from, s.to(), equations, explain)
	}
}

// Prove decides a law, unless it has been decided.
func (j *Judge) Prove(ctx context.Context, l *Law) (Outcome, error) {
	return j.outcomeOf(ctx, l, false)
}

func (j *Judge) outcomeOf(ctx context.Context, l *Law, explain bool) (Outcome, error) {
	if l.outcome == nil {
		outcome, err := j.decide(ctx, segment{from: l.first, links: l.links}, explain)
		if err != nil {
			return Outcome{}, err
		}
		l.outcome = &outcome
	}
	return *l.outcome, nil
}

// Explain is Prove with the steps, which may call defs as in Simplify.
func (j *Judge) Explain(ctx context.Context, l *Law, templates []*diagram.Diagram) (Outcome, error) {
	outcome, err := j.outcomeOf(ctx, l, true)
	if err == nil {
		rewrite.ShortenSteps(ctx, outcome.Steps, segment{from: l.first, links: l.links}.sides(), templates)
	}
	return outcome, cmp.Or(err, ctx.Err())
}

func (j *Judge) decide(ctx context.Context, chain segment, explain bool) (Outcome, error) {
	cited := citedBy(chain.links)
	unproved, err := j.unprovedAmong(ctx, cited)
	if err != nil {
		return Outcome{}, err
	}
	if unproved != nil {
		return Outcome{Verdict: Unknown, Reason: "it cites " + unproved.name + ", which was not proved"}, nil
	}
	segments, err := chain.divide(ctx)
	if err != nil {
		return Outcome{}, err
	}
	var steps []rewrite.Step
	for _, s := range segments {
		proof, err := s.prove(ctx, explain)
		if err != nil {
			return Outcome{}, err
		}
		steps = append(steps, proof.Steps...)
		if !proof.Proved {
			outcome, err := j.unproved(ctx, chain, s, proof)
			if outcome.Verdict == Unknown {
				outcome.Steps = steps
			}
			return outcome, err
		}
	}
	return j.guarded(ctx, chain, Outcome{Verdict: Proved, Steps: steps, Assumes: assumptions(cited, chain.sides()...)})
}

// guarded returns the outcome of a proof, unless a few trials refute what was proved.
func (j *Judge) guarded(ctx context.Context, chain segment, proved Outcome) (Outcome, error) {
	switch {
	case chain.from.Weight+chain.to().Weight > guardNodes:
		return proved, nil
	case chain.from.Continuous || chain.to().Continuous:
		return j.withValue(ctx, chain, proved)
	case !chain.canBeTried():
		return proved, nil
	}
	b := j.newExperiment(chain.comparison(), citedBy(chain.links), true).guard(ctx)
	if b == nil {
		return proved, ctx.Err()
	}
	outcome, err := b.report(ctx, Refuted)
	outcome.Reason += "; the laws had given a proof, which is a fault in sdc"
	return outcome, err
}

// divide cuts a chain at each middle term that always has a value.
// Through any other term, a == b and b == c do not give a == c.
func (s segment) divide(ctx context.Context) ([]segment, error) {
	var segments []segment
	from, start := s.from, 0
	for i, link := range s.links {
		if i < len(s.links)-1 {
			hasValue, err := rewrite.HasValue(ctx, link.To)
			if err != nil {
				return nil, err
			}
			if !hasValue {
				continue
			}
		}
		segments = append(segments, segment{from, s.links[start : i+1], start})
		from, start = link.To, i+1
	}
	return segments, nil
}

// unproved gives the verdict on a chain in which s has no proof.
func (j *Judge) unproved(ctx context.Context, chain, s segment, proof *rewrite.Proof) (Outcome, error) {
	outcome, err := j.refute(ctx, chain.from, chain.links)
	if err != nil || outcome.Verdict == Refuted {
		return outcome, err
	}
	subject := ""
	if count := len(chain.links); count > 1 {
		subject = fmt.Sprintf(" for link %d of %d", s.before+1, count)
		if len(s.links) > 1 {
			subject = fmt.Sprintf(" for links %d to %d, taken as one since a term between them may lack a value",
				s.before+1, s.before+len(s.links))
		}
		from := s.from
		for i, link := range s.links {
			if outcome, err = j.refute(ctx, from, s.links[i:i+1]); err != nil {
				return outcome, err
			}
			if outcome.Verdict == Refuted {
				outcome.Verdict = Unknown
				outcome.Reason = fmt.Sprintf("link %d of %d is false, though no tables were found that tell the ends apart: %s",
					s.before+i+1, count, outcome.Reason)
				return outcome, nil
			}
			from = link.To
		}
	}
	reason := "no proof and no counterexample were found" + subject
	if proof.GaveUp != "" {
		reason += "; " + proof.GaveUp
	}
	left, right := s.residue(proof)
	return Outcome{Verdict: Unknown, Reason: reason, Left: left, Right: right}, nil
}

// longestResidue is the most bytes in which what is left of two sides is shown.
const longestResidue = 100_000

// residue returns what a failed proof left of the two sides, as source, or nothing if that is too long to read.
func (s segment) residue(proof *rewrite.Proof) (left, right string) {
	if s.from.Rolled || s.to().Rolled {
		return "", ""
	}
	low, high := proof.Residue()
	switch left, right = unparse.Expr(low), unparse.Expr(high); {
	case len(left)+len(right) > longestResidue:
		return "", ""
	case relation(s.links) == ast.GreaterEqual:
		return right, left
	}
	return left, right
}

// refute looks for tables that satisfy all that a chain cites, and break the relation between its ends.
func (j *Judge) refute(ctx context.Context, first *diagram.Diagram, links []Link) (Outcome, error) {
	s := segment{from: first, links: links}
	if !s.canBeTried() {
		return Outcome{Verdict: Unknown}, nil
	}
	b := j.newExperiment(s.comparison(), citedBy(links), true).search(ctx)
	if b == nil {
		return Outcome{Verdict: Unknown}, ctx.Err()
	}
	return b.report(ctx, Refuted)
}
