// This file formats a script. Only the blanks between its tokens change, so no meaning can.
// It sets the space before each token; align.go widens some to make columns, and layout.go indents the lines.

package lang

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"sdc/ast"
	"sdc/internal/source"
)

// Format returns a script in the house style. It keeps every comment, the line breaks and single blank lines.
// A script with syntax errors is not formatted.
func Format(f *source.File) (string, error) {
	file, err := Parse(f)
	if err != nil {
		return "", err
	}
	pieces := cut(file)
	pieces.space()
	pieces.markStatements(file.Stmts)
	inspect(file, pieces.mark)
	pieces.alignDeclarations(file.Stmts)
	inspect(file, pieces.alignWithin)
	return pieces.layOut(len(f.Text)), nil
}

func inspect(file *ast.File, visit func(ast.Node)) {
	for _, s := range file.Stmts {
		ast.Inspect(s, func(n ast.Node) bool {
			visit(n)
			return true
		})
	}
}

// A piece is a token or a comment, and what is known of its place.
type piece struct {
	text   string // as written
	start  int32
	line   int32 // in the output, not counting the breaks inside a raw string
	owner  int32 // for the brace that opens a block, the line on which its statement or model starts
	spaces uint8 // before it, unless it starts a line
	kind   kind
	role   role
}

type role uint8

const (
	plain role = iota
	opener
	closer
	blockOpener
	binaryOperator
	sign // a unary minus
	statementStart
)

type pieces []piece

// cut returns the tokens and comments of a script.
func cut(file *ast.File) (all pieces) {
	text := file.Source.Text
	comparisons := comparisonsWithSigns(file)
	all = make(pieces, 0, countTokens(text)+len(comparisons))
	var t, prev token
	for line, end := int32(0), int32(0); ; end = t.End {
		if t.scan(text, end); t.kind == endToken {
			return all
		}
		if t.first && len(all) > 0 {
			line += lineBreaks(text[end:t.Start])
		}
		if t.text == "<-" && comparisons[t.Start] {
			t.text, t.End = "<", t.End-1
		}
		next := piece{text: text[t.Start:t.End], start: t.Start, line: line, kind: t.kind, role: roleOf(&t, &prev)}
		if t.kind == commentToken {
			next.text = strings.TrimRightFunc(next.text, isSpace)
		} else {
			prev = t
		}
		all = append(all, next)
	}
}

// countTokens costs less than growing a slice of them.
func countTokens(text string) (n int) {
	var t token
	for t.scan(text, 0); t.kind != endToken; t.scan(text, t.End) {
		n++
	}
	return n
}

// comparisonsWithSigns returns the offset of each < that has a minus straight after it.
func comparisonsWithSigns(file *ast.File) map[int32]bool {
	offsets := map[int32]bool{}
	note := func(op ast.Operator) {
		if op.Op == ast.Less && file.Source.Text[op.End] == '-' {
			offsets[op.Start] = true
		}
	}
	inspect(file, func(n ast.Node) {
		switch n := n.(type) {
		case *ast.Check:
			note(n.Op)
		case *ast.Chain:
			for _, op := range n.Ops {
				note(op)
			}
		}
	})
	return offsets
}

// lineBreaks returns 2 if some blanks hold an empty line, and otherwise 1.
func lineBreaks(blanks string) int32 {
	if strings.Count(blanks, "\n") > 1 || strings.Count(blanks, "\r") > 1 && !strings.Contains(blanks, "\n") {
		return 2
	}
	return 1
}

func roleOf(t, prev *token) role {
	switch {
	case t.opens():
		return opener
	case t.closes():
		return closer
	case t.op == ast.Minus && !prev.endsOperand():
		return sign
	case t.op != ast.NoOp && t.text != "<-":
		return binaryOperator
	}
	return plain
}

// space sets the spaces that a token and its neighbour decide.
func (all pieces) space() {
	for i := 1; i < len(all); i++ {
		if !touch(&all[i-1], &all[i]) {
			all[i].spaces = 1
		}
	}
}

func touch(left, right *piece) bool {
	switch {
	case right.text == ".":
		return left.kind != numberToken
	case right.text == "..":
		return !strings.HasSuffix(left.text, ".")
	case left.text == "..":
		return right.text[0] != '.'
	case right.text == "(" || right.text == "[":
		if left.role == closer || left.kind == nameToken || left.kind == stringToken || left.kind == numberToken {
			return true
		}
	}
	return left.role == opener || left.role == sign || left.text == "." || left.text == "^" ||
		right.role == closer || right.text == "," || right.text == "^"
}

