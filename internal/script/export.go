package script

// This file plans a contraction for other programs to run.

import (
	"context"
	"slices"

	"sdc/diagram"
	"sdc/internal/formats/table"
	"sdc/internal/source"
)

// Export returns the planned contraction of an expression.
func (s *Session) Export(ctx context.Context, expr *source.File) (*table.Contraction, error) {
	diagrams, err := s.Diagrams(ctx, expr)
	if err != nil {
		return nil, err
	}
	r, whole := s.newRunner(ctx, nil), expr.At(source.Span{End: int32(len(expr.Text))})
	if len(diagrams) > 1 {
		return nil, whole.Errorf("an equation cannot be exported; give one side of it")
	}
	c, err := r.export(diagrams[0])
	return c, r.placed(err, whole)
}

func (r *runner) export(d *diagram.Diagram) (*table.Contraction, error) {
	if err := Concrete(d); err != nil {
		return nil, err
	}
	if d.Continuous {
		return nil, source.Place{}.Errorf("this cannot be exported, since it has a real wire").WithHint("sdc eval can compute it")
	}
	x, err := r.evaluator.Export(r.ctx, d)
	if err != nil {
		return nil, err
	}
	if err := r.tryExport(d, x.Work, x.Normalise); err != nil {
		return nil, err
	}
	c := &table.Contraction{
		Tables: x.Tables, Sizes: append([]int{}, x.Sizes...), Indices: x.Indices, Output: x.Output, Inputs: len(d.In),
		Wires: []string{}, Path: x.Path, Sliced: x.Sliced, Normalise: x.Normalise,
	}
	for _, w := range slices.Concat(d.In, d.Out) {
		c.Wires = append(c.Wires, w.Name)
	}
	return c, nil
}

// tryExport runs a contraction that is cheap, and refuses it if it has no value or float64 cannot hold it.
func (r *runner) tryExport(d *diagram.Diagram, work float64, normalise bool) error {
	const cheap = 1e9
	if work > min(cheap, r.options.Work) {
		return nil
	}
	table, err := r.table(&job{}, d, computing)
	if err == nil && normalise {
		table, err = r.table(&job{}, d.Unnamed().Parts[0], computing)
	}
	if err != nil {
		return err
	}
	if _, exact := table.Floats(); !exact {
		return source.Place{}.Errorf("this cannot be exported exactly: an entry of the product is outside the range of float64").
			WithHint("sdc eval can compute it")
	}
	return nil
}
