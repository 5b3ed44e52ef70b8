// This file multiplies vectors by a matrix whose entries have an exponent each.
//
// The matrix is cut into square tiles. Each has a bound on its exponents: a number for its row plus a number for its
// column. That follows a steep slope in any direction, which one number for the tile would not. A tile is skipped if
// the bound shows that its products cannot change a digit of what other tiles have given.

package kernel

import (
	"math"
	"math/bits"
)

// Side is the number of rows, and of columns, in a tile.
const Side = 16

// GreatestStripExp bounds the exponents in a Strip, so that float64 adds several of them exactly.
const GreatestStripExp = 1 << 48

// A Strip is Side numbers, each Frac·2^Exp.
type Strip struct{ Frac, Exp [Side]float64 }

// The exponent of 0 is zeroExp. That of any other number, or product, is far above nothingExp.
const zeroExp, nothingExp = -1e300, -1e200

// Set stores a number, with 0.5 <= |frac| < 1 unless it is 0.
func (s *Strip) Set(i int, frac float64, exp int64) {
	if s.Frac[i], s.Exp[i] = frac, float64(exp); frac == 0 {
		s.Exp[i] = zeroExp
	}
}

func zeroStrip(exp float64) (s Strip) {
	for i := range s.Exp {
		s.Exp[i] = exp
	}
	return s
}

// zeros pad a matrix and a vector, and a sum starts from nothing.
var zeros, nothing = zeroStrip(zeroExp), zeroStrip(nothingExp)

// A wideTile has a strip for each of its rows.
type wideTile [Side]Strip

// A WideMatrix is for one goroutine at a time.
type WideMatrix struct {
	// In has the vector, which the caller sets, and Out has the product. Its fractions are not normalised.
	In, Out []Strip
	// tiles has a tile for each strip of In, for one strip of Out after another.
	tiles []wideTile
	// rowBounds has a number for each row and strip of Out, and columnBounds one for each column and strip of In.
	rowBounds, columnBounds []float64
	// middles has, for each tile, the bound of one of its columns.
	middles []float64
	// margin is how many bits below an entry's greatest term all its other terms together change no digit.
	margin float64

	// weights has the greatest sum of an exponent in In and its row's bound, for each tile, by strip of In.
	weights []float64
	// shortfall is how far each entry in a strip of Out is below 2^margin. A tile's gain is the most that a
	// column's bound and shortfall add up to, so it matters only if its weight and gain add up to more than 0.
	shortfall [Side]float64
	gains     []float64
}

// NewWideMatrix returns the matrix of some finite entries, which are given as to Strip.Set.
func NewWideMatrix(rows, columns int, entry func(row, column int) (frac float64, exp int64)) *WideMatrix {
	ins, outs := (rows+Side-1)/Side, (columns+Side-1)/Side
	m := &WideMatrix{
		In: make([]Strip, ins), Out: make([]Strip, outs), tiles: make([]wideTile, ins*outs),
		rowBounds: make([]float64, ins*Side*outs), columnBounds: make([]float64, outs*Side*ins),
		middles: make([]float64, ins*outs), weights: make([]float64, ins*outs), gains: make([]float64, ins),
		margin: float64(58 + bits.Len(uint(rows))),
	}
	for i := range ins {
		m.In[i] = zeros
		for j := range outs {
			t, width := &m.tiles[j*ins+i], min(Side, columns-j*Side)
			for r := range t {
				t[r] = zeros
				for c := 0; c < width && i*Side+r < rows; c++ {
					frac, exp := entry(i*Side+r, j*Side+c)
					t[r].Set(c, frac, exp)
				}
			}
			ofRows, ofColumns := t.bounds()
			for k := range Side {
				m.rowBounds[(i*Side+k)*outs+j], m.columnBounds[(j*Side+k)*ins+i] = ofRows[k], ofColumns[k]
			}
			m.middles[j*ins+i] = ofColumns[width/2]
		}
	}
	return m
}