// at returns the index of the first piece that starts at an offset or after it.
func (all pieces) at(offset int32) int {
	i, _ := slices.BinarySearchFunc(all, offset, func(p piece, offset int32) int { return cmp.Compare(p.start, offset) })
	return i
}

// ends returns the indices of the first and last pieces of a node.
func (all pieces) ends(n ast.Node) (first, last int) {
	return all.at(n.Range().Start), all.at(n.Range().End) - 1
}

// mark sets the roles and spaces that only the syntax tree can tell.
func (all pieces) mark(n ast.Node) {
	switch n := n.(type) {
	case *ast.For:
		all.markBlock(n.Body, n)
	case *ast.If:
		all.markBlock(n.Then, n)
		if n.Else != nil && all[all.at(n.Else.Start)].text == "{" {
			all.markBlock(n.Else, n)
		}
	case *ast.Model:
		all.markBlock(n.Body, n)
	case *ast.Def:
		if body, ok := n.Body.(*ast.DefBody); ok {
			all.markBlock(&ast.Block{Span: body.Span, Stmts: body.Stmts}, n)
			word := all.at(body.Return.Start)
			all[word].role = statementStart
			all.markOperand(body.Result)
			if len(body.Stmts) > 0 {
				all[word].spaces = 2
			}
		}
	case *ast.Minimise:
		all.markOperand(n.Objective)
		if n.Starts != nil {
			all.markOperand(n.Starts)
		}
	case *ast.RealVector:
		all[all.at(n.Start)+1].spaces = 0
	case *ast.NamedArg:
		all[all.at(n.Name.End)].spaces = 0
	case *ast.Index:
		for _, arg := range n.Args {
			all.tighten(arg, ast.Plus, ast.Minus)
		}
	case *ast.Interval:
		all.tighten(n.From, ast.Plus, ast.Minus)
		all.tighten(n.To, ast.Plus, ast.Minus)
	case *ast.List:
		for _, item := range n.Items {
			all.tightenFraction(item)
		}
	case *ast.Map:
		for _, entry := range n.Entries {
			all[all.at(entry.Key.Range().End)].spaces = 0
			all.tightenFraction(entry.Value)
		}
	}
}

func (all pieces) markBlock(block *ast.Block, owner ast.Node) {
	first, last := all.ends(block)
	all[first].role, all[first].owner = blockOpener, all[all.at(owner.Range().Start)].line
	all.markStatements(block.Stmts)
	if last > first+1 {
		all[first+1].spaces, all[last].spaces = 1, 1
	}
}

// markOperand parts x from a word before it that is a keyword only there, so that x looks like no call or difference.
func (all pieces) markOperand(x ast.Expr) {
	first := all.at(x.Range().Start)
	if all[first].spaces = 1; all[first].text == "-" {
		all[first].role, all[first+1].spaces = sign, 0
	}
}

// markStatements also parts statements that share a line by two spaces.
func (all pieces) markStatements(stmts []ast.Stmt) {
	for _, s := range stmts {
		first := &all[all.at(s.Range().Start)]
		first.role, first.spaces = statementStart, 2
	}
}

// tighten closes up x, as in s[t-1], if it is only names and numbers joined by some of ops.
func (all pieces) tighten(x ast.Expr, ops ...ast.Op) {
	chain, ok := x.(*ast.Chain)
	if !ok || slices.ContainsFunc(chain.Ops, func(op ast.Operator) bool { return !slices.Contains(ops, op.Op) }) {
		return
	}
	if first, last := all.ends(x); last-first == 2*len(chain.Ops) {
		for i := first + 1; i <= last; i++ {
			all[i].spaces = 0
		}
	}
}

// tightenFraction closes up an entry of a table such as 1/3 or -1/3.
func (all pieces) tightenFraction(x ast.Expr) {
	if signed, ok := x.(*ast.Unary); ok {
		x = signed.X
	}
	all.tighten(x, ast.Divide)
}

// columns returns the room that a text takes in an editor.
func columns(text string) (n int) {
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf:
			n++
		case unicode.Is(unicode.Mn, r):
		case width.LookupRune(r).Kind() == width.EastAsianWide:
			n += 2
		default:
			n++
		}
	}
	return n
}
