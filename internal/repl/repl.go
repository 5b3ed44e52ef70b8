// Package repl reads entries at a prompt or from a pipe, and runs each in one session.
package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"sdc/internal/present"
	"sdc/internal/script"
	"sdc/internal/source"
	"sdc/lang"
	"sdc/typecheck"
)

// A REPL is a session, and where it writes.
type REPL struct {
	// Printer takes results and errors, and Out the answers to commands.
	Printer *present.Printer
	Out     io.Writer
	// Guard runs each entry, and turns a fault in sdc itself into an error.
	Guard   func(func() error) error
	Options script.Options
	// Whole, if not nil, cancels the whole session, as suits a pipe. Otherwise Ctrl-C stops one entry.
	Whole context.Context

	session *script.Session
	// read has the files that the session has read, as they were then.
	read source.Changes
	// pending has the lines of an entry that is not complete yet.
	pending strings.Builder
	scanned lang.Entry
	entries int
	// observe, while it is set, is told what the checker finds.
	observe func(typecheck.Fact)
	failed  bool
}

var (
	errQuit = errors.New("quit")
	// errAbandoned is Ctrl-C at the prompt.
	errAbandoned = errors.New("abandoned")
)

// Load runs a script in the session, and reports its errors.
func (r *REPL) Load(path string) {
	r.attempt(func(ctx context.Context) error { return r.load(ctx, path) })
}

// Failed reports whether some entry had an error.
func (r *REPL) Failed() bool { return r.failed }

func (r *REPL) current() *script.Session {
	if r.session == nil {
		options := r.Options
		options.Observe = func(f typecheck.Fact) {
			if r.observe != nil {
				r.observe(f)
			}
		}
		r.read = source.Changes{}
		options.Open = r.read.Open
		r.session = script.NewSession(options)
	}
	return r.session
}

// loop runs entries until the lines end. It gives each entry to remember first.
func (r *REPL) loop(next func() (string, error), remember func(entry string)) error {
	for {
		line, err := next()
		ended := errors.Is(err, io.EOF)
		switch {
		case errors.Is(err, errAbandoned):
			r.takePending()
			continue
		case err != nil && !ended:
			return err
		}
		r.pending.WriteString(line + "\n")
		if !ended && r.needsMore() {
			continue
		}
		if entry := r.takePending(); entry != "" {
			remember(entry)
			r.entries++
			ended = r.attempt(func(ctx context.Context) error { return r.enter(ctx, entry) }) || ended
		}
		if ended {
			return nil
		}
	}
}

func (r *REPL) takePending() string {
	entry := r.pending.String()
	r.pending.Reset()
	r.scanned = lang.Entry{}
	return strings.TrimRight(entry, " \t\r\n")
}

func (r *REPL) needsMore() bool {
	if name, argument, ok := cutCommand(r.pending.String()); ok {
		c, err := commandNamed(name)
		return err == nil && c.argument == anExpression && argument != "" && new(lang.Entry).Incomplete(argument)
	}
	return r.scanned.Incomplete(r.pending.String())
}

// attempt does some work that Ctrl-C stops, and reports its error. It returns true to end the session.
func (r *REPL) attempt(work func(context.Context) error) (quit bool) {
	ctx := r.Whole
	if ctx == nil {
		var stop func()
		ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
	}
	done := r.Printer.Working()
	err := r.Guard(func() error { return work(ctx) })
	done()
	switch {
	case errors.Is(err, errQuit), r.Whole != nil && ctx.Err() != nil:
		return true
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	if err != nil {
		r.failed = true
		r.Printer.Error(err)
	}
	return r.Printer.Err() != nil
}

func (r *REPL) enter(ctx context.Context, entry string) error {
	if r.read.Any() {
		r.session.ForgetFiles()
	}
	if name, argument, ok := cutCommand(entry); ok {
		return r.command(ctx, name, argument)
	}
	program, err := r.current().LoadEntry(ctx, r.file(entry))
	if err != nil {
		return err
	}
	return r.current().Run(ctx, program, r.Printer.Result)
}

func (r *REPL) file(text string) *source.File {
	return &source.File{Name: fmt.Sprintf("<entry %d>", r.entries), Text: text}
}
