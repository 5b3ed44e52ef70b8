package report

// This file writes HTML: text, which is always escaped; comments as prose; and code in colour.

import (
	"html"
	"regexp"
	"strings"
	"sync"

	"sdc/internal/claims"
	"sdc/internal/source"
)

type markup struct{ strings.Builder }

// raw writes HTML that this package has made.
func (m *markup) raw(parts ...string) {
	for _, part := range parts {
		m.WriteString(part)
	}
}

func (m *markup) text(text string) { m.WriteString(html.EscapeString(strings.ToValidUTF8(text, "?"))) }

// element writes text within a tag, which may have attributes.
func (m *markup) element(tag, text string) {
	name, _, _ := strings.Cut(tag, " ")
	m.raw("<", tag, ">")
	m.text(text)
	m.raw("</", name, ">")
}

func (m *markup) note(text string) { m.element(`p class="note"`, text) }

func (m *markup) badge(verdict claims.Verdict, text string) {
	m.element(`span class="verdict `+string(verdict)+`"`, text)
}

// folded writes what is hidden until the reader asks for it.
func (m *markup) folded(summary string, content func()) {
	m.raw("<details>")
	m.element("summary", summary)
	content()
	m.raw("</details>")
}

// prose writes comment lines as paragraphs. A short one that is no sentence, and that another follows,
// is a heading; indented lines keep their shape.
func (m *markup) prose(lines []string) {
	const longestHeading = 80
	for len(lines) > 0 {
		indented := func(line string) bool { return strings.HasPrefix(line, "   ") || strings.HasPrefix(line, "\t") }
		end := 0
		for end < len(lines) && strings.TrimSpace(lines[end]) != "" && indented(lines[end]) == indented(lines[0]) {
			end++
		}
		text := strings.TrimSpace(strings.Join(lines[:end], "\n"))
		switch {
		case end == 0:
			end = 1
		case indented(lines[0]):
			m.element("pre", strings.Join(lines[:end], "\n"))
		case end == 1 && len(lines) > 1 && !indented(lines[1]) && len(text) <= longestHeading &&
			!strings.ContainsAny(text[len(text)-1:], ".:,;"):
			m.element("h2", text)
		default:
			m.paragraph(text)
		}
		lines = lines[end:]
	}
}

// paragraph sets what stands between backquotes as code.
func (m *markup) paragraph(text string) {
	m.raw("<p>")
	for {
		before, rest, _ := strings.Cut(text, "`")
		code, after, closed := strings.Cut(rest, "`")
		if !closed {
			break
		}
		m.text(before)
		m.element("code", code)
		text = after
	}
	m.text(text)
	m.raw("</p>\n")
}

var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("#.*|\"(?:[^\"\\\\\n]|\\\\.)*\"|`[^`]*`|[\\pL_][\\pL\\pN\\pM_']*")
})

// code writes source text with its keywords, strings and comments marked. The middle of a long one is left out.
func (m *markup) code(text string) {
	const longest = 6000
	text = strings.ReplaceAll(text, "\r", "")
	if len(text) > longest {
		text = text[:longest/2] + "\n…\n" + text[len(text)-longest/10:]
	}
	m.raw(`<pre class="code">`)
	at := 0
	for _, span := range token().FindAllStringIndex(text, -1) {
		word, class := text[span[0]:span[1]], ""
		switch {
		case word[0] == '#':
			class = "comment"
		case word[0] == '"' || word[0] == '`':
			class = "string"
		case source.IsKeyword(word) || isKeywordHere(text[:span[0]], word):
			class = "keyword"
		default:
			continue
		}
		m.text(text[at:span[0]])
		m.element(`span class="`+class+`"`, word)
		at = span[1]
	}
	m.text(text[at:])
	m.raw("</pre>")
}

// isKeywordHere reports whether a word that may also be a name is a keyword after some text.
func isKeywordHere(before, word string) bool {
	line := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	switch word {
	case "state", "effect", "dist", "point", "data", "param", "minimise", "return":
		return line == "" || line == "param" || strings.HasSuffix(line, "positive")
	case "over", "starts":
		return strings.HasPrefix(line, "minimise ")
	}
	return false
}
