// This file gets the parser going again after an error, so that one run finds the independent ones.

package lang

import (
	"sdc/ast"
	"sdc/internal/source"
)

// fail unwinds the parser to the start of its statement.
func (p *parser) fail(err *source.Error) { source.Fail(err) }

func (p *parser) report(err *source.Error) {
	if len(p.errors) < maxErrors {
		p.errors = append(p.errors, err)
	}
}

// statementOrBad reads a statement. If it fails, it reports why and skips to the next.
func (p *parser) statementOrBad() (s ast.Stmt) {
	outer, start, stacked := p.scope, p.tok, len(p.stack)
	floor, tokens, checkpoint := len(p.brackets), p.tokens, p.tokens.MakeCheckpoint()
	p.floor, p.doubt = floor, doubt{}
	err := source.Attempt(func() { s = p.anyStatement() })
	if err == nil {
		p.scope = outer
		p.skipStrayClosers()
		return s
	}
	if len(p.errors) == 0 {
		p.ranOut = p.tok.kind == endToken
	}
	p.inModel = outer.inModel
	if p.doubtWasStatement(start) {
		p.rewindToDoubt()
		err, p.pastLimit = p.missingOperand(), false
	} else if !p.pastLimit {
		p.skipStatement(start)
	}
	p.report(err)
	bad := &ast.Bad{Span: p.since(start.Span), Names: p.declaredNames(start)}
	if len(p.errors) == maxErrors || p.pastLimit {
		p.tok.End = int32(len(p.file.Text))
		p.next()
	}
	p.scope, p.brackets, p.stack = outer, p.brackets[:floor], p.stack[:stacked]
	p.tokens = tokens
	p.tokens.LoadCheckpoint(checkpoint)
	p.skipStrayClosers()
	p.resume()
	return bad
}

// skipStrayClosers passes over closing brackets between a file's statements, whose partners an error may have skipped.
func (p *parser) skipStrayClosers() {
	for len(p.errors) > 0 && len(p.brackets) == 0 && p.tok.closes() {
		p.next()
	}
}

// resume brings participle to the next token. It cannot resume inside a table, so the rest of one is skipped.
func (p *parser) resume() {
	for p.passTaken(); !p.tokens.Peek().EOF() && p.tokens.Peek().Pos.Offset < int(p.tok.Start); p.passTaken() {
		p.next()
	}
}

// A doubt is a let or an if that stands where an operand should, and has not yet come to its in or then.
// If it never does, it was the next statement, and the fault is the missing operand.
type doubt struct {
	keyword, before    token
	brackets, comments int
}

// inDoubt reads the head of a let or an if, and then the word that shows it to be an expression.
func (p *parser) inDoubt(word string, head func()) {
	outer := p.doubt
	if outer.keyword.kind == endToken {
		p.doubt = doubt{p.tok, p.prev, len(p.brackets), len(p.comments)}
	}
	head()
	p.expect(word)
	p.doubt = outer
}

func (p *parser) doubtWasStatement(start token) bool {
	d := p.doubt
	if d.keyword.kind == endToken || d.keyword.Start == start.Start {
		return false
	}
	afterOperator := d.before.op != ast.NoOp && (d.keyword.first || !p.pastLimit)
	outdented := d.keyword.first && p.indentation(d.keyword) <= p.indentation(start)
	return (afterOperator || outdented) && !p.isExpression(d.keyword)
}

func (p *parser) rewindToDoubt() {
	d := p.doubt
	p.tok, p.prev, p.brackets, p.comments = d.keyword, d.before, p.brackets[:d.brackets], p.comments[:d.comments]
}

// skipStatement goes on to the next line that starts a statement and is indented no more than start,
// or to the brace that closes the block.
func (p *parser) skipStatement(start token) {
	if p.tok.Start == start.Start {
		p.next()
	} else if (p.tok.first || p.prev.text == ";") && p.startsStatement(p.tok) || p.misspeltAfterSemicolon() {
		return
	}
	indentation := p.indentation(start)
	depth, braces := len(p.brackets)-p.floor, 0
	for _, bracket := range p.brackets[p.floor:] {
		if bracket.text == "{" {
			braces++
		}
	}
	for ; p.tok.kind != endToken; p.next() {
		if p.tok.text == "}" && braces == 0 && p.floor > 0 {
			return
		}
		if p.tok.first && p.indentation(p.tok) <= indentation {
			next := p.after(p.tok).text
			misspelt := p.tok.kind == nameToken || p.tok.kind == invalidToken || next == "<-" || next == "="
			inList := p.prev.text == "," && p.tok.kind != keywordToken
			if misspelt && depth <= 0 && p.prev.endsOperand() || !inList && p.startsStatement(p.tok) {
				return
			}
		}
		depth += p.tok.nesting()
		if p.tok.text == "{" || p.tok.text == "}" {
			braces += p.tok.nesting()
		}
	}
}

// declaredNames returns the names that the statement from t to the last token taken would have declared.
func (p *parser) declaredNames(t token) (names []*ast.Ident) {
	switch t.text {
	case "set", "for", "if", "print", "check", "simplify", "factor", "break", "return":
		return nil
	case "prove":
		if p.after(p.after(t)).text != ":" {
			return nil
		}
	case "param":
		if p.startsBox(p.after(t)) {
			return p.declaredNames(p.after(t))
		}
	case "positive":
		t = p.after(t)
	case "use", "minimise", "minimize":
		for t.text != "as" && t.End < p.prev.End {
			t = p.after(t)
		}
	}
	if next := p.after(t); t.kind == keywordToken || t.kind == nameToken && next.kind == nameToken {
		t = next
	}
	for ; t.End <= p.prev.End && (t.kind == nameToken || t.kind == stringToken && p.inModel); t = p.after(t) {
		names = append(names, &ast.Ident{Span: t.Span, Name: bareText(t)})
		t = p.after(t)
		for depth := 0; t.End <= p.prev.End && t.kind != endToken && (depth > 0 || t.text == "["); t = p.after(t) {
			depth += t.nesting()
		}
		if t.text != "," {
			break
		}
	}
	return names
}

func bareText(t token) string {
	if t.kind == stringToken {
		return t.text[1 : len(t.text)-1]
	}
	return t.text
}
