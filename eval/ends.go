package eval

// This file has the messages of a model whose wires are cut. Each copy of a variable is an end, which takes a message
// and has a belief. The ends of a variable agree when the messages have settled.

import (
	"math"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A cutModel is a model whose clusters are relaxed.
type cutModel struct {
	*clustered
	parts []*relaxed
	// ends has those of each part.
	ends [][]*ends
	// copies has the number of ends of each variable, by family and row.
	copies [][]float64
	cuts   int
	// work is that of one pass forward.
	work float64
}

// Ends of one size share a table, with a row for each, so that a few steps update all their messages.
type ends struct {
	// vars are variables of a relaxed cluster, and view has the model's variable for each row of each.
	vars []Var
	view view
	size int
	// in has the messages of a round, and belief the normalised marginals that they lead to.
	in, belief *step
}

func (e *ends) entries() float64 { return float64(e.view.rows() * e.size) }

// cut relaxes each cluster of m, so that one pass forward takes some work in all.
func (c *compiler) cut(m *clustered, strengths [][][]float64, work float64) *cutModel {
	n, tables := &cutModel{clustered: m}, 0.0
	for _, f := range m.families {
		n.copies = append(n.copies, make([]float64, f.rows))
	}
	for _, k := range m.clusters {
		tables += float64(k.rows() * len(k.tables))
	}
	for i, k := range m.clusters {
		if len(k.tables) > 0 {
			share := float64(k.rows()*len(k.tables)) / tables
			n.add(c.relax(k, strengths[i], share*work, share*c.budget/2))
		}
	}
	return n
}

func (n *cutModel) add(r *relaxed) {
	var all []*ends
	byFamily := map[int]*ends{}
	for v, view := range r.views {
		if r.holder[v] < 0 {
			continue
		}
		e := byFamily[view[0].family]
		if e == nil || r.rows() > 1 {
			e = &ends{size: r.sizes[v]}
			all, byFamily[view[0].family] = append(all, e), e
		}
		e.vars, e.view = append(e.vars, Var(v)), append(e.view, view...)
		for family, row := range view.all {
			if n.copies[family][row]++; n.copies[family][row] > 1 {
				n.cuts++
			}
		}
	}
	n.parts, n.ends, n.work = append(n.parts, r), append(n.ends, all), n.work+float64(r.rows())*r.plan.Work
}

func (n *cutModel) allEnds() []*ends { return slices.Concat(n.ends...) }

// overEnds returns the tables that f gives for all the ends as one. A spare entry follows, so that there is a table
// even with no ends.
func (c *compiler) overEnds(n *cutModel, f func(*ends) *step) *step {
	var parts []*step
	for _, e := range n.allEnds() {
		parts = append(parts, f(e))
	}
	return c.joined(append(parts, c.literal(one)))
}

// entriesFor returns a table like those of overEnds, given the entries for each variable.
func (n *cutModel) entriesFor(entry func(family, row, value int) float64) (entries []float64) {
	for _, e := range n.allEnds() {
		for family, row := range e.view.all {
			for value := range e.size {
				entries = append(entries, entry(family, row, value))
			}
		}
	}
	return append(entries, 1)
}

// messagesFor returns those under which the ends are near to some beliefs, which have a table for each family.
func (n *cutModel) messagesFor(beliefs [][]float64) []float64 {
	const least = 1e-6 // a 0 would rule the value out for good
	return n.entriesFor(func(family, row, value int) float64 {
		return math.Pow(beliefs[family][row*n.families[family].size+value]+least, 1-1/n.copies[family][row])
	})
}

// sweeps hands a table of messages out to the ends, and returns a sweep of each part.
func (c *compiler) sweeps(n *cutModel, messages *step, reduce tensor.Reduce) (all []*sweep) {
	offset := 0.0
	for i, r := range n.parts {
		byVar := make([]*step, len(r.views))
		for _, e := range n.ends[i] {
			e.in, offset = c.slice(messages, offset, e.entries()), offset+e.entries()
			for j, v := range e.vars {
				length := float64(r.rows() * e.size)
				byVar[v] = c.slice(e.in, float64(j)*length, length)
			}
		}
		all = append(all, c.newSweep(r, byVar, reduce))
	}
	return all
}

// believe runs each part both ways under some messages, and sets the beliefs of the ends. It returns the weight of each
// row of each part.
func (c *compiler) believe(n *cutModel, messages *step, reduce tensor.Reduce) (weights []*step) {
	for i, s := range c.sweeps(n, messages, reduce) {
		weights = append(weights, c.weights(s))
		c.back(s)
		marginals := c.sweptMarginals(s)
		for _, e := range n.ends[i] {
			e.belief = c.normalisedRows(c.joined(stepsAt(marginals, e.vars)), e.size)
		}
	}
	return weights
}

// A pool has, for each family, the product of a table over the ends of each variable. It is kept as the sum of the logs
// of the positive entries, and whether all are positive.
type pool struct{ logs, possible []*step }

func (c *compiler) pool(n *cutModel, table func(*ends) *step) pool {
	logs, zeros := make([]*step, len(n.families)), make([]*step, len(n.families))
	for _, e := range n.allEnds() {
		x := table(e)
		for _, f := range e.view.families() {
			logs[f] = c.addInto(logs[f], n.clustered, f, e.view, c.apply(ir.FiniteLog, x, nil))
			zeros[f] = c.addInto(zeros[f], n.clustered, f, e.view, c.apply(ir.Not, x, nil))
		}
	}
	for f := range zeros {
		zeros[f] = c.apply(ir.Not, zeros[f], nil)
	}
	return pool{logs, zeros}
}

// normalised returns the products of a pool as beliefs, for each family.
func (c *compiler) normalised(n *cutModel, p pool) (beliefs []*step) {
	for i, f := range n.families {
		beliefs = append(beliefs, c.softmax(p.logs[i], p.possible[i], f.size))
	}
	return beliefs
}
