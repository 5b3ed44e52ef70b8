package main

// This file has the commands run and vet.

import (
	"context"

	"sdc/internal/script"
)

type runCommand struct {
	File  string `arg:"" help:"The script; - is standard input."`
	Watch bool   `help:"Run it again whenever it, or a file that it reads, is saved."`
}

func (runCommand) Help() string {
	return `Examples:

	sdc examples/weather.sd
	sdc run agent.sd --set T=1000 --seed 7 --json`
}

func (c runCommand) Run(a *app) error {
	if c.Watch {
		return a.watch(c.File)
	}
	file, err := a.read(c.File)
	if err != nil {
		return err
	}
	defer a.printer.Summary()
	return a.work(func(ctx context.Context) error {
		_, err := a.runScript(ctx, file, a.options(), a.printer.Result)
		return err
	})
}

type vetCommand struct {
	Files []string `arg:"" name:"file" help:"The scripts; - is standard input."`
}

func (c vetCommand) Run(a *app) error {
	return a.each(c.Files, func(path string) error {
		file, err := a.read(path)
		if err != nil {
			return err
		}
		return a.work(func(ctx context.Context) error {
			_, err := script.NewSession(a.options()).Load(ctx, file)
			return err
		})
	})
}
