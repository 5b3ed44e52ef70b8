// This file has the grammar of files, blocks and the statements that steer a run, and chooses each statement's rule.

package lang

import "sdc/ast"

type fileRule struct {
	Stmts []ast.Stmt `parser:"@@*"`
}

func (fileRule) usage() string { return "statements" }

func (p *parser) script() (*ast.File, error) {
	var stmts []ast.Stmt
	for p.tok.kind != endToken { // once for each batch of tokens
		stmts = append(stmts, match[fileRule](p).Stmts...)
	}
	return &ast.File{Source: p.file, Stmts: stmts, Comments: p.comments}, p.err()
}

// A block that is not closed keeps its statements, so the rule lets the brace be missing.
type blockRule struct {
	matched
	Stmts  []ast.Stmt `parser:"'{' @@*"`
	Closed bool       `parser:"@'}'?"`
}

func (blockRule) usage() string { return "{ statements }" }

// block reads a block. If that is the body of a def, its return goes into body.
func (p *parser) block(body *ast.DefBody) *ast.Block {
	brace, errors, outer := p.tok, len(p.errors), p.body
	p.body = body
	r := matchAt[blockRule](p, "{")
	p.body = outer
	if !r.Closed {
		if len(p.errors) == errors { // after an error, the brace may have been skipped
			p.report(p.unclosed(brace))
		}
		p.brackets = p.brackets[:len(p.brackets)-1]
		p.leave()
	}
	return &ast.Block{Span: r.span, Stmts: r.Stmts}
}

// atStatement reports whether the batch or the block has another statement.
func (p *parser) atStatement() bool {
	inBlock := len(p.brackets) > 0
	return !p.tokens.Peek().EOF() && (!inBlock || p.tok.text != "}" && !p.leftModelOpen())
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
		r := match[bareRule](p)
		s = &ast.Print{Span: r.span, Args: r.Args}
	case p.tok.text == "return" && p.body != nil:
		p.readReturn() // s stays nil, which marks its place for defBody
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

// statement = wire | box | param | const | let | def | var | set | record | data | use | "model" name model |
// for | if | "break" | minimise | print | check | prove | rule | simplify
//
// The first word decides. That is quicker than trying each rule, and an error is then that rule's.
func (p *parser) statement() ast.Stmt {
	switch p.tok.text {
	case "wire":
		return p.wire()
	case "positive", "box", "state", "effect", "channel", "dist", "function", "point":
		return p.box()
	case "param":
		return p.param()
	case "let":
		return p.let()
	case "var":
		return p.varDecl()
	case "const":
		return (*ast.Const)(p.assignment())
	case "set":
		return p.assignment()
	case "record":
		return (*ast.Record)(p.assignment())
	case "def":
		return p.def()
	case "data":
		return p.data()
	case "use":
		return p.use()
	case "model":
		return p.modelDecl()
	case "for":
		return p.loop()
	case "if":
		return p.ifLadder()
	case "break":
		p.next()
		return &ast.Break{Span: p.prev.Span}
	case "minimise", "minimize":
		return p.minimise()
	case "print":
		return p.print()
	case "check":
		return p.check()
	case "prove":
		return p.prove()
	case "rule":
		return p.assumption()
	case "simplify":
		return p.simplify()
	}
	p.fail(p.notAStatement())
	return nil
}

type forRule struct {
	matched
	Var  aName   `parser:"'for' @@"`
	Over aDomain `parser:"'in' @@"`
	Body aBlock  `parser:"@@"`
}

func (forRule) usage() string { return "for t in 1..10 { … }" }

func (p *parser) loop() ast.Stmt {
	r := match[forRule](p)
	return &ast.For{Span: r.span, Var: as[*ast.Ident](r.Var), Over: r.Over, Body: as[*ast.Block](r.Body)}
}

// An ifRule is one branch of a ladder. If it has More and no Else, another follows.
type ifRule struct {
	matched
	Cond   ast.Expr `parser:"'if' @@"`
	Within aSum     `parser:"('within' @@)?"`
	Then   aBlock   `parser:"@@"`
	More   bool     `parser:"(@'else'"`
	Else   aBlock   `parser:"((?! 'if') @@)?)?"`
}

func (ifRule) usage() string { return "if condition { … } else { … }" }

func (p *parser) ifLadder() ast.Stmt {
	var ladder []*ast.If
	for {
		r := match[ifRule](p)
		ladder = append(ladder, &ast.If{
			Span: r.span, Cond: r.Cond, Within: r.Within, Then: as[*ast.Block](r.Then), Else: as[*ast.Block](r.Else),
		})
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

type minimiseRule struct {
	matched
	Objective ast.Expr `parser:"('minimise' | 'minimize') @@"`
	Params    []aPath  `parser:"'over' @@ (',' @@)*"`
	Starts    []aSum   `parser:"('starts' @@"`
	As        []aName  `parser:"| 'as' @@)*"`
}

func (minimiseRule) usage() string { return "minimise cost over p, q starts 5 as fit" }

func (p *parser) minimise() ast.Stmt {
	r := match[minimiseRule](p)
	return &ast.Minimise{
		Span: r.span, Objective: r.Objective, Params: allAs[ast.Expr](r.Params),
		Starts: atMostOne(p, "starts", r.Starts), As: as[*ast.Ident](atMostOne(p, "as", r.As)),
	}
}

// atMostOne returns the part of a statement that follows a word, or nil.
func atMostOne[N ast.Expr](p *parser, word string, parts []N) ast.Expr {
	if len(parts) == 0 {
		return nil
	}
	if len(parts) > 1 {
		p.fail(p.errorf(parts[1].Range(), "%q is given twice", word))
	}
	return parts[0]
}

type printRule struct {
	matched
	Args []ast.Expr `parser:"'print' @@ (',' @@)*"`
}

func (printRule) usage() string { return "print a, b" }

func (p *parser) print() ast.Stmt {
	r := match[printRule](p)
	return &ast.Print{Span: r.span, Args: r.Args}
}

// A bareRule is an interactive entry that is printed.
type bareRule struct {
	matched
	Args []ast.Expr `parser:"@@ (',' @@)*"`
}

func (bareRule) usage() string { return "a, b" }
