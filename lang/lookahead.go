// This file looks ahead to tell where a statement starts. Line breaks mean nothing to the grammar,
// but they and the indentation are good evidence of what the writer of a faulty script meant.

package lang

import (
	"strings"

	"sdc/ast"
)

// declaresOnlyAtStart reports whether word is a keyword only where a declaration starts.
func declaresOnlyAtStart(word string) bool {
	return word == "state" || word == "effect" || word == "dist" || word == "point" || word == "data"
}

// continuesStatement reports whether a keyword is one that starts no statement.
func continuesStatement(keyword string) bool {
	switch keyword {
	case "in", "as", "by", "within", "do", "then", "else", "and", "or", "not":
		return true
	}
	return false
}

// startsStatement reports whether a statement seems to start at t. A let or an if may also start an expression.
func (p *parser) startsStatement(t token) bool {
	switch t.text {
	case "model":
		return p.after(t).kind == nameToken
	case "break":
		next := p.after(t)
		return next.text == "}" || next.kind == endToken || !p.usedAsName(t)
	}
	switch {
	case t.kind == keywordToken:
		return !continuesStatement(t.text) && !p.usedAsName(t)
	case p.inModel:
		return p.startsMechanism(t)
	case t.text == "param":
		return p.startsBox(p.after(t)) || p.startsScalarParam(t)
	case t.text == "minimise" || t.text == "minimize":
		return !p.usedAsName(t) && (p.wordFollows(t) || p.reachesOver(t))
	case t.text == "return":
		return p.body != nil && !p.usedAsName(t)
	case declaresOnlyAtStart(t.text):
		name := p.after(t)
		next := p.after(name).text
		return name.kind == nameToken && (next == ":" || next == "," || next == "=")
	}
	return false
}

// startsBox reports whether the declaration of a box starts at t, which follows "param".
func (p *parser) startsBox(t token) bool {
	switch t.text {
	case "positive", "box", "channel", "function":
		return !p.usedAsName(t)
	case "state", "effect", "dist", "point":
		return p.after(t).kind == nameToken
	}
	return false
}

func (p *parser) startsScalarParam(t token) bool {
	if t.text != "param" {
		return false
	}
	name := p.after(t)
	next := p.after(name).text
	return name.kind == nameToken && (next == "=" || next == "in")
}

// reachesOver reports whether an expression and then "over" follow t. That tells minimise (a - 1)^2 over a from a call.
func (p *parser) reachesOver(t token) bool {
	t = p.after(t)
	for depth := t.nesting(); t.kind != endToken && depth >= 0 && depth < maxNesting; depth += t.nesting() {
		before := t
		if t = p.after(t); depth == 0 && before.endsOperand() && t.kind == nameToken {
			return t.text == "over"
		}
	}
	return false
}

// usedAsName reports whether what follows the word t could only follow a name.
func (p *parser) usedAsName(t token) bool {
	switch next := p.after(t); next.text {
	case "", ",", ":", ")", "]", "}", "=", "<-", ".", "|", "~":
		return true
	default:
		return levelOf(next.op) != noLevel && next.text != "-"
	}
}

// keywordIsTarget reports whether the keyword that starts a statement is given a value, as if it were a name.
func (p *parser) keywordIsTarget() bool {
	t := p.tok
	t.kind = nameToken
	return p.after(t).text == "=" || p.inModel && p.startsMechanism(t) && !p.comparesWithNegative()
}

// keywordIsOperand reports whether the keyword that stands in place of an operand was meant as a name.
func (p *parser) keywordIsOperand() bool {
	next := p.after(p.tok)
	indexed := next.text == "[" && next.Start == p.tok.End
	endsLine := next.first && !p.tok.first && p.prev.op == ast.NoOp
	return indexed || endsLine || p.usedAsName(p.tok) && !p.startsStatement(p.tok)
}

// startsMechanism reports whether variables and then <- start at t.
func (p *parser) startsMechanism(t token) bool {
	const deepestIndex = 32 // or a run of open brackets would be read again from each
	for t.kind == nameToken || t.kind == stringToken {
		for t = p.after(t); t.text == "["; {
			for depth := 0; ; {
				if depth += t.nesting(); t.kind == endToken || depth > deepestIndex {
					return false
				}
				if t = p.after(t); depth == 0 {
					break
				}
			}
		}
		if t.text != "," {
			return t.text == "<-"
		}
		t = p.after(t)
	}
	return false
}

