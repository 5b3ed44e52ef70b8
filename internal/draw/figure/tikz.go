package figure

// This file writes TikZ that needs no other package. Labels are set by TeX, in the document's own font.

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// A file can be read by \input, where TikZ is loaded, or compiled as it is, on a page of its own size.
const (
	tikzHead = `%% Use \input in a document that loads tikz, or run pdflatex on this file.
\ifdefined\tikzpicture\def\sdcend{}\else
\documentclass{article}\usepackage{tikz}\pagestyle{empty}
\paperwidth=%[1]sbp \paperheight=%[2]sbp \hoffset=-1in \voffset=-1in
\def\sdcend{\egroup\end{document}}\begin{document}\shipout\hbox\bgroup\fi
\begin{tikzpicture}[x=1bp, y=-1bp, line join=round, every node/.style={anchor=base, inner sep=0, font=\fontsize{10}{12}\selectfont}]
\useasboundingbox (0,0) rectangle (%[1]s,%[2]s);
`
	tikzFoot = "\\end{tikzpicture}\\sdcend\n"
)

func writeTikZ(w io.Writer, f *Figure) error {
	const greatestLength = 16000 // TeX has no greater dimension
	if max(f.Width, f.Height) > greatestLength {
		return f.tooLarge("TeX")
	}
	var b tikzWriter
	fmt.Fprintf(&b, tikzHead, decimal(f.Width), decimal(f.Height))
	for _, s := range f.Shapes {
		b.shape(s)
	}
	for _, t := range f.Texts {
		b.text(t)
	}
	b.WriteString(tikzFoot)
	_, err := io.WriteString(w, b.String())
	return err
}

type tikzWriter struct{ strings.Builder }

func coordinate(x, y float64) string { return "(" + decimal(x) + "," + decimal(y) + ")" }

func (b *tikzWriter) MoveTo(x, y float64) { b.WriteString("\n  " + coordinate(x, y)) }
func (b *tikzWriter) LineTo(x, y float64) { b.WriteString(" -- " + coordinate(x, y)) }
func (b *tikzWriter) ClosePath()          { b.WriteString(" -- cycle") }
func (b *tikzWriter) CubicTo(x1, y1, x2, y2, x, y float64) {
	b.WriteString(" .. controls " + coordinate(x1, y1) + " and " + coordinate(x2, y2) + " .. " + coordinate(x, y))
}

func tikzInk(use string, ink Ink) string {
	option := use + "=black"
	if ink != Black(ink.A) {
		option = fmt.Sprintf("%s={rgb,255:red,%d;green,%d;blue,%d}", use, ink.R, ink.G, ink.B)
	}
	if ink.A < 255 {
		option += ", " + use + " opacity=" + decimal(float64(ink.A)/255)
	}
	return option
}

func (b *tikzWriter) shape(s Shape) {
	var options []string
	if s.Fill.A > 0 {
		options = append(options, tikzInk("fill", s.Fill))
	}
	if s.Stroke.A > 0 {
		options = append(options, tikzInk("draw", s.Stroke), "line width="+decimal(s.Width)+"bp")
	}
	if s.Dash > 0 {
		options = append(options, "dash pattern=on "+decimal(s.Dash)+"bp off "+decimal(s.Dash*dashGap)+"bp")
	}
	b.WriteString(`\path[` + strings.Join(options, ", ") + "]")
	s.Path.trace(b)
	b.WriteString(";\n")
}

func (b *tikzWriter) text(t Text) {
	tex, ok := t.Label.tex()
	if !ok {
		b.shape(t.outline())
		return
	}
	const narrowing = 0.9 // Computer Modern is wider than the font that was measured
	options := tikzInk("text", t.Ink) + ", scale=" + decimal(t.Size*narrowing/10)
	if t.Upwards {
		options += ", rotate=90"
	}
	fmt.Fprintf(b, "\\node[%s] at %s {%s};\n", options, coordinate(t.At.X, t.At.Y), tex)
}

// tex returns l as LaTeX, unless it has a character that plain pdflatex lacks.
func (l Label) tex() (string, bool) {
	var b strings.Builder
	for _, r := range l {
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
	const (
		lowerGreek = `\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho ` +
			`\varsigma \sigma \tau \upsilon \varphi \chi \psi \omega`
		upperGreek = `\mathrm{A} \mathrm{B} \Gamma \Delta \mathrm{E} \mathrm{Z} \mathrm{H} \Theta \mathrm{I} \mathrm{K} \Lambda ` +
			`\mathrm{M} \mathrm{N} \Xi \mathrm{O} \Pi \mathrm{P} \Sigma \Sigma \mathrm{T} \Upsilon \Phi \mathrm{X} \Psi \Omega`
		symbols = `<>|\{}′−≤≥≠∞…·×→`
		spelt   = `< > | \backslash \{ \} ' - \leq \geq \neq \infty \ldots \cdot \times \to`
	)
	switch at := strings.IndexRune(symbols, r); {
	case at >= 0:
		return "$" + strings.Fields(spelt)[len([]rune(symbols[:at]))] + "$"
	case 'α' <= r && r <= 'ω':
		return "$" + strings.Fields(lowerGreek)[r-'α'] + "$"
	case 'Α' <= r && r <= 'Ω':
		return "$" + strings.Fields(upperGreek)[r-'Α'] + "$"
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
