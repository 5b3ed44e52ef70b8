package typecheck

// This file checks a table against the declaration of its box.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/gonum/floats"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/dense"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

const (
	signedHint   = "a table with negative entries is declared with ~>, as in: box r : 1 ~> X, or var x : 1 ~> 1 = 0"
	infiniteRule = "no table holds an infinite number, but for -inf in a signed one"
)

// Affordable returns an error if a table would take more than memory bytes.
func Affordable(entries float64, memory int64) error {
	if 8*entries > float64(memory) {
		return source.Place{}.Errorf("a table of %.4g entries is larger than the memory limit of %s",
			entries, humanize.Bytes(uint64(memory))).
			WithHint("--memory raises the limit")
	}
	return nil
}

// Fit checks that a table is of the kind that its box declares, and returns it as a box holds it: a channel with
// its rows scaled to sum to 1, and a point as its positions. The slack may be nil. Its errors have no place.
func Fit(box *diagram.Box, table *tensor.Table, slack dense.Slack) (*tensor.Table, error) {
	data, exact := table.Floats()
	if r := box.Range; r != nil {
		if !(r[0] <= data[0] && data[0] <= r[1]) || table.At(0).IsInf() {
			return nil, entryError(box, table.At(0), 0, "the range of "+box.Name+" is "+typed.Show(r[0])+".."+typed.Show(r[1]))
		}
		return table, nil
	}
	for i, x := range data {
		// Outside float64's range, only the table itself tells the sign.
		if suspect := x <= 0 && (x < 0 || box.Positive || !exact) || math.IsInf(x, 0); suspect {
			if err := fitEntry(box, table.At(i), i); err != nil {
				return nil, err
			}
		}
	}
	if !box.IsChannel() {
		return table, nil
	}
	scaled := slices.Clone(data)
	if err := dense.ScaleRows(box.In, box.Out, scaled, slack); err != nil {
		return nil, err
	}
	if box.Kind == diagram.Function {
		for i, x := range scaled {
			if x != 1 && !table.At(i).IsZero() {
				return nil, entryError(box, table.At(i), i, "a function has only zeros and ones").
					WithHint("declare it as a channel, or a dist")
			}
		}
	}
	switch {
	case box.IsPoint():
		return Positions(box.Out.AppendPositions(nil, floats.MaxIdx(scaled))), nil
	case exact:
		return tensor.New(table.Dims(), scaled), nil
	}
	return scaleRows(table, data, int(box.Out.Entries())), nil
}

// Positions returns the table that a point holds.
func Positions(positions []int) *tensor.Table {
	data := make([]float64, len(positions))
	for i, position := range positions {
		data[i] = float64(position)
	}
	return tensor.New([]int{len(data)}, data)
}

// Give gives a box the table that fits it. A signed box is known to be finite unless that has a mask.
func Give(box *diagram.Box, table *tensor.Table) {
	if box.Table = table; !box.Signed() {
		return
	}
	box.Kind = diagram.Real
	for i := range table.Len() {
		if table.At(i).IsInf() {
			box.Kind = diagram.Extended
		}
	}
}

func fitEntry(box *diagram.Box, x tensor.Number, i int) *source.Error {
	switch {
	case x.IsInf() && x.Frac > 0:
		return entryError(box, x, i, infiniteRule)
	case x.Frac < 0 && !box.Signed():
		return entryError(box, x, i, "the table may have no negative entry").WithHint(signedHint)
	case x.IsZero() && box.Positive:
		return entryError(box, x, i, "the box is declared positive")
	}
	return nil
}

func entryError(box *diagram.Box, x tensor.Number, i int, rule string) *source.Error {
	entry := "the value"
	if labels := slices.Concat(box.In, box.Out).Labels(i); len(labels) > 0 {
		entry = fmt.Sprintf("the entry at (%s)", strings.Join(labels, ", "))
	}
	return source.Place{}.Errorf("%s is %s, but %s", entry, x.Append(nil, 6), rule)
}

// scaleRows divides each row of a table with tiny entries by its sum, to which they add nothing.
func scaleRows(table *tensor.Table, rounded []float64, width int) *tensor.Table {
	scaled := make([]tensor.Number, 0, len(rounded))
	for row := range slices.Chunk(rounded, width) {
		sum := floats.Sum(row)
		for range row {
			scaled = append(scaled, table.At(len(scaled)).Div(tensor.NumberOf(sum)))
		}
	}
	return tensor.FromNumbers(table.Dims(), scaled)
}
