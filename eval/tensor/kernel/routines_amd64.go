//go:build !purego

// This file declares the assembly routines, and picks those that the processor can run.

package kernel

import "golang.org/x/sys/cpu"

//go:generate go run -C asm . -out ../routines_amd64.s

func routines() *routineSet {
	switch x := &cpu.X86; {
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL && x.HasBMI2:
		return &avx512
	case x.HasAVX2 && x.HasFMA:
		return &avx2
	}
	return &portable
}

var avx2 = routineSet{
	blocks: [2][dots + 1]func(*block){
		Sum: {scalarBlockSum, tileSumAVX2, lineSumAVX2, zipSumAVX2, dotsSumAVX2},
		Max: {scalarBlockMax, tileMaxAVX2, lineMaxAVX2, zipMaxAVX2, dotsMaxAVX2},
	},
	sparse:    [2]func(*block){sparseSumAVX2, sparseMaxAVX2},
	shortLine: [2]ShortLine{shortLineSumAVX2, shortLineMaxAVX2}, shortZip: shortZipAVX2,
	shortChain: [2]ShortChain{shortChainSumAVX2, shortChainMaxAVX2}, trace: traceAVX2,
	copyRuns: copyRunsAVX2, transposeSquares: transposeSquaresAVX2, panel: 8,
	total: totalAVX2, scale: scaleAVX2, addScaled: addScaledAVX2, bounds: boundsAVX2,
	log: logAVX2, exp: expAVX2, rowsXLogY: rowsXLogYAVX2, columnsXLogX: columnsXLogXAVX2,
	normaliseUsual: normaliseUsualAVX2, expRange: expRangeAVX2, flatten: flattenAVX2,
	maxPlus: maxPlusAVX2, gatherTile: [2]func(out, in *Strip, t *wideTile){Sum: gatherTileSumAVX2, Max: gatherTileMaxAVX2},
}

func tileSumAVX2(p *block)
func tileMaxAVX2(p *block)
func lineSumAVX2(p *block)
func lineMaxAVX2(p *block)
func zipSumAVX2(p *block)
func zipMaxAVX2(p *block)
func dotsSumAVX2(p *block)
func dotsMaxAVX2(p *block)
func sparseSumAVX2(p *block)
func sparseMaxAVX2(p *block)
func shortLineSumAVX2(c []float64, matrix, vector *float64, terms [][2]int32) (least, greatest float64)
func shortLineMaxAVX2(c []float64, matrix, vector *float64, terms [][2]int32) (least, greatest float64)
func shortZipAVX2(c []float64, a, b *float64) (least, greatest float64)
func shortChainSumAVX2(rows *float64, n int, matrices *float64, offsets []int32) (done int)
func shortChainMaxAVX2(rows *float64, n int, matrices *float64, offsets []int32) (done int)
func traceAVX2(t *Trace, from, length, stretches int)
func copyRunsAVX2(p *block)
func transposeSquaresAVX2(p *block)
func totalAVX2(x []float64) float64
func scaleAVX2(dst, x []float64, factor float64)
func addScaledAVX2(dst, x []float64, factor float64)
func boundsAVX2(x []float64) (least, greatest float64)
func logAVX2(dst, x []float64)
func expAVX2(dst, x []float64)
func rowsXLogYAVX2(dst, x, y []float64, n int, shift float64)
func columnsXLogXAVX2(dst, x []float64, shift float64)
func normaliseUsualAVX2(frac []float64, exps []int64) float64
func expRangeAVX2(frac []float64, exps []int64, ceiling int64) (least, greatest int64)
func flattenAVX2(dst, frac []float64, exps []int64, origin, least, greatest int64, outside float64)
func maxPlusAVX2(dst []float64, x *[Side]float64, matrix []float64)
func gatherTileSumAVX2(out, in *Strip, t *wideTile)
func gatherTileMaxAVX2(out, in *Strip, t *wideTile)

var avx512 = routineSet{
	blocks: [2][dots + 1]func(*block){
		Sum: {scalarBlockSum, tileSumAVX512, lineSumAVX512, zipSumAVX512, dotsSumAVX512},
		Max: {scalarBlockMax, tileMaxAVX512, lineMaxAVX512, zipMaxAVX512, dotsMaxAVX512},
	},
	sparse:    [2]func(*block){sparseSumAVX512, sparseMaxAVX512},
	shortLine: [2]ShortLine{shortLineSumAVX2, shortLineMaxAVX2}, shortZip: shortZipAVX2,
	shortChain: [2]ShortChain{shortChainSumAVX2, shortChainMaxAVX2}, trace: traceAVX2,
	copyRuns: copyRunsAVX512, transposeSquares: transposeSquaresAVX2, panel: 32,
	total: totalAVX512, scale: scaleAVX512, addScaled: addScaledAVX512, bounds: boundsAVX512,
	log: logAVX512, exp: expAVX512, rowsXLogY: rowsXLogYAVX512, columnsXLogX: columnsXLogXAVX512,
	normaliseUsual: normaliseUsualAVX512, expRange: expRangeAVX512, flatten: flattenAVX512,
	maxPlus: maxPlusAVX512, gatherTile: [2]func(out, in *Strip, t *wideTile){Sum: gatherTileSumAVX512, Max: gatherTileMaxAVX512},
}

func tileSumAVX512(p *block)
func tileMaxAVX512(p *block)
func lineSumAVX512(p *block)
func lineMaxAVX512(p *block)
func zipSumAVX512(p *block)
func zipMaxAVX512(p *block)
func dotsSumAVX512(p *block)
func dotsMaxAVX512(p *block)
func sparseSumAVX512(p *block)
func sparseMaxAVX512(p *block)
func copyRunsAVX512(p *block)
func totalAVX512(x []float64) float64
func scaleAVX512(dst, x []float64, factor float64)
func addScaledAVX512(dst, x []float64, factor float64)
func boundsAVX512(x []float64) (least, greatest float64)
func logAVX512(dst, x []float64)
func expAVX512(dst, x []float64)
func rowsXLogYAVX512(dst, x, y []float64, n int, shift float64)
func columnsXLogXAVX512(dst, x []float64, shift float64)
func normaliseUsualAVX512(frac []float64, exps []int64) float64
func expRangeAVX512(frac []float64, exps []int64, ceiling int64) (least, greatest int64)
func flattenAVX512(dst, frac []float64, exps []int64, origin, least, greatest int64, outside float64)
func maxPlusAVX512(dst []float64, x *[Side]float64, matrix []float64)
func gatherTileSumAVX512(out, in *Strip, t *wideTile)
func gatherTileMaxAVX512(out, in *Strip, t *wideTile)
