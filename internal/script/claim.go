package script

// This file runs check, prove, rule and simplify.

import (
	"sdc/ast"
	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval/tensor"
	"sdc/internal/claims"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

func numberExpr(n *typed.Num) *typed.Expr {
	return &typed.Expr{Op: typed.OpNumber, Num: n, Place: n.Place}
}

// sidesOf returns the two sides of a comparison, and then its tolerance if it has one.
func sidesOf(c *typed.Comparison) []*typed.Expr {
	if c.Within == nil {
		return []*typed.Expr{c.Left, c.Right}
	}
	return []*typed.Expr{c.Left, c.Right, numberExpr(c.Within)}
}

// tolerance returns the one scalar that is given, or -1 if none is.
func tolerance(given []*tensor.Table) (float64, error) {
	switch {
	case len(given) == 0:
		return -1, nil
	case given[0].At(0).Frac < 0:
		return 0, source.Place{}.Errorf("within needs a number that is not negative")
	}
	return given[0].At(0).Float(), nil
}

// scalars returns the tables of some diagrams, each of which is a number or one box.
func (r *runner) scalars(diagrams []*diagram.Diagram) (tables []*tensor.Table) {
	for _, d := range diagrams {
		if d.Op == diagram.OpNumber {
			tables = append(tables, tensor.Scalar(d.Value))
		} else {
			tables = append(tables, r.slots.Table(d.Box))
		}
	}
	return tables
}

func (c *compiler) check(a *typed.Check) error {
	if c.quiet {
		return nil
	}
	how, place := a.Comparison, c.place
	return c.expand(claiming, nil, sidesOf(how), func(e *expansion) error {
		var check *claims.Check
		comparison := claims.Comparison{Left: e.Diagrams[0], Right: e.Diagrams[1], Op: how.Op, Signed: how.Signed, Zero: claiming.zero}
		return c.effect("check", e.Diagrams, func() error {
			within, err := tolerance(c.scalars(e.Diagrams[2:]))
			if err == nil && (check == nil || within != comparison.Within) {
				comparison.Within = within
				check, err = c.judge.Prepare(c.ctx, comparison)
			}
			if err != nil {
				return err
			}
			outcome, err := check.Run(c.ctx)
			if err == nil {
				c.present(Result{Place: place, Claim: &Claim{
					Keyword: "check", Sides: e.Diagrams[:2], Relation: how.Op.String(), Relations: []ast.Op{how.Op}, Outcome: outcome,
				}})
			}
			return err
		})
	})
}

// symbolic has Go code called on the sides of a claim that is no check. The checker has unrolled every loop around one.
func (c *compiler) symbolic(u use, sides []*typed.Expr, do func([]*diagram.Diagram) error) error {
	if c.searching {
		return nil
	}
	if c.depth > 0 {
		return errIrregular
	}
	u.unrolled = true
	return c.expand(u, nil, sides, func(e *expansion) error {
		return c.effect("claim", e.Diagrams, func() error { return do(e.Diagrams) })
	})
}

func (c *compiler) prove(a *typed.Prove) error {
	if c.quiet && a.Lemma == nil {
		return nil
	}
	return c.symbolic(claiming, a.Sides, func(sides []*diagram.Diagram) error {
		links, relations := make([]claims.Link, len(a.Links)), make([]ast.Op, len(a.Links))
		for i, link := range a.Links {
			links[i], relations[i] = claims.Link{Op: link.Op, To: sides[i+1], By: c.cited(link.By)}, link.Op
		}
		lemma := claims.NewLemma("", sides[0], links)
		if a.Lemma != nil {
			lemma = claims.NewLemma(a.Lemma.Name, sides[0], links)
			c.laws[a.Lemma] = lemma
		}
		if c.quiet {
			return nil
		}
		var outcome claims.Outcome
		var err error
		if c.options.Explain {
			outcome, err = c.judge.Explain(c.ctx, lemma, c.templates(a.Templates))
		} else {
			outcome, err = c.judge.Prove(c.ctx, lemma)
		}
		if err == nil {
			c.present(Result{Place: c.place, Claim: &Claim{
				Keyword: "prove", Sides: sides, Relation: lemma.Op().String(), Relations: relations, Outcome: outcome,
			}})
		}
		return err
	})
}

// templates expands the calls that a diagram may be folded back into. It leaves out those that would have to run first.
func (c *compiler) templates(calls []*typed.Expr) (templates []*diagram.Diagram) {
	for _, call := range calls {
		e, err := expand.Exprs(c.ctx, expand.Environment{Lookup: c.lookup, Scope: c.scope, Unrolled: true}, call)
		if err == nil && e.Undecided == nil && len(e.Definitions) == 0 {
			templates = append(templates, e.Diagrams[0])
		}
	}
	return templates
}

func (r *runner) cited(names []*typed.Law) []*claims.Law {
	laws := make([]*claims.Law, len(names))
	for i, name := range names {
		laws[i] = r.laws[name]
	}
	return laws
}

func (c *compiler) rule(a *typed.Rule) error {
	return c.symbolic(assuming, []*typed.Expr{a.Left, a.Right}, func(sides []*diagram.Diagram) (err error) {
		if c.laws[a.Law], err = c.judge.Assume(c.ctx, a.Law.Name, sides[0], a.Op, sides[1]); err == nil && c.trace {
			c.present(Result{Place: c.place, Declared: &Declared{Name: a.Law.Name, Sides: sides}})
		}
		return err
	})
}

func (c *compiler) simplify(a *typed.Simplify) error {
	if c.quiet {
		return nil
	}
	return c.symbolic(claiming, []*typed.Expr{a.Of}, func(sides []*diagram.Diagram) error {
		s, err := c.judge.Simplify(c.ctx, sides[0], c.cited(a.By), c.templates(a.Templates)...)
		if err == nil {
			c.present(Result{Place: c.place, Simplified: s})
		}
		return err
	})
}
