//go:build !amd64 || purego

package kernel

func routines() *routineSet { return &portable }
