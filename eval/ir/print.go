package ir

// This file prints a Func, one instruction to a line.

import (
	"fmt"
	"strings"

	"sdc/eval/tensor"
)

var opNames = [...]string{
	OpConst: "const", OpInput: "input", OpContract: "contract", OpAdd: "add", OpScale: "scale", OpMap: "map",
	OpNormalise: "normalise", OpXLogX: "xlogx", OpSelect: "select", OpScatter: "scatter", OpJoin: "join",
	OpLength: "length", OpGauss: "gauss", OpArgMax: "argmax", OpDraw: "draw", OpUniform: "uniform", OpCell: "cell", OpLoad: "load",
	OpStore: "store", OpPut: "put", OpAccumulate: "accumulate", OpPush: "push", OpPop: "pop", OpFor: "for",
	OpRound: "round", OpIf: "if", OpInvoke: "invoke", OpResult: "result", OpAssert: "assert", OpHost: "host",
}

func (op Op) String() string { return opNames[op] }

func (t Test) String() string {
	return [...]string{"nonzero", "allzero", "defined", "boundabove", "finite", "nonnegative"}[t]
}

// String returns the name of a value, or the entries of a small constant.
func (v *Value) String() string {
	switch {
	case v == nil:
		return "nil"
	case v.Op != OpConst:
		return fmt.Sprintf("v%d", v.ID)
	case v.Len == 1:
		return numberText(v.Table.At(0))
	case v.Len > 4:
		return fmt.Sprintf("[%d entries]", v.Len)
	}
	entries := make([]string, v.Len)
	for i := range entries {
		entries[i] = numberText(v.Table.At(i))
	}
	return "[" + strings.Join(entries, " ") + "]"
}

func numberText(n tensor.Number) string {
	if n.Exp < -1000 || n.Exp > 1000 {
		return fmt.Sprintf("%.6g*2^%d", n.Frac, n.Exp)
	}
	return fmt.Sprintf("%.6g", n.Float())
}

// String writes an axis as its size, and then its strides in the two operands and the result.
func (s *Shape) String() string {
	var words []string
	axes := func(list []tensor.Axis) {
		for _, x := range list {
			words = append(words, fmt.Sprintf("%d:%d,%d,%d", x.Size, x.A, x.B, x.C))
		}
	}
	if s.Reduce == tensor.Max {
		words = append(words, "max")
	}
	if axes(s.Axes); len(s.Over) > 0 {
		words = append(words, "over")
		axes(s.Over)
	}
	if len(s.Strides) > 0 {
		words = append(words, "by "+strings.Trim(fmt.Sprint(s.Strides), "[]"))
	}
	return "{" + strings.Join(words, " ") + "}"
}

func (f *Func) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "func %s\n", f.Name)
	printBlock(&out, f.Body, "  ")
	fmt.Fprintf(&out, "  return%s\n", names(f.Outputs))
	return out.String()
}

func names(values []*Value) string {
	var out strings.Builder
	for _, v := range values {
		out.WriteString(" " + v.String())
	}
	return out.String()
}

func printBlock(out *strings.Builder, block *Block, indent string) {
	for _, v := range block.Values {
		out.WriteString(indent + v.line() + "\n")
		for i, inner := range v.Inner() {
			if i > 0 && len(inner.Values) > 0 {
				out.WriteString(indent + "else\n")
			}
			printBlock(out, inner, indent+"  ")
		}
	}
}

// line returns an instruction, without the blocks inside it.
func (v *Value) line() string {
	text := v.Op.String()
	switch {
	case v.Op == OpMap:
		if text = v.Fn.String(); v.Number > 0 {
			text += fmt.Sprintf(" #%d", v.Number)
		}
	case v.Op == OpAssert:
		text += " " + v.Test.String()
	case v.Op == OpInvoke:
		text = v.String() + " = invoke " + v.Callee.Name
	case v.Op == OpScale:
		text += " " + numberText(v.Coefficients[0])
	case v.Op == OpAdd:
		text += " " + numberText(v.Coefficients[0]) + " " + numberText(v.Coefficients[1])
	case v.Op == OpResult || v.Op == OpNormalise || v.Op == OpArgMax:
		text += fmt.Sprintf(" #%d", v.Number)
	case v.Detail != nil && v.Name != "":
		text += fmt.Sprintf(" %q", v.Name)
	}
	if text += names(v.Args); v.Shape != nil {
		text += " " + v.Shape.String()
	}
	if v.Op == OpFor && v.Loop.Stop != nil {
		text += " until " + v.Loop.Stop.String()
	}
	switch v.Len {
	case 0:
		return text
	case 1:
		return fmt.Sprintf("%v = %s", v, text)
	case Dynamic:
		return fmt.Sprintf("%v[] = %s", v, text)
	}
	return fmt.Sprintf("%v[%d] = %s", v, v.Len, text)
}
