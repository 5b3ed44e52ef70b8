// The rule for the rows of a channel.

package dense

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sdc/diagram"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// RowTolerance is the furthest from 1 that a row may sum. The excess lets in 0.997 however it was rounded.
const RowTolerance = 0.003 + 1e-12

// A Slack says how far rounding may have moved the sum of a row. It is asked only about rows that do not sum to 1.
type Slack func(index int, row []float64) float64

// Rounding returns how far a number may be from the one that was rounded to it: half a unit of its last digit.
// A whole number is exact, and 0.0 counts as 0.000, since programs write an exact 0 so.
func Rounding(decimal string) float64 {
	decimals, exponent := 0, 0
	if e := strings.IndexAny(decimal, "eE"); e >= 0 {
		exponent, _ = strconv.Atoi(decimal[e+1:])
		decimal = decimal[:e]
	}
	if point := strings.IndexByte(decimal, '.'); point >= 0 {
		decimals = len(decimal) - point - 1
	}
	if decimals <= exponent {
		return 0
	}
	rounding := math.Pow10(exponent-decimals) / 2
	if strings.Trim(decimal, "+-0.") == "" {
		return min(rounding, threeDecimals)
	}
	return rounding
}

const threeDecimals = 0.0005

// WrittenIn returns the Slack of a table whose numbers stand in some text.
func WrittenIn(text string) Slack {
	roundings := sync.OnceValue(func() map[float64]float64 {
		least := map[float64]float64{}
		for _, decimal := range regexp.MustCompile(`[0-9.]+([eE][-+]?[0-9]+)?`).FindAllString(text, -1) {
			x, _ := strconv.ParseFloat(decimal, 64)
			if known, ok := least[x]; !ok || Rounding(decimal) < known {
				least[x] = Rounding(decimal)
			}
		}
		return least
	})
	return func(index int, row []float64) (slack float64) {
		for i, x := range row {
			rounding, written := roundings()[x]
			if !written {
				rounding = ShortestDigits(index, row[i:i+1])
			}
			slack += rounding
		}
		return slack
	}
}

// ShortestDigits is the Slack of numbers whose text is not known: each is taken as written with the fewest digits,
// but with three decimals or more.
func ShortestDigits(_ int, row []float64) (slack float64) {
	for _, x := range row {
		slack += min(Rounding(shortest(x)), threeDecimals)
	}
	return slack
}

// shortest writes x without the last digits of a float64, which arithmetic leaves to chance.
func shortest(x float64) string { return strconv.FormatFloat(x, 'g', 15, 64) }

// isSinglePrecision reports whether a row looks as if it was worked out in float32, and then written in full.
func isSinglePrecision(row []float64) bool {
	long, positive := false, 0
	for _, x := range row {
		rounding := Rounding(shortest(x))
		if math.Abs(float64(float32(x))-x) > rounding {
			return false
		}
		if x > 0 {
			long, positive = long || rounding < 1e-7, positive+1
		}
	}
	return long && positive > 1
}

// SingleSlack is how far from 1 arithmetic in float32 may leave the sum of a row.
const SingleSlack = 1e-5

// ScaleRows scales each row of a channel's table to sum to 1. If rounding cannot explain the sum of some row, it
// changes nothing, and returns an error, with no place, that names the row. A nil slack goes by the numbers' shortest digits.
func ScaleRows(in, out diagram.Type, data []float64, slack Slack) *source.Error {
	if slack == nil {
		slack = ShortestDigits
	}
	const arithmetic = 1e-12
	bad := scaleRowsIf(data, int(out.Entries()), func(index int, row []float64, gap float64) bool {
		return gap <= arithmetic || gap <= slack(index, row)+arithmetic || gap <= SingleSlack && isSinglePrecision(row)
	})
	if bad >= 0 {
		return RowError(in, out, data, bad)
	}
	return nil
}

// NormaliseRows is the rule of network files, whose writers also cut digits off: any row within RowTolerance is scaled.
func NormaliseRows(data []float64, width int) (bad int) {
	return scaleRowsIf(data, width, func(int, []float64, float64) bool { return true })
}

// scaleRowsIf returns the first row whose gap from 1 is too wide or not explained, or else scales the rows and returns -1.
func scaleRowsIf(data []float64, width int, explained func(index int, row []float64, gap float64) bool) (bad int) {
	// A row that is off only by float64's own rounding keeps the numbers that were written.
	rounding := float64(min(width, 64)) * 0x1p-52
	var inexact []int
	for start := 0; start < len(data); start += width {
		row := data[start : start+width]
		switch gap := math.Abs(Sum(row) - 1); {
		case gap <= rounding:
		case gap <= RowTolerance && explained(start/width, row, gap):
			inexact = append(inexact, start)
		default:
			return start / width
		}
	}
	for _, start := range inexact {
		ScaleToOne(data[start : start+width])
	}
	return -1
}

// Sum adds up a row.
func Sum(row []float64) (total float64) {
	for _, x := range row {
		total += x
	}
	return total
}

// UniformRow returns a distribution of equal entries.
func UniformRow(size int) []float64 { return slices.Repeat([]float64{1 / float64(size)}, size) }

// ScaleToOne divides a row by its sum.
func ScaleToOne(row []float64) {
	total := Sum(row)
	for i := range row {
		row[i] /= total
	}
}

// RowError says what a bad row sums to, and whether the table would fit transposed. It has no place.
func RowError(in, out diagram.Type, data []float64, bad int) *source.Error {
	width := int(out.Entries())
	total := Sum(data[bad*width:][:width])
	if math.Abs(total-1) <= RowTolerance {
		return &source.Error{
			Message: fmt.Sprintf("%s sums to %.12g, not 1, and rounding cannot explain that", RowName(in, bad), total),
			Hint:    "give the entry that is missing, or scale the rows with norm",
		}
	}
	message := fmt.Sprintf("%s sums to %.6g, not 1", RowName(in, bad), total)
	if len(in) == 0 || !columnsSumToOne(data, width) && !columnsSumToOne(data, len(data)/width) {
		return &source.Error{Message: message}
	}
	return &source.Error{
		Message: message + "; the table would fit transposed",
		Hint:    "a table has one row for each input; load takes outputs_first for a file that has the outputs first",
	}
}

// RowName returns a row as a message names it.
func RowName(in diagram.Type, index int) string {
	switch len(in) {
	case 0:
		return "the table"
	case 1:
		return "the row " + textio.Listed(in.Labels(index))
	}
	return "the row (" + textio.Listed(in.Labels(index)) + ")"
}

func columnsSumToOne(data []float64, width int) bool {
	sums := make([]float64, width)
	for i, x := range data {
		sums[i%width] += x
	}
	for _, total := range sums {
		if !(math.Abs(total-1) <= RowTolerance) {
			return false
		}
	}
	return true
}
