package main

// This file has the command report.

import (
	"context"
	"fmt"
	"io"

	"sdc/internal/report"
	"sdc/internal/source"
)

type reportCommand struct {
	File   string `arg:"" help:"The script; - is standard input."`
	Output string `short:"o" required:"" placeholder:"FILE" help:"The .html file to write."`
}

func (reportCommand) Help() string {
	return `Example:

	sdc report examples/weather.sd -o weather.html

The page is written even if a claim fails or the script stops at an error; it shows both.`
}

// Validate is called by the parser of the command line. It keeps a slip from overwriting the script.
func (c reportCommand) Validate() error {
	if extension := source.Extension(c.Output); c.Output != "" && extension != ".html" && extension != ".htm" {
		return fmt.Errorf("cannot write a report to %s: the name must end in .html", c.Output)
	}
	return nil
}

func (c reportCommand) Run(a *app) error {
	file, err := a.read(c.File)
	if err != nil {
		return err
	}
	return a.work(func(ctx context.Context) error {
		page := report.Run(ctx, file, a.options(), nil)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := a.save(ctx, c.Output, func(w io.Writer) error {
			_, err := io.WriteString(w, page.HTML())
			return err
		}); err != nil {
			return err
		}
		for _, failure := range page.Failures {
			a.printer.Result(failure)
		}
		return page.Err
	})
}
