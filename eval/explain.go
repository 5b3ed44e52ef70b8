package eval

// This file looks for the greatest entry of a state of any width, by dual decomposition. Wires are cut as for
// propagation, but the messages into the copies of a variable multiply to 1, so the greatest entry of what is cut is a
// bound. Each round lowers the bound by bringing the copies nearer to agreement. It also tries an assignment: the
// cut variables take the values that their copies favour, and the others are maximised exactly.

import (
	"context"
	"math"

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
func (e *Evaluator) Best(ctx context.Context, d *diagram.Diagram) (best Best, err error) {
	model := func(c *compiler) *clustered { return c.clustered(d, false, true).merged() }
	e, work := e.lenient()
	s, err := e.survey(ctx, model, work)
	if err != nil {
		return best, err
	}
	j, err := e.newJob(func(em *Emitter) ([]*ir.Value, error) {
		return em.compile(ctx, ZeroIsError, func(c *compiler) (*form, []*step) {
			const passes, rounds = passesInARound + 1, 2 * 100
			m, left := model(c), work-s.work
			if top := m.clusters[0]; len(top.tables) == 0 {
				top.tables, s.tables = []operand{{step: c.literal(one), scale: one}}, nil
			}
			n := c.cut(m, s.strengths(m), left/rounds/passes)
			best.Cuts = n.cuts
			return &form{conditions: m.conditions}, c.explain(n, max(rounds, left/n.work/passes))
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
	best.Positions = found[3].Positions()[1:]
	return best, nil
}

// explain returns the weight of the best entry found, the bound, whether they met, and a spare entry and the positions.
// The model has one part, of one row.
func (c *compiler) explain(n *cutModel, rounds float64) []*step {
	const gap = 1e-9 // weights this close, in proportion, are equal but for rounding
	all := c.overEnds(n, func(e *ends) *step { return c.filled(1, e.entries()) })
	length, l := all.length(), c.newLoop(mostRounds)
	logs, possible := l.carry(c.filled(0, length)), l.carry(all)
	upper := c.believe(n, c.apply(ir.Mul, c.apply(ir.Exp, logs.current, nil), possible.current), tensor.Max)[0]
	moves, left, favoured := c.reconcile(n)
	logs.next = c.plus(logs.current, c.stride(l, moves, upper))

	// If the bound has not been met, the last rounds fix the cut variables in turn, so that the others can adapt.
	// These two numbers are set when the number of rounds is known.
	firstFixing, fixingRounds := c.known([]float64{0}), c.known([]float64{0})
	turn := c.apply(ir.Sub, l.round, firstFixing)
	due := c.apply(ir.Equal, c.apply(ir.Mod, c.known(n.turns()), c.broadcast(fixingRounds, length)), c.broadcast(turn, length))
	possible.next = c.mixed(due, c.entrywiseProduct(favoured, left), left)
	upper = c.choice(c.apply(ir.Less, c.integer(0), turn), c.float(math.Inf(1)), upper)

	lower := c.weights(c.sweeps(n, favoured, tensor.Max)[0])
	bound, weight := l.carry(c.float(math.Inf(1))), l.carry(c.integer(0))
	bound.next, weight.next = c.apply(ir.Min, bound.current, upper), c.apply(ir.Max, weight.current, lower)
	chosen := l.keepIf(c.apply(ir.Less, weight.current, lower), favoured)
	met := c.iterate(l, c.apply(ir.LessEqual, bound.next, c.scaled(weight.next, 1+gap)), rounds)
	fixing := l.count/3 + 1
	firstFixing.op, fixingRounds.op = constant{ir.Float(float64(max(0, l.count-fixing-1)))}, constant{ir.Float(float64(fixing))}

	whole := func(s *step) *step { return c.unscaled(operand{step: s, scale: n.scale}).step }
	return []*step{whole(weight.last), whole(c.apply(ir.Max, bound.last, weight.last)), met.last, c.bestUnder(n, chosen.last)}
}

// bestUnder returns a spare entry, and then the position of each output in the best entry under some messages.
func (c *compiler) bestUnder(n *cutModel, messages *step) *step {
	s := c.sweeps(n, messages, tensor.Max)[0]
	at, byVariable := make([]*step, len(s.sizes)), map[piece]*step{}
	last := c.trace(s.tree, chooser{reduce: tensor.Max}, at, nil)
	for v, view := range s.views {
		if s.holder[v] >= 0 {
			byVariable[view[0]] = at[v]
		}
	}
	positions := []*step{c.integer(0)}
	for _, v := range n.outputs {
		if v == nil {
			positions = append(positions, c.integer(0))
		} else {
			positions = append(positions, byVariable[v[0]])
		}
	}
	return c.joined(positions, last)
}

// stride returns how far the log messages go in a round. Whole moves of them all at once would overshoot, and without
// momentum they creep. When the bound rises they have overshot, so they lose their momentum and slow down.
func (c *compiler) stride(l *loop, moves, upper *step) *step {
	const fastest, slowest, rise, fall, momentum, overshoot = 0.7, 0.02, 1.03, 0.7, 0.8, 1.5
	before, rate, speed := l.carry(c.float(math.Inf(1))), l.carry(c.float(fastest)), l.carry(c.filled(0, moves.length()))
	rose := c.apply(ir.Less, c.scaled(before.current, overshoot), upper)
	before.next, rate.next = upper, c.apply(ir.Mul, rate.current, c.choice(rose, c.float(fall), c.float(rise)))
	rate.next = c.apply(ir.Max, c.apply(ir.Min, rate.next, c.float(fastest)), c.float(slowest))
	times := func(x, s *step) *step { return c.entrywiseProduct(c.broadcast(x, s.length()), s) }
	speed.next = c.plus(times(c.choice(rose, c.float(0), c.float(momentum)), speed.current), times(rate.next, moves))
	return speed.next
}

// turns numbers the variables that are cut, and gives each entry of their messages that number.
func (n *cutModel) turns() []float64 {
	numbers := map[[2]int]float64{}
	return n.entriesFor(func(family, row, _ int) float64 {
		variable := [2]int{family, row}
		if _, known := numbers[variable]; !known && n.copies[family][row] > 1 {
			numbers[variable] = float64(len(numbers))
		}
		return numbers[variable]
	})
}

// reconcile returns three tables over the ends, whose beliefs are max-marginals: the move of each log message that would
// make its belief the mean of its variable's, the values that are still possible, and a point on the best one. A variable
// that is not cut gets no point, since it is maximised exactly.
func (c *compiler) reconcile(n *cutModel) (moves, possible, favoured *step) {
	pooled := c.pool(n, func(e *ends) *step { return e.belief })
	points := c.normalised(n, pooled)
	for i, f := range n.families {
		best := c.shared(maximising{f.size, 0}, float64(f.rows), f.entries(), points[i], nil)
		points[i] = c.step(oneHotRows(f.size), f.entries(), f.entries(), best)
	}
	gathered := func(tables []*step) *step {
		return c.overEnds(n, func(e *ends) *step { return c.gather(n.clustered, e.view, tables) })
	}
	shares := c.known(n.entriesFor(func(family, row, _ int) float64 { return 1 / n.copies[family][row] }))
	logs := c.apply(ir.FiniteLog, c.overEnds(n, func(e *ends) *step { return e.belief }), nil)
	possible = gathered(pooled.possible)
	moves = c.entrywiseProduct(c.apply(ir.Sub, c.entrywiseProduct(gathered(pooled.logs), shares), logs), possible)
	uncut := c.apply(ir.Floor, shares, nil)
	return c.entrywiseProduct(moves, c.apply(ir.Not, uncut, nil)), possible, c.apply(ir.Max, gathered(points), uncut)
}
