package main

// This file has the command fmt.

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"sdc/internal/formats"
	"sdc/lang"
)

type fmtCommand struct {
	Files []string `arg:"" name:"file" help:"The scripts; - is standard input."`
	Write bool     `short:"w" help:"Rewrite the files, in place of printing them."`
	List  bool     `short:"l" help:"List the files that differ, in place of printing them."`
}

func (fmtCommand) Help() string {
	return `Examples:

	sdc fmt -w agent.sd
	sdc fmt -l examples/*.sd`
}

func (c fmtCommand) Run(a *app) error {
	return a.each(c.Files, func(path string) error { return c.format(a, path) })
}

func (c fmtCommand) format(a *app, path string) error {
	file, err := a.read(path)
	if err != nil {
		return err
	}
	var formatted string
	if err := a.work(func(ctx context.Context) error {
		formatted, err = lang.Format(file)
		return cmp.Or(ctx.Err(), err)
	}); err != nil {
		return err
	}
	write := func(w io.Writer) error {
		_, err := io.WriteString(w, formatted)
		return err
	}
	switch {
	case !c.List && (!c.Write || path == "-"):
		return write(os.Stdout)
	case formatted == file.Text:
		return nil
	case c.List:
		fmt.Println(path)
	}
	if c.Write && path != "-" {
		return a.work(func(ctx context.Context) error { return formats.WriteFile(ctx, path, write) })
	}
	return nil
}
