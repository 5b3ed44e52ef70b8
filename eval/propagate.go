package eval

// This file approximates the marginals of a state of any width. It cuts wires until a plan is cheap, and passes messages
// across the cuts until they settle (Choi and Darwiche, 2006). With every wire cut, this is loopy belief propagation.

import (
	"context"
	"errors"
	"math"

	"sdc/diagram"
	"sdc/eval/ir"
)

// An Approximation has estimates of what Emitter.Marginals gives.
type Approximation struct {
	Each  []*ir.Value
	Total *ir.Value
	// Cuts counts the wires that were cut, and Settled is 1 if the messages stopped changing.
	Cuts, Settled *ir.Value
}

const (
	// A round costs as much as this many passes forward.
	passesInARound = 3
	// Messages have settled when the ends of each variable have the same belief, to within settledWithin. If the work
	// allows, they go on until those agree to within closeEnough.
	settledWithin, closeEnough = 1e-3, 1e-5
	// Messages this near to settling tell which mode they are in, and about how heavy it is.
	nearlySettled = 0.02
	// Two sets of beliefs are of different modes if some variable's differ by this much.
	modesApart = 0.3
)

// plannedRounds returns how many rounds some work must pay for. When work is low, it is best spent on keeping wires whole.
// When it is high, a few more whole wires gain less than rounds do.
func plannedRounds(work float64) float64 {
	const fewest, lowWork = 20, 1e7
	return fewest * math.Pow(max(1, work/lowWork), 1.0/5)
}

// Budgeted returns an evaluator that refuses more work than propagation takes.
func (e *Evaluator) Budgeted() *Evaluator { return e.withWork(min(e.options.Work, propagationWork)) }

// lenient returns an evaluator for message passing, whose work decides the cuts and the rounds, and refuses nothing.
func (e *Evaluator) lenient() (_ *Evaluator, work float64) {
	return e.withWork(math.Inf(1)), min(e.options.Work, propagationWork)
}

func (e *Evaluator) withWork(work float64) *Evaluator {
	options := e.options
	options.Work, options.NoReuse = work, true
	return New(e.slots, options)
}

// Propagate emits the marginals of a state that is not negative: exactly if that is cheap enough, and else by messages.
// The total is 0 only if the state is.
func (em *Emitter) Propagate(ctx context.Context, d *diagram.Diagram) (Approximation, error) {
	each, total, err := em.evaluator.Budgeted().Into(em.b, em.valueOf).Marginals(ctx, d)
	if !errors.Is(err, ErrTooWide) || d.Continuous {
		return Approximation{each, total, ir.Float(0), ir.Float(1)}, err
	}
	// A short loop is better written out, since then not all that it carries need be cut.
	const longLoop = 5000
	model := func(c *compiler) *clustered { return c.clustered(d, d.Weight > longLoop, false).merged() }
	e, work := em.evaluator.lenient()
	s, err := e.survey(ctx, model, work)
	if err != nil {
		return Approximation{}, err
	}
	values, err := e.Into(em.b, em.valueOf).compile(ctx, ZeroIsError, func(c *compiler) (*form, []*step) {
		m := model(c)
		return &form{conditions: m.conditions}, c.propagate(m, s, work-s.work)
	})
	if err != nil {
		return Approximation{}, err
	}
	return Approximation{em.splitMarginals(values[3], 0, d.Out), values[0], values[1], values[2]}, nil
}

// An estimate is where messages have come to rest.
type estimate struct {
	logTotal, disagreement, cuts *step
	// beliefs has the tables of all the families, and a spare entry.
	beliefs *step
}

// propagate returns the total of m, the number of cuts, whether the messages settled, and the marginals. Messages settle
// in one mode of a model that has several, so they start in each that the survey found, and the results are mixed.
func (c *compiler) propagate(m *clustered, s *survey, work float64) []*step {
	starts := float64(max(1, len(s.modes)))
	rounds := plannedRounds(work)
	n := c.cut(m, s.strengths(m), work/starts/rounds/passesInARound)
	rounds = max(rounds, work/starts/n.work/passesInARound)
	var found []estimate
	for i, first := range s.starts(n) {
		e := c.settle(n, c.known(first), rounds, closeEnough)
		if s.modes != nil && !s.varies {
			e = c.settledOr(e, s.modes[i])
		}
		found = append(found, e)
	}
	mixed := c.mixModes(found)
	weight := c.unscaled(operand{step: c.apply(ir.Exp, mixed.logTotal, nil), scale: m.scale}).step
	settled := c.apply(ir.Less, mixed.disagreement, c.float(settledWithin))
	return []*step{weight, mixed.cuts, settled, c.marginalsFrom(m, c.byFamily(m, mixed.beliefs))}
}

// settledOr returns an estimate, or if that is far from settling, what the survey found. Copies of a variable that meet
// in one plan can keep each other from settling, where with every wire cut they would not.
func (c *compiler) settledOr(e estimate, loopy mode) estimate {
	settled := c.apply(ir.Less, e.disagreement, c.float(modesApart))
	return estimate{
		c.choice(settled, e.logTotal, c.float(loopy.logTotal)), c.choice(settled, e.disagreement, c.float(loopy.disagreement)),
		c.choice(settled, e.cuts, c.integer(loopy.cuts)), c.choice(settled, e.beliefs, c.constant(loopy.table)),
	}
}

// mixModes returns the mixture of some estimates, each in proportion to its total. It leaves out one that has not
// settled, or that has come to the same mode as an earlier one. The first always counts.
func (c *compiler) mixModes(found []estimate) estimate {
	mixed, total := found[0], c.float(1)
	for i, e := range found[1:] {
		counts := c.apply(ir.Less, e.disagreement, c.float(nearlySettled))
		for _, earlier := range found[:i+1] {
			counts = c.apply(ir.Mul, counts, c.apply(ir.Less, c.float(modesApart), c.distance(e.beliefs, earlier.beliefs)))
		}
		ratio := c.apply(ir.Mul, c.apply(ir.Exp, e.logTotal, nil), c.apply(ir.Recip, c.apply(ir.Exp, found[0].logTotal, nil), nil))
		weight := c.apply(ir.Mul, counts, ratio)
		total = c.apply(ir.Add, total, weight)
		mixed.beliefs = c.mixed(c.broadcast(c.apply(ir.Div, weight, total), e.beliefs.length()), e.beliefs, mixed.beliefs)
		mixed.logTotal = c.apply(ir.Add, found[0].logTotal, c.apply(ir.Log, total, nil))
	}
	return mixed
}
