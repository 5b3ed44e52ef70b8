package vm

// This file watches numbers that are too small for the range. They serve under a norm, and are an error elsewhere.

import (
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// noteLog tells the user, once, that v has taken the log of a faint number.
func (m *Machine) noteLog(v *ir.Value) {
	if v.Fn != ir.Log && v.Fn != ir.FiniteLog || m.notedLog || m.env == nil || m.env.Notice == nil {
		return
	}
	message := "a probability is too small for the range, so its log is taken at the least value, about -1.6e18"
	if v.Site != nil && v.Site.File != nil {
		message = v.Site.String() + ": " + message
	}
	m.notedLog = true
	m.env.Notice(message)
}

// checkLeaving returns the error of range if some values that leave the machine have a faint entry, and no norm is behind it.
func (f *Frame) checkLeaving(values []*ir.Value, tables []*tensor.Table) error {
	for i, t := range tables {
		if t.HasFaint() && !f.comesFromNorm(values[i]) {
			return ir.ErrRange()
		}
	}
	return nil
}

// comesFromNorm reports whether v is worked out from a norm, or from a faint entry that an earlier run has let pass.
func (f *Frame) comesFromNorm(v *ir.Value) bool {
	if f.fromNorm[v] {
		return true
	}
	sources := map[*ir.Value][]*ir.Value{} // of each cell
	f.program.f.Body.Walk(func(u *ir.Value) {
		if u.Writes() {
			sources[u.Args[0]] = append(sources[u.Args[0]], u.Args[1:]...)
		}
	})
	seen, found := map[*ir.Value]bool{}, false
	for stack := []*ir.Value{v}; len(stack) > 0 && !found; {
		u := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !seen[u] {
			seen[u], found = true, f.mayBeNormalised(u)
			stack = append(append(stack, u.Args...), sources[u]...)
		}
	}
	if f.fromNorm == nil {
		f.fromNorm = map[*ir.Value]bool{}
	}
	f.fromNorm[v] = found
	return found
}

func (f *Frame) mayBeNormalised(v *ir.Value) bool {
	switch v.Op {
	case ir.OpNormalise, ir.OpHost, ir.OpInvoke:
		return true
	case ir.OpInput:
		return f.faintInput
	case ir.OpMap: // a large norm is a product with the recip of a sum
		return v.Fn == ir.Recip
	case ir.OpConst:
		return v.Table.HasFaint()
	default:
		return false
	}
}
