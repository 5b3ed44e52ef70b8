package claims

// This file keeps the laws of a script: its rules, and its lemmas with what they rest on.

import (
	"context"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
	"sdc/internal/unparse"
	"sdc/rewrite"
)

// A Law is a rule, or a lemma and its proof.
type Law struct {
	name  string
	first *diagram.Diagram
	links []Link
	// outcome is nil until a lemma is decided, which in a used file is when it is first cited.
	outcome *Outcome
}

// A Link is one relation of a chain, from the term before it: ==, <= or >=.
type Link struct {
	Op ast.Op
	To *diagram.Diagram
	By []*Law
}

// NewLemma returns the chain from first through one or more links, for Prove to decide.
func NewLemma(name string, first *diagram.Diagram, links []Link) *Law {
	l := &Law{name: name, first: unrolled(first), links: slices.Clone(links)}
	for i, link := range links {
		l.links[i].To = unrolled(link.To)
	}
	return l
}

// unrolled writes out the loops of d. If they are too long they stay, and the prover says that d is too large.
func unrolled(d *diagram.Diagram) *diagram.Diagram {
	if flat, err := diagram.Unroll(d); err == nil {
		return flat
	}
	return d
}

// Op returns the relation between the ends of the law.
func (l *Law) Op() ast.Op { return relation(l.links) }

func relation(links []Link) ast.Op {
	for _, link := range links {
		if link.Op != ast.Equal {
			return link.Op
		}
	}
	return ast.Equal
}

func (l *Law) last() *diagram.Diagram { return l.links[len(l.links)-1].To }

func (l *Law) comparison() Comparison { return relate(l.first, l.Op(), l.last()) }

// unprovedAmong decides the laws, and returns the first that was not proved, or nil.
func (j *Judge) unprovedAmong(ctx context.Context, laws []*Law) (*Law, error) {
	for _, l := range laws {
		outcome, err := j.Prove(ctx, l)
		if err != nil || !outcome.Verdict.OK() {
			return l, err
		}
	}
	return nil, nil
}

// citedBy returns the laws that some links cite, each once.
func citedBy(links []Link) (laws []*Law) {
	for _, link := range links {
		laws = appendNew(laws, link.By...)
	}
	return laws
}

// noTies is assumed of an argmax: entries that are equal may be rounded apart, and then the plan decides which wins.
const noTies = "no ties in argmax"

// assumptions returns what a proof about some diagrams rests on, each once. The laws have been decided.
func assumptions(laws []*Law, about ...*diagram.Diagram) (names []string) {
	for _, l := range laws {
		names = appendNew(names, l.outcome.Assumes...)
	}
	diagram.Walk(func(d *diagram.Diagram) {
		if d.Op == diagram.OpArgmax {
			names = appendNew(names, noTies)
		}
	}, about...)
	return names
}

func appendNew[T comparable](list []T, more ...T) []T {
	for _, x := range more {
		if !slices.Contains(list, x) {
			list = append(list, x)
		}
	}
	return list
}

// rulesOf sorts laws into equations, and inequalities in which Left is at most Right.
func rulesOf(laws []*Law) (equations, inequalities []rewrite.Rule) {
	for _, l := range laws {
		switch l.Op() {
		case ast.LessEqual:
			inequalities = append(inequalities, rewrite.Rule{Name: l.name, Left: l.first, Right: l.last()})
		case ast.GreaterEqual:
			inequalities = append(inequalities, rewrite.Rule{Name: l.name, Left: l.last(), Right: l.first})
		default:
			equations = append(equations, rewrite.Rule{Name: l.name, Left: l.first, Right: l.last()})
		}
	}
	return equations, inequalities
}

// A Simplified is the normal form of a diagram.
type Simplified struct {
	Before, After *diagram.Diagram
	// Source is After as an expression.
	Source string
	// Formula is set if Before is an identify: the effect as a textbook writes it.
	Formula string
	// Assumes is as in an Outcome.
	Assumes []string
}

// Text returns the source, under a comment with the formula if there is one.
func (s *Simplified) Text() string {
	if s.Formula == "" {
		return s.Source
	}
	return "# " + s.Formula + "\n" + s.Source
}

// Simplify returns a short diagram that is equal to d, given some laws.
// It may call defs, of each of which there is a template: a call on abstract wires and boxes.
func (j *Judge) Simplify(ctx context.Context, d *diagram.Diagram, by []*Law, templates ...*diagram.Diagram) (*Simplified, error) {
	unproved, err := j.unprovedAmong(ctx, by)
	if err != nil {
		return nil, err
	}
	if unproved != nil {
		return nil, source.Place{}.Errorf("%s was not proved, so it cannot simplify anything", unproved.name)
	}
	equations, inequalities := rulesOf(by)
	if len(inequalities) > 0 {
		return nil, source.Place{}.Errorf("%s is an inequality, so it cannot simplify anything", inequalities[0].Name)
	}
	flat, err := diagram.Unroll(d)
	if err != nil {
		return nil, err
	}
	after, err := rewrite.Simplify(ctx, flat, equations, templates...)
	if err != nil {
		return nil, err
	}
	s := &Simplified{Before: d, After: after, Source: unparse.Expr(after), Assumes: assumptions(by, d)}
	for d.Query == nil && d.Op == diagram.OpNamed {
		d = d.Parts[0]
	}
	if d.Query != nil {
		s.Formula = d.Query.Formula
	}
	return s, nil
}
