package main

// This file has the command export.

import (
	"context"
	"io"

	"sdc/internal/formats/table"
	"sdc/internal/script"
)

type exportCommand struct {
	File   string `arg:"" help:"The script; - is standard input."`
	Expr   string `arg:"" help:"The expression."`
	Output string `short:"o" required:"" placeholder:"FILE" help:"The .npz file to write."`
}

func (exportCommand) Help() string {
	return `The contraction is sliced until each slice fits in --memory.

Example:

	sdc export examples/lattice.sd corners --memory 100kB -o lattice.npz`
}

func (c exportCommand) Run(a *app) error {
	return a.after(c.File, func(ctx context.Context, session *script.Session) error {
		contraction, err := session.Export(ctx, expression(c.Expr))
		if err != nil {
			return err
		}
		return a.save(ctx, c.Output, func(w io.Writer) error { return table.SaveContraction(w, c.Output, contraction) })
	})
}
