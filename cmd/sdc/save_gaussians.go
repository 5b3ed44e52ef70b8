package main

// This file turns results on real wires into the tables that are saved of them.

import (
	"fmt"
	"slices"
	"strconv"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/table"
	"sdc/internal/script"
)

// componentWire returns a wire with a value for each real component of t, or no wire if that is one number.
func componentWire(t diagram.Type) diagram.Type {
	if t = t.Reals(); len(t) == 1 {
		return t[0].Axes()
	}
	names := script.ComponentNames(t)
	return diagram.Type{{Name: "component", Size: len(names), Labels: names}}
}

// momentWire returns a wire with a value for each number of a mean, and then of a covariance.
func momentWire(names []string) *diagram.Wire {
	w := &diagram.Wire{Name: "moment"}
	for _, name := range names {
		w.Labels = append(w.Labels, "mean("+name+")")
	}
	for _, first := range names {
		for _, second := range names {
			w.Labels = append(w.Labels, "cov("+first+", "+second+")")
		}
	}
	w.Size = len(w.Labels)
	return w
}

func valueOf(name string, in, out diagram.Type, numbers []float64) table.Value {
	return table.Value{Name: name, In: in, Out: out, Table: tensor.New(slices.Concat(in, out).Sizes(), numbers)}
}

func realValue(name string, item script.Item) (table.Value, error) {
	if p, ok := item.(*script.RealPoint); ok {
		return realPointValue(name, p)
	}
	return gaussianValue(name, item.(*script.Gaussians))
}

// realPointValue returns a path as a row for each step, which data loads again, and any other point as its components.
func realPointValue(name string, p *script.RealPoint) (table.Value, error) {
	switch {
	case p.IsPath() && len(p.Wires) > 1:
		steps := &diagram.Wire{Name: "step", Size: len(p.Wires)}
		for i := range p.Wires {
			steps.Labels = append(steps.Labels, strconv.Itoa(i+1))
		}
		return valueOf(name, diagram.Type{steps}, p.Wires[0].Axes(), p.Numbers), nil
	case len(p.Wires) == 0 || len(p.Wires.Finite()) > 0:
		return table.Value{}, fmt.Errorf("%s is no point on real wires alone, so it can be saved only as .json", name)
	}
	return valueOf(name, nil, componentWire(p.Wires), p.Numbers), nil
}

// gaussianValue returns a record of points as their numbers, and any other Gaussians as rows of a mean and then a
// covariance. Unless each entry is one distribution, a row starts with its weight.
func gaussianValue(name string, v *script.Gaussians) (table.Value, error) {
	if numbers, ok := v.Points(); ok {
		return valueOf(name, v.Finite(), componentWire(v.Box.Out), numbers), nil
	}
	entries, ok := v.Plain()
	if !ok {
		return table.Value{}, fmt.Errorf("%s is no sum of normal distributions, so it can be saved only as .json", name)
	}
	rows, columns, most, weighted := v.Finite(), momentWire(script.ComponentNames(v.Box.Out)), 1, false
	for _, terms := range entries {
		most, weighted = max(most, len(terms)), weighted || len(terms) != 1 || !script.IsWhole(terms[0].Weight)
	}
	if most > 1 {
		rows = append(rows, &diagram.Wire{Name: "term", Size: most})
	}
	if weighted {
		columns.Labels, columns.Size = slices.Insert(columns.Labels, 0, "weight"), columns.Size+1
	}
	var numbers []tensor.Number
	for _, terms := range entries {
		for _, t := range terms {
			if weighted {
				numbers = append(numbers, t.Weight)
			}
			for _, x := range slices.Concat(slices.Concat(t.Mean...), slices.Concat(t.Cov...)) {
				numbers = append(numbers, tensor.NumberOf(x))
			}
		}
		numbers = append(numbers, make([]tensor.Number, (most-len(terms))*columns.Size)...)
	}
	return table.Value{Name: name, In: rows, Out: diagram.Type{columns}, Table: tensor.FromNumbers(append(rows.Sizes(), columns.Size), numbers)}, nil
}

// entriesOf returns the wire that names the entries of a marginal on w.
func entriesOf(w *diagram.Wire) *diagram.Wire {
	if w.Kind != diagram.RealWire {
		return w
	}
	return momentWire(script.Components(w.Name, w))
}
