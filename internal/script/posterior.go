package script

// This file compiles what one pass over a query gives: its marginals.

import (
	"slices"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// errImpossible says that the conditions of a query have no weight.
var errImpossible = &source.Error{Message: "the evidence is impossible: it has probability 0"}

func (c *compiler) requirePossible(evidence *ir.Value, def *expand.Definition) {
	c.b.Assert(ir.NonZero, func([]*tensor.Table) error {
		if def.Site == nil {
			return errImpossible
		}
		return def.Site.Errorf("%s", errImpossible.Message)
	}, evidence)
}

// allMarginals returns the weight of a query's conditions and then its marginals, in one table. It tells the box
// where each is.
func (c *compiler) allMarginals(def *expand.Definition) (*ir.Value, error) {
	if err := concrete(def.Joint); err != nil {
		return nil, err
	}
	each, parts, err := c.posteriors(def)
	if err != nil {
		return nil, err
	}
	c.requirePossible(parts[0], def)
	g := def.Joint.Net
	def.Box.Posterior = &diagram.Posterior{Method: def.Query.Method}
	listed, position, start := make([]bool, len(g.Wires)), 0, len(parts)
	for i, v := range g.Out {
		if listed[v] { // a variable that is listed twice counts once
			continue
		}
		count := g.Wires[v : v+1].Width()
		s := diagram.Stack{Count: count, Start: start, Each: each[i].Len / count, Mixture: c.emit.IsMixture(each[i])}
		if g.Members != nil {
			s.Members = g.Members[i]
		} else {
			s.Members = diagram.Members{Family: g.NameOf(v), Wire: g.Wires[v], Position: position}
		}
		def.Box.Posterior.Stacks, parts = append(def.Box.Posterior.Stacks, s), append(parts, each[i])
		listed[v], position, start = true, position+count, start+each[i].Len
	}
	return c.b.Join(parts...), nil
}

// marginal returns that of one variable, out of the table of them all.
func (c *compiler) marginal(def *expand.Definition, u use) (*ir.Value, error) {
	l, err := c.numbers(def, u)
	if err != nil {
		return nil, err
	}
	b, member, all := c.b, def.Member, c.valueOf(def.Of.Box)
	if def.Of.Box.Posterior.Method != diagram.Exactly {
		def.Box.Estimate = def.Of.Box
	}
	var index []*ir.Value
	for _, n := range member.Index {
		index = append(index, l.Number(n))
	}
	site := def.Site
	lacking := func(args []*tensor.Table) error {
		var at []int
		for _, i := range args[1:] {
			at = append(at, int(i.At(0).Float()))
		}
		return site.Errorf("these marginals have none of %s", typed.Name(member.Family, at))
	}
	within := func(x *ir.Value, count int) *ir.Value {
		x = b.Map(ir.Position, x, ir.Float(float64(count)))
		b.Assert(ir.Defined, lacking, x, index...)
		return x
	}
	position := ir.Float(0)
	for d, span := range member.Hull {
		step := within(b.Map(ir.Add, index[d], ir.Float(float64(-span.From))), span.Len())
		position = b.Map(ir.Add, b.Map(ir.Mul, position, ir.Float(float64(span.Len()))), step)
	}
	start := b.Entry(ir.Const(startsOf(def.Of.Box.Posterior, member)), position)
	if def.Box.Out.Continuous() {
		start = b.Map(ir.Add, start, ir.Float(1))
		if !member.Collapsed {
			b.Assert(ir.NonNegative, func([]*tensor.Table) error {
				return site.Errorf("%s is a mixture, of which marginals keeps only the mean and covariance", site.Place.Text()).
					WithHint("take its mean, cov or collapse here, or ask infer for the whole mixture")
			}, start)
		}
		start = b.Map(ir.Add, b.Map(ir.Abs, start), ir.Float(-1))
	}
	return b.Select(ir.Run(def.Box.Length(), 1), all, within(start, all.Len)), nil
}

// startsOf returns where the marginal at each index of a family's hull starts, or -1 if there is none.
// For a mixture it gives -2 less that.
func startsOf(p *diagram.Posterior, member *typed.Member) *tensor.Table {
	if known := p.Starts[member.Family]; known != nil {
		return known
	}
	starts, single := slices.Repeat([]float64{-1}, member.Hull.Size()), map[string]int{}
	at := typed.Single(member.Hull.Corner())
	mark := func(s diagram.Stack, row int) int {
		if s.Mixture {
			return -2 - s.Start - row*s.Each
		}
		return s.Start + row*s.Each
	}
	for _, s := range p.Stacks {
		if s.Index == nil {
			single[s.Family] = mark(s, 0)
			continue
		}
		for row := 0; row < s.Count && s.Family == member.Family; row++ {
			for d, i := range s.IndexOf(row) {
				at[d].From = i
			}
			starts[member.Hull.Offset(at)] = float64(mark(s, row))
		}
	}
	for at := range member.Hull.Each {
		if len(single) == 0 {
			break
		}
		if start, ok := single[typed.Name(member.Family, at.Corner())]; ok {
			starts[member.Hull.Offset(at)] = float64(start)
		}
	}
	if p.Starts == nil {
		p.Starts = map[string]*tensor.Table{}
	}
	p.Starts[member.Family] = tensor.New([]int{len(starts)}, starts)
	return p.Starts[member.Family]
}