// operandIsStatement reports whether the next token, which could start an operand, starts a statement or a block.
func (p *parser) operandIsStatement() bool {
	inBrackets := len(p.brackets) > p.floor
	switch {
	case p.tok.text == "{":
		return !inBrackets && p.startsStatement(p.after(p.tok))
	case p.inModel:
		return !inBrackets && (p.tok.first || p.prev.text == ";") && p.startsMechanism(p.tok) && !p.comparesWithNegative()
	}
	return declaresOnlyAtStart(p.tok.text) && p.startsStatement(p.tok) || p.startsScalarParam(p.tok) ||
		!inBrackets && (p.misspeltAfterSemicolon() || p.body != nil && p.tok.first && p.tok.text == "return" && p.wordFollows(p.tok))
}

// misspeltAfterSemicolon reports whether a line ends in ; and the next starts with two words that no rule allows.
func (p *parser) misspeltAfterSemicolon() bool {
	return p.tok.first && p.prev.text == ";" && !p.interactive && p.twoWords() && !p.startsStatement(p.after(p.tok))
}

// comparesWithNegative reports whether the next <- has a number straight after it, as in a<-1.
func (p *parser) comparesWithNegative() bool {
	t := p.tok
	for t.text != "<-" {
		t = p.after(t)
	}
	next := p.after(t)
	return next.kind == numberToken && next.Start == t.End
}

// isExpression reports whether the let or if at t goes on to its in or then.
func (p *parser) isExpression(t token) bool {
	keyword, partner := t.text, "in"
	if keyword == "if" {
		partner = "then"
	}
	for waiting, depth := 1, 0; waiting > 0; {
		before := t
		t = p.after(t)
		switch {
		case t.kind == endToken || depth < 0 || waiting > maxNesting:
			return keyword == "if" // an if is a statement only by its block
		case depth > 0:
		case (t.text == "let" || t.text == "if") && before.endsOperand():
			return keyword == "if"
		case t.text == keyword:
			waiting++
		case t.text == partner:
			waiting--
		case keyword == "if" && t.text == "{" && before.endsOperand():
			return false
		case t.text != "let" && t.text != "if" && before.text != "," && p.startsStatement(t):
			return keyword == "if"
		}
		depth += t.nesting()
	}
	return true
}

// isBareExpr reports whether the next statement of an interactive entry is an expression.
func (p *parser) isBareExpr() bool {
	switch p.tok.text {
	case "let", "if":
		return p.isExpression(p.tok)
	case "model":
		return p.after(p.tok).text == "("
	case "not":
		return true
	}
	declares := p.startsStatement(p.tok) || p.twoWords() || p.after(p.tok).text == "="
	return p.tok.kind != keywordToken && !p.tok.closes() && !declares
}

// twoWords reports whether a name comes next, with a name or a literal after it on its line.
func (p *parser) twoWords() bool { return p.tok.kind == nameToken && p.wordFollows(p.tok) }

func (p *parser) wordFollows(t token) bool {
	next := p.after(t)
	return !next.first && next.endsOperand() && !next.closes()
}

// leftModelOpen reports whether the next statement is foreign to a model, and no brace closes the model later.
func (p *parser) leftModelOpen() bool {
	switch p.tok.text {
	case "let", "for", "if", "factor":
		return false
	}
	if !p.inModel || p.tok.kind != keywordToken && !p.twoWords() {
		return false
	}
	depth := 0
	for t := p.tok; depth >= 0; t = p.after(t) {
		if t.kind == endToken {
			return true
		}
		if t.text == "{" || t.text == "}" {
			depth += t.nesting()
		}
	}
	return false
}

// indentation returns the number of blanks that start the line of t.
func (p *parser) indentation(t token) int {
	before := p.file.Text[:t.Start]
	line := before[strings.LastIndexAny(before, "\r\n")+1:]
	return len(line) - len(strings.TrimLeftFunc(line, isSpace))
}
