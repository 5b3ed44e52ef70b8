package script

// This file computes the table of a formula.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

func axisSizes(axes []diagram.Type) []int {
	sizes := make([]int, len(axes))
	for i, axis := range axes {
		sizes[i] = int(axis.Entries())
	}
	return sizes
}

func (r *runner) formula(f *filler, formula *typed.Formula, u use) (*tensor.Table, error) {
	for i, read := range formula.Reads {
		table, err := r.table(&f.from[i], f.From[i], u)
		if err != nil {
			return nil, err
		}
		read.Entries, _ = table.Floats()
		read.Sizes = axisSizes(read.Axes)
	}
	wires := slices.Concat(f.Box.In, f.Box.Out)
	sizes, indices := axisSizes(formula.Axes), formula.Indices
	outputs := formula.Axes[len(indices):]
	width := int(slices.Concat(outputs...).Entries())
	rows := int(wires.Entries()) / width
	if work := float64(rows) * formula.Cost; work > r.options.Work {
		return nil, source.Place{}.Errorf("this formula takes about %.2g operations, past the limit of %.2g", work, r.options.Work).
			WithHint("--work raises the limit")
	}
	data := make([]float64, rows*width)
	for _, index := range indices {
		index.Value = 0
	}
	const stepsBetweenChecks = 1 << 20
	calc, nextCheck := typed.Calculator{Caller: f.Caller}, 0
	for row := range rows {
		if formula.Entry != nil {
			data[row] = calc.Of(formula.Entry)
		} else {
			column := 0
			for i, output := range formula.Outputs {
				size := sizes[len(indices)+i]
				column = column*size + calc.Position(outputs[i], float64(size), calc.Of(output), f.Expr.Place)
			}
			data[row*width+column] = 1
		}
		if calc.Err != nil {
			return nil, withPositions(calc.Err, indices)
		}
		if row == nextCheck {
			if err := r.progress(row, rows); err != nil {
				return nil, err
			}
			nextCheck += int(stepsBetweenChecks/(formula.Cost+1)) + 1
		}
		advance(indices, sizes)
	}
	return tensor.New(wires.Sizes(), data), nil
}

// advance moves indices on to the next entry, the last one fastest.
func advance(indices []*typed.Index, sizes []int) {
	for i := len(indices) - 1; i >= 0; i-- {
		if indices[i].Value++; int(indices[i].Value) < sizes[i] {
			return
		}
		indices[i].Value = 0
	}
}

func withPositions(err *source.Error, indices []*typed.Index) *source.Error {
	separator := ", where "
	for _, index := range indices {
		err.Message += separator + index.Name + " = " + typed.Show(index.Value)
		separator = ", "
	}
	return err
}
