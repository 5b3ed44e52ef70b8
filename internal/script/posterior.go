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

// ErrImpossible says that the conditions of a query have no weight.
var ErrImpossible = &source.Error{Message: "the evidence is impossible: it has probability 0"}

func (c *compiler) requirePossible(evidence *ir.Value, def *expand.Definition) {
	c.b.Assert(ir.NonZero, func([]*tensor.Table) error {
		if def.Site == nil {
			return ErrImpossible
		}
		return def.Site.Errorf("%s", ErrImpossible.Message)
	}, evidence)
}

// allMarginals returns the weight of a query's conditions and then its marginals, in one table. It tells the box
// where each is.
func (c *compiler) allMarginals(def *expand.Definition) (*ir.Value, error) {
	if err := Concrete(def.Joint); err != nil {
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
	l, err := c.numbersOf(def, u)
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
	places := placesOf(def.Of.Box.Posterior, member)
	if def.Box.Out.Continuous() && !member.Collapsed {
		b.Assert(ir.AllZero, func([]*tensor.Table) error {
			return site.Errorf("%s is a mixture, of which marginals keeps only the mean and covariance", site.Place.Text()).
				WithHint("take its mean, cov or collapse here, or ask infer for the whole mixture")
		}, b.Entry(ir.Const(places.Mixtures), position))
	}
	return b.Select(ir.Run(def.Box.Length(), 1), all, within(b.Entry(ir.Const(places.Starts), position), all.Len)), nil
}

// placesOf returns those of the marginals of a member's family.
func placesOf(p *diagram.Posterior, member *typed.Member) diagram.Places {
	if known, ok := p.Places[member.Family]; ok {
		return known
	}
	starts, mixtures := slices.Repeat([]float64{-1}, member.Hull.Size()), make([]float64, member.Hull.Size())
	note := func(at typed.Region, s *diagram.Stack, row int) {
		offset := member.Hull.Offset(at)
		if starts[offset] = float64(s.Start + row*s.Each); s.Mixture {
			mixtures[offset] = 1
		}
	}
	// A variable outside any rolled loop has a stack of its own, under its whole name.
	at, single := typed.Single(member.Hull.Corner()), map[string]*diagram.Stack{}
	for k := range p.Stacks {
		s := &p.Stacks[k]
		if s.Index == nil {
			single[s.Family] = s
			continue
		}
		for row := 0; row < s.Count && s.Family == member.Family; row++ {
			for d, i := range s.IndexOf(row) {
				at[d].From = i
			}
			note(at, s, row)
		}
	}
	for at := range member.Hull.Each {
		if len(single) == 0 {
			break
		}
		if s := single[typed.Name(member.Family, at.Corner())]; s != nil {
			note(at, s, 0)
		}
	}
	if p.Places == nil {
		p.Places = map[string]diagram.Places{}
	}
	p.Places[member.Family] = diagram.Places{Starts: tensor.New(nil, starts), Mixtures: tensor.New(nil, mixtures)}
	return p.Places[member.Family]
}
