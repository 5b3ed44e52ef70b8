// Command asm writes the kernels' assembly. Each routine is described once, and
// generated for AVX2 and for AVX-512. Run it by `go generate ./tensor/kernel`.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/pass"
)

func main() {
	ConstraintExpr("!purego")
	for _, v := range []isa{{"AVX2", 4}, {"AVX512", 8}} {
		for _, r := range []reduction{{v, "Sum"}, {v, "Max"}} {
			r.tile()
			r.line()
			r.sparse()
			r.zip()
			r.dots()
			if !v.wide() {
				r.shortLine()
				r.shortChain()
			}
			r.gatherTile()
		}
		if !v.wide() {
			v.shortZip()
			v.trace()
		}
		v.copyRuns()
		v.total()
		v.scale()
		v.addScaled()
		v.bounds()
		v.logs()
		v.exps()
		v.rowsXLogY()
		v.columnsXLogX()
		v.maxPlus()
		v.exponents()
	}
	transposeSquares()
	pass.Compile = pass.Concat(pass.Compile, pass.Func(includeFieldNames))
	Generate()
}

// includeFieldNames lets the assembly name the fields of Go's structs.
func includeFieldNames(f *ir.File) error {
	f.Includes = append(f.Includes, "go_asm.h")
	return nil
}
