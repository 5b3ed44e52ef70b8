package main

// This file has the commands infer and convert.

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"sdc/internal/formats/network"
	"sdc/internal/infer"
	"sdc/internal/script"
	"sdc/internal/source"
)

type inferCommand struct {
	Network     string   `arg:"" help:"A network file, or a script, whose last model is taken."`
	Variables   []string `arg:"" optional:"" name:"variable" help:"The variables to ask about (default: all)."`
	Observe     []string `short:"e" sep:"none" placeholder:"VAR=VALUE" help:"Observe a variable."`
	Do          []string `sep:"none" placeholder:"VAR=VALUE" help:"Intervene on a variable."`
	Evidence    string   `placeholder:"FILE" help:"Read observations from a JSON object, or a UAI .evid file."`
	MostLikely  bool     `help:"Give the best joint value of the variables, and its probability."`
	Approximate bool     `help:"Cut wires and pass messages, if the network is too wide for an exact answer."`
	Output      string   `short:"o" placeholder:"FILE" help:"Save the answer as .csv or .json."`
}

func (inferCommand) Help() string {
	return `Examples:

	sdc infer asia.bif -e xray=yes --do smoke=no
	sdc infer asia.bif tub lung bronc -e dysp=yes --most-likely
	sdc infer smoking.dagitty cancer --do smoking    (a graph without tables gives a formula)`
}

func (c inferCommand) Run(a *app) (err error) {
	if isGraphFile(c.Network) {
		return a.work(func(ctx context.Context) error { return c.identify(ctx, a) })
	}
	question := infer.Question{Variables: c.Variables, MostLikely: c.MostLikely, Approximate: c.Approximate}
	if question.Evidence, err = a.evidence(c.Evidence, c.Observe); err != nil {
		return err
	}
	if question.Interventions, err = observations(c.Do); err != nil {
		return err
	}
	return a.afterNetwork(c.Network, func(ctx context.Context, session *script.Session) error {
		answer, err := infer.Ask(ctx, session, question)
		if err != nil {
			return err
		}
		return a.deliver(ctx, answer, c.Output)
	})
}

// evidence returns the observations in a file, if its path is not "", and then those that were typed.
func (a *app) evidence(path string, args []string) ([]network.Observation, error) {
	typed, err := observations(args)
	if err != nil || path == "" {
		return typed, err
	}
	filed, err := network.ReadEvidence(a.inputs.open, path)
	return append(filed, typed...), err
}

func observations(args []string) ([]network.Observation, error) {
	list := make([]network.Observation, len(args))
	for i, arg := range args {
		variable, value, ok := strings.Cut(arg, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not of the form VAR=VALUE", arg)
		}
		list[i] = network.Observation{Variable: variable, Value: value}
	}
	return list, nil
}

// afterNetwork loads a network, or runs the declarations of a script, and then use.
func (a *app) afterNetwork(path string, use func(context.Context, *script.Session) error) error {
	if path == "-" || source.Extension(path) == ".sd" {
		return a.after(path, use)
	}
	return a.work(func(ctx context.Context) error {
		session := script.NewSession(a.options())
		program, err := session.LoadNetwork(ctx, path)
		if a.loaded = time.Now(); err != nil {
			return err
		}
		if err := session.Run(ctx, program, nil); err != nil {
			return err
		}
		return use(ctx, session)
	})
}

type convertCommand struct {
	Input  string `arg:"" help:"A network file, or a script, whose last model is taken."`
	Output string `short:"o" required:"" placeholder:"FILE" help:"The file to write: .bif, .xml, .net, .uai, .dot or .sd."`
}

func (convertCommand) Help() string {
	return `Examples:

	sdc convert asia.bif -o asia.sd
	sdc convert examples/asia.sd -o asia.net`
}

func (c convertCommand) Run(a *app) error {
	if network.IsFile(c.Input) {
		return a.work(func(ctx context.Context) error {
			n, err := a.readNetwork(c.Input)
			if err != nil {
				return err
			}
			return c.save(ctx, a, n)
		})
	}
	return a.afterNetwork(c.Input, func(ctx context.Context, session *script.Session) error {
		n, err := infer.Network(ctx, session)
		if err != nil {
			return err
		}
		return c.save(ctx, a, n)
	})
}

func (c convertCommand) save(ctx context.Context, a *app, n *network.Network) error {
	return a.save(ctx, c.Output, func(w io.Writer) error { return network.Write(w, c.Output, n) })
}
