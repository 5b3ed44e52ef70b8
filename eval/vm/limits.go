package vm

// This file watches a run: its context, its progress, and the limits of range and memory.

import (
	"context"
	"errors"

	"github.com/dustin/go-humanize"

	"sdc/eval/ir"
	"sdc/internal/source"
)

// Work is counted in operations.
const (
	workOfAnInstruction = 8
	workOfAGeneralStep  = 100
	workBetweenChecks   = 1 << 20
	workBetweenReports  = 1 << 24
)

type progress struct {
	// fuel is the work until the next check. That before the last check is in done.
	fuel                  int64
	done, total, reported float64
	// round and rounds are the registers of the outermost loop that is running, or nil.
	round, rounds *register
}

func (p *progress) watch(round, rounds *register) {
	if p.round == nil {
		p.round, p.rounds = round, rounds
	}
}

func (p *progress) unwatch(round *register) {
	if p.round == round {
		p.round = nil
	}
}

// did notes the work of a general step, and returns an error if its result cannot be used.
func (m *Machine) did(work float64) error {
	m.fuel -= int64(work) + workOfAGeneralStep
	switch {
	case m.ctx.Err() != nil:
		return m.ctx.Err()
	case m.space.Overflowed():
		return ir.ErrRange()
	case m.fuel < 0:
		return m.check()
	}
	return nil
}

// check reports progress if that is due, and returns the context's error.
func (m *Machine) check() error {
	m.done, m.fuel = m.done+float64(workBetweenChecks-m.fuel), workBetweenChecks
	if m.options.Progress != nil && m.done-m.reported > workBetweenReports {
		if m.reported = m.done; m.round != nil {
			m.options.Progress(m.round.x, m.rounds.x)
		} else {
			m.options.Progress(min(m.done, m.total), m.total)
		}
	}
	return m.ctx.Err()
}

func (m *Machine) errMemory(list *ir.Value) error {
	what, hint := "what this loop records", "record less, or raise --memory"
	if list.Name == ir.Tape {
		what, hint = "what the way back needs of this loop", "--memory raises the limit"
	}
	limit := humanize.Bytes(uint64(m.options.Memory))
	return source.Place{}.Errorf("%s does not fit in the memory limit of %s (--memory)", what, limit).WithHint(hint)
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
