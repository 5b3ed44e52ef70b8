package eval

// This file looks at a model's tables before its wires are cut, to find which links are weak and which modes it has.
// That only guides the plan, which is right for any tables.

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A survey is what loopy belief propagation tells of a model. Its beliefs have a table for each family.
type survey struct {
	// tables has those of all the clusters. It is nil if only running tells them.
	tables []*tensor.Table
	// beliefs may be nil. Modes has those that settled, from the heaviest on.
	beliefs [][]float64
	modes   []mode
	work    float64
	// varies is set if some table is no constant.
	varies bool
}

// survey spends a small share of some work on a model.
func (e *Evaluator) survey(ctx context.Context, model func(*compiler) *clustered, work float64) (*survey, error) {
	s := &survey{}
	var m *clustered
	j, err := e.newJob(func(em *Emitter) ([]*ir.Value, error) {
		return em.compile(ctx, ZeroIsZero, func(c *compiler) (*form, []*step) {
			m = model(c)
			return &form{}, m.steps()
		})
	})
	if err != nil {
		return nil, err
	}
	unknown := func(b *diagram.Box) bool { return b.IsPoint() || e.slots == nil || e.slots.Table(b) == nil }
	if s.varies = len(j.boxes) > 0; slices.ContainsFunc(j.boxes, unknown) {
		return s, nil
	}
	// If the tables have no value, the real run says why.
	if s.tables, err = j.run(ctx); err != nil {
		return s, ctx.Err()
	}
	const share = 0.15
	return s, s.findModes(ctx, e, m, share*work)
}

// A mode is one result of loopy belief propagation.
type mode struct {
	logTotal, disagreement float64
	// table has the beliefs as an estimate does.
	table   *tensor.Table
	beliefs [][]float64
	cuts    int
}

// findModes passes messages from nearly flat ones, then from the opposite of what they led to, and then from random ones.
func (s *survey) findModes(ctx context.Context, e *Evaluator, m *clustered, work float64) error {
	const (
		fewestRounds, roundsOfAStart, mostStarts = 5, 60, 6
		// A round does many things to each message, so this bounds the time.
		mostMessages = 3e6
	)
	entries, links := m.size()
	rounds := min(work/passesInARound/entries, mostMessages/links)
	if rounds < fewestRounds {
		return nil
	}
	starts := math.Floor(max(1, min(rounds/roundsOfAStart, mostStarts)))
	rounds = min(rounds, roundsOfAStart)
	s.work = starts * rounds * passesInARound * entries
	var n *cutModel
	j, err := e.newJob(func(em *Emitter) ([]*ir.Value, error) {
		return em.compile(ctx, ZeroIsZero, func(c *compiler) (*form, []*step) {
			apart := c.byShape(m, s.tables)
			n = c.cut(apart, (&survey{}).strengths(apart), 0)
			length := len(n.entriesFor(func(_, _, _ int) float64 { return 1 }))
			found := c.settle(n, c.step(constant{em.b.Input("messages", length)}, float64(length), 0), rounds, settledWithin)
			return &form{}, []*step{found.logTotal, found.disagreement, found.beliefs}
		})
	})
	if err != nil {
		return err
	}
	var modes []mode
	random := rand.New(rand.NewPCG(1, 2))
	for i := range int(starts) {
		outputs, err := j.frame.Run(&ir.Env{Context: ctx}, tensor.New(nil, n.messagesFor(s.guess(m, i, random))))
		if err != nil { // as above, the real run says why
			return ctx.Err()
		}
		found := mode{outputs[0].At(0).Float(), outputs[1].At(0).Float(), outputs[2], m.split(outputs[2]), n.cuts}
		if i == 0 {
			s.beliefs = found.beliefs
		}
		if found.disagreement < nearlySettled && !slices.ContainsFunc(modes, found.isNear) {
			modes = append(modes, found)
		}
	}
	s.keepHeaviest(modes)
	return nil
}

// starts returns the first messages for each mode, or flat ones.
func (s *survey) starts(n *cutModel) (starts [][]float64) {
	for _, mode := range s.modes {
		starts = append(starts, n.messagesFor(mode.beliefs))
	}
	if starts == nil {
		starts = append(starts, n.entriesFor(func(_, _, _ int) float64 { return 1 }))
	}
	// A derivative goes through the rounds, and settles only as the messages do. So they must have some way to go.
	if random := rand.New(rand.NewPCG(1, 2)); s.varies {
		for _, messages := range starts {
			for i := range messages {
				messages[i] *= 1 + random.Float64()/4
			}
		}
	}
	return starts
}

// guess returns the beliefs, which need not be normalised, that a start with some number has.
func (s *survey) guess(m *clustered, number int, random *rand.Rand) (beliefs [][]float64) {
	// Beliefs that were quite flat could stay balanced between two modes for ever.
	const slight, strong = 0.01, 2
	for i, f := range m.families {
		entries := make([]float64, f.rows*f.size)
		for k := range entries {
			switch number {
			case 0:
				entries[k] = math.Exp(slight * random.NormFloat64())
			case 1:
				entries[k] = 1 + slight - s.beliefs[i][k]
			default:
				entries[k] = math.Exp(strong * random.NormFloat64())
			}
		}
		beliefs = append(beliefs, entries)
	}
	return beliefs
}

func (a mode) isNear(b mode) bool {
	return slices.EqualFunc(a.beliefs, b.beliefs, func(x, y []float64) bool { return floats.Distance(x, y, math.Inf(1)) < modesApart })
}

// keepHeaviest keeps the few modes that have a share of the weight.
func (s *survey) keepHeaviest(modes []mode) {
	const mostModes, leastShare = 3, 1e-3
	slices.SortStableFunc(modes, func(a, b mode) int { return cmp.Compare(b.logTotal, a.logTotal) })
	for _, m := range modes[:min(len(modes), mostModes)] {
		if m.logTotal > modes[0].logTotal+math.Log(leastShare) {
			s.modes, s.beliefs = append(s.modes, m), modes[0].beliefs
		}
	}
}
