package kernel

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHugePages covers every huge page that x touches. It is only advice, so a refusal is no error.
func adviseHugePages(x []float64) {
	const hugePage = 2 << 20
	start := uintptr(unsafe.Pointer(&x[0]))
	end := start + 8*uintptr(len(x)) + hugePage - 1
	start, end = start&^(hugePage-1), end&^(hugePage-1)
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_HUGEPAGE)
}
