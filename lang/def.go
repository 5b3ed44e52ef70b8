// This file has the grammar of defs.

package lang

import (
	"slices"

	"sdc/ast"
	"sdc/internal/source"
)

type defRule struct {
	matched
	Name       aName      `parser:"'def' @@"`
	TypeParams typeParams `parser:"@@?"`
	Params     params     `parser:"@@?"`
	Result     aSignature `parser:"(':' @@)?"`
	Value      ast.Expr   `parser:"('=' @@"`
	Body       aDefBody   `parser:"| @@)"`
}

func (defRule) usage() string { return "def name(f : X -> Y) = expression" }

func (p *parser) def() ast.Stmt {
	r := match[defRule](p)
	s := &ast.Def{Span: r.span, Name: as[*ast.Ident](r.Name), Result: as[*ast.Signature](r.Result), Body: r.Value}
	if body, ok := r.Body.(*ast.DefBody); ok {
		if body.Result == nil { // that has been reported
			return &ast.Bad{Span: r.span, Names: []*ast.Ident{s.Name}}
		}
		s.Body = body
	}
	if list, ok := r.TypeParams.(*typeParamsRule); ok {
		s.TypeParams = allAs[*ast.Ident](list.Names)
	}
	if list, ok := r.Params.(*paramsRule); ok {
		s.Params = make([]ast.Param, len(list.Params))
		for i, param := range list.Params {
			s.Params[i] = ast.Param{Name: as[*ast.Ident](param.Name), Type: as[*ast.Signature](param.Type)}
		}
	}
	return s
}

type typeParamsRule struct {
	matched
	Names []aName `parser:"'[' @@? (',' @@?)* ']'"`
}

func (typeParamsRule) usage() string { return "def name[X, Y](f : X -> Y) = expression" }

type paramsRule struct {
	matched
	Params []paramRule `parser:"'(' @@? (',' @@?)* ')'"`
}

// A parameter with no type shares that of the next.
type paramRule struct {
	Name aName      `parser:"@@"`
	Type aParamType `parser:"(':' @@)?"`
}

func (paramsRule) usage() string { return "def name(f, g : X -> Y, n : int) = expression" }

func (p *parser) params() *paramsRule {
	r := match[paramsRule](p)
	if n := len(r.Params); n > 0 && r.Params[n-1].Type == nil {
		p.fail(p.needsType(r.Params[n-1].Name))
	}
	return r
}

func (p *parser) needsType(name ast.Node) *source.Error {
	text := source.Excerpt(p.file.At(name.Range()).Text())
	return p.errorf(name.Range(), "%s needs a type", text).WithHint("write " + text + " : and then its type")
}

// paramType = "data" sum | signature
func (p *parser) paramType() *ast.Signature {
	if p.tok.text != "data" || p.after(p.tok).kind != nameToken {
		return p.signature()
	}
	start := p.tok.Span
	p.next()
	of := p.sum()
	return &ast.Signature{Span: p.since(start), Out: &ast.DataType{Span: p.since(start), Of: of}}
}

// defBody = "{" {statement} return "}"
//
// It is read as a block, so that an error in the return is recovered from like any other.
func (p *parser) defBody() *ast.DefBody {
	body, errors := &ast.DefBody{}, len(p.errors)
	block := p.block(body)
	body.Span, body.Stmts = block.Span, block.Stmts
	switch at := slices.Index(block.Stmts, nil); {
	case at >= 0:
		if body.Stmts = block.Stmts[:at]; at+1 < len(block.Stmts) && len(p.errors) == errors {
			p.report(p.errorf(block.Stmts[at+1].Range(), `nothing can follow "return" in a def`))
		}
	case len(p.errors) == errors:
		p.report(p.errorf(p.prev.Span, `this def ends without "return"`).WithHint("its last statement gives its value, as in return total"))
	default:
		body.Result = nil
	}
	return body
}

type returnRule struct {
	Value ast.Expr `parser:"'return' @@"`
}

func (returnRule) usage() string { return "return value" }

// readReturn reads a return into the body of its def.
func (p *parser) readReturn() {
	word := p.tok.Span
	if p.body.Result != nil {
		p.fail(p.errorf(word, `a def has only one "return"`))
	}
	value := match[returnRule](p).Value
	p.body.Return, p.body.Result = word, value
}
