package ir

import "errors"

// ErrNoValue marks an error that means "this has no value", as a division by 0 does and a limit does not.
var ErrNoValue = errors.New("this has no value")

type valueless struct{ error }

func (e valueless) Unwrap() []error { return []error{e.error, ErrNoValue} }

// NoValue returns err, marked as ErrNoValue.
func NoValue(err error) error { return valueless{err} }
