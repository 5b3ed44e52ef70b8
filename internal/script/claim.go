package script

// This file runs check, prove, rule and simplify.

import (
	"sdc/ast"
	"sdc/diagram"
	"sdc/eval"
	"sdc/internal/claims"
	"sdc/internal/source"
	"sdc/internal/unparse"
	"sdc/rewrite"
	"sdc/typecheck/typed"
)

// A law is a rule, or a lemma and its proof.
type law struct {
	sides []*diagram.Diagram
	// proof is nil for a rule. A lemma of a used file has no outcome until it is cited.
	proof   *typed.Prove
	outcome *claims.Outcome
}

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
	l := &law{sides: p.Diagrams, proof: a}
	if a.Lemma != nil {
		r.laws[a.Lemma] = l
	}
	if r.quiet {
		return nil
	}
	if err := r.decide(l); err != nil {
		return err
	}
	r.show(Result{Claim: &Claim{Keyword: "prove", Sides: l.sides, Relation: ast.Equal.String(), Outcome: *l.outcome}})
	return nil
}

// decide gives a lemma its outcome.
func (r *runner) decide(l *law) error {
	if l.proof == nil || l.outcome != nil {
		return nil
	}
	links := make([]claims.Link, len(l.proof.By))
	for i, cited := range l.proof.By {
		link, err := r.cite(cited)
		if err != nil {
			return err
		}
		link.To = l.sides[i+1]
		links[i] = link
	}
	outcome, err := r.judge.Prove(r.ctx, l.sides[0], links, r.options.Explain)
	if err == nil {
		l.outcome = &outcome
	}
	return err
}

// cite sorts the cited laws into those that can be used, and lemmas that were not proved.
func (r *runner) cite(names []*typed.Law) (link claims.Link, err error) {
	for _, name := range names {
		l := r.laws[name]
		if err := r.decide(l); err != nil {
			return link, err
		}
		rule := rewrite.Rule{Name: name.Name, Left: l.sides[0], Right: l.sides[len(l.sides)-1]}
		if l.proof == nil || l.outcome.Verdict.OK() {
			link.Rules = append(link.Rules, rule)
		} else {
			link.Unproved = append(link.Unproved, name.Name)
		}
	}
	return link, nil
}

// rule assumes an equation. If all its boxes have tables, it must be true of them.
func (r *runner) rule(a *typed.Rule) error {
	p, err := r.prepare(assuming, a.Left, a.Right)
	if err != nil {
		return err
	}
	hasTables := true
	diagram.Walk(func(d *diagram.Diagram) { hasTables = hasTables && (d.Op != diagram.OpBox || !d.Box.Abstract) }, p.Diagrams...)
	if hasTables {
		equation := claims.Comparison{Left: p.Diagrams[0], Right: p.Diagrams[1], Op: ast.Equal, Within: -1, Zero: eval.ZeroIsZero}
		check, err := r.judge.Prepare(r.ctx, equation)
		if err != nil {
			return err
		}
		outcome, err := check.Run(r.ctx)
		if err != nil {
			return err
		}
		if !outcome.Verdict.OK() {
			return source.Place{}.Errorf("the rule %s is false of its tables: %s", a.Law.Name, outcome.Reason)
		}
	}
	r.laws[a.Law] = &law{sides: p.Diagrams}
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
	cited, err := r.cite(a.By)
	if err != nil {
		return err
	}
	if len(cited.Unproved) > 0 {
		return source.Place{}.Errorf("%s was not proved, so it cannot simplify anything", cited.Unproved[0])
	}
	after, err := rewrite.Simplify(r.ctx, p.Diagrams[0], cited.Rules)
	if err != nil {
		return err
	}
	r.show(Result{Simplified: &Simplified{Before: p.Diagrams[0], After: after, Source: unparse.Expr(after)}})
	return nil
}
