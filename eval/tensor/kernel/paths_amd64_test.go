//go:build !purego

package kernel

import (
	"testing"

	"golang.org/x/sys/cpu"
)

// eachPath runs a test on every set of routines that this processor has.
func eachPath(t *testing.T, test func(*testing.T)) {
	actual := cpu.X86
	defer func() { cpu.X86 = actual }()
	if routines() == &avx512 {
		t.Run("avx512", test)
	}
	cpu.X86.HasAVX512F = false
	if routines() == &avx2 {
		t.Run("avx2", test)
	}
	cpu.X86.HasAVX2 = false
	t.Run("portable", test)
}
