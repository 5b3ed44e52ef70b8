// This file parses what operators join: literals, names, tables, calls and models.

package lang

import (
	"strconv"
	"unicode/utf8"

	"sdc/ast"
	"sdc/eval/tensor"
	"sdc/internal/grow"
	"sdc/internal/source"
)

// operand = primary {call | "[" items(indexItem) "]" | "." (name | string)}
func (p *parser) operand() ast.Expr {
	outer := p.deepest
	p.deepest = p.depth
	x := p.primary()
	for p.tok.text == "(" || p.tok.text == "[" || p.tok.text == "." {
		p.reach(p.deepest+1, p.tok.Span) // a suffix puts all that came before it one level down
		switch p.tok.text {
		case "(":
			x = p.call(x)
		case "[":
			args, span := p.bracketed("[", p.indexItem)
			x = &ast.Index{Span: x.Range().To(span), X: x, Args: args}
		default:
			x = p.selection(x)
		}
	}
	p.deepest = max(outer, p.deepest)
	return x
}

// primary = number | name | string | "(" items(expr) ")" | formula | list | map | "model" model
// list    = "[" items(expr) "]"
func (p *parser) primary() ast.Expr {
	switch {
	case p.tok.kind == numberToken:
		return p.number()
	case p.tok.kind == nameToken:
		return p.name()
	case p.tok.kind == stringToken:
		return p.string()
	case p.tok.text == "[":
		items, span := p.bracketed("[", p.expr)
		return &ast.List{Span: span, Items: items}
	case p.tok.text == "(":
		return p.parenthesis()
	case p.tok.text == "{":
		return p.labelledTable()
	case p.tok.text == "model" && p.after(p.tok).text == "(":
		start := p.tok.Span
		p.next()
		return p.model(start)
	}
	p.fail(p.missingOperand())
	return nil
}

func (p *parser) name() *ast.Ident {
	if p.tok.kind != nameToken {
		p.fail(p.notAName("a name"))
	}
	p.next()
	return p.idents.add(ast.Ident{Span: p.prev.Span, Name: p.prev.text})
}

func (p *parser) number() *ast.Number {
	text := p.tok.text
	value, err := strconv.ParseFloat(text, 64)
	const leastNormal = 0x1p-1022 // below it a float64 has fewer digits
	outOfRange := err != nil || value < leastNormal && isNonZero(text)
	if outOfRange {
		if _, err := tensor.ParseNumber(text); err != nil {
			p.fail(p.errorf(p.tok.Span, "the number %s is out of range", source.Excerpt(text)).
				WithHint("an exponent may be up to about ±7e17"))
		}
	}
	p.next()
	return p.numbers.add(ast.Number{Span: p.prev.Span, Value: value, OutOfRange: outOfRange})
}

// isNonZero reports whether a literal has a digit other than 0 before its exponent.
func isNonZero(literal string) bool {
	for i := range len(literal) {
		if c := literal[i]; c != '0' && c != '.' {
			return isDigit(c)
		}
	}
	return false
}

func (p *parser) string() *ast.String {
	if !utf8.ValidString(p.tok.text) {
		p.fail(p.notUTF8())
	}
	value, err := strconv.Unquote(p.tok.text)
	if err != nil {
		p.fail(p.errorf(p.tok.Span, `this string has a \ that starts no escape`).
			WithHint(`write \\ for a backslash; in a path, / works on every system`))
	}
	p.next()
	return &ast.String{Span: p.prev.Span, Value: value}
}

func (p *parser) parenthesis() ast.Expr {
	items, span := p.bracketed("(", p.expr)
	switch {
	case p.tok.text == "=>":
		return p.formula(span, items)
	case len(items) == 0:
		p.fail(p.errorf(span, "there is nothing between these brackets").WithHint("the type with no wires is written 1"))
	case len(items) == 1:
		return &ast.Paren{Span: span, X: items[0]}
	}
	return &ast.Tuple{Span: span, Items: items}
}

// map = "{" items(expr ":" expr) "}"
func (p *parser) labelledTable() ast.Expr {
	x := &ast.Map{}
	p.open("{")
	p.items(func() {
		key := p.expr()
		p.expect(":")
		x.Entries = grow.Append(x.Entries, ast.Entry{Key: key, Value: p.expr()})
	})
	x.Span = p.close()
	return x
}

