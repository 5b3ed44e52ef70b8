package grow

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHugePages covers every huge page that some bytes touch, and the next, into which the heap will grow.
// It is only advice, so a refusal is no error.
func adviseHugePages(first unsafe.Pointer, bytes uintptr) {
	start := uintptr(first)
	end := start + bytes + 2*hugePage - 1
	start, end = start&^(hugePage-1), end&^(hugePage-1)
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_HUGEPAGE)
}
