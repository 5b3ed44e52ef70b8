// This file words the syntax errors. Each function looks at the next token, where the parser is stuck.

package lang

import (
	"fmt"
	"slices"
	"strings"

	"sdc/ast"
	"sdc/internal/source"
)

func (p *parser) errorf(at source.Span, format string, args ...any) *source.Error {
	return p.file.At(at).Errorf(format, args...)
}

func quoted(text string) string { return `"` + source.Excerpt(text) + `"` }

func (p *parser) describe(t token) string {
	switch t.kind {
	case endToken:
		return "the end of the text"
	case stringToken:
		return "the string " + source.Excerpt(t.text)
	default:
		return quoted(p.file.At(t.Span).Text())
	}
}

// pastStatement reports whether the statement has been left behind, unfinished.
func (p *parser) pastStatement() bool {
	return p.tok.kind == endToken || p.tok.first && p.startsStatement(p.tok)
}

// unclosedBracket returns the error for the innermost open bracket, if the next token shows that it stays open.
func (p *parser) unclosedBracket() *source.Error {
	if len(p.brackets) > p.floor {
		opener := p.brackets[len(p.brackets)-1]
		if p.pastStatement() || p.tok.closes() && p.tok.text != closerOf(opener.text) {
			return p.unclosed(opener)
		}
	}
	return nil
}

func (p *parser) unclosed(opener token) *source.Error {
	hint := fmt.Sprintf("expected %s before %s", quoted(closerOf(opener.text)), p.describe(p.tok))
	if p.tok.kind != endToken {
		hint += fmt.Sprintf(" on line %d", p.file.LineOf(p.tok.Start))
	}
	return p.errorf(opener.Span, "this %s is not closed", quoted(opener.text)).WithHint(hint)
}

// unexpected says that want should have come next.
func (p *parser) unexpected(want string) *source.Error {
	if p.tok.kind == invalidToken {
		return p.lexicalError()
	}
	if err := p.unclosedBracket(); err != nil {
		return err
	}
	if p.prev.kind != endToken && p.pastStatement() {
		return p.errorf(p.prev.Span, "expected %s after %s", want, p.describe(p.prev)).WithHint(hintForMissing(want))
	}
	return p.errorf(p.tok.Span, "expected %s, but found %s", want, p.describe(p.tok)).WithHint(p.hintForFound(want))
}

func (p *parser) missingOperand() *source.Error {
	switch {
	case p.tok.kind == invalidToken:
		return p.lexicalError()
	case p.tok.kind == keywordToken && p.keywordIsOperand():
		return p.keywordAsName()
	case p.prev.text == ";":
		return p.errorf(p.prev.Span, `the operator ";" has nothing after it`).
			WithHint(`";" joins two diagrams in sequence; a statement needs no ";" to end it`)
	case p.prev.op != ast.NoOp || p.prev.text == "not":
		return p.errorf(p.prev.Span, "the operator %s has nothing after it", p.describe(p.prev))
	}
	want := "an expression"
	if p.prev.text == "->" || p.prev.text == "~>" || p.prev.text == ":" && len(p.brackets) == p.floor {
		want = "a type"
	}
	return p.unexpected(want)
}

// notAName says that want, which is some kind of name, should have come next.
func (p *parser) notAName(want string) *source.Error {
	if p.tok.kind == keywordToken && !p.pastStatement() {
		return p.keywordAsName()
	}
	err := p.unexpected(want)
	if err.Hint == "" && (want == "a label" || p.prev.text == ".") {
		err.Hint = `a label that is no name is written in double quotes, as in "<5"`
	}
	return err
}

func (p *parser) keywordAsName() *source.Error {
	word := p.tok.text
	return p.errorf(p.tok.Span, "%q is a keyword, so it cannot be a name", word).
		WithHint(fmt.Sprintf("as a label or a model variable, write it in quotes: %q; otherwise choose another name, such as %s'",
			word, word))
}

