// Package fit finds where a function of some params is least, and how well it pins them down.
//
// It knows nothing of diagrams. All params together are one flat list of entries.
package fit

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"sdc/eval/ir"
)

// A Param is a scalar or a table.
type Param struct {
	Start []float64
	// Low and High bound each entry, and may be infinite.
	Low, High float64
	// Columns is the length of a row if each row sums to 1, and else 0.
	Columns int
	// KeepsZeros is set if the entries that start at 0 stay there.
	KeepsZeros bool
	// Open is set if an entry may come as near its bound as it likes, but not reach it.
	Open bool
}

// An Objective returns the value at x, and writes the gradient. An error that is ir.ErrNoValue or ir.ErrOutOfRange
// only turns the search back. Several goroutines may call it at once.
type Objective func(ctx context.Context, x, gradient []float64) (float64, error)

// A Problem is what is to be minimised.
type Problem struct {
	Params    []Param
	Objective Objective
	// Starts is how many starts to make, or 0 to go on until the least value has been reached twice.
	Starts  int
	Seed    uint64
	Threads int
	// Memory limits what the searches hold, in bytes, unless it is 0. They use fewer threads if they must.
	Memory int64
	// Progress, if it is not nil, is told now and then how many starts are done.
	Progress func(done, total float64)
}

// A Trouble is why an entry has no standard error.
type Trouble uint8

// The troubles.
const (
	None Trouble = iota
	OnBound
	RunsOff
	NotPinned
)

// A Result is the least value that was found, and what is known of the place.
type Result struct {
	X     []float64
	Value float64
	// Free counts the numbers that the search could choose.
	Free      int
	Converged bool
	// Troubles has one for each entry. Measure may add to them.
	Troubles []Trouble
	curvature
}

const (
	fewestStarts, mostStarts = 5, 20
	// Two values that differ by this share of their scale are the same least value.
	sameValue = 1e-6
)

// Minimise searches from the declared starts, and then from seeded ones. Its result does not depend on the threads.
func Minimise(ctx context.Context, p Problem) (*Result, error) {
	if p.Threads = min(max(p.Threads, 1), p.affordableThreads()); p.Threads < 1 {
		return nil, ErrMemory
	}
	space := newSpace(p.Params)
	searches := p.newTeam(ctx, space)
	starts := space.starts(max(p.Starts, mostStarts), rand.New(rand.NewPCG(p.Seed, 3)))
	var ends []descent
	for len(ends) == 0 || p.Starts == 0 && len(ends) < mostStarts && !reachedTwice(ends) {
		count := 1
		if len(ends) == 0 {
			count = cmp.Or(p.Starts, fewestStarts)
		}
		more, err := p.descend(searches, starts[len(ends):len(ends)+count])
		if err != nil {
			return nil, err
		}
		ends = append(ends, more...)
	}
	best := bestOf(ends)
	if math.IsInf(best.value, 1) {
		return nil, cmp.Or(ends[0].noValue, errors.New("this is +∞ at every start, so there is no way down"))
	}
	r, err := searches[0].settle(best)
	if err != nil {
		return nil, err
	}
	// The Hessian takes two trials for each free number, which in a large fit is far more than the search took.
	if r.problem = p; r.Free <= alwaysCurved {
		err = r.measureBy(searches)
	}
	return r, err
}

// ErrMemory reports a problem with so many entries, or starts, that one search at a time is past its Memory.
var ErrMemory = errors.New("the search is larger than the memory limit")

// affordableThreads returns how many searches fit in memory at once.
func (p Problem) affordableThreads() int {
	// These count the numbers that are held for each entry.
	const ofSpace, ofStart, ofSearch = 20, 2, 2*remembered + 20
	entries := 0
	for _, param := range p.Params {
		entries += len(param.Start)
	}
	if p.Memory == 0 || entries == 0 {
		return math.MaxInt
	}
	return int(p.Memory/8/int64(entries)-ofSpace-ofStart*int64(max(p.Starts, mostStarts))) / ofSearch
}

// A team has a search for each thread.
type team []*search

func (p Problem) newTeam(ctx context.Context, space *space) team {
	searches := make(team, p.Threads)
	for i := range searches {
		searches[i] = &search{ctx: ctx, space: space, objective: p.Objective}
	}
	return searches
}

// share does some tasks side by side. The first search works on the caller's goroutine.
func (t team) share(tasks int, do func(s *search, task int)) {
	var next atomic.Int64
	work := func(s *search) {
		for i := int(next.Add(1)) - 1; i < tasks; i = int(next.Add(1)) - 1 {
			do(s, i)
		}
	}
	var others sync.WaitGroup
	for _, s := range t[1:min(len(t), max(tasks, 1))] {
		others.Go(func() { work(s) })
	}
	work(t[0])
	others.Wait()
}

// descend runs a search from each of some starts.
func (p Problem) descend(searches team, starts [][]float64) ([]descent, error) {
	ends, errs := make([]descent, len(starts)), make([]error, len(starts))
	const longestKept = 1 << 14
	var done atomic.Int64
	if p.Progress != nil {
		searches[0].tick = func(share float64) { p.Progress(float64(done.Load())+share, float64(len(starts))) }
		defer func() { searches[0].tick = nil }()
	}
	searches.share(len(starts), func(s *search, i int) {
		if ends[i], errs[i] = s.descend(starts[i], roughly); len(starts) > mostStarts || len(starts[i]) > longestKept {
			ends[i].course = nil // so many, or such long ones, would fill the memory
		}
		done.Add(1)
	})
	return ends, cmp.Or(errs...)
}

// bestOf returns the first of the ends that have the least value.
func bestOf(ends []descent) descent {
	least := slices.MinFunc(ends, func(a, b descent) int { return cmp.Compare(a.value, b.value) })
	first := slices.IndexFunc(ends, func(d descent) bool { return d.value <= least.value+negligible*least.scale() })
	return ends[max(first, 0)]
}

func reachedTwice(ends []descent) bool {
	best, times := bestOf(ends), 0
	for _, d := range ends {
		if d.value-best.value <= sameValue*best.scale() {
			times++
		}
	}
	return times >= 2
}

// A search evaluates an objective in the coordinates of a space. It is for one goroutine.
type search struct {
	ctx       context.Context
	space     *space
	objective Objective
	// tick is told roughly how far a descent has come. It may be nil.
	tick func(share float64)
	// noValue is why the last trial that had no value had none, and err what ends the search.
	noValue, err error
}

// at returns the value at x, or +∞ if there is none, and writes the gradient.
func (s *search) at(x, gradient []float64) float64 {
	if s.err = cmp.Or(s.err, s.ctx.Err()); s.err != nil {
		return math.Inf(1)
	}
	value, err := s.objective(s.ctx, x, gradient)
	switch {
	case errors.Is(err, ir.ErrNoValue), errors.Is(err, ir.ErrOutOfRange):
		s.noValue = err
	case err != nil:
		s.err = err
	case math.IsInf(value, -1):
		s.err = errors.New("this is -∞ somewhere, so it has no least value")
	case !math.IsNaN(value):
		return value
	}
	return math.Inf(1)
}