func (p *parser) selection(x ast.Expr) ast.Expr {
	p.next()
	var name *ast.Ident
	if p.tok.kind == stringToken {
		text := p.string()
		name = &ast.Ident{Span: text.Span, Name: text.Value}
	} else {
		name = p.name()
	}
	return &ast.Select{Span: p.since(x.Range()), X: x, Name: name}
}

// call = "(" items(argument) ["|" items(condition)] ")" | comprehension
func (p *parser) call(fun ast.Expr) ast.Expr {
	p.open("(")
	if name, ok := fun.(*ast.Ident); ok && p.tok.kind == nameToken && p.after(p.tok).text == "in" {
		return p.comprehension(name)
	}
	x, base := &ast.Call{Fun: fun}, len(p.stack)
	p.items(func() {
		if p.tok.text != "|" {
			p.push(p.argument(p.stack[base:]))
		}
	})
	x.Args = p.pop(base)
	if p.accept("|") {
		p.items(func() { x.Conditions = append(x.Conditions, p.condition()) })
	}
	x.Span = fun.Range().To(p.close())
	return x
}

// argument = [name ":"] expr
func (p *parser) argument(earlier []ast.Expr) ast.Expr {
	x := p.expr()
	name, isName := x.(*ast.Ident)
	if !isName || !p.accept(":") {
		if n := len(earlier); n > 0 && as[*ast.NamedArg](earlier[n-1]) != nil {
			p.fail(p.errorf(x.Range(), "an argument with no name cannot follow one with a name"))
		}
		return x
	}
	value := p.expr()
	return &ast.NamedArg{Span: p.since(name.Span), Name: name, Value: value}
}

// comprehension = "(" name "in" indexItem "," expr [","] ")"
func (p *parser) comprehension(fun *ast.Ident) ast.Expr {
	x := &ast.Comprehension{Fun: fun, Var: p.name()}
	p.next()
	x.Over = p.indexItem()
	if !p.accept(",") {
		p.fail(p.unexpected(`"," and an expression`).WithHint("write " + source.Excerpt(fun.Name) + "(t in 1..n, expression)"))
	}
	x.Body = p.expr()
	if p.accept(","); !p.tok.closes() {
		p.fail(p.unexpected(`")"`))
	}
	x.Span = fun.To(p.close())
	return x
}

// condition = ["do"] variable [("=" | "~") expr]
func (p *parser) condition() ast.Condition {
	start := p.tok.Span
	var c ast.Condition
	c.Do = p.tok.text == "do" && !p.usedAsName(p.tok) && p.accept("do")
	c.Var = p.variable()
	switch {
	case p.accept("="):
		c.Op, c.Value = ast.Is, p.expr()
	case p.accept("~"):
		c.Op, c.Value = ast.Drawn, p.expr()
	case p.tok.op != ast.NoOp:
		p.fail(p.unexpected(`"=" or "~"`).WithHint("a condition is v = label, v ~ state or v alone, perhaps after do"))
	}
	c.Span = p.since(start)
	return c
}

// variable = (name | string) {"[" items(indexItem) "]" | "." (name | string)}
func (p *parser) variable() ast.Expr {
	if p.tok.kind != nameToken && p.tok.kind != stringToken {
		p.fail(p.notAName("a variable of the model"))
	}
	return p.operand()
}

// label = name | string | number
func (p *parser) label() ast.Expr {
	if p.tok.kind != nameToken && p.tok.kind != stringToken && p.tok.kind != numberToken {
		p.fail(p.notAName("a label"))
	}
	label := p.primary()
	if !p.tok.first && p.tok.text != "," && !p.tok.closes() && !p.tok.opens() {
		p.fail(p.unexpected(`"," or "}"`).
			WithHint(`labels are parted by commas; one that is no name is written in double quotes, as in "very-hot"`))
	}
	return label
}

// path = name {"." name}
func (p *parser) path() ast.Expr {
	var x ast.Expr = p.name()
	for depth := p.depth + 1; p.tok.text == "."; depth++ {
		p.reach(depth, p.tok.Span)
		x = p.selection(x)
	}
	return x
}
