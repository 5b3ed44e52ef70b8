package gradient

// This file tells what a Func's derivative will be like, without taking it.

import (
	"slices"

	"sdc/eval/gauss"
	"sdc/eval/ir"
)

// Depends tells of each input of f whether the first output depends smoothly on it.
func Depends(f *ir.Func) []bool {
	_, sources := flows(f)
	useful, depends := reached(sources, f.Outputs[:1]), make([]bool, len(f.Inputs))
	for i, input := range f.Inputs {
		depends[i] = useful[input.ID]
	}
	return depends
}

// HasCovariance reports whether f takes the root of a matrix, which may be singular.
func HasCovariance(f *ir.Func) bool {
	return has(f, map[*ir.Func]bool{}, func(v *ir.Value) bool {
		if v.Op != ir.OpGauss {
			return false
		}
		spread, _ := v.Kernel.Routine.(gauss.Spread)
		return spread.Y > 1
	})
}

// HasRoots reports whether f may raise something that depends on its first input to a power that is not whole, also as
// the exp of a log. At a zero, the chain rule may then meet 0·∞, which it takes for 0.
func HasRoots(f *ir.Func) bool {
	users, _ := flows(f)
	depends := reached(users, f.Inputs[:1])
	mayUse := func(v *ir.Value, fns ...ir.Fn) bool {
		is := func(v *ir.Value) bool { return v.Op == ir.OpMap && slices.Contains(fns, v.Fn) && !isWholePower(v) }
		return depends[v.ID] && (is(v) || v.Op == ir.OpInvoke && has(v.Callee, map[*ir.Func]bool{}, is))
	}
	var logs []*ir.Value
	f.Body.Walk(func(v *ir.Value) {
		if mayUse(v, ir.Log, ir.FiniteLog) {
			logs = append(logs, v)
		}
	})
	afterLog, found := reached(users, logs), false
	f.Body.Walk(func(v *ir.Value) { found = found || mayUse(v, ir.Sqrt, ir.Pow) || afterLog[v.ID] && mayUse(v, ir.Exp) })
	return found
}

func isWholePower(v *ir.Value) bool {
	n, known := v.Args[len(v.Args)-1].Known()
	return v.Fn == ir.Pow && known && n.IsWhole()
}

// has reports whether an instruction of f, or of a Func that it calls and that has not been seen, passes a test.
func has(f *ir.Func, seen map[*ir.Func]bool, test func(*ir.Value) bool) (found bool) {
	seen[f] = true
	f.Body.Walk(func(v *ir.Value) {
		found = found || test(v) || v.Op == ir.OpInvoke && !seen[v.Callee] && has(v.Callee, seen, test)
	})
	return found
}
