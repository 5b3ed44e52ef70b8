// This file chooses the rule for each statement, and makes the syntax tree of what it matched.

package lang

import (
	"sdc/ast"
	"sdc/internal/source"
)

// statement = wire | box | const | let | def | var | set | record | data | use | "model" name model | for | if |
// "break" | print | check | prove | rule | simplify
func (p *parser) statement() ast.Stmt {
	start := p.tok.Span
	switch p.tok.text {
	case "wire":
		return p.wire()
	case "positive", "box", "state", "effect", "channel", "dist", "function", "point":
		return p.box()
	case "let":
		return p.let()
	case "var":
		return (*ast.Var)(p.let())
	case "const":
		return (*ast.Const)(p.assignment())
	case "set":
		return p.assignment()
	case "record":
		return (*ast.Record)(p.assignment())
	case "def":
		return p.def()
	case "data":
		r := match[dataRule](p)
		return &ast.Data{Span: p.since(start), Name: identOf(r.Name), Wire: r.Wire, Value: r.Value}
	case "use":
		r := match[useRule](p)
		return &ast.Use{Span: p.since(start), Path: r.Path, As: identOf(r.As)}
	case "model":
		p.next()
		name := p.name()
		model := p.model(start)
		return &ast.ModelDecl{Span: model.Span, Name: name, Model: model}
	case "for":
		r := match[forRule](p)
		return &ast.For{Span: p.since(start), Var: identOf(r.Var), Over: r.Over, Body: blockOf(r.Body)}
	case "if":
		return p.ifLadder()
	case "break":
		p.next()
		return &ast.Break{Span: start}
	case "print":
		r := match[printRule](p)
		return &ast.Print{Span: p.since(start), Args: itemsOf(r.Args)}
	case "check":
		return p.check()
	case "prove":
		return p.prove()
	case "rule":
		r := match[assumptionRule](p)
		return &ast.Rule{Span: p.since(start), Name: identOf(r.Name), Left: r.Left, Right: r.Right}
	case "simplify":
		r := match[simplifyRule](p)
		return &ast.Simplify{Span: p.since(start), X: r.X, By: itemsOf(r.By)}
	}
	p.fail(p.notAStatement())
	return nil
}

// modelStatement = mechanism | factor | let | for | if
func (p *parser) modelStatement() ast.Stmt {
	start := p.tok.Span
	switch {
	case p.tok.text == "let" || p.tok.text == "for" || p.tok.text == "if":
		return p.statement()
	case p.tok.text == "factor":
		r := match[factorRule](p)
		return &ast.Factor{Span: p.since(start), Value: r.Value}
	case p.tok.kind != nameToken && p.tok.kind != stringToken, p.twoWords():
		p.fail(p.notAStatement())
	}
	r := match[mechanismRule](p)
	return &ast.Mechanism{Span: p.since(start), Targets: itemsOf(r.Targets), Value: r.Value, As: r.As}
}

// anyStatement reads the statement that the place allows, and makes sure that nothing trails it on its line.
func (p *parser) anyStatement() (s ast.Stmt) {
	start := p.tok
	switch {
	case p.tok.kind == keywordToken && p.keywordIsTarget():
		p.fail(p.keywordAsName())
	case p.inModel:
		s = p.modelStatement()
	case p.interactive && p.floor == 0 && p.isBareExpr():
		list := p.commas(p.expr)
		s = &ast.Print{Span: list.Span, Args: list.Items}
	case p.tok.kind == nameToken && p.usedAsName(p.tok):
		p.fail(p.notAStatement())
	default:
		s = p.statement()
	}
	if !p.tok.first && p.tok.kind != endToken && (p.tok.text != "}" || p.floor == 0) && !p.startsStatement(p.tok) {
		p.fail(p.trailing(start))
	}
	return s
}

// block = "{" {statement} "}"
func (p *parser) block() *ast.Block {
	brace, errors := p.tok, len(p.errors)
	p.open("{")
	block := &ast.Block{}
	for p.tok.text != "}" && p.tok.kind != endToken && !p.leftModelOpen() {
		block.Stmts = append(block.Stmts, p.statementOrBad())
	}
	if !p.accept("}") && len(p.errors) == errors { // after an error, the brace may have been skipped
		p.report(p.unclosed(brace))
	}
	p.brackets = p.brackets[:len(p.brackets)-1]
	p.leave()
	block.Span = p.since(brace.Span)
	return block
}

func (p *parser) wire() ast.Stmt {
	start := p.tok.Span
	r := match[wireRule](p)
	s := &ast.Wire{Span: p.since(start), Names: identsOf(r.Names), Value: r.Value}
	if labels, ok := r.Value.(labelList); ok {
		s.Labels, s.Value = labels.Items, nil
	}
	return s
}

type labelList struct{ *ast.List }

// wireValue = "{" items(label) "}" | expr
func (p *parser) wireValue() ast.Expr {
	if p.tok.text != "{" {
		return p.expr()
	}
	labels := p.list("{", p.label)
	if len(labels.Items) == 0 {
		p.fail(p.errorf(labels.Span, "a wire needs at least one label: it cannot be empty"))
	}
	return labelList{labels}
}

func (p *parser) box() ast.Stmt {
	start := p.tok.Span
	if p.tok.text == "positive" {
		switch p.after(p.tok).text {
		case "box", "state", "effect", "channel", "dist":
		default:
			p.fail(p.errorf(start, `"positive" must be followed by box, state, effect, channel or dist`))
		}
	}
	r := match[boxRule](p)
	return &ast.Box{
		Span: p.since(start), Positive: r.Positive, Keyword: r.Keyword,
		Names: identsOf(r.Names), Type: signatureOf(r.Type), Table: r.Table,
	}
}

