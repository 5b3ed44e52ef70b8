package main

// This file prints results, or saves them in the file that -o names.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/table"
	"sdc/internal/present"
	"sdc/internal/script"
	"sdc/internal/source"
)

// A result is an item, and the expression that gave it.
type result struct {
	name string
	item script.Item
}

// deliver prints an item or, given a path, saves it.
func (a *app) deliver(ctx context.Context, item script.Item, path string) error {
	return a.deliverAll(ctx, []result{{"value", item}}, path)
}

func (a *app) deliverAll(ctx context.Context, results []result, path string) error {
	if path != "" {
		for _, r := range results {
			if how := script.ApproximationOf(r.item); how.Approximate() && source.Extension(path) != ".json" {
				a.printer.Notice(fmt.Sprintf("what is saved in %s is %s", path, how))
			}
		}
		return a.save(ctx, path, func(w io.Writer) error { return saveResults(w, path, results) })
	}
	for _, r := range results {
		if len(results) == 1 || a.JSON {
			a.printer.Item(r.item)
		} else {
			a.printer.Result(script.Result{Printed: []script.Item{script.Text(r.name), r.item}})
		}
	}
	return nil
}

func saveResults(w io.Writer, path string, results []result) error {
	if source.Extension(path) == ".json" {
		for _, r := range results {
			if err := present.WriteJSON(w, r.item); err != nil {
				return err
			}
		}
		return nil
	}
	var values []table.Value
	for _, r := range results {
		switch item := r.item.(type) {
		case *script.Value:
			values = append(values, table.Value{Name: r.name, In: item.In, Out: item.Out, Table: item.Table})
		case *script.Point:
			values = append(values, table.Value{Name: r.name, Out: item.Wires, Positions: item.Positions})
		case *script.Explanation:
			values = append(values, table.Value{Name: r.name, Out: item.Wires, Positions: item.Positions})
		case *script.RealPoint, *script.Gaussians:
			value, err := realValue(r.name, item)
			if err != nil {
				return err
			}
			values = append(values, value)
		case *script.Fit:
			values = append(values, estimates(item)...)
		case *script.Marginals:
			if len(results) > 1 {
				return errors.New("marginals are saved in a file of their own, or with other values as .json")
			}
			return saveMarginals(w, path, item)
		default:
			return fmt.Errorf("%s can be saved only as .json", r.name)
		}
	}
	return table.SaveValues(w, path, values)
}

// estimates returns the columns estimate and se of a fit, with a row for each entry of each param.
func estimates(fit *script.Fit) []table.Value {
	entries := &diagram.Wire{Name: "param"}
	var found, standardErrors []float64
	for _, e := range fit.Estimates {
		for i := range e.Values {
			entries.Labels = append(entries.Labels, e.EntryName(i))
		}
		found, standardErrors = append(found, e.Values...), append(standardErrors, e.Errors...)
	}
	entries.Size = len(found)
	column := func(name string, numbers []float64) table.Value {
		return table.Value{Name: name, In: diagram.Type{entries}, Table: tensor.New([]int{entries.Size}, numbers)}
	}
	if slices.ContainsFunc(standardErrors, math.IsNaN) { // the fit was too large for them
		return []table.Value{column("estimate", found)}
	}
	return []table.Value{column("estimate", found), column("se", standardErrors)}
}

func saveMarginals(w io.Writer, path string, m *script.Marginals) error {
	if source.Extension(path) == ".npy" {
		if rows := m.Stacked(); rows != nil {
			return table.SaveTable(w, path, diagram.Type{{Name: "variable", Size: m.Len()}}, diagram.Type{entriesOf(m.Wire(0))}, rows)
		}
	}
	var remarks []table.Remark
	if how := m.Approximation; how.Approximate() {
		remarks = []table.Remark{{Name: "approximate", Text: "true"}, {Name: "cuts", Text: fmt.Sprint(how.Cuts)}, {Name: "converged", Text: fmt.Sprint(how.Converged)}}
	}
	entries := map[*diagram.Wire]*diagram.Wire{}
	heading := "probability"
	if m.Continuous() {
		heading = "number"
	}
	return table.SaveStates(w, path, heading, m.Len(), func(i int) table.State {
		v := m.At(i)
		if entries[v.Wire] == nil {
			entries[v.Wire] = entriesOf(v.Wire)
		}
		return table.State{Name: v.Name, Wire: entries[v.Wire], Table: v.Table}
	}, remarks...)
}
