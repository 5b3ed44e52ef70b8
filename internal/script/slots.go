package script

// This file fills the slots of boxes: tables, formulas, samples, and numbers that follow a loop index.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

// slots holds the contents of boxes, for the evaluator.
type slots map[*diagram.Box]*slot

type slot struct {
	table *tensor.Table
	point []int
	// drawn is set for a sample.
	drawn bool
}

func (s slots) Size(w *diagram.Wire) int           { return w.Size }
func (s slots) Table(b *diagram.Box) *tensor.Table { return s[b].table }
func (s slots) Point(b *diagram.Box) []int         { return s[b].point }

// A filler does one Fill, and keeps its plans for the next round.
type filler struct {
	*expand.Fill
	slot *slot
	from []job
}

func (r *runner) fill(f *filler, u use) (err error) {
	f.Enter()
	e, calc := f.Expr, typed.Calculator{Caller: f.Caller}
	switch e.Op {
	case typed.OpScalar, typed.OpNumber:
		x := math.Abs(calc.Of(e.Num))
		if math.IsInf(x, 0) {
			return f.site().Errorf("this number is too large for a float64")
		}
		f.slot.table = tensor.New(nil, []float64{x})
	case typed.OpPoint, typed.OpDatum:
		f.slot.point = expand.Positions(&calc, e, nil)
	case typed.OpSymbol:
		f.slot.table = r.slots.Table(f.From[0].Box)
	case typed.OpSample:
		err = r.draw(f, u)
	default:
		err = r.fillTable(f, e.Table, u)
	}
	if calc.Err != nil {
		return calc.Err
	}
	if err == nil || r.ctx.Err() != nil {
		return err
	}
	return f.site().List(err)
}

func (f *filler) site() *source.Site { return &source.Site{Place: f.Expr.Place, Caller: f.Caller} }

func (r *runner) random(u use) *rand.Rand {
	if u.shows {
		return r.showing
	}
	return r.declaring
}

func (r *runner) draw(f *filler, u use) (err error) {
	j := &f.from[0]
	if err := plan(r.ctx, &j.sample, r.evaluator.Sample, f.From[0], u.zero); err != nil {
		return err
	}
	f.slot.drawn = true
	f.slot.point, err = j.sample.Run(r.ctx, r.random(u))
	return err
}

func (r *runner) fillTable(f *filler, t *typed.Table, u use) (err error) {
	box := f.Box
	if t.Of != nil && box.IsPoint() && eval.IsPoint(f.From[0]) {
		f.slot.point, err = r.point(&f.from[0], f.From[0], u)
		return err
	}
	wires := slices.Concat(box.In, box.Out)
	if wires.Abstract() {
		return source.Place{}.Errorf("this table is over the rounds of a record that never ran")
	}
	if err := typecheck.Affordable(wires.Entries(), r.options.Memory); err != nil {
		return err
	}
	if t.Random || t.Formula != nil {
		if err := reserve(wires.Entries()); err != nil {
			return err
		}
	}
	table := t.Value
	switch {
	case t.Late != nil:
		table, err = t.Late()
	case t.Random:
		table = randomTable(box, r.random(u))
	case t.Of != nil:
		table, err = r.table(&f.from[0], f.From[0], u)
	case t.Formula != nil:
		table, err = r.formula(f, t.Formula, u)
	}
	if err == nil && t.Value == nil && t.Late == nil {
		table, err = typecheck.Fit(box, table, t.Of != nil)
	}
	if err != nil {
		return err
	}
	if f.slot.table = table; box.IsPoint() {
		entries, _ := table.Floats()
		f.slot.point = box.Out.AppendPositions(nil, floats.MaxIdx(entries))
	}
	return nil
}

// randomTable returns a table of the box's kind, with no zeros unless it is a function.
func randomTable(box *diagram.Box, random *rand.Rand) *tensor.Table {
	wires := slices.Concat(box.In, box.Out)
	data := make([]float64, int(wires.Entries()))
	for row := range slices.Chunk(data, int(box.Out.Entries())) {
		if box.Kind == diagram.Function {
			row[random.IntN(len(row))] = 1
			continue
		}
		for i := range row {
			switch box.Kind {
			case diagram.Real:
				row[i] = random.NormFloat64()
			case diagram.Channel: // uniform over all distributions, once scaled
				row[i] = random.ExpFloat64()
			default:
				row[i] = 1 - random.Float64()
			}
		}
		if box.Kind == diagram.Channel {
			floats.Scale(1/floats.Sum(row), row)
		}
	}
	return tensor.New(wires.Sizes(), data)
}
