package dense

import (
	"fmt"
	"slices"
	"strings"

	"sdc/eval/tensor/kernel"
)

// MaxEntries limits the tables that one file describes, to the 1 GB that an input file may have.
const MaxEntries = 1 << 27

// LongAxes returns a shape without its axes of length 1.
func LongAxes(shape []int) []int {
	return slices.DeleteFunc(slices.Clone(shape), func(size int) bool { return size == 1 })
}

// ReverseAxes returns an array whose first axis is fastest as one of that shape whose last axis is fastest.
func ReverseAxes(data []float64, shape []int) []float64 {
	shape = LongAxes(shape)
	if len(shape) < 2 || len(data) == 0 {
		return data
	}
	axes, before := make([]kernel.Axis, len(shape)), 1
	for i, size := range shape {
		axes[i] = kernel.Axis{Size: size, A: before, C: len(data) / before / size}
		before *= size
	}
	result := kernel.Make(len(data))
	kernel.Prepare(axes, kernel.Sum).Run(kernel.NewWorkers(1), result, data, nil)
	return result
}

// Tuple writes a shape as Python does.
func Tuple(shape []int) string {
	if len(shape) == 1 {
		return fmt.Sprintf("(%d,)", shape[0])
	}
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ") + ")"
}
