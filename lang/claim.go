// This file has the grammar of claims. Only independent(…) is a claim with no comparison.

package lang

import "sdc/ast"

type checkRule struct {
	matched
	Left   aCheckedSum `parser:"'check' @@"`
	Op     aComparison `parser:"(@@"`
	Right  aSum        `parser:"@@)?"`
	Within aSum        `parser:"('within' @@)?"`
}

func (checkRule) usage() string { return "check a == b within 1e-6" }

func (p *parser) check() ast.Stmt {
	r := match[checkRule](p)
	if r.Op == nil {
		return &ast.Independence{Span: r.span, Keyword: "check", Call: as[*ast.Call](r.Left), Within: r.Within}
	}
	return &ast.Check{Span: r.span, Left: r.Left, Op: as[ast.Operator](r.Op), Right: r.Right, Within: r.Within}
}

type proveRule struct {
	matched
	Name  aClaimName `parser:"'prove' (@@ ':')?"`
	First aProvedSum `parser:"@@"`
	Links []linkRule `parser:"(@@+"`
	By    []aPath    `parser:"| 'by' @@ (',' @@)*)?"`
}

// A linkRule is one step of a proof.
type linkRule struct {
	Op aRelation `parser:"@@"`
	To aSum      `parser:"@@"`
	By []aPath   `parser:"('by' @@ (',' @@)*)?"`
}

func (proveRule) usage() string { return "prove a == b by rules" }

func (p *parser) prove() ast.Stmt {
	r := match[proveRule](p)
	name := as[*ast.Ident](r.Name)
	if r.Links == nil {
		return &ast.Independence{Span: r.span, Keyword: "prove", Name: name, Call: as[*ast.Call](r.First), By: allAs[ast.Expr](r.By)}
	}
	s := &ast.Prove{Span: r.span, Name: name, First: r.First}
	direction := ast.Equal
	for _, link := range r.Links {
		op := as[ast.Operator](link.Op)
		if direction == ast.Equal {
			direction = op.Op
		} else if op.Op != ast.Equal && op.Op != direction {
			p.fail(p.errorf(op.Span, `a chain cannot have both "<=" and ">="`).
				WithHint("it would say nothing about its two ends; write a claim for each part"))
		}
		s.Links = append(s.Links, ast.Link{Op: op, To: link.To, By: allAs[ast.Expr](link.By)})
	}
	return s
}

type assumptionRule struct {
	matched
	Name  aName      `parser:"'rule' @@"`
	Left  aProvedSum `parser:"':' @@"`
	Op    aRelation  `parser:"(@@"`
	Right aSum       `parser:"@@)?"`
}

func (assumptionRule) usage() string { return "rule name : a == b" }

func (p *parser) assumption() ast.Stmt {
	r := match[assumptionRule](p)
	name := as[*ast.Ident](r.Name)
	if r.Op == nil {
		return &ast.Independence{Span: r.span, Keyword: "rule", Name: name, Call: as[*ast.Call](r.Left)}
	}
	return &ast.Rule{Span: r.span, Name: name, Left: r.Left, Op: as[ast.Operator](r.Op), Right: r.Right}
}

type simplifyRule struct {
	matched
	X  ast.Expr `parser:"'simplify' @@"`
	By []aPath  `parser:"('by' @@ (',' @@)*)?"`
}

func (simplifyRule) usage() string { return "simplify a by rules" }

func (p *parser) simplify() ast.Stmt {
	r := match[simplifyRule](p)
	return &ast.Simplify{Span: r.span, X: r.X, By: allAs[ast.Expr](r.By)}
}

// checkedSum reads the left side of a check, and makes sure that the claim has a right side if it needs one.
func (p *parser) checkedSum() ast.Expr {
	left := p.sum()
	if !p.tok.op.Compares() && !isIndependence(left) {
		p.fail(p.missingComparison(`"==" or another comparison`, left))
	}
	return left
}

// provedSum is checkedSum for a prove or a rule.
func (p *parser) provedSum() ast.Expr {
	left := p.sum()
	if !p.atRelation() && !isIndependence(left) {
		p.fail(p.missingComparison(`"==", "<=" or ">="`, left))
	}
	return left
}

// relation = "==" | "<=" | ">="
func (p *parser) atRelation() bool {
	return p.tok.op == ast.Equal || p.tok.op == ast.LessEqual || p.tok.op == ast.GreaterEqual
}

func isIndependence(x ast.Expr) bool {
	call, ok := x.(*ast.Call)
	if !ok {
		return false
	}
	name, ok := call.Fun.(*ast.Ident)
	return ok && name.Name == "independent"
}
