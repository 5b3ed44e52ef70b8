package ir

// This file has the errors that compiling and running share.

import (
	"errors"

	"sdc/internal/source"
)

// These mark kinds of error, for errors.Is.
var (
	// ErrNoValue means "this has no value", as a division by 0 does and a limit does not.
	ErrNoValue = errors.New("this has no value")
	// ErrOutOfRange marks what ErrRange returns.
	ErrOutOfRange = errors.New("this is past the limit of range")
)

type marked struct {
	error
	kind error
}

func (e marked) Unwrap() []error { return []error{e.error, e.kind} }

// NoValue returns err, marked as ErrNoValue.
func NoValue(err error) error { return marked{err, ErrNoValue} }

// ErrRange returns the error for a number that is past the limit of range. It has no place yet.
func ErrRange() error {
	return marked{source.Place{}.Errorf("a number here is past the limit of range, which is about 10^±(7e17)"), ErrOutOfRange}
}
