// This file parses operators, by precedence climbing, and the forms that reach as far right as they can.

package lang

import (
	"sdc/ast"
	"sdc/internal/grow"
	"sdc/internal/source"
)

// A level is how tightly an operator binds.
type level uint8

const (
	noLevel level = iota
	orLevel
	andLevel
	comparisonLevel
	sumLevel
	sequenceLevel
	productLevel
	powerLevel
)

func levelOf(op ast.Op) level {
	switch op {
	case ast.Or:
		return orLevel
	case ast.And:
		return andLevel
	case ast.Equal, ast.NotEqual, ast.Less, ast.LessEqual, ast.Greater, ast.GreaterEqual:
		return comparisonLevel
	case ast.Plus, ast.Minus:
		return sumLevel
	case ast.Then, ast.After:
		return sequenceLevel
	case ast.Times, ast.Divide, ast.Modulo, ast.MatMul:
		return productLevel
	case ast.Power:
		return powerLevel
	default:
		return noLevel
	}
}

func (p *parser) expr() ast.Expr { return p.binary(orLevel) }

func (p *parser) sum() ast.Expr { return p.binary(sumLevel) }

// expr        = conjunction {"or" conjunction}
// conjunction = comparison {"and" comparison}
// comparison  = sum {("==" | "!=" | "<" | "<=" | ">" | ">=") sum}
// sum         = ["-"] sequence {("+" | "-") sequence}
// sequence    = product {";" product} | product {"∘" product}
// product     = power {("*" | "/" | "%" | "@") power}
// power       = prefixed ["^" power]
func (p *parser) binary(loosest level) ast.Expr {
	var x ast.Expr
	if p.tok.op == ast.Minus && loosest <= sumLevel {
		x = p.unary(ast.Minus, sequenceLevel)
	} else {
		x = p.prefixed()
	}
	for levelOf(p.tok.op) >= loosest {
		if p.tok.op == ast.Power {
			x = p.power(x)
		} else {
			x = p.chain(x)
		}
	}
	return x
}

// chain reads all the operators of one level that follow first.
func (p *parser) chain(first ast.Expr) ast.Expr {
	level, base := levelOf(p.tok.op), len(p.stack)
	var ops []ast.Operator
	p.push(first)
	for levelOf(p.tok.op) == level {
		if level == sequenceLevel && len(ops) > 0 && p.tok.op != ops[0].Op {
			p.fail(p.mixedSequence())
		}
		ops = grow.Append(ops, p.operator())
		p.push(p.binary(level + 1))
	}
	return &ast.Chain{Span: p.since(first.Range()), Operands: p.pop(base), Ops: ops}
}

func (p *parser) power(base ast.Expr) ast.Expr {
	p.enter()
	op := p.operator()
	exponent := p.binary(powerLevel)
	p.leave()
	return &ast.Chain{Span: p.since(base.Range()), Operands: []ast.Expr{base, exponent}, Ops: []ast.Operator{op}}
}

// operator takes a binary operator. In a<-1 that is the < alone.
func (p *parser) operator() ast.Operator {
	if p.tok.text == "<-" {
		p.tok.text = "<"
		p.tok.End--
	}
	p.next()
	return ast.Operator{Span: p.prev.Span, Op: p.prev.op}
}

// prefixed = "-" power | "not" comparison | ifExpr | letExpr | operand
func (p *parser) prefixed() ast.Expr {
	if p.tok.op == ast.Minus {
		return p.unary(ast.Minus, powerLevel)
	}
	if p.tok.kind == keywordToken && !p.usedAsName(p.tok) {
		switch p.tok.text {
		case "not":
			return p.unary(ast.Not, comparisonLevel)
		case "if":
			return p.ifExpr()
		case "let":
			return p.letExpr()
		}
	}
	if p.tok.kind != numberToken && p.operandIsStatement() {
		p.fail(p.missingOperand())
	}
	return p.operand()
}

func (p *parser) unary(op ast.Op, operand level) ast.Expr {
	start := p.tok.Span
	p.enter()
	p.next()
	x := p.binary(operand)
	p.leave()
	return &ast.Unary{Span: p.since(start), Op: op, X: x}
}

// ifExpr = "if" expr "then" expr "else" expr
func (p *parser) ifExpr() ast.Expr {
	branches := p.branches
	p.enter()
	ladder := []*ast.IfExpr{p.ifBranch()}
	for p.tok.text == "if" {
		p.branch()
		ladder = append(ladder, p.ifBranch())
	}
	x := p.expr()
	for i := len(ladder) - 1; i >= 0; i-- {
		ladder[i].Else, ladder[i].End = x, p.prev.End
		x = ladder[i]
	}
	p.leave()
	p.branches = branches
	return x
}

func (p *parser) ifBranch() *ast.IfExpr {
	x := &ast.IfExpr{Span: p.tok.Span}
	p.inDoubt("then", func() {
		p.next()
		x.Cond = p.expr()
	})
	x.Then = p.expr()
	p.expect("else")
	return x
}

// letExpr = let "in" expr
func (p *parser) letExpr() ast.Expr {
	x := &ast.LetExpr{}
	p.enter()
	p.inDoubt("in", func() { x.Let = p.let() })
	x.Body = p.expr()
	p.leave()
	x.Span = p.since(x.Let.Span)
	return x
}

// formula = "(" items(name) ")" "=>" expr
func (p *parser) formula(start source.Span, params []ast.Expr) ast.Expr {
	x := &ast.Formula{}
	for _, param := range params {
		name, ok := param.(*ast.Ident)
		if !ok {
			p.fail(p.errorf(param.Range(), "a formula's variables must be names").
				WithHint("write one for each wire, as in (s, t) => s == t"))
		}
		x.Params = append(x.Params, name)
	}
	p.enter()
	p.next()
	x.Body = p.expr()
	p.leave()
	x.Span = p.since(start)
	return x
}

// indexItem = expr [".." expr]
func (p *parser) indexItem() ast.Expr {
	from := p.expr()
	if !p.accept("..") {
		return from
	}
	to := p.expr()
	return &ast.Interval{Span: p.since(from.Range()), From: from, To: to}
}
