package script

// This file runs statements.

import (
	"context"
	"errors"

	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A runner runs one program, or one expression.
type runner struct {
	*Session
	ctx     context.Context
	present func(Result)
	// quiet skips what only shows something, and trace shows declarations too.
	quiet, trace bool

	running *typed.Stmt
	// variants has the expansions of the statements in the present loop. It is nil outside one.
	variants map[variantKey][]*prepared
	// spent has the expansions that end with the present statement.
	spent   []*prepared
	records map[*typed.Record]*recording
}

func (s *Session) newRunner(ctx context.Context, present func(Result)) *runner {
	return &runner{Session: s, ctx: ctx, present: present, quiet: s.options.Quiet, trace: s.options.Trace}
}

var errBreak = errors.New("break")

// placed gives a place to an error that has none.
func (r *runner) placed(err error, at source.Place) error {
	if err == nil || errors.Is(err, errBreak) {
		return err
	}
	if r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	return source.List(err, at)
}

func (r *runner) progress(done, total int) error {
	if r.options.Progress != nil {
		r.options.Progress(float64(done), float64(total))
	}
	return r.ctx.Err()
}

func (r *runner) block(stmts []typed.Stmt) error {
	for i := range stmts {
		if err := r.stmt(&stmts[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) stmt(s *typed.Stmt) error {
	r.running = s
	err := r.act(s)
	for _, p := range r.spent {
		r.release(p)
	}
	if r.spent = nil; err == nil && r.variants == nil {
		err = r.ctx.Err()
	}
	return r.placed(err, s.Place)
}

func (r *runner) act(s *typed.Stmt) error {
	switch a := s.Action.(type) {
	case *typed.Let:
		return r.let(a)
	case *typed.Set:
		return r.set(a)
	case *typed.Keep:
		return r.keep(a)
	case *typed.Require:
		_, err := r.prepare(computing, a.Record)
		return err
	case *typed.For:
		return r.loop(a)
	case *typed.If:
		holds, err := r.test(a.Test)
		switch {
		case err != nil:
			return err
		case holds:
			return r.block(a.Then)
		}
		return r.block(a.Else)
	case *typed.Break:
		return errBreak
	case *typed.Use:
		return r.use(a.Module)
	case *typed.Rule:
		return r.rule(a)
	case *typed.Prove:
		return r.prove(a)
	}
	if r.quiet {
		return nil
	}
	switch a := s.Action.(type) {
	case *typed.Print:
		return r.print(a)
	case *typed.Check:
		return r.check(a)
	default:
		return r.simplify(a.(*typed.Simplify))
	}
}

func (r *runner) show(result Result) {
	result.Place = r.running.Place
	r.present(result)
}

func (r *runner) let(a *typed.Let) error {
	p, err := r.prepare(keeping, a.Value)
	if err != nil {
		return err
	}
	a.Symbol.Diagram = p.Diagrams[0]
	r.declared(a.Symbol)
	return nil
}

// declared traces a symbol, with its table if it is a box.
func (r *runner) declared(symbol *typed.Symbol) {
	if !r.trace {
		return
	}
	d := symbol.Diagram
	result := &Declared{Name: symbol.Name, Sides: []*diagram.Diagram{d}}
	if d.Op == diagram.OpBox && r.slots[d.Box] != nil && r.slots[d.Box].table != nil {
		result.Value = &Value{In: d.In, Out: d.Out, Table: r.slots[d.Box].table, Diagram: d}
	}
	r.show(Result{Declared: result})
}

// use runs a file once, without what only shows something.
func (r *runner) use(m *typed.Module) error {
	if r.modules[m] {
		return nil
	}
	for _, t := range m.Tables {
		r.slots[t.Box] = &slot{table: t.Value}
	}
	inner := &runner{Session: r.Session, ctx: r.ctx, quiet: true}
	err := inner.block(m.Stmts)
	r.modules[m] = err == nil
	return err
}
