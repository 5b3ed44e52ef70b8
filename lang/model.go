// This file has the grammar of models.

package lang

import (
	"sdc/ast"
	"sdc/internal/source"
)

// modelDecl = "model" name model
func (p *parser) modelDecl() ast.Stmt {
	start := p.tok.Span
	p.next()
	name := p.name()
	model := p.model(start)
	return &ast.ModelDecl{Span: model.Span, Name: name, Model: model}
}

// A modelRule follows "model" in an expression, and "model" and a name in a declaration.
type modelRule struct {
	Inputs  inputs  `parser:"@@"`
	Outputs outputs `parser:"'->' @@"`
	Body    aBlock  `parser:"@@"`
}

func (modelRule) usage() string { return "model name(inputs) -> (outputs) { … }" }

func (p *parser) model(start source.Span) *ast.Model {
	outer := p.inModel
	p.inModel = true
	r := match[modelRule](p)
	p.inModel = outer
	model := &ast.Model{
		Span: p.since(start), Outputs: allAs[ast.Expr](as[*outputsRule](r.Outputs).Variables), Body: as[*ast.Block](r.Body),
	}
	for _, input := range as[*inputsRule](r.Inputs).Inputs {
		model.Inputs = append(model.Inputs, ast.ModelInput{Var: input.Variable, Type: input.Type})
	}
	return model
}

type inputsRule struct {
	matched
	Inputs []inputRule `parser:"'(' @@? (',' @@?)* ')'"`
}

// An input with no type shares that of the next.
type inputRule struct {
	Variable aVariable `parser:"@@"`
	Type     aSum      `parser:"(':' @@)?"`
}

func (inputsRule) usage() string { return "model name(x : X, u[1..T] : U) -> (outputs) { … }" }

func (p *parser) inputs() *inputsRule {
	r := matchAt[inputsRule](p, "(")
	if n := len(r.Inputs); n > 0 && r.Inputs[n-1].Type == nil {
		p.fail(p.needsType(r.Inputs[n-1].Variable))
	}
	return r
}

type outputsRule struct {
	matched
	Variables []aVariable `parser:"'(' @@? (',' @@?)* ')'"`
}

func (outputsRule) usage() string { return "model name(inputs) -> (x, y) { … }" }

// modelStatement = mechanism | factor | let | for | if
func (p *parser) modelStatement() ast.Stmt {
	switch {
	case p.tok.text == "let" || p.tok.text == "for" || p.tok.text == "if":
		return p.statement()
	case p.tok.text == "factor":
		return p.factor()
	case p.tok.kind != nameToken && p.tok.kind != stringToken, p.twoWords():
		p.fail(p.notAStatement())
	}
	return p.mechanism()
}

type mechanismRule struct {
	matched
	Targets []aVariable `parser:"@@ (',' @@)*"`
	Value   ast.Expr    `parser:"'<-' @@"`
	As      aVariable   `parser:"('as' @@)?"`
}

func (mechanismRule) usage() string { return "y <- f(x) to set a variable of a model" }

func (p *parser) mechanism() ast.Stmt {
	r := match[mechanismRule](p)
	return &ast.Mechanism{Span: r.span, Targets: allAs[ast.Expr](r.Targets), Value: r.Value, As: r.As}
}

type factorRule struct {
	matched
	Value ast.Expr `parser:"'factor' @@"`
}

func (factorRule) usage() string { return "factor e(x, y)" }

func (p *parser) factor() ast.Stmt {
	r := match[factorRule](p)
	return &ast.Factor{Span: r.span, Value: r.Value}
}
