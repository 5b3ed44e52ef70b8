// Package lists has the few operations on slices that the standard library lacks.
package lists

import "slices"

// Map returns f of each item.
func Map[A, B any](items []A, f func(A) B) []B {
	result := make([]B, len(items))
	for i, item := range items {
		result[i] = f(item)
	}
	return result
}

// Pop removes the last item of a stack, and returns it.
func Pop[T any](stack *[]T) T {
	last := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return last
}

// Repeats reports whether some number occurs twice.
func Repeats[T ~int32](numbers []T) bool {
	const few = 8
	if len(numbers) > few {
		return len(slices.Compact(slices.Sorted(slices.Values(numbers)))) < len(numbers)
	}
	for i, x := range numbers {
		if slices.Contains(numbers[:i], x) {
			return true
		}
	}
	return false
}

// MapRuns is Map, except that neighbours that are equal share one result.
func MapRuns[A comparable, B any](items []A, f func(A) B) []B {
	results := make([]B, len(items))
	for i, item := range items {
		if i > 0 && item == items[i-1] {
			results[i] = results[i-1]
		} else {
			results[i] = f(item)
		}
	}
	return results
}

// UpTo returns the numbers from 0 to n - 1.
func UpTo[T ~int | ~int32](n int) []T {
	numbers := make([]T, n)
	for i := range numbers {
		numbers[i] = T(i)
	}
	return numbers
}

// Marks returns n flags, set at some indices.
func Marks[T ~int32](n int, indices []T) []bool {
	marks := make([]bool, n)
	for _, i := range indices {
		marks[i] = true
	}
	return marks
}

// Partition returns the items that pass a test, and the others.
func Partition[S ~[]T, T any](items S, test func(T) bool) (passed, others S) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			others = append(others, item)
		}
	}
	return passed, others
}
