package sdc

// This file runs statements in a session, as a notebook does.

import (
	"context"

	"sdc/internal/report"
	"sdc/internal/script"
	"sdc/internal/source"
)

// An Entry is some statements for a session. They see what it has declared, and may declare a name again.
// A bare expression prints.
type Entry struct {
	// Name appears in errors, and files are found relative to it.
	Name, Text string
	// Inputs replace what the entry declares. The seed, the limits and Notice stay those of the session.
	Inputs Inputs
}

func (e Entry) file() *source.File { return &source.File{Name: e.Name, Text: e.Text} }

// Exec runs an entry, and gives show what it prints, and the verdict of each claim. If show is nil, those statements
// are skipped. Show must not use the session. After an error, the session keeps what the statements before it have declared.
func (s *Session) Exec(ctx context.Context, entry Entry, show func(Result)) error {
	return s.run(ctx, entry.Inputs, show, func(session *script.Session) (*script.Program, error) {
		return session.LoadEntry(ctx, entry.file())
	})
}

func (s *Session) run(ctx context.Context, inputs Inputs, show func(Result), load func(*script.Session) (*script.Program, error)) error {
	return s.prepared(ctx, inputs, script.Options{Quiet: show == nil}, func(session *script.Session) error {
		program, err := load(session)
		if err != nil {
			return err
		}
		return session.Run(ctx, program, func(r script.Result) {
			for _, result := range resultsOf(r) {
				show(result)
			}
		})
	})
}

// Report is Exec for people. It returns HTML with the pictures, tables and plots that `sdc report` would show,
// also of what ran before an error.
func (s *Session) Report(ctx context.Context, entry Entry) (html string, err error) {
	err = s.prepared(ctx, entry.Inputs, script.Options{Trace: true}, func(session *script.Session) (err error) {
		html, err = report.Entry(ctx, session, entry.file())
		return err
	})
	return html, err
}

// prepared runs some work alone, with some inputs, and as quietly as mode says.
func (s *Session) prepared(ctx context.Context, inputs Inputs, mode script.Options, work func(*script.Session) error) error {
	return s.alone(ctx, func(session *script.Session) error {
		options, err := inputs.values()
		if err != nil {
			return err
		}
		options.Quiet, options.Trace = mode.Quiet, mode.Trace
		if s.read.Any() {
			session.ForgetFiles()
		}
		session.Prepare(options)
		defer session.Prepare(script.Options{Quiet: true})
		return work(session)
	})
}
