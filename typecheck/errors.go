package typecheck

// This file reports errors. An error abandons its statement; what the statement would have declared
// becomes broken, and a use of something broken abandons its own statement in silence.

import (
	"cmp"
	"slices"

	"sdc/ast"
	"sdc/eval/formula"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A cause says whether an error matters in code that cannot run, or that is checked before its types are known.
type cause uint8

const (
	badType cause = iota
	badName
	badValue
)

type fault struct {
	*source.Error
	cause cause
	// inRound is the error with the rounds of the loops round it, once there are any.
	inRound error
}

// abandon unwinds the checker to the nearest try.
type abandon struct{}

// enoughFaults is where checking a statement's other parts stops.
const enoughFaults = 100

func (c *Checker) site(node ast.Node) *source.Site {
	return &source.Site{Place: c.place(node), Caller: c.caller}
}

func (c *Checker) errorf(node ast.Node, format string, args ...any) *source.Error {
	return c.site(node).Errorf(format, args...)
}

func (c *Checker) failf(node ast.Node, format string, args ...any) {
	c.fail(c.errorf(node, format, args...))
}

func (c *Checker) fail(err *source.Error) { c.failBecause(badType, err) }

func (c *Checker) failBecause(cause cause, err *source.Error) {
	c.faults = append(c.faults, fault{Error: err, cause: cause})
	panic(abandon{})
}

// must fails on another package's error, which is put at node if it has no place.
func (c *Checker) must(node ast.Node, err error) {
	if err == nil {
		return
	}
	for _, e := range c.site(node).List(err) {
		c.faults = append(c.faults, fault{Error: e, cause: badType})
	}
	panic(abandon{})
}

// try runs check, and reports whether it ran to its end.
func (c *Checker) try(check func()) (ok bool) {
	outer, open := c.environment, c.mark()
	defer func() {
		if ok {
			return
		}
		if r := recover(); r != (abandon{}) {
			panic(r)
		}
		c.environment = outer
		c.forget(open)
	}()
	check()
	return true
}

// each checks n independent parts, so that all of their errors come in one run.
func (c *Checker) each(n int, check func(i int)) {
	i, failed := 0, false
	for !c.try(func() {
		for ; i < n; i++ {
			check(i)
		}
	}) {
		i, failed = i+1, true
		if c.caller != nil || len(c.faults) >= enoughFaults {
			break
		}
	}
	if failed {
		panic(abandon{})
	}
}

// nameRound adds the value of an index to the errors since the first few. A wrong name is wrong in every round.
func (c *Checker) nameRound(first int, index *typed.Index, value *number) {
	for i := first; i < len(c.faults); i++ {
		if f := &c.faults[i]; f.cause != badName && value != nil && value.known() {
			f.inRound = formula.Where(cmp.Or[error](f.inRound, f.Error), index, value.Value)
			f.Error = source.List(f.inRound, f.Place)[0]
		}
	}
}

// keepFaults drops the errors since the first few, except those whose cause is listed.
func (c *Checker) keepFaults(first int, causes ...cause) {
	kept := slices.DeleteFunc(c.faults[first:], func(f fault) bool { return !slices.Contains(causes, f.cause) })
	c.faults = c.faults[:first+len(kept)]
}

// skip checks, once, a branch that a known condition rules out. Only errors with the listed causes count.
func (c *Checker) skip(branch ast.Node, check func(), causes ...cause) {
	if c.caller != nil || c.skipped[branch] {
		return
	}
	c.skipped[branch] = true
	first, open := len(c.faults), c.mark()
	inside := c.environment
	inside.unreachable = true
	c.within(inside, func() { c.try(check) })
	c.forget(open)
	c.keepFaults(first, causes...)
}
