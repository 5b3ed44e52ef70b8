//go:build linux || darwin

package memory

import "syscall"

// addressSpace returns what ulimit -v leaves for the heap.
func addressSpace() (uint64, error) {
	const reservedByGo = 1600 << 20
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit)
	return limit.Cur - min(reservedByGo, limit.Cur/4*3), err
}
