package main

// This file has the commands infer and convert.

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"sdc/internal/formats"
	"sdc/internal/script"
	"sdc/internal/source"
)

type inferCommand struct {
	Network    string   `arg:"" help:"A network file, or a script, whose last model is taken."`
	Variables  []string `arg:"" optional:"" name:"variable" help:"The variables to ask about (default: all)."`
	Observe    []string `short:"e" sep:"none" placeholder:"VAR=VALUE" help:"Observe a variable."`
	Do         []string `sep:"none" placeholder:"VAR=VALUE" help:"Intervene on a variable."`
	Evidence   string   `placeholder:"FILE" help:"Read observations from a JSON object, or a UAI .evid file."`
	MostLikely bool     `help:"Give the best joint value of the variables, and its probability."`
	Output     string   `short:"o" placeholder:"FILE" help:"Save the answer as .csv or .json."`
}

func (inferCommand) Help() string {
	return `Examples:

	sdc infer asia.bif -e xray=yes --do smoke=no
	sdc infer asia.bif tub lung bronc -e dysp=yes --most-likely`
}

func (c inferCommand) Run(a *app) (err error) {
	question := script.Question{Variables: c.Variables, MostLikely: c.MostLikely}
	if question.Evidence, err = observations(c.Observe); err != nil {
		return err
	}
	if question.Interventions, err = observations(c.Do); err != nil {
		return err
	}
	if c.Evidence != "" {
		filed, err := formats.ReadEvidence(nil, c.Evidence)
		if err != nil {
			return err
		}
		question.Evidence = append(filed, question.Evidence...)
	}
	return a.afterNetwork(c.Network, func(ctx context.Context, session *script.Session) error {
		answer, err := session.Infer(ctx, question)
		if err != nil {
			return err
		}
		return a.deliver(ctx, answer, c.Output)
	})
}

func observations(args []string) ([]formats.Observation, error) {
	list := make([]formats.Observation, len(args))
	for i, arg := range args {
		variable, value, ok := strings.Cut(arg, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not of the form VAR=VALUE", arg)
		}
		list[i] = formats.Observation{Variable: variable, Value: value}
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
	if formats.IsNetwork(c.Input) {
		return a.work(func(ctx context.Context) error {
			network, err := formats.ReadNetwork(nil, c.Input)
			if err != nil {
				return err
			}
			return c.save(ctx, network)
		})
	}
	return a.afterNetwork(c.Input, func(ctx context.Context, session *script.Session) error {
		network, err := session.Network(ctx)
		if err != nil {
			return err
		}
		return c.save(ctx, network)
	})
}

func (c convertCommand) save(ctx context.Context, network *formats.Network) error {
	return formats.WriteFile(ctx, c.Output, func(w io.Writer) error { return formats.WriteNetwork(w, c.Output, network) })
}
