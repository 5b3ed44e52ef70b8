// This file holds the vector routines for any processor, in Go and on gonum.
// It also defines what their assembly versions do.

package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A routineSet is the inner loops for one kind of processor.
type routineSet struct {
	blocks                     [2][dots + 1]func(*block) // by Reduce and form
	sparse                     [2]func(*block)
	shortLine                  [2]ShortLine  // or nil
	shortChain                 [2]ShortChain // or nil
	shortZip                   ShortZip      // or nil
	trace                      func(t *Trace, from, length, stretches int)
	copyRuns, transposeSquares func(*block)
	panel                      int // the columns that tile takes at once

	total            func(x []float64) float64
	scale, addScaled func(dst, x []float64, factor float64)
	bounds           func(x []float64) (least, greatest float64)
	log, exp         func(dst, x []float64)
	rowsXLogY        func(dst, x, y []float64, n int, shift float64)
	columnsXLogX     func(dst, x []float64, shift float64)

	normaliseUsual func(frac []float64, exps []int64) (unusual float64)
	expRange       func(frac []float64, exps []int64, ceiling int64) (least, greatest int64)
	flatten        func(dst, frac []float64, exps []int64, origin, least, greatest int64, outside float64)

	maxPlus    func(dst []float64, x *[Side]float64, matrix []float64)
	gatherTile [2]func(out, in *Strip, t *wideTile) // by Reduce
}

const portablePanel = 128

var portable = routineSet{
	blocks: [2][dots + 1]func(*block){
		Sum: {scalarBlockSum, tileSum, lineSum, zipSum, dotsSum},
		Max: {scalarBlockMax, tileMax, lineMax, zipMax, dotsMax},
	},
	sparse: [2]func(*block){sparseSum, sparseMax}, trace: trace,
	copyRuns: copyRuns, transposeSquares: transposeSquares, panel: portablePanel,
	total: floats.Sum, scale: scale, addScaled: addScaled, bounds: bounds,
	log: logs, exp: exps, rowsXLogY: rowsXLogY, columnsXLogX: columnsXLogX,
	normaliseUsual: normaliseUsual, expRange: expRange, flatten: flatten,
	maxPlus: maxPlus, gatherTile: [2]func(out, in *Strip, t *wideTile){Sum: gatherTileSum, Max: gatherTileMax},
}

func tileSum(k *block)   { k.tile(addScaled) }
func tileMax(k *block)   { k.tile(maxScaled) }
func lineSum(k *block)   { k.line(addScaled) }
func lineMax(k *block)   { k.line(maxScaled) }
func sparseSum(k *block) { k.sparse(addScaled) }
func sparseMax(k *block) { k.sparse(maxScaled) }

type accumulator func(dst, x []float64, factor float64)

// result returns n entries of c, cleared unless the block adds to them.
func (k *block) result(start, n int) []float64 {
	c := k.c[start : start+n]
	if !k.add {
		clear(c)
	}
	return c
}

// combine accumulates in c, for each term, an entry of a times a vector of b.
func (k *block) combine(f accumulator, c []float64, a, b int, terms []offset) {
	for _, t := range terms {
		f(c, k.b[b+t.b:][:len(c)], k.a[a+t.a])
	}
}

func (k *block) line(f accumulator) {
	for _, row := range k.rows {
		k.combine(f, k.result(row.c, k.cols), row.a, row.b, k.terms)
	}
}

// tile is line where the rows share b, whose columns lie in panels.
func (k *block) tile(f accumulator) {
	for _, row := range k.rows {
		for j, b := 0, 0; j < k.cols; j, b = j+portablePanel, b+k.panel {
			k.combine(f, k.result(row.c+j, min(portablePanel, k.cols-j)), row.a, b, k.terms)
		}
	}
}

// sparse is line where each row has its own terms, from row.a up to row.b.
func (k *block) sparse(f accumulator) {
	for _, row := range k.rows {
		k.combine(f, k.result(row.c, k.cols), 0, 0, k.terms[row.a:row.b])
	}
}

