// This file spreads work over threads.

package kernel

import (
	"context"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// linger is how long a thread polls before it sleeps. Waking one takes about
// as long, and the steps of an evaluation come in quick succession.
const linger = 200 * time.Microsecond

// After a stall, steps run on one thread for a while, unless they prove to be long.
const longestAlone, shortStep = 30 * time.Millisecond, 300 * time.Microsecond

// Workers holds what kernels run with: threads, scratch memory and a context.
// It is for one goroutine at a time, is cheap to make, and needs no closing.
type Workers struct {
	threads int
	ctx     context.Context

	block, copying                              block
	packed, staged, parts, lanes, product, sums []float64 // scratch memory

	team       []*Workers // one for each thread, made when first needed; the first is the caller's
	aloneUntil time.Time
	job        atomic.Pointer[job]
	awake      atomic.Bool // of a member of a team: it has a goroutine
}

// NewWorkers returns workers that use at most that many threads.
func NewWorkers(threads int) *Workers {
	return &Workers{threads: max(min(threads, runtime.GOMAXPROCS(0)), 1), ctx: context.Background()}
}

// Watch makes later work stop early, between blocks, once ctx has ended.
// The caller then finds ctx.Err() set, and must discard the results.
func (w *Workers) Watch(ctx context.Context) { w.ctx = ctx }

// reserve returns n entries of scratch memory, which start on a cache line
// because the allocator aligns powers of two.
func reserve(scratch *[]float64, n int) []float64 {
	if n > len(*scratch) {
		*scratch = Make(1 << bits.Len(uint(n-1)))
	}
	return (*scratch)[:n]
}

// For calls body for each i below n, on all threads and in any order, and
// waits. A call should take 10 µs or more. Body may run kernels on the
// single-threaded workers that it is given.
func (w *Workers) For(n int, body func(w *Workers, i int)) {
	start := time.Now()
	alone := min(w.aloneUntil.Sub(start), shortStep)
	for i := 0; i < n && w.ctx.Err() == nil; i++ {
		if w.threads > 1 && n-i > 1 && time.Since(start) >= alone {
			w.share(i, n, body)
			return
		}
		body(w.member(0), i)
	}
}

// member returns the single-threaded workers of thread i.
func (w *Workers) member(i int) *Workers {
	if w.threads == 1 {
		return w
	}
	for len(w.team) <= i {
		w.team = append(w.team, NewWorkers(1))
	}
	if i == 0 {
		w.team[0].ctx = w.ctx
	}
	return w.team[i]
}

// share runs the tasks from first up to n on the team.
func (w *Workers) share(first, n int, body func(*Workers, int)) {
	j := &job{ctx: w.ctx, body: body, n: int64(n)}
	j.next.Store(int64(first))
	j.finished.Store(int64(first))
	j.unfinished.Add(n - first)
	w.job.Store(j)
	for i := 1; i < min(w.threads, n-first); i++ {
		if member := w.member(i); member.awake.CompareAndSwap(false, true) {
			go member.help(&w.job)
		}
	}
	start := time.Now()
	j.work(w.member(0))
	worked := time.Since(start)
	for j.finished.Load() < j.n && time.Since(start) < worked+linger {
		continue
	}
	j.unfinished.Wait()
	w.job.Store(nil)

	// So long a wait means that a thread lost its core: on a busy machine, short steps go faster alone.
	if waited := time.Since(start) - worked; waited > linger+2*worked {
		w.aloneUntil = time.Now().Add(min(10*waited, longestAlone))
	}
	if failure := j.failure.Load(); failure != nil {
		panic(*failure)
	}
}

// A job is one call of For. Threads take its tasks in turn, so none waits for another to wake.
type job struct {
	ctx            context.Context
	body           func(*Workers, int)
	n              int64
	next, finished atomic.Int64
	unfinished     sync.WaitGroup
	failure        atomic.Pointer[any] // a panic, for the caller's goroutine to raise
}

func (j *job) open() bool { return j != nil && j.next.Load() < j.n }

func (j *job) work(w *Workers) {
	w.ctx = j.ctx
	for i := j.next.Add(1) - 1; i < j.n; i = j.next.Add(1) - 1 {
		j.do(w, int(i))
	}
}

func (j *job) do(w *Workers, i int) {
	defer func() {
		if failure := recover(); failure != nil {
			j.failure.Store(new(failure))
		}
		j.unfinished.Done()
		j.finished.Add(1)
	}()
	if j.ctx.Err() == nil {
		j.body(w, i)
	}
}

// help works on jobs until none has come for a while.
func (w *Workers) help(current *atomic.Pointer[job]) {
	for {
		for idle := time.Now(); time.Since(idle) < linger; {
			if j := current.Load(); j.open() {
				j.work(w)
				idle = time.Now()
			}
		}
		w.awake.Store(false)
		// A job that came just now has counted on this goroutine.
		if !current.Load().open() || !w.awake.CompareAndSwap(false, true) {
			return
		}
	}
}
