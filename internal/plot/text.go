package plot

// This file draws charts with block and Braille characters.

import (
	"math"
	"slices"
	"strings"

	"sdc/internal/draw/figure"
)

// Text draws the charts of p for a terminal of some width.
func (p *Plot) Text(width int) string {
	var b strings.Builder
	for i, c := range p.charts {
		if i > 0 {
			b.WriteByte('\n')
		}
		switch c.kind {
		case Bars:
			c.writeBars(&b, width, len(p.charts) > 1)
		case curves, Lines:
			c.writeCurves(&b, width)
		default:
			c.writeHeat(&b, width)
		}
		writeLine(&b, c.caption())
	}
	writeLine(&b, p.note)
	return b.String()
}

// writeLine writes nothing for a blank line.
func writeLine(b *strings.Builder, parts ...string) {
	if line := strings.TrimRight(strings.Join(parts, ""), " "); line != "" {
		b.WriteString(line + "\n")
	}
}

func columns(text string) float64 { return float64(figure.Columns(text)) }
func spaces(n int) string         { return strings.Repeat(" ", max(n, 0)) }

func alignRight(text string, width int) string { return spaces(width-figure.Columns(text)) + text }

// writeBars draws marginals, which are several, all on a scale up to 1.
func (c chart) writeBars(b *strings.Builder, width int, several bool) {
	g, indent := c.grid(1, 1), int(c.x.widest(columns))
	if several {
		g.greatest = max(g.greatest, 1)
	}
	room := float64(max(10, min(width-indent-12, 50)))
	cells := room / (g.greatest - g.least)
	zero := int(math.Round(-g.least * cells))
	writeLine(b, figure.Plain(c.x.title).String())
	for i := range c.x.size {
		value := c.value(i, 0)
		length := max(g.least, min(g.greatest, g.strength(value)*max(g.greatest, -g.least))) * cells
		eighths := int(math.Round(8 * max(length, 0)))
		left := strings.Repeat("█", int(math.Round(max(-length, 0))))
		right := strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
		writeLine(b, alignRight(c.x.label(i), indent), " ", alignRight(left, zero), "│", right, " ", short(value))
	}
}

// writeRuler writes the labels of a under the columns at which its places are, and then its title.
func (a axis) writeRuler(b *strings.Builder, indent, width int, column func(place int) int) {
	ruler := ""
	for _, i := range a.ticks(width / int(a.widest(columns)+1)) {
		label := a.label(i)
		if gap := indent + column(i) - (figure.Columns(label)-1)/2 - figure.Columns(ruler); gap > 0 || ruler == "" {
			ruler += spaces(gap) + label
		}
	}
	writeLine(b, ruler)
	writeLine(b, spaces(indent+(width-figure.Columns(a.title))/2), figure.Plain(a.title).String())
}

func (c chart) writeHeat(b *strings.Builder, width int) {
	indent := int(c.y.widest(columns))
	room := max(10, width-indent-3)
	g := c.grid(room, 40)
	cell := max(1, min(room/g.columns, max(2, int(c.x.widest(columns))+1)))
	writeLine(b, figure.Plain(c.y.title).String())
	shades := []string{" ", "░", "▒", "▓", "█"}
	shade := func(value float64) string {
		if math.IsInf(value, 0) {
			return map[bool]string{true: "+", false: "-"}[value > 0]
		}
		return shades[int(math.Round(4*(value-g.least)/(g.greatest-g.least)))]
	}
	for row := range g.rows {
		var cells strings.Builder
		for column := range g.columns {
			cells.WriteString(strings.Repeat(shade(g.at(column, row)), cell))
		}
		writeLine(b, alignRight(c.y.label(row*g.down), indent), " │", cells.String(), "│")
	}
	c.x.writeRuler(b, indent+2, cell*g.columns, func(i int) int { return i/g.across*cell + (cell-1)/2 })
	key := "blank " + short(g.least)
	for i := 1; i < len(shades); i++ {
		key += "  " + shades[i] + " " + short(g.least+(g.greatest-g.least)*float64(i)/4)
	}
	if slices.ContainsFunc(g.values, func(value float64) bool { return math.IsInf(value, 0) }) {
		key += "  + and - infinite"
	}
	writeLine(b, key)
}

// dots are rows of Braille characters, each two dots wide and four high.
type dots [][]rune

func newDots(cells, rows int) dots {
	d := make(dots, rows)
	for i := range d {
		d[i] = []rune(strings.Repeat("\u2800", cells))
	}
	return d
}

func (d dots) line(x0, y0, x1, y1 float64) {
	bits := [4][2]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}
	steps := math.Ceil(max(math.Abs(x1-x0), math.Abs(y1-y0), 1))
	for i := 0.0; i <= steps; i++ {
		x, y := int(math.Round(x0+(x1-x0)*i/steps)), int(math.Round(y0+(y1-y0)*i/steps))
		d[y/4][x/2] |= bits[y%4][x%2]
	}
}

// write writes the rows, with a scale on their left and a label on their right.
func (d dots) write(b *strings.Builder, indent int, least, greatest float64, label string) {
	for row, text := range d {
		scale, tick, name := "", " │", ""
		switch row {
		case 0:
			scale, tick, name = short(greatest), " ┐", label
		case len(d) - 1:
			scale, tick = short(least), " ┘"
		}
		writeLine(b, alignRight(scale, indent), tick, strings.ReplaceAll(string(text), "\u2800", " "), " ", name)
	}
}
