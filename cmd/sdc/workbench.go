package main

// This file has the commands doc, repl and lsp.

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"sdc/internal/lsp"
	"sdc/internal/manual"
	"sdc/internal/present"
	"sdc/internal/repl"
)

type docCommand struct {
	Name string `arg:"" optional:"" completes:"names" help:"A built-in or standard name. Without one, all are listed."`
}

func (docCommand) Help() string {
	return `Examples:

	sdc doc pearl
	sdc doc`
}

func (c docCommand) Run(*app) error {
	text := manual.Index()
	if c.Name != "" {
		entry, err := manual.Lookup(c.Name)
		if err != nil {
			return err
		}
		text = manual.Text(entry.Heading, entry.Description())
	}
	_, err := os.Stdout.WriteString(text)
	return err
}

type replCommand struct {
	File string `arg:"" optional:"" help:"A script to run first."`
}

func (replCommand) Help() string {
	return `Examples:

	sdc repl examples/weather.sd
	echo 'prior ; looks' | sdc repl examples/weather.sd`
}

func atTerminal() bool { return present.IsTerminal(os.Stdin) && present.IsTerminal(os.Stdout) }

func (c replCommand) Run(a *app) error {
	if len(a.Set) > 0 && c.File == "" {
		return errors.New("--set needs a script that declares the const")
	}
	r := &repl.REPL{Printer: a.printer, Out: os.Stdout, Guard: guard, Options: a.options()}
	if a.JSON {
		r.Out = os.Stderr
	}
	if !atTerminal() {
		var done func()
		r.Whole, done = interruptible()
		defer done()
	}
	if c.File != "" {
		r.Load(c.File)
	}
	if r.Whole == nil {
		err := r.Terminal()
		a.printer = newApp(a.flags).printer // a claim that failed at the prompt is no failure of the command
		return err
	}
	if err := cmp.Or(r.Pipe(os.Stdin), r.Whole.Err()); err != nil || !r.Failed() {
		return err
	}
	return errReported
}

type lspCommand struct {
	Stdio bool `hidden:"" help:"Has no effect. Some editors pass it."`
}

func (lspCommand) Run(a *app) error {
	options := a.options()
	options.Set, options.Progress, options.Open, options.Notice = nil, nil, nil, nil
	return lsp.Serve(context.Background(), struct {
		io.ReadCloser
		io.Writer
	}{os.Stdin, os.Stdout}, options)
}
