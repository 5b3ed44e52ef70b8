package script

// This file starts the fits of a loop's later rounds early, on other cores.
//
// It rehearses those rounds up to each minimise, with no effect on the session. When a round really runs it compiles its
// objective again, and takes the early result only if that is the same Func. So a wrong guess costs time, and changes nothing.

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"sdc/diagram/expand"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/internal/fit"
	"sdc/typecheck/typed"
)

// A lookahead has the early fits of one loop.
type lookahead struct {
	ctx    context.Context
	cancel context.CancelFunc
	// cores holds a token for each fit that is running, and threads is how many each may use.
	cores   chan struct{}
	threads int
	running sync.WaitGroup
	// rounds has the fits of the present round, and of those after it that have been rehearsed.
	rounds []map[*typed.Minimise]*earlyFit
}

// An earlyFit has its result once done is closed.
type earlyFit struct {
	problem
	// share has the bits of how much of it is done.
	share  atomic.Uint64
	done   chan struct{}
	result *fit.Result
	err    error
}

// newLookahead returns nil for a loop that has no use for one.
func (r *runner) newLookahead(count int, first typed.Round) *lookahead {
	cores := min(r.options.Threads, count)
	if cores < 2 || len(rehearsed(first.Body)) == 0 {
		return nil
	}
	l := &lookahead{cores: make(chan struct{}, cores), threads: r.options.Threads / cores}
	l.ctx, l.cancel = context.WithCancel(r.ctx)
	return l
}

// rehearsed returns the statements that lead to the fits of a block, as far as they are straight code.
func rehearsed(body []typed.Stmt) (stmts []typed.Stmt) {
	needed := 0
	for _, s := range body {
		switch s.Action.(type) {
		case *typed.Minimise:
			stmts = append(stmts, s)
			needed = len(stmts)
		case *typed.Let, *typed.Set, *typed.Require:
			stmts = append(stmts, s)
		case *typed.Keep, *typed.Print, *typed.Check:
		default:
			return stmts[:needed]
		}
	}
	return stmts[:needed]
}

// advance is called before each round of a loop, with the indices of the loops round that.
func (l *lookahead) advance(r *runner, outer *formula.Scope, index *typed.Index, present, count int, round func(int) typed.Round) {
	if len(l.rounds) > 0 {
		l.rounds = l.rounds[1:]
	}
	const roundsPerCore = 3 // so that one slow fit leaves no core idle
	for next := present + len(l.rounds); next < min(count, present+roundsPerCore*cap(l.cores)) && l.ctx.Err() == nil; next++ {
		l.rounds = append(l.rounds, map[*typed.Minimise]*earlyFit{})
		session := *r.Session
		session.options.Notice, session.options.Progress, session.options.Compiled = nil, nil, nil
		session.starts, session.fits = maps.Clone(r.starts), map[*typed.Symbol]*fitted{}
		for i := range session.random {
			session.random[i] = rand.New(rand.NewPCG(0, 0))
		}
		rehearsal := &runner{
			Session: &session, ctx: l.ctx, quiet: true, ahead: l, rehearsing: true,
			indices: outer.With(index, ir.Number(round(next).Value)), locals: map[*typed.Symbol]*expand.Binding{},
		}
		_ = rehearsal.runBlock(rehearsed(round(next).Body)) // a real error comes again in its own round
	}
}

// start begins a fit of the round that is being rehearsed.
func (l *lookahead) start(a *typed.Minimise, p problem) {
	early := &earlyFit{problem: p, done: make(chan struct{})}
	l.rounds[len(l.rounds)-1][a], p.Threads = early, l.threads
	p.Progress = func(done, total float64) { early.share.Store(math.Float64bits(done / total)) }
	l.running.Go(func() {
		l.cores <- struct{}{}
		early.result, early.err = fit.Minimise(l.ctx, p.Problem)
		<-l.cores
		close(early.done)
	})
}

// take returns the early fit for a problem of the present round, or nil. After a wrong guess no more are made.
func (l *lookahead) take(a *typed.Minimise, p problem) *earlyFit {
	if l == nil || len(l.rounds) == 0 || l.rounds[0][a] == nil {
		return nil
	}
	early := l.rounds[0][a]
	sameStart := func(x, y fit.Param) bool { return slices.Equal(x.Start, y.Start) && x.Low == y.Low && x.High == y.High }
	if !slices.EqualFunc(early.Params, p.Params, sameStart) || !early.objective.same(p.objective) {
		l.stop()
		return nil
	}
	return early
}

func (l *lookahead) stop() {
	l.cancel()
	l.running.Wait()
	l.rounds = nil
}
