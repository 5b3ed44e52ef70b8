package vm

// This file watches a run: its context, its progress, and the limits of range and memory.

import (
	"context"
	"errors"

	"github.com/dustin/go-humanize"

	"sdc/internal/source"
)

// progress counts work, in operations.
type progress struct {
	done, total, reported float64
	// loops is how many loops are running. The outermost is at round of rounds.
	loops, round, rounds int
}

// workOfAStep is what any step on tables costs, however small.
const workOfAStep = 100

// did notes some work, and returns an error if its result cannot be used.
func (m *Machine) did(work float64) error {
	const workBetweenReports = 1 << 24
	switch {
	case m.ctx.Err() != nil:
		return m.ctx.Err()
	case m.space.Overflowed():
		return errRange()
	}
	if m.done += work + workOfAStep; m.options.Progress != nil && m.done-m.reported > workBetweenReports {
		if m.reported = m.done; m.loops > 0 {
			m.options.Progress(float64(m.round), float64(m.rounds))
		} else {
			m.options.Progress(min(m.done, m.total), m.total)
		}
	}
	return nil
}

func errRange() error {
	return source.Place{}.Errorf("a number here is past the limit of range, which is about 10^±(7e17)")
}

func (m *Machine) errMemory() error {
	err := source.Place{}.Errorf("what this loop records does not fit in the memory limit of %s (--memory)",
		humanize.Bytes(uint64(m.options.Memory)))
	return err.WithHint("record less, or raise --memory")
}

// placed puts an error at a site, unless it has a place. It is still what it was to errors.Is.
func placed(err error, site *source.Site) error {
	var one *source.Error
	var several source.Errors
	switch {
	case site == nil, errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.As(err, &one) && one.File != nil, errors.As(err, &several):
		return err
	case one == nil:
		one = source.Place{}.Errorf("%v", err)
	}
	here, moved := site.Errorf(""), *one // a copy, since runs may share the error
	moved.Place, moved.Calls = here.Place, here.Calls
	return placedError{&moved, err}
}

type placedError struct {
	at    *source.Error
	cause error
}

func (e placedError) Error() string   { return e.at.Error() }
func (e placedError) Unwrap() []error { return []error{e.at, e.cause} }
