// Package kernel holds the loops over plain float64 slices that every table
// operation comes down to. A contraction ignores floating-point range: the
// caller sees to it that no product overflows or underflows, and that the
// operands are finite.
//
// One operation, the [Contraction], covers matrix products, entrywise and
// broadcast products, sums, maxima and transposes. [Sparse] is a contraction
// whose first operand is mostly zeros, and [PrepareXLogX] fuses one with
// x·log x. The other functions work on whole vectors. Only a [WideMatrix] and
// the functions of exponents.go take entries with an exponent each.
//
// Results are the same bytes for any number of threads.
package kernel
