package eval

// This file has loops that run until their tables stop changing.

const (
	// propagationWork is the most operations that message passing takes.
	propagationWork = 1e10
	mostRounds      = 2000
)

// iterate closes a loop that ends when a scalar is 1, or after some rounds, or when it has taken as long as message
// passing may. It returns the cell of that scalar.
func (c *compiler) iterate(l *loop, done *step, rounds float64) *cell {
	l.stop = l.result(done)
	l.count = int(max(1, min(rounds, propagationWork/c.workOfARound(l), mostRounds)))
	l.close()
	return l.stop
}

// workOfARound returns that of a loop, which need not be closed yet.
func (c *compiler) workOfARound(l *loop) float64 {
	var roots []*step
	for _, x := range l.cells {
		roots = append(roots, x.next)
	}
	body := c.schedule(roots, func(s *step) bool { return s.dependsOn(l.round) })
	return body.work + workOfAStep*float64(len(body.steps))
}

// keepIf returns a cell that keeps the table of s from the last round in which a scalar was 1.
func (l *loop) keepIf(which, s *step) *cell {
	x := l.result(s)
	x.next = l.c.choice(which, s, x.current)
	return x
}

// result returns a cell that keeps the table of s from the last round.
func (l *loop) result(s *step) *cell {
	x := l.carry(l.c.filled(0, s.length()))
	x.next = s
	return x
}
