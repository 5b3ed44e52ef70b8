// This file runs participle's rules, and joins them to the productions that they call by ParseTypeWith.
//
// A rule matches the file's tokens. A production reads the same text through the parser, which also sees inside
// a table token. Whenever one hands over to the other, the one that is behind catches up.

package lang

import (
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"sdc/ast"
	"sdc/internal/source"
)

// A block or a list may have more than participle's default of a million items.
func init() { participle.MaxIterations = math.MaxInt }

// A rule is a struct whose tags are its grammar. Its usage is the hint for one who gets it wrong.
type rule interface{ usage() string }

// The productions that a rule can name with @@, beside ast.Expr and ast.Stmt.
// participle tells them apart by their interface types.
type (
	aName       ast.Expr // an *ast.Ident
	aSum        ast.Expr
	aDomain     ast.Expr
	aVariable   ast.Expr
	aLabel      ast.Expr
	aPath       ast.Expr // a name, or names joined by dots
	aWireValue  ast.Expr // a labelList, or the expression
	aClaimName  ast.Expr // an *ast.Ident, if a colon follows
	aCheckedSum ast.Expr // the left side of a check
	aProvedSum  ast.Expr // the left side of a prove or a rule
	aDefBody    ast.Expr // an *ast.DefBody
	aComparison ast.Node // an ast.Operator
	aRelation   ast.Node // an ast.Operator that a prove or a rule may have
	aSignature  ast.Node // an *ast.Signature
	aParamType  ast.Node // an *ast.Signature
	aBlock      ast.Node // an *ast.Block
	typeParams  ast.Node // a *typeParamsRule
	params      ast.Node // a *paramsRule
	inputs      ast.Node // an *inputsRule
	outputs     ast.Node // an *outputsRule
)

func (p *parser) productions() []participle.Option {
	always := func() bool { return true }
	at := func(text string) func() bool { return func() bool { return p.tok.text == text } }
	return []participle.Option{
		production(p, always, p.expr),
		production(p, p.atStatement, p.statementOrBad),
		production(p, p.atItem, func() aName { return p.name() }),
		production(p, always, func() aSum { return p.sum() }),
		production(p, always, func() aDomain { return p.indexItem() }),
		production(p, p.atItem, func() aVariable { return p.variable() }),
		production(p, p.atItem, func() aLabel { return p.label() }),
		production(p, always, func() aPath { return p.path() }),
		production(p, always, func() aWireValue { return p.wireValue() }),
		production(p, func() bool { return p.after(p.tok).text == ":" }, func() aClaimName { return p.name() }),
		production(p, always, func() aCheckedSum { return p.checkedSum() }),
		production(p, always, func() aProvedSum { return p.provedSum() }),
		production(p, at("{"), func() aDefBody { return p.defBody() }),
		production(p, func() bool { return p.tok.op.Compares() }, func() aComparison { return p.operator() }),
		production(p, p.atRelation, func() aRelation { return p.operator() }),
		production(p, always, func() aSignature { return p.signature() }),
		production(p, always, func() aParamType { return p.paramType() }),
		production(p, always, func() aBlock { return p.block(nil) }),
		production(p, at("["), func() typeParams { return match[typeParamsRule](p) }),
		production(p, at("("), func() params { return p.params() }),
		production(p, always, func() inputs { return p.inputs() }),
		production(p, always, func() outputs { return matchAt[outputsRule](p, "(") }),
	}
}

// atItem is false where a list in brackets ends: straight after its opening bracket, or after a last comma.
func (p *parser) atItem() bool {
	return !p.tok.closes() || len(p.brackets) == p.floor || p.prev.text != "," && !p.prev.opens()
}

// production lets rules call parse. Where present is false it does not match; anywhere else it must, or it fails.
func production[T any](p *parser, present func() bool, parse func() T) participle.Option {
	return participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (node T, err error) {
		outer := p.tokens
		p.tokens = tokens
		if p.catchUp(); present() {
			node = parse()
			p.passTaken()
		} else {
			err = participle.NextMatch
		}
		p.tokens = outer
		return node, err
	})
}

// catchUp takes the tokens that a rule has matched.
func (p *parser) catchUp() {
	for int(p.tok.Start) < p.tokens.Peek().Pos.Offset {
		switch {
		case p.tok.opens():
			p.open(p.tok.text)
		case p.tok.closes():
			p.close()
		default:
			p.next()
		}
	}
}

// passTaken moves participle past the tokens that the parser has taken whole.
func (p *parser) passTaken() {
	for t := p.tokens.Peek(); !t.EOF() && t.Pos.Offset+len(t.Value) <= int(p.tok.Start); t = p.tokens.Peek() {
		p.tokens.Next()
	}
}

// rules holds participle's parsers. Each is built when it is first needed, so a script pays only for those that it uses.
type rules struct {
	options []participle.Option
	built   map[reflect.Type]any // for the rule R, a *participle.Parser[R]
}

func built[R rule](p *parser) *participle.Parser[R] {
	if p.rules.built == nil {
		p.rules = rules{append(p.productions(), participle.UseLookahead(0)), map[reflect.Type]any{}}
	}
	parser, ok := p.rules.built[reflect.TypeFor[R]()].(*participle.Parser[R])
	if !ok {
		parser = participle.MustBuild[R](p.rules.options...)
		p.rules.built[reflect.TypeFor[R]()] = parser
	}
	return parser
}

// match parses the rule R at the next token.
func match[R rule](p *parser) *R {
	if p.tokens != nil {
		p.passTaken()
	}
	if p.tokens == nil || p.tokens.Peek().EOF() {
		p.tokens = p.nextBatch()
	}
	start := p.tok.Span
	r, err := built[R](p).ParseFromLexer(p.tokens, allowTrailing)
	p.catchUp()
	if err != nil {
		e := p.unexpected(missingLiteral(err))
		if e.Hint == "" {
			e.Hint = "write " + (*r).usage()
		}
		p.fail(e)
	}
	if r, ok := any(r).(interface{ setSpan(source.Span) }); ok {
		r.setSpan(p.since(start))
	}
	return r
}

var allowTrailing = participle.AllowTrailing(true)

// matchAt is match for a rule that starts with a bracket.
func matchAt[R rule](p *parser, bracket string) *R {
	if p.tok.text != bracket {
		p.fail(p.unexpected(quoted(bracket)))
	}
	return match[R](p)
}

// matched is part of each rule that needs its span.
type matched struct{ span source.Span }

func (m *matched) setSpan(span source.Span) { m.span = span }

func (m *matched) Range() source.Span { return m.span }

// missingLiteral names the literal for lack of which a rule failed. Productions report their own errors.
func missingLiteral(err error) string {
	if e, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		e.Unexpected.Value = ""
		_, expected, _ := strings.Cut(e.Message(), "(expected ")
		switch literal, _ := strconv.QuotedPrefix(strings.TrimLeft(expected, "(")); literal {
		case "":
		case `")"`, `"]"`, `"}"`:
			return `"," or ` + literal
		default:
			return literal
		}
	}
	return "something else"
}

// as gives what a production has returned its own type back. An optional part that is absent stays nil.
func as[T ast.Node](n ast.Node) T {
	node, _ := n.(T)
	return node
}

func allAs[T, N ast.Node](nodes []N) (all []T) {
	for _, n := range nodes {
		all = append(all, as[T](n))
	}
	return all
}
