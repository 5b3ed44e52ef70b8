// Package lang turns the text of a script into a syntax tree, and formats it.
//
// Files, statements and their lists are participle rules, each above the function that makes its part of the tree
// (stmt.go, decl.go, def.go, model.go, claim.go). The rules call on productions for expressions, which are parsed by
// precedence climbing (expr.go, operand.go). After an error the parser resumes at the next statement (recover.go).
package lang

import (
	"cmp"
	"slices"
	"sync"

	"github.com/alecthomas/participle/v2/lexer"

	"sdc/ast"
	"sdc/internal/grow"
	"sdc/internal/source"
)

const (
	// maxNesting is the depth at which nesting of any kind is refused.
	maxNesting = 1000
	// maxBranches limits a ladder of else if, which is flat to its writer but nested in the tree.
	maxBranches = 100_000
	// maxErrors is the number of errors after which the rest of a file is not read.
	maxErrors = 100
)

// Parse parses a script. The error is a source.Errors; the tree is returned even then,
// with an ast.Bad for each statement that did not parse.
func Parse(f *source.File) (*ast.File, error) {
	p := newParser(f)
	defer p.release()
	return p.script()
}

// ParseEntry is Parse for an interactive session: a bare expression becomes an ast.Print.
func ParseEntry(f *source.File) (*ast.File, error) {
	p := newParser(f)
	defer p.release()
	p.interactive = true
	return p.script()
}

// ParseExpr parses a text that is one expression.
func ParseExpr(f *source.File) (ast.Expr, error) {
	p := newParser(f)
	defer p.release()
	var x ast.Expr
	if err := source.Attempt(func() {
		if x = p.expr(); p.tok.kind != endToken {
			p.fail(p.unexpected("an operator or the end of the expression"))
		}
	}); err != nil {
		p.report(err)
	}
	if err := p.err(); err != nil {
		return nil, err
	}
	return x, nil
}

type parser struct {
	file        *source.File
	interactive bool
	tok, prev   token // the next token, and the last one taken
	comments    []source.Span
	errors      source.Errors
	ranOut      bool // the first error was met at the end of the text
	pastLimit   bool // something is nested too deeply; the rest of the text is not read, as it would only say so again

	scope
	brackets []token // those that are open
	deepest  int     // the greatest depth in the operand that is being read

	tokens *lexer.PeekingLexer // participle's place in the file; nil until a rule is needed
	rules  rules

	stack   []ast.Expr // the items of the lists and chains that are being read
	numbers slab[ast.Number]
	idents  slab[ast.Ident]
}

// A scope is the state that is put back when a statement ends, well or badly.
type scope struct {
	depth, branches int
	inModel         bool
	body            *ast.DefBody // if the statement stands directly in the body of a def
	floor           int          // how many of the open brackets were opened before this statement
	doubt           doubt
}

// idleParsers are used again, since building a parser's rules takes longer than reading a small script.
var idleParsers = sync.Pool{New: func() any { return new(parser) }}

func newParser(f *source.File) *parser {
	p := idleParsers.Get().(*parser)
	p.file = f
	p.next()
	return p
}

func (p *parser) release() {
	*p = parser{rules: p.rules}
	idleParsers.Put(p)
}

func (p *parser) err() error {
	slices.SortStableFunc(p.errors, func(a, b *source.Error) int { return cmp.Compare(a.Start, b.Start) })
	return p.errors.Err()
}

// next takes a token.
func (p *parser) next() {
	p.prev = p.tok
	for p.tok.scan(p.file.Text, p.tok.End); p.tok.kind == commentToken; p.tok.scan(p.file.Text, p.tok.End) {
		p.comments = append(p.comments, p.tok.Span)
	}
}

// after returns the token that follows t.
func (p *parser) after(t token) token {
	for {
		if t.scan(p.file.Text, t.End); t.kind != commentToken {
			return t
		}
	}
}

func (p *parser) accept(text string) bool {
	if p.tok.text != text {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.fail(p.unexpected(quoted(text)))
	}
}

// since returns the span from start to the last token taken.
func (p *parser) since(start source.Span) source.Span { return start.To(p.prev.Span) }

// enter goes one level deeper, at the next token.
func (p *parser) enter() {
	p.depth++
	p.reach(p.depth, p.tok.Span)
}

func (p *parser) leave() { p.depth-- }

func (p *parser) reach(depth int, at source.Span) {
	if depth >= maxNesting {
		p.pastLimit = true
		p.fail(p.tooDeep(at))
	}
	p.deepest = max(p.deepest, depth)
}

// branch counts one more else if.
func (p *parser) branch() {
	if p.branches++; p.branches >= maxBranches {
		p.pastLimit = true
		p.fail(p.errorf(p.tok.Span, `this ladder of "else if" reaches the limit of 100,000 branches`).
			WithHint("write it as a table"))
	}
}

// open takes an opening bracket.
func (p *parser) open(bracket string) {
	if p.tok.text != bracket {
		p.fail(p.unexpected(quoted(bracket)))
	}
	p.enter()
	p.brackets = append(p.brackets, p.tok)
	p.next()
}

// close takes the bracket that closes a list, and returns the span of both.
func (p *parser) close() source.Span {
	opener := &p.brackets[len(p.brackets)-1]
	if closer := closerOf(opener.text); !p.accept(closer) {
		p.fail(p.unexpected(`"," or ` + quoted(closer)))
	}
	p.brackets = p.brackets[:len(p.brackets)-1]
	p.leave()
	return p.since(opener.Span)
}

func closerOf(opener string) string {
	switch opener {
	case "(":
		return ")"
	case "[":
		return "]"
	}
	return "}"
}

// items = [item {"," item} [","]]
func (p *parser) items(item func()) {
	for !p.tok.closes() {
		if item(); !p.accept(",") {
			return
		}
	}
}

// bracketed(item) = bracket items closer
func (p *parser) bracketed(bracket string, item func() ast.Expr) ([]ast.Expr, source.Span) {
	base := len(p.stack)
	p.open(bracket)
	p.items(func() { p.push(item()) })
	return p.pop(base), p.close()
}

func (p *parser) push(x ast.Expr) { p.stack = grow.Append(p.stack, x) }

// pop returns what was pushed since the stack had the length base.
func (p *parser) pop(base int) []ast.Expr {
	items := append([]ast.Expr(nil), p.stack[base:]...)
	p.stack = p.stack[:base]
	return items
}

// A slab allocates the commonest nodes many at a time.
type slab[T any] []T

func (s *slab[T]) add(node T) *T {
	if len(*s) == cap(*s) {
		*s = make([]T, 0, min(2*cap(*s)+16, 2048))
	}
	*s = append(*s, node)
	return &(*s)[len(*s)-1]
}
