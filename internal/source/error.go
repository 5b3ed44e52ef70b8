package source

import (
	"errors"
	"fmt"
	"strings"
)

// An Error is a fault in a user's input, in the user's terms.
type Error struct {
	Place
	Message string
	// Detail is shown under the source line as it is, and may have several lines.
	Detail string
	Hint   string
	// Calls are the calls that led to Place, innermost first.
	Calls []Place
}

func (e *Error) Error() string {
	if e.File == nil {
		return e.Message
	}
	return e.String() + ": " + e.Message
}

// Errorf returns an error at p.
func (p Place) Errorf(format string, args ...any) *Error {
	return &Error{Place: p, Message: fmt.Sprintf(format, args...)}
}

// WithHint sets the hint of e and returns e.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

// Errors are several independent errors, in the order of the source.
type Errors []*Error

func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Err returns list as an error, or nil if it is empty.
func (list Errors) Err() error {
	if len(list) == 0 {
		return nil
	}
	return list
}

// List returns the errors in err. One that has no place of its own is put at p.
func List(err error, p Place) Errors {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[Errors](err); ok {
		return list
	}
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return Errors{{Place: p, Message: err.Error()}}
	}
	if e.File == nil {
		placed := *e
		placed.Place = p
		e = &placed
	}
	return Errors{e}
}

// A Site is a place together with the calls that led to it.
type Site struct {
	Place
	Caller *Site
	// Reason, if set, says why what stands here would have no value. It is for a part that the script did not write.
	Reason string
}

// Outermost returns the first of the calls that led to s, or s if there was none.
func (s *Site) Outermost() *Site {
	for s != nil && s.Caller != nil {
		s = s.Caller
	}
	return s
}

// Errorf returns an error at s, leaving out places inside the library.
// On a nil Site the error has no place, and List gives it one.
func (s *Site) Errorf(format string, args ...any) *Error {
	e := Place{}.Errorf(format, args...)
	for ; s != nil; s = s.Caller {
		switch {
		case s.File == nil || s.File.Library:
		case e.File == nil:
			e.Place = s.Place
		default:
			e.Calls = append(e.Calls, s.Place)
		}
	}
	return e
}

// List returns the errors in err. One that has no place of its own is put at s, with the calls that led there.
func (s *Site) List(err error) Errors {
	here, list := s.Errorf(""), List(err, Place{})
	for _, e := range list {
		if e.File == nil {
			e.Place, e.Calls = here.Place, here.Calls
		}
	}
	return list
}

// A failure is an error that unwinds a reader.
type failure struct{ err *Error }

// Fail ends the innermost Attempt with an error, so that a recursive reader need not pass it up by hand.
func Fail(err *Error) { panic(failure{err}) }

// Attempt returns the error with which read failed, if it did.
func Attempt(read func()) (err *Error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = r.err
		default:
			panic(r)
		}
	}()
	read()
	return nil
}
