package ir

// This file builds the instruction for Gaussian factors.

import "sdc/eval/gauss"

// Gauss applies a kernel of package gauss.
func (b *Builder) Gauss(k *gauss.Kernel, args ...*Value) *Value {
	length := k.Records() * k.Length()
	if k.Reversed {
		length = 0
		for _, arg := range args[:len(args)-1] {
			length += arg.Len
		}
	}
	return b.Emit(&Value{Op: OpGauss, Len: length, Args: args, Detail: &Detail{Kernel: k, Name: k.Name()}})
}