func (p *parser) signature() *ast.Signature {
	r := match[signatureRule](p)
	span := p.since(r.First.Range())
	if r.Second == nil {
		return &ast.Signature{Span: span, Out: r.First}
	}
	return &ast.Signature{Span: span, In: r.First, Out: r.Second, Signed: r.Arrow == "~>"}
}

func (p *parser) let() *ast.Let {
	start := p.tok.Span
	r := match[bindingRule](p)
	return &ast.Let{Span: p.since(start), Name: identOf(r.Name), Type: signatureOf(r.Type), Value: r.Value}
}

func (p *parser) assignment() *ast.Set {
	start := p.tok.Span
	r := match[assignmentRule](p)
	return &ast.Set{Span: p.since(start), Name: identOf(r.Name), Value: r.Value}
}

func (p *parser) def() ast.Stmt {
	start := p.tok.Span
	r := match[defRule](p)
	s := &ast.Def{
		Span: p.since(start), Name: identOf(r.Name), TypeParams: identsOf(r.TypeParams),
		Result: signatureOf(r.Result), Body: r.Body,
	}
	if list, ok := r.Params.(typedList); ok {
		s.Params = make([]ast.Param, len(list.items))
		for i, item := range list.items {
			s.Params[i] = ast.Param{Name: identOf(item), Type: signatureOf(list.types[i])}
		}
	}
	return s
}

func (p *parser) model(start source.Span) *ast.Model {
	outer := p.inModel
	p.inModel = true
	r := match[modelRule](p)
	p.inModel = outer
	model := &ast.Model{Span: p.since(start), Outputs: itemsOf(r.Outputs), Body: blockOf(r.Body)}
	list, _ := r.Inputs.(typedList)
	for i, item := range list.items {
		wire, _ := list.types[i].(ast.Expr)
		model.Inputs = append(model.Inputs, ast.ModelInput{Var: item, Type: wire})
	}
	return model
}

// A typedList is parameters or inputs. The type of an item is nil if it shares that of the next.
type typedList struct {
	source.Span
	items []ast.Expr
	types []ast.Node
}

// typedList(item, type) = "(" items(item {"," item} ":" type) ")"
func (p *parser) typedList(item func() ast.Expr, itemType func() ast.Node) (list typedList) {
	list.items, list.Span = p.bracketed("(", func() ast.Expr {
		x := item()
		var t ast.Node
		if p.accept(":") {
			t = itemType()
		}
		list.types = append(list.types, t)
		return x
	})
	if last := len(list.items) - 1; last >= 0 && list.types[last] == nil {
		at := list.items[last].Range()
		text := source.Excerpt(p.file.At(at).Text())
		p.fail(p.errorf(at, "%s needs a type", text).WithHint("write " + text + " : and then its type"))
	}
	return list
}

func (p *parser) list(bracket string, item func() ast.Expr) *ast.List {
	items, span := p.bracketed(bracket, item)
	return &ast.List{Span: span, Items: items}
}

// if = "if" expr ["within" sum] block ["else" (block | if)]
func (p *parser) ifLadder() ast.Stmt {
	var ladder []*ast.If
	for {
		start := p.tok.Span
		r := match[ifRule](p)
		ladder = append(ladder, &ast.If{Span: start, Cond: r.Cond, Within: r.Within, Then: blockOf(r.Then), Else: blockOf(r.Else)})
		if !r.More || r.Else != nil {
			break
		}
		p.branch()
	}
	for i, s := range ladder {
		if s.End = p.prev.End; i > 0 {
			ladder[i-1].Else = &ast.Block{Span: s.Span, Stmts: []ast.Stmt{s}}
		}
	}
	return ladder[0]
}

// check = "check" sum ("==" | "!=" | "<" | "<=" | ">" | ">=") sum ["within" sum]
func (p *parser) check() ast.Stmt {
	start := p.tok.Span
	p.next()
	left := p.sum()
	if !p.tok.op.Compares() {
		p.fail(p.missingComparison(`"==" or another comparison`, left))
	}
	op := p.operator()
	r := match[checkRule](p)
	return &ast.Check{Span: p.since(start), Left: left, Op: op, Right: r.Right, Within: r.Within}
}

// prove = "prove" [name ":"] sum link {link}
func (p *parser) prove() ast.Stmt {
	s := &ast.Prove{Span: p.tok.Span}
	p.next()
	if p.after(p.tok).text == ":" {
		s.Name = p.name()
		p.next()
	}
	if s.First = p.sum(); p.tok.op != ast.Equal {
		p.fail(p.missingComparison(`"=="`, s.First))
	}
	for p.tok.op == ast.Equal {
		op := ast.Operator{Span: p.tok.Span, Op: ast.Equal}
		r := match[linkRule](p)
		s.Links = append(s.Links, ast.Link{Op: op, To: r.To, By: itemsOf(r.By)})
	}
	s.End = p.prev.End
	return s
}

// These give a production its type back. An optional one that is absent stays nil.

func identOf(n ast.Node) *ast.Ident {
	ident, _ := n.(*ast.Ident)
	return ident
}

func signatureOf(n ast.Node) *ast.Signature {
	signature, _ := n.(*ast.Signature)
	return signature
}

func blockOf(n ast.Node) *ast.Block {
	block, _ := n.(*ast.Block)
	return block
}

func itemsOf(n ast.Node) []ast.Expr {
	if list, ok := n.(*ast.List); ok {
		return list.Items
	}
	return nil
}

func identsOf(n ast.Node) (idents []*ast.Ident) {
	for _, item := range itemsOf(n) {
		idents = append(idents, identOf(item))
	}
	return idents
}
