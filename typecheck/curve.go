package typecheck

// This file finds the form in which a box on real wires holds its table. If the formula has none, as when a mean
// is not linear, the box is a curve: its table is made once enough of its inputs are known.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// giveForm completes the box of a table whose formula has been checked.
func (c *Checker) giveForm(table *typed.Table, site *source.Site) {
	f, box := table.Formula, table.Box
	all := typed.NewExpander(slices.Concat(f.Real...))
	if f.Entry != nil && box.Kind == diagram.Plain {
		if exponent := all.Exponent(f.Entry); exponent != nil {
			f.Entry, table.IsExponent, box.Kind = exponent, true, diagram.Real
		}
	}
	box.Positive = false
	switch {
	case f.Row != nil:
		box.Form, box.Kind = formOfRows(f.Row.All(), box)
	case box.Signed():
		box.Form = diagram.Quadratic
	default:
		box.Form = diagram.Weights
	}
	if formula.HasForm(f, box.Form, all) {
		f.Expanded = all
		return
	}
	curved := curve{f, box, site}
	allInputs := slices.Repeat([]bool{true}, len(box.In))
	if box.Out.Continuous() && (box.Form == diagram.Weights || f.Row == nil && curved.check(allInputs) != nil) {
		c.fail(site.Errorf("on a real output, a formula for the entries must be the exp of a quadratic or, if it is signed, a quadratic").
			WithHint("write a density with normal(…), and a mixture as a sum of those"))
	}
	for _, read := range f.Reads() {
		if isLate(slices.Concat(read.Axes...)) {
			c.fail(site.Errorf("a formula that is not linear cannot read a table over the rounds of a record").WithHint("use the record as data: h[t]"))
		}
	}
	box.Curve = &diagram.Curve{Held: formula.HeldLength(f), Check: curved.check, Emit: curved.emit}
}

func formOfRows(rows []*typed.Row, box *diagram.Box) (diagram.Form, diagram.Kind) {
	switch {
	case slices.ContainsFunc(rows, func(r *typed.Row) bool { return r.IsCovariance }):
		return diagram.NormalCov, diagram.Channel
	case slices.ContainsFunc(rows, func(r *typed.Row) bool { return r.Spread != nil }):
		return diagram.NormalSD, diagram.Channel
	case len(box.In) == 0:
		return diagram.AsPoint, diagram.Function
	}
	return diagram.Affine, diagram.Function
}

// A curve is the formula of a box, and where it is written.
type curve struct {
	formula *typed.Formula
	box     *diagram.Box
	site    *source.Site
}

// eachReal visits the real wires that the formula names, by their places among the inputs and then the outputs.
func (c curve) eachReal(visit func(place int, components []*typed.Index)) {
	named := c.formula.Real
	for place, w := range slices.Concat(c.box.In, c.box.Out) {
		if w.Kind == diagram.RealWire && len(named) > 0 {
			visit(place, named[0])
			named = named[1:]
		}
	}
}

func (c curve) check(known []bool) error {
	var unknown []*typed.Index
	c.eachReal(func(place int, components []*typed.Index) {
		if place >= len(known) || !known[place] {
			unknown = append(unknown, components...)
		}
	})
	if formula.HasForm(c.formula, c.box.Form, typed.NewExpander(unknown)) {
		return nil
	}
	name := source.Excerpt(c.box.Name)
	switch c.box.Form {
	case diagram.Quadratic:
		return source.Place{}.Errorf("%s is not quadratic in a real variable that is not known", name).WithHint("give it a point")
	case diagram.Weights:
		return source.Place{}.Errorf("%s is no Gaussian in its real inputs, so it has a value only where they are known", name).WithHint("give it a point")
	default:
		return source.Place{}.Errorf("%s is not linear, with a fixed noise, in a real variable that is not known; give it a point, or linearise it", name).
			WithHint("linearise(" + name + ", x) is its tangent at the point x")
	}
}

func (c curve) emit(b *ir.Builder, held *ir.Value, inputs []*ir.Value) *ir.Value {
	l := formula.FromHeld(b, c.formula, held, c.site.Caller)
	var unknown []*typed.Index
	c.eachReal(func(place int, components []*typed.Index) {
		if place >= len(inputs) || inputs[place] == nil {
			unknown = append(unknown, components...)
			return
		}
		for k, index := range components {
			l.Scope = l.Scope.With(index, b.Entry(inputs[place], ir.Float(float64(k))))
		}
	})
	if c.box.Form != diagram.Weights {
		return l.RealTable(c.formula, c.box, typed.NewExpander(unknown), c.site.Place)
	}
	finite := &diagram.Box{Name: c.box.Name, In: c.box.In.Finite(), Out: c.box.Out, Kind: c.box.Kind}
	if finite.Kind == diagram.Function { // its table is a table, even if it has no finite input
		finite.Kind = diagram.Channel
	}
	table := l.Table(c.formula, c.site.Place)
	b.Host("fit", 0, func(_ *ir.Env, args []*tensor.Table) (*tensor.Table, error) {
		if _, err := Fit(finite, args[0], nil); err != nil {
			return nil, ir.NoValue(c.site.List(err)[0])
		}
		return nil, nil
	}, table)
	if finite.IsChannel() {
		return b.Normalise(table, int(finite.Out.Entries()))
	}
	return table
}
