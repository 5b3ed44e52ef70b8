package eval

// This file finds the product of beliefs that has the least free energy, by improving one belief at a time.
//
// Variables that zeros tie together share one belief. Which they are depends on the values of the tables, so the plan
// is made when the tables are known, and is kept for as long as the same ones have ties.

import (
	"context"
	"math"
	"slices"
	"sync"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/eval/vm"
	"sdc/internal/source"
)

// MeanField emits the beliefs about the outputs of a state that is not negative. The total is a lower bound on the
// sum of the state, and is 0 only if that is. It has no derivative.
func (em *Emitter) MeanField(ctx context.Context, d *diagram.Diagram) (Approximation, error) {
	if d.Continuous {
		return Approximation{}, source.Place{}.Errorf("mean_field works only on finite wires").WithHint("marginals works on real ones")
	}
	var m *clustered
	tables, err := em.compile(ctx, ZeroIsError, func(c *compiler) (*form, []*step) {
		m = c.clustered(d, true, true)
		return &form{conditions: m.conditions}, m.steps()
	})
	if err != nil {
		return Approximation{}, err
	}
	const header = 3
	options := em.evaluator.options
	options.NoReuse, m.conditions = true, conditions{}
	plan := &fieldPlan{model: m, evaluator: New(nil, options)}
	all := em.b.Host("mean_field", header+1+em.marginalLength(d.Out), plan.run, tables...)
	all.Smooth = true
	entry := func(i float64) *ir.Value { return em.b.Entry(all, ir.Float(i)) }
	return Approximation{em.splitMarginals(all, header, d.Out), entry(0), entry(1), entry(2)}, nil
}

// A fieldPlan is the job for a model, whose tables are its inputs.
type fieldPlan struct {
	sync.Mutex
	model     *clustered
	evaluator *Evaluator
	// frames has a job for each of the last few patterns of zeros.
	frames map[string]*vm.Frame
}

func (p *fieldPlan) run(env *ir.Env, tables []*tensor.Table) (*tensor.Table, error) {
	const mostPlans = 64
	p.Lock()
	defer p.Unlock()
	pattern := make([]zeros, 0, len(tables))
	for _, k := range p.model.clusters {
		for _, x := range k.tables {
			pattern = append(pattern, zerosOf(tables[len(pattern)], sizesAt(k.sizes, k.scope(x))))
		}
	}
	if p.frames[string(pattern)] == nil {
		frame, err := p.prepare(env.Context, tables, pattern)
		if err != nil {
			return nil, err
		}
		if p.frames == nil || len(p.frames) == mostPlans {
			p.frames = map[string]*vm.Frame{}
		}
		p.frames[string(pattern)] = frame
	}
	outputs, err := p.frames[string(pattern)].Run(env, tables...)
	if err != nil {
		return nil, err
	}
	return outputs[0], nil
}

func (p *fieldPlan) prepare(ctx context.Context, tables []*tensor.Table, pattern []zeros) (*vm.Frame, error) {
	b := ir.NewBuilder("mean_field")
	result, err := p.evaluator.Into(b, nil).compileOne(ctx, ZeroIsError, func(c *compiler) (*form, *step) {
		m, next := *p.model, 0
		m.clusters = nil
		var each []zeros
		tiesRows := false
		for _, k := range p.model.clusters {
			own := &cluster{k.sizes, slices.Clone(k.tables), k.views}
			for i, x := range k.tables {
				own.tables[i].step = c.step(constant{b.Input("table", tables[next].Len())}, entriesAt(k.sizes, x.vars), 0)
				tiesRows = tiesRows || pattern[next] == tying && len(p.model.clusters) > 1
				next++
			}
			m.clusters = append(m.clusters, own)
		}
		if !tiesRows {
			return &form{}, c.meanField(&m, pattern)
		}
		for _, k := range m.clusters {
			each, pattern = append(each, slices.Repeat(pattern[:len(k.tables)], k.rows())...), pattern[len(k.tables):]
		}
		return &form{}, c.meanField(c.writtenOut(&m), each)
	})
	if err != nil {
		return nil, err
	}
	return p.evaluator.Machine().NewFrame(vm.Compile(b.Finish(result))), nil
}

// zeros says what the zeros of a table do.
type zeros = byte

const (
	noZeros zeros = iota
	// masking zeros rule out values of single variables, and nothing else.
	masking
	// tying zeros make what one variable may be depend on another.
	tying
)

// zerosOf looks at a table that has one or more rows, on variables of some sizes.
func zerosOf(table *tensor.Table, sizes []int) zeros {
	found, entries := noZeros, int(entriesOf(sizes))
	for first := 0; first < table.Len(); first += entries {
		positive := 0
		for i := range entries {
			if !table.At(first + i).IsZero() {
				positive++
			}
		}
		if positive == entries {
			continue
		}
		if len(sizes) < 2 {
			return masking
		}
		found = masking
		combinations, stride := 1, entries
		for _, size := range sizes {
			stride /= size
			seen, values := make([]bool, size), 0
			for i := range entries {
				if at := i / stride % size; !seen[at] && !table.At(first+i).IsZero() {
					seen[at], values = true, values+1
				}
			}
			combinations *= values
		}
		if combinations > positive {
			return tying
		}
	}
	return found
}

// meanField returns one table: the bound, the number of cuts, whether the beliefs settled, and the marginals.
// A small model is started several times, since a belief can only improve from where it is.
func (c *compiler) meanField(m *clustered, pattern []zeros) *step {
	const (
		starts, smallModel = 4, 1e5
		// A later start must be better by this much, so that rounding does not choose between equal ones.
		margin = 1e-9
	)
	f := c.newField(m, pattern)
	l := c.newLoop(1)
	bound, settled, marginals, work := f.descend(l.round)
	if work <= min(smallModel*mostRounds, c.options.Work/starts/2) {
		l.count = starts
	}
	best := l.carry(c.float(math.Inf(-1)))
	better := c.apply(ir.Less, c.apply(ir.Add, best.current, c.float(margin)), bound)
	best.next = c.choice(better, bound, best.current)
	kept := l.keepIf(better, c.joined([]*step{settled, marginals}))
	l.close()
	total := c.unscaled(operand{step: c.apply(ir.Exp, best.last, nil), scale: m.scale}).step
	return c.joined([]*step{total, c.integer(f.cuts), kept.last})
}
