// The rule for the rows of a channel.

package formats

import (
	"fmt"
	"math"

	"sdc/diagram"
	"sdc/internal/source"
)

// rowTolerance is how far from 1 a row may sum. The excess lets in 0.997 however it was rounded.
const rowTolerance = 0.003 + 1e-12

// NormaliseRows scales each row of a channel's table to sum to 1. If some row is too far from that,
// it changes nothing, and returns an error, with no place, that names the row.
func NormaliseRows(in, out diagram.Type, data []float64) *source.Error {
	if bad := normaliseRows(data, int(out.Entries())); bad >= 0 {
		return rowError(in, out, data, bad)
	}
	return nil
}

// normaliseRows returns the first row that is too far from 1, or else scales the rows and returns -1.
func normaliseRows(data []float64, width int) (bad int) {
	// A row that is off by rounding alone keeps the numbers that were written.
	rounding := float64(min(width, 64)) * 0x1p-52
	var inexact []int
	for start := 0; start < len(data); start += width {
		switch gap := math.Abs(sum(data[start:start+width]) - 1); {
		case gap <= rounding:
		case gap <= rowTolerance:
			inexact = append(inexact, start)
		default:
			return start / width
		}
	}
	for _, start := range inexact {
		scaleToOne(data[start : start+width])
	}
	return -1
}

func sum(row []float64) (total float64) {
	for _, x := range row {
		total += x
	}
	return total
}

func scaleToOne(row []float64) {
	total := sum(row)
	for i := range row {
		row[i] /= total
	}
}

func rowError(in, out diagram.Type, data []float64, bad int) *source.Error {
	width := int(out.Entries())
	message := fmt.Sprintf("%s sums to %.6g, not 1", rowName(in, bad), sum(data[bad*width:][:width]))
	if len(in) == 0 || !columnsSumToOne(data, width) && !columnsSumToOne(data, len(data)/width) {
		return &source.Error{Message: message}
	}
	return &source.Error{
		Message: message + "; the table would fit transposed",
		Hint:    "a table has one row for each input; load takes outputs_first for a file that has the outputs first",
	}
}

func rowName(in diagram.Type, index int) string {
	switch len(in) {
	case 0:
		return "the table"
	case 1:
		return "the row " + listed(in.Labels(index))
	}
	return "the row (" + listed(in.Labels(index)) + ")"
}

func columnsSumToOne(data []float64, width int) bool {
	sums := make([]float64, width)
	for i, x := range data {
		sums[i%width] += x
	}
	for _, total := range sums {
		if !(math.Abs(total-1) <= rowTolerance) {
			return false
		}
	}
	return true
}
