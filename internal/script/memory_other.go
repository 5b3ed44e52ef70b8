//go:build !linux && !darwin

package script

import "errors"

func addressSpace() (uint64, error) { return 0, errors.ErrUnsupported }
