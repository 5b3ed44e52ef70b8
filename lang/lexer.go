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
	// tablesFrom is where the last search for the end of a table gave up. No search starts before it.
	tablesFrom int32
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
	next := lexer.Token{Type: lexer.TokenType(t.kind), Value: t.text, Pos: lexer.Position{Offset: int(t.Start)}}
	switch {
	case t.kind == endToken, l.count >= batchSize && l.depth == 0 && partsStatements(&prev, t):
		next.Type = lexer.EOF
	case tableMayStart && (t.text == "[" || t.text == "{") && t.Start >= l.tablesFrom:
		length, isTable := scanTable(l.text[t.Start:])
		if l.tablesFrom = t.Start + int32(length); isTable {
			next.Type, next.Value = lexer.TokenType(tableToken), l.text[t.Start:l.tablesFrom]
			t.kind, t.text, t.End = tableToken, next.Value, l.tablesFrom
		}
	}
	l.count, l.depth = l.count+1, l.depth+t.nesting()
	return next, nil
}

// skipOperands passes over the middle of a long chain such as f ; g ; h, which only a production reads.
func (l *scriptLexer) skipOperands() {
	var operand, operator token
	for levelOf(l.last.op) >= sumLevel {
		if operand.scan(l.text, l.last.End); operand.kind != nameToken && operand.kind != numberToken {
			return
		}
		if operator.scan(l.text, operand.End); levelOf(operator.op) < sumLevel {
			return
		}
		l.last = operator
	}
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

// scanTable reports whether text starts with a list or a labelled table that has no keyword and no = in it,
// and so no part of a statement. It returns the table's length, or else how far it has read.
func scanTable(text string) (length int, isTable bool) {
	depth := 0
	isTable = text[0] == '[' // braces with no colon hold the labels of a wire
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
				return at + 1, isTable
			}
		case ':':
			isTable = true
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
