package figure

// This file goes between labels and TeX, in both directions.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Each character of symbols is written by the command at the same position in commands.
const (
	symbols  = `αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩϵϕ\{}−≤≥≠∞…·×→†‡⊗⊕∘⊤∗∂|`
	commands = `\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi \pi \rho \varsigma \sigma ` +
		`\tau \upsilon \varphi \chi \psi \omega \Gamma \Delta \Theta \Lambda \Xi \Pi \Sigma \Upsilon \Phi \Psi \Omega \epsilon \phi ` +
		`\backslash \{ \} - \leq \geq \neq \infty \ldots \cdot \times \to \dagger \ddagger \otimes \oplus \circ \top \ast \partial \mid`
)

// tex returns l as LaTeX, unless it has a character that plain pdflatex lacks.
func (l Label) tex() (string, bool) {
	var b strings.Builder
	for _, r := range l {
		if r.fromTeX {
			b.WriteString(r.tex)
			continue
		}
		var text strings.Builder
		for _, character := range r.text {
			tex := texCharacter(character)
			if tex == "" {
				return "", false
			}
			if r.italic && !strings.HasPrefix(tex, "$") {
				tex = "$" + tex + "$"
			}
			text.WriteString("{" + tex + "}") // the braces stop ligatures such as --
		}
		piece := text.String()
		if !r.italic && strings.IndexFunc(r.text, func(c rune) bool { return c > 'z' || !isAlphanumeric(c) }) < 0 {
			piece = r.text
		}
		fmt.Fprintf(&b, [...]string{"%s", `\textsubscript{%s}`, `\textsuperscript{%s}`}[r.level], piece)
	}
	return b.String(), true
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// texCharacter returns the LaTeX for one character, or "" if there is none.
func texCharacter(r rune) string {
	const likeLatin, latin = "ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo" // TeX has no commands for these Greek letters
	position := func(list string) int { return slices.Index([]rune(list), r) }
	switch {
	case strings.ContainsRune("<>|", r):
		return "$" + string(r) + "$"
	case r == '′':
		return "$'$"
	case r == 'µ': // the micro sign, which keyboards have
		return `$\mu$`
	case r == '†' || r == '‡':
		return "$^" + strings.Fields(commands)[position(symbols)] + "$"
	case position(symbols) >= 0:
		return "$" + strings.Fields(commands)[position(symbols)] + "$"
	case position(likeLatin) >= 0:
		return string(latin[position(likeLatin)])
	case r == '$':
		return `\char36` // \$ would call for another font
	case strings.ContainsRune("#%&_ ", r):
		return `\` + string(r)
	case strings.ContainsRune("~^\"`", r):
		return fmt.Sprintf(`\ttfamily\char%d`, r)
	case r < unicode.MaxASCII:
		return string(r)
	}
	return ""
}

// Parse reads a label that an author has given. One between dollar signs is TeX: TikZ gets it as it is, and the
// other formats show its letters, symbols, accents and scripts. Any other is typeset as a name.
func Parse(text string) (Label, error) {
	if len(text) < 3 || text[0] != '$' || text[len(text)-1] != '$' {
		return Math(text), nil
	}
	text = strings.Map(printable, text)
	r := &texReader{rest: text[1 : len(text)-1]}
	for r.rest != "" && r.err == nil {
		r.item(run{italic: true})
	}
	if r.label == nil {
		return nil, r.err
	}
	for i := range r.label {
		r.label[i].fromTeX = true
	}
	r.label[0].tex = text
	return r.label, r.err
}

type texReader struct {
	rest  string
	label Label
	err   error
}

// token reads a command or one character.
func (r *texReader) token() string {
	r.rest = strings.TrimLeft(r.rest, " ")
	_, size := utf8.DecodeRuneInString(r.rest)
	if name, isCommand := strings.CutPrefix(r.rest, `\`); isCommand {
		_, first := utf8.DecodeRuneInString(name)
		size += max(first, len(name)-len(strings.TrimLeftFunc(name, unicode.IsLetter)))
	}
	token := r.rest[:size]
	r.rest = r.rest[size:]
	return token
}

// item reads a token or a group, and sets it in the style of a run.
func (r *texReader) item(style run) {
	accents := map[string]string{`\bar`: "\u0304", `\overline`: "\u0304", `\hat`: "\u0302", `\tilde`: "\u0303", `\dot`: "\u0307"}
	add := func(text string) {
		style.text, style.italic = text, style.italic && isLetter(text)
		style.written = [...]string{"", "_", "^"}[style.level] + text
		r.label = r.label.add(style)
	}
	token := r.token()
	defer func() { r.rest = strings.TrimLeft(r.rest, " ") }()
	switch symbol := slices.Index(strings.Fields(commands), token); {
	case token == "" || token == "}" || token == `\`:
		r.err = errors.New("a brace or an argument is missing")
	case strings.ContainsAny(token[:1], "$%#&"):
		r.err = fmt.Errorf(`write \%s for %[1]s`, token)
	case token == "{":
		for r.err == nil && !strings.HasPrefix(r.rest, "}") {
			r.item(style)
		}
		r.rest = strings.TrimPrefix(r.rest, "}")
	case token == "^":
		r.item(run{italic: style.italic, level: raised})
	case token == "_":
		r.item(run{italic: style.italic, level: lowered})
	case token == "'":
		add("′")
	case symbol >= 0:
		add(string([]rune(symbols)[symbol]))
	case accents[token] != "":
		if r.item(style); r.label != nil {
			r.label[len(r.label)-1].text += accents[token]
		}
	case token[0] == '\\' && strings.HasPrefix(r.rest, "{"): // a font, such as \mathrm
		r.item(run{level: style.level})
	case slices.Contains([]string{`\,`, `\;`, `\ `, "~"}, token):
		add(" ")
	default: // a character, or an operator such as \log
		add(strings.TrimPrefix(token, `\`))
	}
}
