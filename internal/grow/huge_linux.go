package grow

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHugePages covers every huge page that some bytes touch. It is only advice, so a refusal is no error.
func adviseHugePages(first unsafe.Pointer, bytes uintptr) {
	start := uintptr(first)
	end := start + bytes + hugePage - 1
	start, end = start&^(hugePage-1), end&^(hugePage-1)
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_HUGEPAGE)
}

// Lasting returns n zeros on huge pages, which are never freed, or nil if the system has none to give.
func Lasting(n int) []float64 {
	bytes, err := unix.Mmap(-1, 0, 8*n+hugePage, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil
	}
	first := unsafe.Pointer(&bytes[-uintptr(unsafe.Pointer(&bytes[0]))%hugePage])
	adviseHugePages(first, uintptr(8*n))
	return unsafe.Slice((*float64)(first), n)
}