func (p *parser) notAStatement() *source.Error {
	t, next := p.tok, p.after(p.tok)
	switch {
	case t.kind == invalidToken:
		return p.lexicalError()
	case t.closes():
		return p.strayCloser()
	case t.text == "factor":
		return p.errorf(t.Span, `"factor" can only stand in a model`)
	case t.text == "return" && !p.inModel && next.text != "=":
		return p.errorf(t.Span, `"return" can only be the last statement of a def, outside any for or if`).
			WithHint("write def name(f : X -> Y) { … return value }; to choose a value, write return if condition then a else b")
	case p.inModel && (p.startsStatement(t) || declaresOnlyAtStart(t.text) || t.text == "param"):
		return p.errorf(t.Span, "%q cannot stand in a model", t.text).
			WithHint("a model holds mechanisms such as y <- f(x), and factor, let, for and if")
	case !p.inModel && p.startsMechanism(t):
		return p.errorf(t.Span, `a mechanism with "<-" can only stand in a model`).WithHint("to name a value, write let name = value")
	}
	err := p.errorf(t.Span, "a statement cannot start with %s", p.describe(t))
	switch {
	case t.kind == nameToken && (next.text == "=" || next.text == ":=" || next.text == "+=" || next.text == "-="):
		name := source.Excerpt(t.text)
		err.Hint = fmt.Sprintf("write let %s = … to declare it, or set %s = … to change a var", name, name)
	case t.kind == nameToken:
		err.Hint = p.hintForWord(t.text)
	}
	if err.Hint == "" && !p.inModel {
		err.Hint = "each statement starts with a keyword, such as let, print or check"
	}
	return err
}

func (p *parser) hintForWord(word string) string {
	if hint := foreignWord(word); hint != "" {
		return hint
	}
	keywords := "let factor for if"
	if !p.inModel {
		keywords = "wire box state effect channel dist function point positive const let def var set record data use " +
			"param minimise return model for if else break print check prove rule simplify"
	}
	return suggestKeyword(word, strings.Fields(keywords))
}

// suggestKeyword also finds a short keyword with two letters swapped, which is two edits away.
func suggestKeyword(word string, keywords []string) string {
	for _, keyword := range keywords {
		if len(word) == len(keyword) &&
			slices.Equal(slices.Sorted(slices.Values([]byte(word))), slices.Sorted(slices.Values([]byte(keyword)))) {
			return "did you mean " + keyword + "?"
		}
	}
	// Suggest quotes a keyword, as if it were wanted as a label.
	return strings.ReplaceAll(source.Suggest(word, slices.Values(keywords)), `"`, "")
}

func (p *parser) strayCloser() *source.Error {
	return p.errorf(p.tok.Span, "this %s closes no bracket", quoted(p.tok.text))
}

// trailing is the error for what is left on the line after a whole statement.
func (p *parser) trailing(start token) *source.Error {
	switch {
	case p.tok.closes():
		return p.strayCloser()
	case p.tok.text == ";":
		p.next()
		return p.missingOperand()
	}
	err := p.unexpected("the end of the statement")
	if claim := start.text == "check" || start.text == "prove" || start.text == "rule"; claim && p.tok.op != ast.NoOp {
		err.Hint = "a claim makes one comparison: write a claim for each"
	}
	return err
}

// missingComparison is the error for a claim that has only its left side.
func (p *parser) missingComparison(want string, left ast.Expr) *source.Error {
	err := p.unexpected(want)
	switch left.(type) {
	case *ast.Formula, *ast.IfExpr, *ast.LetExpr:
		err.Hint = "the left side reaches as far right as it can: put it in brackets"
	}
	switch {
	case err.Hint != "":
	case p.tok.op.Compares():
		err.Hint = "only check takes <, > and !="
	default:
		err.Hint = "a claim has two sides, as in a == b"
	}
	return err
}

func (p *parser) mixedSequence() *source.Error {
	if next := p.after(p.tok); next.kind == endToken || next.first && p.startsStatement(next) {
		p.next()
		return p.missingOperand()
	}
	return p.errorf(p.tok.Span, `mixing ";" and "∘" needs brackets`).WithHint("g ∘ f is f ; g")
}

func (p *parser) tooDeep(at source.Span) *source.Error {
	return p.errorf(at, "this is nested too deeply: the limit on nesting is 1,000 deep").
		WithHint("name some of its parts with let; a flat chain of ;, * or + may have any length")
}
