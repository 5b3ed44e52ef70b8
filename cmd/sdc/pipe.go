package main

// This file has the command pipe.

import (
	"os"

	"sdc/internal/pipe"
)

type pipeCommand struct{}

func (pipeCommand) Run(*app) error { return pipe.Serve(os.Stdin, os.Stdout) }
