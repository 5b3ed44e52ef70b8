// This file knows the habits that people bring from other languages and from word processors.

package lang

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"sdc/internal/source"
)

// lexicalError says what is wrong with the next token, which is invalid.
func (p *parser) lexicalError() *source.Error {
	text := p.tok.text
	r, _ := utf8.DecodeRuneInString(text)
	switch {
	case r == '"' || r == '`':
		return p.errorf(p.tok.Span, "this string is not closed").WithHint(fmt.Sprintf("end it with a straight %c", r))
	case !utf8.ValidString(text):
		return p.notUTF8()
	case isDigit(text[0]) || r == '.' && text != "...":
		return p.errorf(p.tok.Span, "%s is neither a number nor a name", quoted(text)).
			WithHint("numbers are written 3, 0.25 or 1e-3; a product needs its *; a label such as this is written in double quotes")
	case !unicode.IsGraphic(r):
		return p.errorf(p.tok.Span, "the invisible character %U has no meaning here", r).
			WithHint("delete it; a script is plain text in UTF-8")
	}
	return p.errorf(p.tok.Span, "%s has no meaning here", quoted(text)).WithHint(foreignSymbol(text))
}

func (p *parser) notUTF8() *source.Error {
	return p.errorf(p.tok.Span, "this is not valid UTF-8").WithHint("save the file with the encoding UTF-8")
}

func foreignSymbol(symbol string) string {
	switch symbol {
	case "//":
		return "a comment starts with #; to divide and round down, write floor(a / b)"
	case "/*":
		return "a comment starts with # and runs to the end of its line"
	case "“", "”", "„", "‘", "’", "«", "»", "'":
		return `a string is written in straight double quotes, "like this"`
	case "+=", "-=", "*=":
		return fmt.Sprintf("write set x = x %c …", symbol[0])
	case "\\":
		return "a statement may go on to the next line with no mark"
	case "?":
		return "write if condition then a else b"
	}
	if ours := ourSymbol(symbol); ours != "" {
		return "write " + quoted(ours) + " instead"
	}
	return ""
}

func ourSymbol(symbol string) string {
	switch symbol {
	case "**":
		return "^"
	case "&&", "&", "∧":
		return "and"
	case "||", "∨":
		return "or"
	case "!", "¬":
		return "not"
	case ":=":
		return "="
	case "===":
		return "=="
	case "<>", "≠":
		return "!="
	case "≤":
		return "<="
	case "≥":
		return ">="
	case "...", "…":
		return ".."
	case "−", "–", "—":
		return "-"
	case "×", "·", "⋅":
		return "*"
	case "÷":
		return "/"
	case "○", "◦", "°":
		return "∘"
	case "←":
		return "<-"
	case "⇒", "↦":
		return "=>"
	case "∞":
		return "inf"
	}
	return ""
}

func foreignWord(word string) string {
	switch word {
	case "import", "include", "require", "from":
		return `write use "file.sd"`
	case "assert":
		return "write check a == b"
	case "while":
		return "write for t in 1..n { … }, and leave it with break"
	case "elif", "elseif", "elsif":
		return "write else if"
	case "func", "fn", "fun":
		return "write def name(f : X -> Y) = expression"
	}
	return ""
}

// hintForMissing explains a part that may come as a surprise.
func hintForMissing(want string) string {
	switch want {
	case `"else"`, `"then"`:
		return "in an expression, write if condition then a else b"
	case `"{"`:
		return "the body stands between { and }"
	}
	return ""
}

// hintForFound guesses why the next token was written in the place of want.
func (p *parser) hintForFound(want string) string {
	found := p.tok.text
	inCall := len(p.brackets) > p.floor && p.brackets[len(p.brackets)-1].text == "("
	twoOperands := p.prev.endsOperand() && p.tok.endsOperand() && !p.tok.closes()
	switch {
	case want == `"<-"` || want == `".."` || want == `"over"`: // the rule's usage says it best
		return ""
	case want == `"in"` && p.doubt.keyword.text == "let":
		return "in an expression, write let x = a in b"
	case p.prev.text == "return" && want == `":"`:
		return `a def with statements has no "=" before its "{"`
	case found == "to" && want == `"{"`:
		return "a range includes both ends, as in 1..10; a list is written [0.5, 1, 2]"
	case p.prev.text == "}" && foreignWord(found) != "":
		return foreignWord(found)
	case found == "=" && want == `":"` && len(p.brackets) > p.floor:
		return "a labelled table is written {label: value}"
	case found == "=" && inCall && (p.prev.text == "sd" || p.prev.text == "cov"):
		return "a named argument takes a colon, as in normal(0, sd: 1)"
	case found == "=" && inCall:
		return `to compare, write "=="; the conditions of a query come after "|", as in infer(m, x | y = wet)`
	case found == "=" && want != `":"` && p.prev.endsOperand():
		return `to compare, write "=="`
	case found == "=>" && p.prev.kind == nameToken:
		return "a formula's variables stand in brackets, as in (s) => s + 1; a type is written X -> Y"
	case found == "+" && !p.prev.endsOperand():
		return "a positive number takes no sign"
	case found == "..":
		return "a range can only stand in an index, a for, a param, or a chain, tensor or sum"
	case found == "|" && !inCall:
		return `"|" starts the conditions of a query, as in infer(m, x | y = wet)`
	case p.tok.kind == numberToken && found[0] == '.' && p.prev.End == p.tok.Start && p.prev.kind == nameToken:
		return fmt.Sprintf("a point is chosen by its position with %s[%s]", source.Excerpt(p.prev.text), source.Excerpt(found[1:]))
	case twoOperands && strings.Contains(want, `","`):
		return "a comma or an operator may be missing before it"
	case twoOperands && !strings.HasPrefix(want, `"`) && want != "a name":
		return "an operator may be missing before it: ; joins in sequence, and * side by side"
	}
	return hintForMissing(want)
}
