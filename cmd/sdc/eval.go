package main

// This file has the command eval.

import (
	"context"
	"errors"
	"io"

	"sdc/diagram"
	"sdc/internal/formats"
	"sdc/internal/present"
	"sdc/internal/script"
	"sdc/internal/source"
)

type evalCommand struct {
	File   string `arg:"" help:"The script; - is standard input."`
	Expr   string `arg:"" help:"The expression."`
	Output string `short:"o" placeholder:"FILE" help:"Save the value as .npy, .csv or .json."`
}

func (evalCommand) Help() string {
	return `Examples:

	sdc eval examples/weather.sd 'prior ; looks'
	sdc eval examples/weather.sd 'inverse(looks, prior)' -o inverse.csv`
}

func (c evalCommand) Run(a *app) error {
	return a.after(c.File, func(ctx context.Context, session *script.Session) error {
		item, err := session.Eval(ctx, expression(c.Expr))
		if err != nil {
			return err
		}
		return a.deliver(ctx, item, c.Output)
	})
}

// deliver prints an item or, given a path, saves it.
func (a *app) deliver(ctx context.Context, item script.Item, path string) error {
	if path == "" {
		a.printer.Item(item)
		return nil
	}
	return formats.WriteFile(ctx, path, func(w io.Writer) error {
		if v, ok := item.(*script.Value); ok {
			return formats.SaveTable(w, path, v.In, v.Out, v.Table)
		}
		if source.Extension(path) == ".json" {
			return present.WriteJSON(w, item)
		}
		switch item := item.(type) {
		case *script.Point:
			return formats.SavePoint(w, path, item.Wires, item.Positions)
		case *script.Explanation:
			return formats.SavePoint(w, path, item.Wires, item.Positions)
		case *script.Marginals:
			return saveMarginals(w, path, item)
		}
		return errors.New("a string can be saved only as .json")
	})
}

func saveMarginals(w io.Writer, path string, m *script.Marginals) error {
	if source.Extension(path) == ".npy" {
		if rows := m.Stacked(); rows != nil {
			return formats.SaveTable(w, path, diagram.Type{{Name: "variable", Size: m.Len()}}, diagram.Type{m.Wire(0)}, rows)
		}
	}
	return formats.SaveStates(w, path, m.Len(), func(i int) formats.State { return formats.State(m.At(i)) })
}
