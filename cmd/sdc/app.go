package main

// This file has what the commands share: the flags, and running a script under them.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"sdc/eval/ir"
	"sdc/internal/present"
	"sdc/internal/script"
	"sdc/internal/source"
)

type flags struct {
	Set     map[string]string `mapsep:"none" placeholder:"NAME=VALUE" help:"Override a const, or the start of a param."`
	Seed    int64             `placeholder:"N" help:"The seed of everything random (default 0)."`
	JSON    bool              `name:"json" help:"Write one JSON object a line."`
	Stats   bool              `help:"End with the time taken to load and to run."`
	Explain bool              `help:"List the steps of each proof."`
	IR      bool              `name:"ir" hidden:"" help:"Write the instructions of each statement to standard error."`
	Memory  size              `placeholder:"SIZE" help:"The most for a result or a contraction, as in 500MB (default: half of what the process may use)."`
	Work    float64           `placeholder:"N" help:"The most operations in one plan (default 1e13)."`
	Threads int               `placeholder:"N" help:"How many threads to use (default: one for each core)."`
}

// Validate is called by the parser of the command line.
func (f *flags) Validate() error {
	if f.Threads < 0 || f.Work < 0 || math.IsNaN(f.Work) {
		return errors.New("--threads and --work cannot be negative")
	}
	return nil
}

// A size is a number of bytes.
type size int64

func (s *size) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	if err != nil || bytes == 0 || bytes > math.MaxInt64 {
		return fmt.Errorf("%q is not a size such as 500MB or 2GiB", text)
	}
	*s = size(bytes)
	return nil
}

// An app is one run of the command.
type app struct {
	flags
	printer *present.Printer
	inputs  inputs
	started time.Time
	// loaded is when reading and checking ended.
	loaded time.Time
}

func newApp(f flags) *app {
	return &app{flags: f, printer: present.New(os.Stdout, os.Stderr, f.JSON), started: time.Now()}
}

func (a *app) elapsed() (load, run time.Duration) {
	if a.loaded.IsZero() {
		return time.Since(a.started), 0
	}
	return a.loaded.Sub(a.started), time.Since(a.loaded)
}

// options returns what the flags ask of a session.
func (a *app) options() script.Options {
	const mostThreadsPerCore = 8
	options := script.Options{
		Set: a.Set, Seed: uint64(a.Seed), Explain: a.Explain, Progress: a.printer.Progress,
		Open: a.inputs.open, Notice: a.printer.Notice,
		Memory: int64(a.Memory), Work: a.Work, Threads: min(a.Threads, mostThreadsPerCore*runtime.NumCPU()),
	}
	if a.IR {
		options.Compiled = func(f *ir.Func) { fmt.Fprint(os.Stderr, f) }
	}
	return options
}

// work runs do, showing progress if it takes long. Ctrl-C cancels it.
func (a *app) work(do func(ctx context.Context) error) error {
	ctx, done := interruptible()
	defer done()
	defer a.printer.Working()()
	return do(ctx)
}

// expression returns an argument as a text of its own.
func expression(text string) *source.File {
	return &source.File{Name: "<expression>", Text: strings.TrimSpace(text)}
}

// runScript runs a script, and gives its results to show.
func (a *app) runScript(ctx context.Context, file *source.File, options script.Options, show func(script.Result)) (*script.Session, error) {
	session := script.NewSession(options)
	program, err := session.Load(ctx, file)
	if a.loaded = time.Now(); err != nil {
		return nil, err
	}
	return session, session.Run(ctx, program, show)
}

// after runs the declarations of a script, and then use.
func (a *app) after(path string, use func(context.Context, *script.Session) error) error {
	file, err := a.read(path)
	if err != nil {
		return err
	}
	return a.work(func(ctx context.Context) error {
		options := a.options()
		options.Quiet = true
		session, err := a.runScript(ctx, file, options, nil)
		if err != nil {
			return err
		}
		return use(ctx, session)
	})
}

// each runs do on every file, and reports its errors as they come.
func (a *app) each(paths []string, do func(path string) error) (result error) {
	for _, path := range paths {
		err := do(path)
		if errors.Is(err, context.Canceled) {
			return err
		}
		if err != nil {
			a.printer.Error(err)
			result = errReported
		}
	}
	return result
}
