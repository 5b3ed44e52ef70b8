package claims

import "context"

// Guard gives a claim the last guard, as if it had been proved.
func Guard(ctx context.Context, j *Judge, l *Law) (Outcome, error) {
	return j.guarded(ctx, segment{from: l.first, links: l.links}, Outcome{Verdict: Proved})
}

// Refute lets tests reach the search for counterexamples without waiting for the prover to give up.
var Refute = (*Judge).refute
