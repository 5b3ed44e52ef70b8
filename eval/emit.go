package eval

// This file gives steps their place in a Func, and caches constant results for later Funcs.

import (
	"context"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/grow"
)

// An Emitter adds the instructions that compute diagrams to one Func, wherever its builder then is. It reuses what it
// has emitted before, if that is visible. Its methods emit nothing if they return an error, which is for a limit.
type Emitter struct {
	evaluator *Evaluator
	b         *ir.Builder
	valueOf   func(*diagram.Box) *ir.Value
	// compiler is the evaluator's, unless there is to be no reuse.
	compiler **compiler
	results  results
	mixtures map[*ir.Value]bool
	// work is that of the last schedule.
	work float64
}

// Into returns an emitter for the Func that b builds. A box whose Table is set is a constant, unless all boxes vary.
// For any other, valueOf gives the table, or the positions of a point. It must give a box one value in the whole Func.
func (e *Evaluator) Into(b *ir.Builder, valueOf func(*diagram.Box) *ir.Value) *Emitter {
	e.emitters++
	em := &Emitter{evaluator: e, b: b, valueOf: valueOf, compiler: &e.compiler, results: results{owner: e.emitters}}
	if e.options.NoReuse {
		em.compiler = new(*compiler)
	}
	return em
}

// An abort carries an error out of the compiler's recursion.
type abort struct{ error }

// compile emits the guards of a form and some steps, which lower makes, and returns the values of those steps.
func (em *Emitter) compile(ctx context.Context, zero Zero, lower func(*compiler) (*form, []*step)) ([]*ir.Value, error) {
	var roots []*step
	var q schedule
	c, err := em.plan(ctx, func(c *compiler) {
		var f *form
		f, roots = lower(c)
		q = c.schedule(append(c.guardSteps(f.guards[zero]), roots...), em.lacks)
		c.checkLimits(q)
	})
	if err != nil {
		return nil, err
	}
	em.work = q.work
	em.results.list = grow.Room(em.results.list, len(q.steps))
	em.emit(q.steps)
	em.cache(c, q.steps)
	values := make([]*ir.Value, len(roots))
	for i, s := range roots {
		values[i] = em.result(s).value
	}
	return values, nil
}

// plan runs some work of the compiler, which it first replaces if that remembers too much.
func (em *Emitter) plan(ctx context.Context, work func(*compiler)) (c *compiler, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			*em.compiler, err = nil, r.error
		default:
			panic(r)
		}
	}()
	c = *em.compiler
	if c == nil || c.weight > c.greatestWeight && c.greatestWeight > 0 {
		c = newCompiler(em.evaluator.slots, em.evaluator.options)
		*em.compiler = c
	}
	c.ctx, c.repeated = ctx, inLoop(em.b.Block())
	if work(c); c.greatestWeight == 0 {
		// Doubling keeps the cost of starting afresh in proportion to the work since the last time.
		const leastWeight = 16 << 20
		c.greatestWeight = leastWeight + 2*c.weight
	}
	return c, nil
}

func inLoop(block *ir.Block) bool {
	for ; block != nil; block = block.Parent {
		if len(block.Values) > 0 && block.Values[0].Op == ir.OpRound {
			return true
		}
	}
	return false
}

// lacks reports whether s must be emitted before it can be used here.
func (em *Emitter) lacks(s *step) bool { return s.cached == nil && !em.b.Sees(em.results.of(s).value) }

// result returns the result of a step that is not lacking.
func (em *Emitter) result(s *step) result {
	r := em.results.of(s)
	if s.cached != nil && (r.value == nil || r.value.Op != ir.OpConst) {
		r = result{ir.Const(s.cached), true}
		em.results.set(s, r)
	}
	return r
}

// emit emits steps, whose other arguments are not lacking.
func (em *Emitter) emit(steps []*step) {
	var args []*ir.Value
	for _, s := range steps {
		constant := true
		switch op := s.op.(type) {
		case reading:
			constant = em.evaluator.options.knows(op.box)
		case drawing, noise:
			constant = false
		}
		args = args[:0]
		for _, arg := range s.args {
			r := em.result(arg)
			args, constant = append(args, r.value), constant && r.constant
		}
		value := s.op.emit(em, s, args)
		if value == nil {
			value = &ir.Value{Op: ir.OpAssert, Block: em.b.Block()}
		}
		em.results.set(s, result{value, constant})
	}
}

// cache has the Func hand the constant results among steps back to the compiler when it runs. Without that, a chain
// of lets with a check after each would take quadratic time. In a loop it would cost something in every round.
func (em *Emitter) cache(c *compiler, steps []*step) {
	const greatestCached = 64 << 20
	if c.options.NoReuse || em.b.Block().Parent != nil {
		return
	}
	var tables, guards []*step
	var values []*ir.Value
	for _, s := range steps {
		if !s.cacheable {
			continue
		}
		r := em.results.of(s)
		switch bytes := float64(r.value.Len) * entryBytes; {
		case !r.constant:
		case r.value.Op == ir.OpConst:
			s.cached = r.value.Table
		case r.value.Len == 0:
			guards = append(guards, s)
		case c.cachedBytes+bytes <= min(greatestCached, float64(c.options.Memory)/8):
			c.cachedBytes, c.weight = c.cachedBytes+bytes, c.weight+bytes
			tables, values = append(tables, s), append(values, r.value)
		}
	}
	if tables == nil && guards == nil {
		return
	}
	em.b.Host("cache", 0, func(_ *ir.Env, results []*tensor.Table) (*tensor.Table, error) {
		for i, s := range tables {
			if !results[i].HasFaint() { // the machine must see where a faint entry comes from
				s.cached = results[i]
			}
		}
		for _, s := range guards {
			s.cached = passed
		}
		return nil, nil
	}, values...).Unseen = true
}

// passed is the cached result of a guard.
var passed = tensor.Scalar(one)
