package eval

// This file writes a contraction out as plain data, for other programs to run.

import (
	"context"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/order"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// An Exported contraction is the product of Tables, summed over every index that is not in Output.
type Exported struct {
	// Sizes has the size of each index.
	Sizes []int
	// Tables has at least one table, and each of its entries is a finite float64.
	Tables []*tensor.Table
	// Indices has the distinct indices of each table's axes.
	Indices [][]int
	// Output has a distinct index for each input and then each output of the diagram. Some table has each.
	Output []int
	// Path is the planned order, as opt_einsum writes one: each step takes the one or two tables at
	// these places out of the list, and puts their product at the end.
	Path [][]int
	// Sliced are indices, none in Output, with which fixed the steps fit in Options.Memory.
	// The result is the sum of the contractions at all their values.
	Sliced []int
	// Normalise says to divide the result by its sums over the diagram's outputs, leaving a zero row zero.
	Normalise bool
	// Work is the operations of all slices together.
	Work float64
}

// Export plans the contraction of d, whatever its work, and computes only its tables: boxes, and the sums,
// norms and logs inside it. It refuses one that float64 cannot be trusted with.
func (e *Evaluator) Export(ctx context.Context, d *diagram.Diagram) (*Exported, error) {
	x := &Exported{}
	if d.Unnamed().Op == diagram.OpNorm {
		d, x.Normalise = d.Unnamed().Parts[0], true
	}
	var plan *order.Plan
	var sizes []int
	apart := New(e.slots, e.options)
	j, err := apart.newJob(func(em *Emitter) ([]*ir.Value, error) {
		*em.compiler = newCompiler(e.slots, e.options)
		(*em.compiler).exporting = true
		return em.compile(ctx, ZeroIsError, func(c *compiler) (f *form, leaves []*step) {
			f = c.formOf(c.unrolled(d))
			n := (&network{f.sizes, c.spread(f), newClasses(len(f.sizes))}).clone()
			leaves, plan = c.export(n, x)
			sizes = n.sizes
			return f, leaves
		})
	})
	if err != nil {
		return nil, err
	}
	tables, err := j.run(ctx)
	if err != nil {
		return nil, err
	}
	for i, table := range tables {
		dims := make([]int, len(x.Indices[i]))
		for axis, index := range x.Indices[i] {
			dims[axis] = x.Sizes[index]
		}
		x.Tables = append(x.Tables, table.Shaped(dims))
	}
	return finished(x, x.checkRange(plan, sizes))
}

// export fills x but for its tables, and returns their steps.
func (c *compiler) export(n *network, x *Exported) ([]*step, *order.Plan) {
	entries := entriesOf(n.sizes)
	c.flatten(n)
	var leaves []operand
	scale, touched := n.scale, make([]bool, len(n.sizes))
	for _, leaf := range c.leaves(n) {
		if scale = c.times(scale, leaf.scale); leaf.step != nil {
			leaves = append(leaves, leaf)
		}
		for _, v := range leaf.vars {
			touched[v] = true
		}
	}
	for _, v := range n.ports {
		if !touched[v] {
			leaves = append(leaves, c.arrange(n.sizes, operand{scale: one}, []Var{v}))
		}
	}
	problem, lacked := c.problem(n, leaves, 1)
	if scale = c.times(scale, lacked); scale != one || leaves == nil {
		leaves, problem.Scopes = append(leaves, c.unscaled(operand{scale: scale})), append(problem.Scopes, nil)
	}
	plan := order.Best(c.ctx, problem)
	sliced, work := plan.Slice(max(c.budget, 3*entries), false, math.MaxFloat64)
	if c.checkContext(); math.IsInf(work, 1) || entries > 2*c.budget {
		c.refuseMemory("a contraction that slicing cannot fit", max(entries, math.Sqrt(work)))
	}

	index := map[Var]int{}
	indices := func(vars []Var) []int {
		list := make([]int, len(vars))
		for i, v := range vars {
			if _, found := index[v]; !found {
				index[v], x.Sizes = len(x.Sizes), append(x.Sizes, n.sizes[v])
			}
			list[i] = index[v]
		}
		return list
	}
	x.Output, x.Work, x.Path = indices(n.ports), work, pathOf(plan.Steps, len(leaves))
	steps := make([]*step, len(leaves))
	for i, leaf := range leaves {
		steps[i], x.Indices = leaf.step, append(x.Indices, indices(leaf.vars))
	}
	x.Sliced = indices(sliced)
	return steps, plan
}

// pathOf turns the numbers of tables into their places among those not yet used.
func pathOf(steps []order.Step, leaves int) (path [][]int) {
	if len(steps) == 0 {
		return [][]int{{0}}
	}
	used := make([]int, leaves+len(steps)+1) // a Fenwick tree
	for _, s := range steps {
		tables := slices.DeleteFunc([]int{int(s.A), int(s.B)}, func(t int) bool { return t == order.None })
		places := slices.Clone(tables)
		for k, t := range tables {
			for i := t; i > 0; i &= i - 1 {
				places[k] -= used[i]
			}
		}
		for _, t := range tables {
			for i := t + 1; i < len(used); i += i & -i {
				used[i]++
			}
		}
		path = append(path, places)
	}
	return path
}

// checkRange returns an error if a table is not finite float64s, or if a step is likely to leave their range,
// as it would if each table had its mean magnitude everywhere.
func (x *Exported) checkRange(plan *order.Plan, sizes []int) error {
	const greatestLog = 600
	refuse := func(reason string) error {
		return source.Place{}.Errorf("this cannot be exported exactly: %s", reason).WithHint("sdc eval can compute it")
	}
	var logs []float64
	for _, t := range x.Tables {
		data, exact := t.Floats()
		mean := 0.0
		for _, entry := range data {
			mean += math.Abs(entry) / float64(len(data))
		}
		switch {
		case !exact:
			return refuse("one of its tables has an entry outside the range of float64")
		case math.IsNaN(mean) || math.IsInf(mean, 0):
			return refuse("one of its tables has an infinite entry, and other programs do not take 0·∞ as 0")
		}
		logs = append(logs, math.Log(mean))
	}
	for _, s := range plan.Steps {
		log := logs[s.A] + math.Log(entriesAt(sizes, s.Summed))
		if s.B != order.None {
			log += logs[s.B]
		}
		if logs = append(logs, log); math.Abs(log) > greatestLog && !math.IsInf(log, -1) {
			return refuse("its products would leave the range of float64")
		}
	}
	return nil
}
