//go:build !linux && !darwin

package memory

import "errors"

func addressSpace() (uint64, error) { return 0, errors.ErrUnsupported }
