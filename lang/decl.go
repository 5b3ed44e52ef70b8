// This file has the grammar of the statements that declare a name or give it a value.

package lang

import "sdc/ast"

type wireRule struct {
	matched
	Names []aName    `parser:"'wire' @@ (',' @@)*"`
	Value aWireValue `parser:"('=' @@)?"`
}

func (wireRule) usage() string { return "wire S = {a, b}, wire N = 3 or wire X, Y" }

func (p *parser) wire() ast.Stmt {
	r := match[wireRule](p)
	s := &ast.Wire{Span: r.span, Names: allAs[*ast.Ident](r.Names), Value: r.Value}
	if labels, ok := r.Value.(labelList); ok {
		s.Labels, s.Value = labels.Items, nil
	}
	return s
}

// wireValue = labels | "real" labels | expr
func (p *parser) wireValue() ast.Expr {
	switch start := p.tok.Span; {
	case p.tok.text == "{":
		return p.labels()
	case p.tok.text == "real" && p.after(p.tok).text == "{":
		p.next()
		labels := p.labels()
		return &ast.RealVector{Span: p.since(start), Labels: labels.Items}
	}
	return p.expr()
}

type labelsRule struct {
	matched
	Labels []aLabel `parser:"'{' @@? (',' @@?)* '}'"`
}

func (labelsRule) usage() string { return "wire S = {a, b}" }

type labelList struct{ *ast.List }

func (p *parser) labels() labelList {
	if p.passTaken(); p.tokens.Peek().Value != "{" {
		p.fail(p.errorf(p.tok.Span, "this is a table, but a wire needs a list of labels").WithHint("write wire S = {a, b}"))
	}
	r := match[labelsRule](p)
	if len(r.Labels) == 0 {
		p.fail(p.errorf(r.span, "a wire needs at least one label: it cannot be empty"))
	}
	return labelList{&ast.List{Span: r.span, Items: allAs[ast.Expr](r.Labels)}}
}

type boxRule struct {
	matched
	Positive bool       `parser:"@'positive'?"`
	Keyword  string     `parser:"@('box' | 'channel' | 'dist' | 'state' | 'effect' | 'function' | 'point')"`
	Names    []aName    `parser:"@@ (',' @@)*"`
	Type     aSignature `parser:"':' @@"`
	Table    ast.Expr   `parser:"('=' @@)?"`
}

func (r boxRule) usage() string { return r.Keyword + " name : type = table" }

func (p *parser) box() *ast.Box {
	if p.tok.text == "positive" {
		switch p.after(p.tok).text {
		case "box", "state", "effect", "channel", "dist":
		default:
			p.fail(p.errorf(p.tok.Span, `"positive" must be followed by box, state, effect, channel or dist`))
		}
	}
	r := match[boxRule](p)
	return &ast.Box{
		Span: r.span, Positive: r.Positive, Keyword: r.Keyword,
		Names: allAs[*ast.Ident](r.Names), Type: as[*ast.Signature](r.Type), Table: r.Table,
	}
}

type signatureRule struct {
	matched
	First  aSum   `parser:"@@"`
	Arrow  string `parser:"(@('->' | '~>')"`
	Second aSum   `parser:"@@)?"`
}

func (signatureRule) usage() string { return "X -> Y" }

func (p *parser) signature() *ast.Signature {
	r := match[signatureRule](p)
	if r.Second == nil {
		return &ast.Signature{Span: r.span, Out: r.First}
	}
	return &ast.Signature{Span: r.span, In: r.First, Out: r.Second, Signed: r.Arrow == "~>"}
}

type scalarParamRule struct {
	matched
	Name  aName    `parser:"'param' @@"`
	From  ast.Expr `parser:"('in' @@"`
	To    ast.Expr `parser:"'..' @@)?"`
	Start ast.Expr `parser:"'=' @@"`
}

func (scalarParamRule) usage() string {
	return "param name in 0..1 = start, or param channel name : X -> Y = table"
}

// param = scalarParam | "param" box
func (p *parser) param() ast.Stmt {
	if p.startsBox(p.after(p.tok)) {
		return p.boxParam()
	}
	r := match[scalarParamRule](p)
	s := &ast.ScalarParam{Span: r.span, Name: as[*ast.Ident](r.Name), Start: r.Start}
	if r.From != nil {
		s.Bounds = &ast.Interval{Span: r.From.Range().To(r.To.Range()), From: r.From, To: r.To}
	}
	return s
}

func (p *parser) boxParam() ast.Stmt {
	start := p.tok.Span
	p.next()
	box := p.box()
	switch {
	case box.Keyword == "function" || box.Keyword == "point":
		p.fail(p.errorf(box.Span, "a %s cannot be a param, since its entries are only 0 and 1", box.Keyword).
			WithHint("a param is a number, or a channel, dist, state, effect or box"))
	case len(box.Names) > 1:
		p.fail(p.errorf(box.Names[1].Span, "each param needs a declaration of its own"))
	case box.Table == nil:
		p.fail(p.unexpected(`"=" and a table`).WithHint("a param needs a value to start from, such as = random"))
	}
	return &ast.BoxParam{Span: p.since(start), Box: box}
}

type letRule struct {
	matched
	Name  aName      `parser:"'let' @@"`
	Type  aSignature `parser:"(':' @@)?"`
	Value ast.Expr   `parser:"'=' @@"`
}

func (letRule) usage() string { return "let name = value" }

func (p *parser) let() *ast.Let {
	r := match[letRule](p)
	return &ast.Let{Span: r.span, Name: as[*ast.Ident](r.Name), Type: as[*ast.Signature](r.Type), Value: r.Value}
}

type varRule struct {
	matched
	Name  aName      `parser:"'var' @@"`
	Type  aSignature `parser:"(':' @@)?"`
	Value ast.Expr   `parser:"'=' @@"`
}

func (varRule) usage() string { return "var name = value" }

func (p *parser) varDecl() *ast.Var {
	r := match[varRule](p)
	return &ast.Var{Span: r.span, Name: as[*ast.Ident](r.Name), Type: as[*ast.Signature](r.Type), Value: r.Value}
}

type assignmentRule struct {
	matched
	Keyword string   `parser:"@('set' | 'record' | 'const')"`
	Name    aName    `parser:"@@"`
	Value   ast.Expr `parser:"'=' @@"`
}

func (r assignmentRule) usage() string { return r.Keyword + " name = value" }

func (p *parser) assignment() *ast.Set {
	r := match[assignmentRule](p)
	return &ast.Set{Span: r.span, Name: as[*ast.Ident](r.Name), Value: r.Value}
}

type dataRule struct {
	matched
	Name  aName    `parser:"'data' @@"`
	Wire  aSum     `parser:"':' @@"`
	Value ast.Expr `parser:"'=' @@"`
}

func (dataRule) usage() string { return "data name : Wire = [labels]" }

func (p *parser) data() ast.Stmt {
	r := match[dataRule](p)
	return &ast.Data{Span: r.span, Name: as[*ast.Ident](r.Name), Wire: r.Wire, Value: r.Value}
}

type useRule struct {
	matched
	Path ast.Expr `parser:"'use' @@"`
	As   aName    `parser:"('as' @@)?"`
}

func (useRule) usage() string { return `use "file.sd" as name` }

func (p *parser) use() ast.Stmt {
	r := match[useRule](p)
	return &ast.Use{Span: r.span, Path: r.Path, As: as[*ast.Ident](r.As)}
}
