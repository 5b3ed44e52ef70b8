package main

// This file has the command eval.

import (
	"context"
	"strings"

	"sdc/internal/script"
)

type evalCommand struct {
	File   string   `arg:"" help:"The script; - is standard input."`
	Exprs  []string `arg:"" name:"expr" help:"The expressions."`
	Output string   `short:"o" placeholder:"FILE" help:"Save as .npy, .csv or .json; several values side by side in .csv, or named in .npz."`
}

func (evalCommand) Help() string {
	return `Examples:

	sdc eval examples/weather.sd 'prior ; looks'
	sdc eval examples/weather.sd 'inverse(looks, prior)' -o inverse.csv
	sdc eval examples/weather.sd prior looks -o tables.npz`
}

func (c evalCommand) Run(a *app) error {
	return a.after(c.File, func(ctx context.Context, session *script.Session) error {
		results := make([]result, len(c.Exprs))
		for i, text := range c.Exprs {
			item, err := session.Eval(ctx, expression(text))
			if err != nil {
				return err
			}
			results[i] = result{strings.TrimSpace(text), item}
		}
		return a.deliverAll(ctx, results, c.Output)
	})
}
