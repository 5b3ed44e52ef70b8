// This file is participle's lexer. It gives the tokens of scan.go, without the comments.
//
// participle holds all of its input, at 64 bytes a token, which for a large file would cost more than parsing it.
// So a literal table is one token, and a long file is given in batches of whole statements.

package lang

import (
	"github.com/alecthomas/participle/v2/lexer"

	"sdc/internal/source"
)

// batchSize is the number of tokens after which a batch ends at the next statement.
const batchSize = 224

type scriptLexer struct {
	text         string
	last         token
	count, depth int // of tokens, and of open brackets
	// searchedTo is where the last search for a closing bracket gave up. No search starts before it, so none is repeated.
	searchedTo int32
}

// nextBatch returns a batch of tokens that starts with the parser's next.
func (p *parser) nextBatch() *lexer.PeekingLexer {
	tokens, _ := lexer.Upgrade(&scriptLexer{text: p.file.Text, last: p.prev}) // Next never fails: see invalidToken
	return tokens
}

func (l *scriptLexer) Next() (lexer.Token, error) {
	if l.count >= batchSize {
		l.skipOperands()
	}
	t, prev := &l.last, l.last
	for t.scan(l.text, t.End); t.kind == commentToken; {
		t.scan(l.text, t.End)
	}
	// After an operand or an else, a bracket opens an index, type parameters or a block.
	tableMayStart := !prev.endsOperand() && prev.text != "else"
	if tableMayStart && (t.text == "[" || t.text == "{") {
		l.takeBrackets(t)
	}
	next := lexer.Token{Type: lexer.TokenType(t.kind), Value: t.text, Pos: lexer.Position{Offset: int(t.Start)}}
	if t.kind == endToken || l.count >= batchSize && l.depth == 0 && partsStatements(&prev, t) {
		next.Type = lexer.EOF
	}
	l.count, l.depth = l.count+1, l.depth+t.nesting()
	return next, nil
}

// skipOperands passes over the middle of a long chain such as f ; g(x) ; (h * k), which only a production reads.
func (l *scriptLexer) skipOperands() {
	for t := l.last; levelOf(t.op) >= sumLevel; {
		l.last = t
		if t.scan(l.text, t.End); t.kind == nameToken || t.kind == numberToken {
			t.scan(l.text, t.End)
		}
		for (t.text == "(" || t.text == "[") && l.takeBrackets(&t) {
			t.scan(l.text, t.End)
		}
	}
}

// takeBrackets makes an opening bracket reach to its partner, if no part of a statement stands between them.
func (l *scriptLexer) takeBrackets(t *token) bool {
	if t.Start < l.searchedTo {
		return false
	}
	length, ok := scanBrackets(l.text[t.Start:])
	if !ok {
		l.searchedTo = t.Start + int32(length)
		return false
	}
	t.kind, t.text, t.End = tableToken, l.text[t.Start:][:length], t.Start+int32(length)
	return true
}

// partsStatements reports whether two tokens are sure to be in different statements.
func partsStatements(prev, t *token) bool {
	switch prev.text {
	case "param", "minimise", "minimize", "starts": // a keyword may follow where these are no names
		return false
	}
	return prev.endsOperand() && t.kind == keywordToken && !continuesStatement(t.text)
}

// inNumbers has the bytes that most of a large table is made of.
var inNumbers = func() (set [256]bool) {
	for _, c := range "0123456789., -\t\r\n" {
		set[c] = true
	}
	return set
}()

// scanBrackets reports whether the brackets that text starts with have no keyword and no = between them,
// and so no part of a statement. It returns their length, or else how far it has read.
func scanBrackets(text string) (length int, ok bool) {
	depth := 0
	ok = text[0] != '{' // braces with no colon hold the labels of a wire
	for at := 0; at < len(text); {
		if inNumbers[text[at]] {
			at++
			continue
		}
		size := 1
		switch text[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return at + 1, ok
			}
		case ':':
			ok = true
		case '=':
			return at, false
		case '#':
			size = lineLength(text[at:])
		case '"', '`':
			_, size = scanString(text[at:])
		default:
			size = max(nameLength(text[at:]), 1)
			if source.IsKeyword(text[at : at+size]) {
				return at, false
			}
		}
		at += size
	}
	return len(text), false
}