// bounds returns numbers such that no exponent is above its row's plus its column's. That of a line of zeros is zeroExp.
func (t *wideTile) bounds() (rows, columns [Side]float64) {
	rows, columns = zeros.Exp, zeros.Exp
	for c := range Side {
		total, count := 0.0, 0.0
		for r := range t {
			if t[r].Frac[c] != 0 {
				total, count = total+t[r].Exp[c], count+1
			}
		}
		mean := math.Floor(total / count)
		for r := range t {
			if t[r].Frac[c] != 0 {
				rows[r] = max(rows[r], t[r].Exp[c]-mean)
			}
		}
	}
	for r := range t {
		for c, frac := range t[r].Frac {
			if frac != 0 {
				columns[c] = max(columns[c], t[r].Exp[c]-rows[r])
			}
		}
	}
	return rows, columns
}

// Multiply sets Out to In times the matrix.
func (m *WideMatrix) Multiply(reduce Reduce) {
	ins, outs := len(m.In), len(m.Out)
	maxPlus, gather := routines().maxPlus, routines().gatherTile[reduce]
	for i := range m.In {
		maxPlus(m.weights[i*outs:][:outs], &m.In[i].Exp, m.rowBounds[i*Side*outs:])
	}
	for j := range m.Out {
		out, tiles := &m.Out[j], m.tiles[j*ins:][:ins]
		// Any tile may go first. The more it gives, the more of the others are skipped.
		first, greatest := 0, math.Inf(-1)
		for i, middle := range m.middles[j*ins:][:ins] {
			if bound := m.weights[i*outs+j] + middle; bound > greatest {
				first, greatest = i, bound
			}
		}
		*out = nothing
		gather(out, &m.In[first], &tiles[first])

		for c, exp := range &out.Exp {
			m.shortfall[c] = m.margin - exp
		}
		maxPlus(m.gains, &m.shortfall, m.columnBounds[j*Side*ins:])
		for i, gain := range m.gains {
			if m.weights[i*outs+j]+gain > 0 && i != first {
				gather(out, &m.In[i], &tiles[i])
			}
		}
	}
}

// maxPlus sets dst[j] to the greatest x[i] + matrix[i][j]. The matrix has Side rows, each as long as dst.
func maxPlus(dst []float64, x *[Side]float64, matrix []float64) {
	for j := range dst {
		greatest := x[0] + matrix[j]
		for i := 1; i < Side; i++ {
			if sum := x[i] + matrix[i*len(dst)+j]; sum > greatest {
				greatest = sum
			}
		}
		dst[j] = greatest
	}
}

// leastShift is as far down as a term is scaled. It is lost in rounding there, and is still no subnormal, which is slow.
const leastShift = -500

// shifted returns x·2^shift, for a shift that is not above 0.
func shifted(x, shift float64) float64 {
	if shift < leastShift {
		shift = leastShift
	}
	return x * math.Float64frombits(uint64(int64(shift)+1023)<<52)
}

func gatherTileSum(out, in *Strip, t *wideTile) { t.gather(out, in, Sum) }
func gatherTileMax(out, in *Strip, t *wideTile) { t.gather(out, in, Max) }

// gather combines in times t with out, whose exponents become those of its greatest terms.
func (t *wideTile) gather(out, in *Strip, reduce Reduce) {
	for c, before := range &out.Exp {
		exp := before
		for r := range t {
			if sum := in.Exp[r] + t[r].Exp[c]; sum > exp {
				exp = sum
			}
		}
		frac := shifted(out.Frac[c], before-exp)
		for r := range t {
			if term := shifted(in.Frac[r]*t[r].Frac[c], in.Exp[r]+t[r].Exp[c]-exp); reduce == Sum {
				frac += term
			} else if term > frac {
				frac = term
			}
		}
		out.Frac[c], out.Exp[c] = frac, exp
	}
}