// pairs calls f for each row and term, with width entries of c and a vector of each operand.
func (k *block) pairs(width int, f func(c, x, y []float64)) {
	for _, row := range k.rows {
		c := k.result(row.c, width)
		for _, t := range k.terms {
			f(c, k.a[row.a+t.a:][:k.cols], k.b[row.b+t.b:][:k.cols])
		}
	}
}

func zipSum(k *block) {
	k.pairs(k.cols, func(c, x, y []float64) {
		for j := range c {
			c[j] += x[j] * y[j]
		}
	})
}

func zipMax(k *block) {
	k.pairs(k.cols, func(c, x, y []float64) {
		for j := range c {
			c[j] = ranked(max(rank(c[j]), rank(x[j]*y[j])))
		}
	})
}

func dotsSum(k *block) { k.pairs(1, func(c, x, y []float64) { c[0] += floats.Dot(x, y) }) }

func dotsMax(k *block) {
	k.pairs(1, func(c, x, y []float64) {
		greatest := rank(c[0])
		for j := range x {
			greatest = max(greatest, rank(x[j]*y[j]))
		}
		c[0] = ranked(greatest)
	})
}

// copyRuns copies from a to c, for each row and term, term.b adjacent entries.
func copyRuns(k *block) {
	for _, row := range k.rows {
		for _, t := range k.terms {
			copy(k.c[row.c+t.c:][:t.b], k.a[row.a+t.a:])
		}
	}
}

// transposeSquares copies an entry from a to c for each row and term. They
// come in fours, the rows adjacent in a and the terms adjacent in c.
func transposeSquares(k *block) { copyEntries(&k.c[0], &k.a[0], k.rows, k.terms) }

func scale(dst, x []float64, factor float64)     { floats.ScaleTo(dst, factor, x) }
func addScaled(dst, x []float64, factor float64) { floats.AddScaled(dst, factor, x) }

func maxScaled(dst, x []float64, factor float64) {
	for j, v := range x {
		dst[j] = ranked(max(rank(dst[j]), rank(factor*v)))
	}
}

func bounds(x []float64) (least, greatest float64) {
	// Less one, and without a sign, 0 comes after every other magnitude.
	low, high := uint64(rank(math.Inf(1))-1), int64(0)
	for _, v := range x {
		r := rank(math.Abs(v))
		low, high = min(low, uint64(r-1)), max(high, r)
	}
	return ranked(int64(low + 1)), ranked(high)
}

// log is math.Log, which on amd64 is wrong for subnormals.
func log(x float64) float64 {
	if x >= 0x1p-1022 {
		return math.Log(x)
	}
	return math.Log(x*0x1p54) - 54*math.Ln2
}

func logs(dst, x []float64) {
	for i, v := range x {
		dst[i] = log(v)
	}
}

func exps(dst, x []float64) {
	for i, v := range x {
		if v > 709 { // math.Exp overflows too early on amd64
			dst[i] = math.Exp(v-1) * math.E
		} else {
			dst[i] = math.Exp(v)
		}
	}
}

func xLogY(x, y, shift float64) float64 {
	if x == 0 {
		return 0
	}
	return x * (log(y) + shift)
}

// rowsXLogY sets each entry of dst from a row of n entries.
func rowsXLogY(dst, x, y []float64, n int, shift float64) {
	for r := range dst {
		total := 0.0
		for i := r * n; i < (r+1)*n; i++ {
			total += xLogY(x[i], y[i], shift)
		}
		dst[r] = total
	}
}

// columnsXLogX adds to dst from each row of x, which are as long as it.
func columnsXLogX(dst, x []float64, shift float64) {
	for ; len(x) > 0; x = x[len(dst):] {
		for j, v := range x[:len(dst)] {
			dst[j] += xLogY(v, v, shift)
		}
	}
}
