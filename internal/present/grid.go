package present

// This file aligns the cells of a table.

import (
	"math"
	"strconv"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"sdc/eval/tensor"
)

type cell struct {
	text   string
	colour colour
	// point is, for a number, how much of it stands left of its decimal point.
	point int
}

func label(text string) cell { return cell{text: printable(text)} }

func heading(text string) cell { return cell{text: printable(text), colour: faint} }

// number shows four decimals, or four digits of what is very small or large.
func number(x tensor.Number, whole bool) cell {
	if math.IsNaN(x.Frac) { // a missing item of data
		return cell{text: "_", point: 1}
	}
	const digits = 4
	text := string(x.Append(nil, digits))
	if size := math.Abs(x.Float()); whole && size < 1e15 {
		text = strconv.FormatFloat(x.Float()+0, 'f', 0, 64)
	} else if size >= 1e-3 && size < 1e9 {
		text = strconv.FormatFloat(x.Float(), 'f', digits, 64)
	} else if size >= 1e-4 && size < 1e-3 {
		text = strconv.FormatFloat(x.Float(), 'e', digits-1, 64)
	}
	return cell{text: text, point: strings.IndexAny(text+".", ".e")}
}

// bar draws a probability, in eighths of a character.
func bar(x tensor.Number, width int) cell {
	eighths := int(math.Round(min(x.Float(), 1) * 8 * float64(width)))
	return cell{text: strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8], colour: blue}
}

type grid struct {
	stream
	rows [][]cell
}

func (g *grid) add(cells ...cell) { g.rows = append(g.rows, cells) }

// lines returns the rows, with labels to the left of their columns and numbers aligned on their points.
func (g *grid) lines() []string {
	var points, widths []int
	for _, row := range g.rows {
		for i, c := range row {
			if i == len(points) {
				points, widths = append(points, 0), append(widths, 0)
			}
			points[i] = max(points[i], c.point)
		}
	}
	for _, row := range g.rows {
		for i, c := range row {
			if c.point > 0 {
				row[i].text = strings.Repeat(" ", points[i]-c.point) + c.text
			}
			widths[i] = max(widths[i], displaywidth.String(row[i].text))
		}
	}
	lines := make([]string, len(g.rows))
	for r, row := range g.rows {
		var line strings.Builder
		for i, c := range row {
			line.WriteString(g.paint(c.colour, c.text))
			line.WriteString(strings.Repeat(" ", widths[i]-displaywidth.String(c.text)+2))
		}
		lines[r] = strings.TrimRight(line.String(), " ")
	}
	return lines
}
