package main

// This file has the command decide.

import (
	"context"
	"time"

	"sdc/internal/decide"
	"sdc/internal/source"
)

type decideCommand struct {
	Network  string   `arg:"" help:"An influence diagram: a .xdsl, .net, .dne or .bifxml file."`
	Observe  []string `short:"e" sep:"none" placeholder:"VAR=VALUE" help:"Observe a variable from the start, or fix a decision."`
	Evidence string   `placeholder:"FILE" help:"Read observations from a JSON object."`
}

func (decideCommand) Help() string {
	return `Examples:

	sdc decide examples/picnic.net
	sdc decide examples/picnic.net -e Ask=no`
}

func (c decideCommand) Run(a *app) error {
	if source.Extension(c.Network) == ".sd" {
		return source.Place{}.Errorf("a script marks no decisions or utilities").
			WithHint("give the influence diagram's own file; a script that was converted from one prints its policies when it is run")
	}
	evidence, err := a.evidence(c.Evidence, c.Observe)
	if err != nil {
		return err
	}
	return a.work(func(ctx context.Context) error {
		n, err := a.readNetwork(c.Network)
		if a.loaded = time.Now(); err != nil {
			return err
		}
		strategy, err := decide.Solve(ctx, n, evidence, a.options())
		if err == nil {
			a.printer.Strategy(strategy)
		}
		return err
	})
}
