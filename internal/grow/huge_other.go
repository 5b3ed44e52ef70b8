//go:build !linux

package grow

import "unsafe"

func adviseHugePages(unsafe.Pointer, uintptr) {}

// Lasting returns nil, since only Linux gives huge pages on request.
func Lasting(int) []float64 { return nil }
