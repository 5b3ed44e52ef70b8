// This file cuts text into tokens. Scanning keeps no state, so any part of the parser may look ahead.

package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sdc/ast"
	"sdc/internal/source"
)

type kind uint8

const (
	endToken kind = iota
	nameToken
	keywordToken
	numberToken
	stringToken
	symbolToken
	commentToken
	tableToken   // a whole literal table, as participle sees it
	invalidToken // no rule accepts one; lexicalError says what is wrong with it
)

type token struct {
	text string // as written, but -> for →
	source.Span
	kind  kind
	op    ast.Op // if it can stand between two operands
	first bool   // on its line
}

func (t *token) opens() bool  { return t.text == "(" || t.text == "[" || t.text == "{" }
func (t *token) closes() bool { return t.text == ")" || t.text == "]" || t.text == "}" }

// endsOperand reports whether an expression can end with t.
func (t *token) endsOperand() bool {
	return t.kind == nameToken || t.kind == numberToken || t.kind == stringToken || t.kind == tableToken || t.closes()
}

// nesting is the change that t makes to the number of open brackets.
func (t *token) nesting() int {
	switch {
	case t.opens():
		return 1
	case t.closes():
		return -1
	}
	return 0
}

// scan sets t to the first token of text from an offset on.
func (t *token) scan(text string, offset int32) {
	at := int(offset)
	t.first, t.op = at == 0, ast.NoOp
	for at < len(text) {
		switch c := text[at]; {
		case c == ' ':
			at++
		case c == '\n' || c == '\r':
			t.first = true
			at++
		case c > ' ' && c < utf8.RuneSelf:
			t.read(text, at)
			return
		default:
			r, size := utf8.DecodeRuneInString(text[at:])
			if !isSpace(r) {
				t.read(text, at)
				return
			}
			at += size
		}
	}
	t.text, t.Span, t.kind = "", source.Span{Start: int32(at), End: int32(at)}, endToken
}

// isSpace includes the no-break and zero-width spaces that come with pasted text, and the byte-order mark.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func (t *token) read(text string, at int) {
	rest := text[at:]
	size := 1
	switch c := rest[0]; {
	case c == ',' || c == '[' || c == ']' || c == '(' || c == ')' || c == '{' || c == '}':
		t.kind = symbolToken
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		t.kind, size = scanNumber(rest)
	case c == '"' || c == '`':
		t.kind, size = scanString(rest)
	case c == '#':
		t.kind, size = commentToken, lineLength(rest)
	case startsName(rest):
		size = nameLength(rest)
		t.kind, t.op = classify(rest[:size])
	default:
		t.kind, t.op, size = scanSymbol(rest)
	}
	t.text, t.Span = rest[:size], source.Span{Start: int32(at), End: int32(at + size)}
	if t.text == "→" {
		t.text = "->"
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func startsName(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return source.StartsName(r)
}

func nameLength(text string) int {
	for i, r := range text {
		if plain := 'a' <= r && r <= 'z' || '0' <= r && r <= '9'; !plain && (r < '\'' || !source.ContinuesName(r)) {
			return i
		}
	}
	return len(text)
}

func lineLength(text string) int {
	if n := strings.IndexAny(text, "\r\n"); n >= 0 {
		return n
	}
	return len(text)
}

func classify(word string) (kind, ast.Op) {
	switch {
	case !source.IsKeyword(word):
		return nameToken, ast.NoOp
	case word == "and":
		return keywordToken, ast.And
	case word == "or":
		return keywordToken, ast.Or
	}
	return keywordToken, ast.NoOp
}

// number = (digits ["." [digits]] | "." digits) [("e" | "E") ["+" | "-"] digits]
//
// The dots of 1..T are no part of a number.
func scanNumber(text string) (kind, int) {
	n := skipDigits(text, 0)
	if n < len(text) && text[n] == '.' && !strings.HasPrefix(text[n:], "..") {
		n = skipDigits(text, n+1)
	}
	if n+1 < len(text) && (text[n] == 'e' || text[n] == 'E') {
		digits := n + 1
		if text[digits] == '+' || text[digits] == '-' {
			digits++
		}
		if end := skipDigits(text, digits); end > digits {
			n = end
		}
	}
	if n < len(text) && text[n] >= 'A' && text[n] != ']' && startsName(text[n:]) {
		return invalidToken, n + nameLength(text[n:])
	}
	return numberToken, n
}

func skipDigits(text string, at int) int {
	for at < len(text) && isDigit(text[at]) {
		at++
	}
	return at
}

// scanString finds the end of a string as in Go. One that is not closed takes the rest of its line.
func scanString(text string) (kind, int) {
	quote := text[0]
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == quote:
			return stringToken, i + 1
		case quote == '`':
		case c == '\n' || c == '\r':
			return invalidToken, i
		case c == '\\' && i+1 < len(text) && text[i+1] >= ' ':
			i++
		}
	}
	return invalidToken, lineLength(text)
}

func scanSymbol(text string) (kind, ast.Op, int) {
	if strings.HasPrefix(text, "...") || strings.HasPrefix(text, "===") {
		return invalidToken, ast.NoOp, 3
	}
	switch text[:min(2, len(text))] {
	case "==":
		return symbolToken, ast.Equal, 2
	case "!=":
		return symbolToken, ast.NotEqual, 2
	case "<=":
		return symbolToken, ast.LessEqual, 2
	case ">=":
		return symbolToken, ast.GreaterEqual, 2
	case "<-": // after an operand, the parser takes it apart
		return symbolToken, ast.Less, 2
	case "->", "~>", "=>", "..":
		return symbolToken, ast.NoOp, 2
	case "//", "/*", "**", "&&", "||", ":=", "+=", "-=", "*=", "<>":
		return invalidToken, ast.NoOp, 2
	}
	r, size := utf8.DecodeRuneInString(text)
	op := operatorOf(r)
	if op == ast.NoOp && !strings.ContainsRune("=:.|~→", r) {
		return invalidToken, op, size
	}
	return symbolToken, op, size
}

func operatorOf(r rune) ast.Op {
	switch r {
	case '<':
		return ast.Less
	case '>':
		return ast.Greater
	case '+':
		return ast.Plus
	case '-':
		return ast.Minus
	case ';':
		return ast.Then
	case '∘':
		return ast.After
	case '*', '⊗':
		return ast.Times
	case '/':
		return ast.Divide
	case '%':
		return ast.Modulo
	case '@':
		return ast.MatMul
	case '^':
		return ast.Power
	}
	return ast.NoOp
}
