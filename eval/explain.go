package eval

// This file looks for the greatest entry of a state of any width, by dual decomposition. Wires are cut as for
// propagation, but the messages into the copies of a variable multiply to 1, so the greatest entry of what is cut is a
// bound. Each round lowers the bound by bringing the copies nearer to agreement. It also tries an assignment: the
// cut variables take the values that their copies favour, and the others are maximised exactly.

import (
	"context"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A Best is an entry of a state, and a bound on all of them.
type Best struct {
	// Positions has one for each output. It means nothing if Weight is 0.
	Positions     []int
	Weight, Bound tensor.Number
	Cuts          int
	// Settled is set if the bound has met the weight.
	Settled bool
}

// Best searches a state that is not negative, within the work of propagation. It maximises over all the variables of a
// model, so they should all be outputs.
func (e *Evaluator) Best(ctx context.Context, d *diagram.Diagram) (Best, error) {
	var best Best
	j, err := e.newJob(func(em *Emitter) ([]*ir.Value, error) {
		return em.budgeted().compile(ctx, ZeroIsError, func(c *compiler) (_ *form, roots []*step) {
			work := c.takeBudget()
			m := c.clustered(d, false, true)
			roots, best.Cuts = c.explain(m, work)
			return &form{conditions: m.conditions}, roots
		})
	})
	if err != nil {
		return best, err
	}
	found, err := j.run(ctx)
	if err != nil {
		return best, err
	}
	best.Weight, best.Bound, best.Settled = found[0].At(0), found[1].At(0), !found[2].IsZero()
	for i := 1; i < found[3].Len(); i++ {
		best.Positions = append(best.Positions, int(found[3].At(i).Float()))
	}
	return best, nil
}

// explain returns the weight of the best entry found, the bound, whether they met, and a spare entry and the positions.
func (c *compiler) explain(m *clustered, work float64) (roots []*step, cuts int) {
	const (
		passes = passesInARound + 1
		// Weights this close, in proportion, are equal but for rounding.
		gap = 1e-9
	)
	if len(m.clusters[0].tables) == 0 {
		m.clusters[0].tables = []operand{{step: c.literal(one), scale: one}}
	}
	r, cuts := c.relax(m.clusters[0], work/(2*plannedRounds)/passes, c.budget/2, func(view) bool { return false })
	length := 1.0 // a spare entry makes a table even of no messages
	for _, v := range r.ends {
		length += float64(r.sizes[v])
	}
	split := func(all *step) (each []*step) {
		offset := 0.0
		for _, v := range r.ends {
			each, offset = append(each, c.slice(all, offset, float64(r.sizes[v]))), offset+float64(r.sizes[v])
		}
		return each
	}
	l := c.newLoop(mostRounds)
	logs, possible := l.carry(c.filled(0, length)), l.carry(c.filled(1, length))
	s := c.newSweep(r, split(c.apply(ir.Mul, c.apply(ir.Exp, logs.current, nil), possible.current)), tensor.Max)
	upper := c.weights(s)
	moves, left, favoured := c.reconcile(m, s)
	logs.next = c.plus(logs.current, c.stride(l, moves, upper))
	// If the bound has not been met, the last rounds fix the cut variables in turn, so that the others can adapt.
	// These two numbers are set when the number of rounds is known.
	firstFixing, fixingRounds := c.known([]float64{0}), c.known([]float64{0})
	turn := c.apply(ir.Sub, l.round, firstFixing)
	due := c.apply(ir.Equal, c.apply(ir.Mod, c.known(r.turns()), c.broadcast(fixingRounds, length)), c.broadcast(turn, length))
	possible.next = c.mixed(due, c.entrywiseProduct(favoured, left), left)
	upper = c.choice(c.apply(ir.Less, c.integer(0), turn), c.literal(tensor.NumberOf(math.Inf(1))), upper)

	lower := c.weights(c.newSweep(r, split(favoured), tensor.Max))
	bound, weight := l.carry(c.literal(tensor.NumberOf(math.Inf(1)))), l.carry(c.integer(0))
	bound.next, weight.next = c.apply(ir.Min, bound.current, upper), c.apply(ir.Max, weight.current, lower)
	chosen := l.keepIf(c.apply(ir.Less, weight.current, lower), favoured)
	met := c.iterate(l, c.apply(ir.LessEqual, bound.next, c.scaled(weight.next, 1+gap)), work)
	fixing := l.count/3 + 1
	firstFixing.op, fixingRounds.op = constant{ir.Float(float64(max(0, l.count-fixing-1)))}, constant{ir.Float(float64(fixing))}

	at := make([]*step, len(r.sizes))
	last := c.trace(c.newSweep(r, split(chosen.last), tensor.Max).tree, chooser{reduce: tensor.Max}, at, nil)
	positions, own := []*step{c.integer(0)}, make([]*step, len(m.families))
	for v, view := range r.views {
		if r.holder[v] >= 0 {
			own[view[0].family] = at[v]
		}
	}
	for _, v := range m.outputs {
		if v == nil {
			positions = append(positions, c.integer(0))
		} else {
			positions = append(positions, own[v[0].family])
		}
	}
	whole := func(s *step) *step { return c.unscaled(operand{step: s, scale: m.scale}).step }
	return []*step{whole(weight.last), whole(c.apply(ir.Max, bound.last, weight.last)), met.last, c.joined(positions, last)}, cuts
}

// stride returns how far the log messages go in a round. Whole moves of them all at once would overshoot, and without
// momentum they creep. When the bound rises they have overshot, so they lose their momentum and slow down.
func (c *compiler) stride(l *loop, moves, upper *step) *step {
	const fastest, slowest, rise, fall, momentum, overshoot = 0.7, 0.02, 1.03, 0.7, 0.8, 1.5
	number := func(x float64) *step { return c.literal(tensor.NumberOf(x)) }
	before, rate, speed := l.carry(number(math.Inf(1))), l.carry(number(fastest)), l.carry(c.filled(0, moves.length()))
	rose := c.apply(ir.Less, c.scaled(before.current, overshoot), upper)
	before.next, rate.next = upper, c.apply(ir.Mul, rate.current, c.choice(rose, number(fall), number(rise)))
	rate.next = c.apply(ir.Max, c.apply(ir.Min, rate.next, number(fastest)), number(slowest))
	times := func(x, s *step) *step { return c.entrywiseProduct(c.broadcast(x, s.length()), s) }
	speed.next = c.plus(times(c.choice(rose, number(0), number(momentum)), speed.current), times(rate.next, moves))
	return speed.next
}

// turns numbers the cut variables, and gives each entry of their messages that number. A spare entry follows.
func (r *relaxed) turns() (entries []float64) {
	numbers := map[int]int{}
	for _, v := range r.ends {
		family := r.views[v][0].family
		if _, known := numbers[family]; !known {
			numbers[family] = len(numbers)
		}
		entries = append(entries, slices.Repeat([]float64{float64(numbers[family])}, r.sizes[v])...)
	}
	return append(entries, 0)
}

// reconcile returns three tables, with a part for each end of a sweep: the move of its log message that would make its
// max-marginal the mean of its variable's, the values that are still possible, and a point on the best one.
func (c *compiler) reconcile(m *clustered, s *sweep) (moves, possible, favoured *step) {
	ends, copies := make([]*end, len(s.ends)), make([]float64, len(m.families))
	for i, out := range c.back(s) {
		v := s.ends[i]
		ends[i] = &end{view: s.views[v], size: s.sizes[v], out: c.normalisedRows(c.apply(ir.Mul, out, s.messages[i].step), s.sizes[v])}
		copies[s.views[v][0].family]++
	}
	pooled := c.pool(m, ends)
	var parts [3][]*step
	for _, e := range ends {
		family, size := e.view[0].family, float64(e.size)
		left := c.apply(ir.Not, pooled.zeros[family], nil)
		move := c.apply(ir.Sub, c.scaled(pooled.logs[family], 1/copies[family]), c.apply(ir.FiniteLog, e.out, nil))
		best := c.shared(maximising{e.size, 0}, 1, size, pooled.belief(family), nil)
		for i, part := range [3]*step{c.apply(ir.Mul, move, left), left, c.step(scattering{ir.Run(1, 1)}, size, size, c.literal(one), best)} {
			parts[i] = append(parts[i], part)
		}
	}
	join := func(parts []*step) *step { return c.joined(append(slices.Clip(parts), c.integer(0))) }
	return join(parts[0]), join(parts[1]), join(parts[2])
}
