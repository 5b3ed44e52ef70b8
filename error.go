package sdc

// This file has the errors that cross the API.

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"sdc/internal/present"
	"sdc/internal/source"
)

// An Error is a fault in a script, an expression or the inputs.
type Error struct {
	// File is "" if the fault has no place. Line and Column count from 1.
	File         string
	Line, Column int
	// Hint may be "".
	Message, Hint string

	cause error
	fault *source.Error
}

func (e *Error) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Explain returns the error as the command shows it: with the line of the script, the calls that led there, and the hint.
func (e *Error) Explain() string {
	fault := e.fault
	if fault == nil {
		fault = &source.Error{Message: e.Message, Hint: e.Hint}
	}
	var text strings.Builder
	present.New(&text, &text, false).Error(fault)
	return strings.TrimPrefix(strings.TrimSpace(text.String()), "sdc: ")
}

// Unwrap returns the system's error if the script's own file could not be read.
func (e *Error) Unwrap() error { return e.cause }

// contain turns a panic, which is a fault of this package, into an error.
func contain(err *error) {
	if r := recover(); r != nil {
		*err = &Error{Message: fmt.Sprintf("internal error: %v", r), Hint: "please report this, with the script:\n" + string(debug.Stack())}
	}
}

func public(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	var all []error
	for _, e := range source.List(err, source.Place{}) {
		fault := &Error{Message: e.Message, Hint: e.Hint, fault: e}
		if e.File != nil {
			fault.File = e.File.Name
			fault.Line, fault.Column = e.File.Position(e.Start)
		}
		all = append(all, fault)
	}
	return errors.Join(all...)
}
