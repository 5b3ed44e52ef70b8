package vm

// This file runs the kernels of package gauss, which work in plain float64s.

import (
	"slices"

	"sdc/eval/gauss"
	"sdc/eval/ir"
)

// gaussians is the memory for those kernels and their arguments.
type gaussians struct {
	gauss.Workspace
	args    [][]float64
	scalars []float64
}

func (f *Frame) gauss(v *ir.Value) error {
	g := &f.gaussians
	g.args, g.scalars = g.args[:0], slices.Grow(g.scalars[:0], len(v.Args))[:len(v.Args)]
	for i, arg := range v.Args {
		floats := g.scalars[i : i+1]
		switch {
		case arg.Op == ir.OpConst:
			floats, _ = arg.Table.Floats()
		case !isScalar(arg):
			floats, _ = f.home(arg).table.Floats()
		default:
			if floats[0] = f.home(arg).x; floats[0] != floats[0] {
				floats[0] = f.home(arg).boxed.Float()
			}
		}
		g.args = append(g.args, floats)
	}
	t, entries := f.space.Blank(v.Len)
	if err := g.Run(v.Kernel, entries, g.args); err != nil {
		return ir.NoValue(err)
	}
	f.space.Seal(t)
	f.give(v, t)
	return f.did(v.Kernel.Work() * float64(v.Kernel.Records()))
}
