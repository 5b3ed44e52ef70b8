package claims

// This file draws tables, each of its box's kind.

import (
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// A filling is what a trial puts in a slot: a point, or entries and their table. It is never changed.
type filling struct {
	point   []int
	entries []float64
	table   *tensor.Table
}

// fill gives a box some entries, which it keeps.
func (b *setup) fill(box *diagram.Box, entries []float64) {
	dims := make([]int, 0, len(box.In)+len(box.Out))
	for _, t := range []diagram.Type{box.In, box.Out} {
		for _, w := range t {
			dims = append(dims, b.Size(w))
		}
	}
	b.fillings[box] = filling{entries: entries, table: tensor.New(dims, entries)}
}

func (b *setup) rowLength(box *diagram.Box) int { return int(entries(box.Out, b)) }

// A style is a way to draw a table.
type style uint8

const (
	dense    style = iota
	sparse         // about half the entries are 0
	zeroRows       // about a third of the rows are 0
	skewed         // entries differ by orders of magnitude
	function       // a single 1 in each row
	uniform        // all entries alike
	diagonal       // the identity, as far as the sizes allow
	constant       // all rows alike
	// Only stress uses these.
	cycle   // each value goes to the next
	extreme // entries differ by up to 24 orders of magnitude
	atoms   // a few equal entries in each row
)

// corner is how many rows and columns vary in most tables of a large search, so that a counterexample is short.
const corner = 4

// drawAll draws every table. A good share of trials is dense throughout, so that quotients and logs have values.
func (b *setup) drawAll() {
	kindOfTrial := b.random.IntN(10)
	for _, box := range b.boxes {
		switch {
		case b.exactOnly && kindOfTrial%2 == 0:
			b.draw(box, extreme)
		case b.rules != nil && kindOfTrial < 4 || b.large && kindOfTrial >= 7:
			b.draw(box, function)
		case b.rules != nil || b.large || kindOfTrial >= 7:
			b.draw(box, b.anyStyle())
		case kindOfTrial >= 3:
			b.draw(box, style(b.random.IntN(int(function))))
		default:
			b.draw(box, dense)
		}
	}
}

func (b *setup) anyStyle() style { return style(b.random.IntN(int(cycle))) }

func (b *setup) draw(box *diagram.Box, s style) {
	if box.IsPoint() {
		point := make([]int, len(box.Out))
		for i, w := range box.Out {
			point[i] = b.random.IntN(b.Size(w))
		}
		b.fillings[box] = filling{point: point}
		return
	}
	length := b.rowLength(box)
	data := make([]float64, int(entries(box.In, b))*length)
	for start := 0; start < len(data); start += length {
		row := data[start : start+length]
		if start > 0 && s == constant || b.large && start > corner*length && s != function && s != diagonal && s != cycle {
			copy(row, data[start-length:])
		} else {
			b.drawRow(box, s, row, start/length)
		}
	}
	b.fill(box, data)
}

// drawRow fills the row at an index, which is all 0 so far.
func (b *setup) drawRow(box *diagram.Box, s style, row []float64, index int) {
	switch {
	case s == diagonal:
		row[index%len(row)] = 1
	case s == cycle:
		row[(index+1)%len(row)] = 1
	case box.Kind == diagram.Function || s == function && (len(row) > 1 || b.random.IntN(2) == 0):
		row[b.random.IntN(len(row))] = 1
	case s == atoms:
		for range 2 + b.random.IntN(4) {
			row[b.random.IntN(len(row))] = 1
		}
	case s == function || s == zeroRows && b.random.IntN(3) == 0:
	default:
		for i := range row {
			if b.large && i == corner && s != uniform {
				break
			}
			row[i] = b.entry(box, s)
		}
	}
	b.fitRow(box, row)
}

// fitRow makes a row of the kind that its box promises.
func (b *setup) fitRow(box *diagram.Box, row []float64) {
	if box.Range != nil {
		row[0] = b.intoRange(row[0], box.Range[0], box.Range[1])
	}
	total := 0.0
	for i := range row {
		if box.Positive && row[i] == 0 {
			row[i] = 1.0 / 16
		}
		total += row[i]
	}
	switch {
	case !box.IsChannel():
	case total == 0:
		row[b.random.IntN(len(row))] = 1
	default:
		for i := range row {
			row[i] /= total
		}
	}
}

func (b *setup) entry(box *diagram.Box, s style) float64 {
	var x float64
	switch {
	case s == uniform:
		return 1
	case s == sparse && b.random.IntN(2) == 0:
		return 0
	case s == extreme:
		reach := [...]int{1, 3, 6, 12}[b.random.IntN(4)]
		x = math.Pow10(b.random.IntN(2*reach+1) - reach)
	case b.rules != nil || b.large: // among few values an equation may be met by chance, and little is left to tidy
		x = [...]float64{0.5, 1, 1, 1, 2, 3}[b.random.IntN(6)]
	case s == skewed:
		x = math.Ldexp(2-b.random.Float64(), 2-b.random.IntN(10))
	default:
		x = 2 * (1 - b.random.Float64())
	}
	if box.Signed() && b.random.IntN(2) == 0 {
		return -x
	}
	return x
}

// fits reports whether finite entries are of the kind that a box promises.
func (b *setup) fits(box *diagram.Box, data []float64) bool {
	for row := range slices.Chunk(data, b.rowLength(box)) {
		total := 0.0
		for _, x := range row {
			if math.IsInf(x, 0) || x < 0 && !box.Signed() || x == 0 && box.Positive ||
				box.Kind == diagram.Function && x != 0 && x != 1 || box.Range != nil && (x < box.Range[0] || x > box.Range[1]) {
				return false
			}
			total += x
		}
		if box.IsChannel() && math.Abs(total-1) > 1e-14 {
			return false
		}
	}
	return true
}
