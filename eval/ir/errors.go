package ir

// This file has the errors that compiling and running share.

import (
	"errors"

	"sdc/internal/source"
)

// ErrRange returns the error for a number that is past the limit of range. It has no place yet.
func ErrRange() error {
	return source.Place{}.Errorf("a number here is past the limit of range, which is about 10^±(7e17)")
}

// ErrNoValue marks an error that means "this has no value", as a division by 0 does and a limit does not.
var ErrNoValue = errors.New("this has no value")

type valueless struct{ error }

func (e valueless) Unwrap() []error { return []error{e.error, ErrNoValue} }

// NoValue returns err, marked as ErrNoValue.
func NoValue(err error) error { return valueless{err} }
