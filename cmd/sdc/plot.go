package main

// This file has the command plot.

import (
	"cmp"
	"context"

	"sdc/internal/plot"
	"sdc/internal/script"
)

type plotCommand struct {
	File   string    `arg:"" help:"The script; - is standard input."`
	Expr   string    `arg:"" help:"A state, a channel, a record or marginals."`
	Output string    `short:"o" placeholder:"FILE" help:"Write .svg, .png, .pdf, .tikz or .tex, in place of plotting in the terminal."`
	Kind   plot.Kind `enum:"auto,bars,lines,heat" default:"auto" help:"The kind of chart: auto, bars, lines or heat."`
}

func (plotCommand) Help() string {
	return `Examples:

	sdc plot examples/weather.sd posterior
	sdc plot examples/weather.sd looks -o looks.png`
}

// Validate is called by the parser of the command line.
func (c plotCommand) Validate() error { return checkPicturePath(c.Output) }

func (c plotCommand) Run(a *app) error {
	return a.after(c.File, func(ctx context.Context, session *script.Session) error {
		item, err := session.Eval(ctx, expression(c.Expr))
		if err != nil {
			return err
		}
		p, err := plot.Of(item, c.Kind)
		if err != nil {
			return err
		}
		if c.Output != "" {
			return a.savePicture(ctx, c.Output, p.Figure())
		}
		a.showPicture(p.Text(cmp.Or(terminalWidth(), 80)))
		return nil
	})
}
