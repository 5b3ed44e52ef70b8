package rewrite

// Bounds. Work is counted, not timed, so that a claim gets the same verdict on every machine.

import (
	"context"

	"sdc/rewrite/arith"
)

const (
	// baseWork is what one attempt may spend, besides workPerBox for each box and wire that it reads.
	baseWork   = 5_000_000
	workPerBox = 100
	// Each set of built-in laws first gets quickWork. Those that need more then share lastWork.
	quickWork = 1_000_000
	lastWork  = 18_000_000
	// mostWork caps what reading can add to one attempt.
	mostWork = 1_000_000_000
	// workBetweenChecks is how often the context is asked.
	workBetweenChecks = 1 << 15
)

// A bound says why an attempt stopped, as a clause for people. It travels by panic, up to attempt.
type bound string

const (
	boundWork     bound = "the normal form grew past its bound of work"
	boundSize     bound = "a side has more than 8 million parts once its shared parts are written out"
	boundNumber   bound = "a coefficient has too many digits"
	boundNoValue  bound = "a number, taken exactly, may have no value"
	boundSign     bound = "the exact sign of a number could not be settled"
	boundNegative bound = "a number that must not be negative may be so, if it is taken exactly"
	boundSearch   bound = "the search with rules stopped at its bound of work"
	boundDetour   bound = "the search with rules did not follow diagrams much larger than the two sides"
	boundCancel   bound = "it was cancelled"
)

type budget struct {
	ctx                            context.Context
	allowance, left, granted, next int
}

func (b *budget) spend(work int) {
	b.left -= work
	if b.next -= work; b.next < 0 {
		b.next = workBetweenChecks
		if b.ctx.Err() != nil {
			panic(boundCancel)
		}
	}
	if b.left < 0 {
		panic(boundWork)
	}
}

// grant allows for reading a diagram of some size.
func (b *budget) grant(size int) {
	work := min(size*workPerBox, mostWork-b.granted)
	b.left, b.granted = b.left+work, b.granted+work
}

// grantNoMore holds an attempt to its allowance, however many diagrams it reads or writes.
func (b *budget) grantNoMore() { b.granted = mostWork }

// limitGrant leaves the rest of an attempt at most its allowance and one part in so many of what was granted.
func (b *budget) limitGrant(parts int) { b.left = min(b.left, b.allowance+b.granted/parts) }

// attempt runs work on a fresh allowance, and returns the bound that stopped it, or "".
func (b *budget) attempt(allowance int, work func()) (stopped bound) {
	b.allowance, b.left, b.granted, b.next = allowance, allowance, 0, 0
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case bound:
			stopped = cause
		default:
			panic(cause)
		}
	}()
	work()
	return ""
}

// within runs work inside an attempt, on an allowance of its own. Passing a bound ends only that work.
func (b *budget) within(allowance int, work func()) {
	outer := *b
	b.attempt(allowance, work)
	b.allowance, b.left, b.granted, b.next = outer.allowance, outer.left, outer.granted, 0
}

// mostBits bounds the length of a coefficient.
const mostBits = 1 << 19

// afford pays for arithmetic on a number of some length, which takes quadratic time.
func (b *budget) afford(bits int) {
	if bits > mostBits {
		panic(boundNumber)
	}
	b.spend(4 + (bits>>9)*(bits>>9))
}

// raised returns r to a whole power, which is positive if r is 0.
func (b *budget) raised(r arith.Ratio, n int) arith.Ratio {
	if n == 1 || r.IsOne() {
		return r
	}
	b.afford(r.Bits() * max(n, -n))
	return r.Pow(n)
}
