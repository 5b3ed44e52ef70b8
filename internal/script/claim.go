package script

// This file runs check, prove, rule and simplify.

import (
	"sdc/internal/claims"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

type law = claims.Law

func (r *runner) comparison(c *typed.Comparison, u use) (*prepared, error) {
	p, err := r.prepare(u, c.Left, c.Right)
	if err != nil {
		return nil, err
	}
	within := -1.0
	if c.Within != nil {
		var calc typed.Calculator
		if within = calc.Of(c.Within); calc.Err != nil {
			return nil, calc.Err
		}
		if within < 0 {
			return nil, source.Place{}.Errorf("within needs a number that is not negative")
		}
	}
	if p.check == nil || p.within != within {
		p.within = within
		p.check, err = r.judge.Prepare(r.ctx, claims.Comparison{
			Left: p.Diagrams[0], Right: p.Diagrams[1], Op: c.Op, Within: within, Signed: c.Signed, Zero: u.zero,
		})
	}
	return p, err
}

func (r *runner) check(a *typed.Check) error {
	p, err := r.comparison(a.Comparison, checking)
	if err != nil {
		return err
	}
	outcome, err := p.check.Run(r.ctx)
	if err != nil {
		return err
	}
	r.show(Result{Claim: &Claim{Keyword: "check", Sides: p.Diagrams, Relation: a.Comparison.Op.String(), Outcome: outcome}})
	return nil
}

func (r *runner) prove(a *typed.Prove) error {
	if r.quiet && a.Lemma == nil {
		return nil
	}
	p, err := r.prepare(claiming, a.Sides...)
	if err != nil {
		return err
	}
	links := make([]claims.Link, len(a.Links))
	for i, link := range a.Links {
		links[i] = claims.Link{Op: link.Op, To: p.Diagrams[i+1], By: r.cited(link.By)}
	}
	lemma := claims.NewLemma("", p.Diagrams[0], links)
	if a.Lemma != nil {
		lemma = claims.NewLemma(a.Lemma.Name, p.Diagrams[0], links)
		r.laws[a.Lemma] = lemma
	}
	if r.quiet {
		return nil
	}
	outcome, err := r.judge.Prove(r.ctx, lemma, r.options.Explain)
	if err != nil {
		return err
	}
	r.show(Result{Claim: &Claim{Keyword: "prove", Sides: p.Diagrams, Relation: lemma.Op().String(), Outcome: outcome}})
	return nil
}

func (r *runner) cited(names []*typed.Law) []*claims.Law {
	laws := make([]*claims.Law, len(names))
	for i, name := range names {
		laws[i] = r.laws[name]
	}
	return laws
}

func (r *runner) rule(a *typed.Rule) error {
	p, err := r.prepare(assuming, a.Left, a.Right)
	if err != nil {
		return err
	}
	rule, err := r.judge.Assume(r.ctx, a.Law.Name, p.Diagrams[0], a.Op, p.Diagrams[1])
	if err != nil {
		return err
	}
	r.laws[a.Law] = rule
	if r.trace {
		r.show(Result{Declared: &Declared{Name: a.Law.Name, Sides: p.Diagrams}})
	}
	return nil
}

func (r *runner) simplify(a *typed.Simplify) error {
	p, err := r.prepare(checking, a.Of)
	if err != nil {
		return err
	}
	s, err := r.judge.Simplify(r.ctx, p.Diagrams[0], r.cited(a.By))
	if err != nil {
		return err
	}
	r.show(Result{Simplified: &Simplified{Before: s.Before, After: s.After, Source: s.Source}})
	return nil
}
