package main

// This file has the command serve.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"sdc/internal/serve"
	"sdc/internal/source"
)

type serveCommand struct {
	Folder  string        `arg:"" optional:"" type:"existingdir" help:"The folder whose files scripts may read. Without one, they read none."`
	Port    uint16        `default:"7341" help:"The port on 127.0.0.1; 0 is any free one."`
	Timeout time.Duration `default:"10s" help:"The most time for one run."`
	Worker  bool          `hidden:"" help:"Be the process of one run."`
}

func (serveCommand) Help() string {
	return `Here --memory limits the whole of one run, and its default is 1GB.

Examples:

	sdc serve
	sdc serve my-models --port 8000 --timeout 1m`
}

func (c serveCommand) Run(a *app) error {
	const defaultMemory = 1e9
	switch {
	case c.Worker:
		return serve.Work(os.Stdin, os.Stdout)
	case c.Timeout <= 0:
		return errors.New("--timeout must be more than 0")
	case len(a.Set) > 0:
		return errors.New("serve takes no --set: change the const in the editor")
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if c.Folder != "" { // the command line has made it absolute
		if c.Folder, err = filepath.EvalSymlinks(c.Folder); err != nil {
			return err
		}
	}
	listener, address, err := serve.Listen(c.Port)
	if err != nil {
		return source.Place{}.Errorf("%v", err).WithHint("--port chooses another port")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Printf("The playground is at %s (Ctrl-C stops it)\n", address)
	options := a.options()
	return serve.Serve(ctx, listener, serve.Settings{
		Folder: c.Folder, Time: c.Timeout, Memory: cmp.Or(options.Memory, defaultMemory),
		Seed: options.Seed, Work: options.Work, Threads: options.Threads,
	}, []string{self, "serve", "--worker"})
}
