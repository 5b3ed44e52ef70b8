package script

// This file runs minimise.

import (
	"errors"
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"sdc/diagram/expand"
	"sdc/eval/ir"
	"sdc/eval/ir/gradient"
	"sdc/eval/tensor"
	"sdc/internal/fit"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

func (c *compiler) minimise(a *typed.Minimise) error {
	if c.depth > 0 {
		return errIrregular
	}
	problem, err := c.problem(a)
	if err != nil {
		return err
	}
	if c.rehearsing {
		c.ahead.start(a, problem)
		return nil
	}
	result, err := c.solve(a, problem)
	if errors.Is(err, fit.ErrMemory) {
		return source.Place{}.Errorf("a search among so many numbers is larger than the memory limit of %s", humanize.Bytes(uint64(c.options.Memory))).
			WithHint("--memory raises the limit")
	} else if err != nil {
		return err
	}
	for i, table := range split(a.Params, result.X) {
		c.assign(a.Params[i], layoutOf(a.Params[i], nil), []*ir.Value{ir.Const(table)})
	}
	found := &fitted{Result: result, params: a.Params, others: map[*typed.Symbol]*expand.Binding{}}
	for param := range c.starts {
		found.others[param] = c.lookup(param)
	}
	if c.reportTroubles(found, fit.OnBound, fit.RunsOff, fit.NotPinned); !found.Converged {
		c.noticef("the search did not converge")
	}
	if a.Fit != nil {
		c.fits[a.Fit] = found
	}
	return nil
}

// A problem is a fit that is ready to be solved, on any goroutine.
type problem struct {
	fit.Problem
	objective objective
}

// problem compiles the objective of a fit.
func (c *compiler) problem(a *typed.Minimise) (p problem, err error) {
	o, err := c.objective(dependence{of: a.Objective, params: a.Params, scope: c.scope})
	if err != nil {
		return p, err
	}
	p = problem{fit.Problem{Objective: o.at, Starts: a.Starts, Seed: c.options.Seed, Threads: c.options.Threads, Memory: c.options.Memory}, o}
	depends := gradient.Depends(o.f)
	for i, param := range a.Params {
		if !depends[i] {
			return p, source.Place{}.Errorf("this does not depend on %s, so nothing decides its value", param.Name).
				WithHint("take " + param.Name + " out of the list after over")
		}
		p.Params = append(p.Params, searched(param, c.starts[param]))
	}
	return p, nil
}

// solve waits for a fit that was started early, or else does it now. Inside a loop, the progress that is shown is the loop's.
func (c *compiler) solve(a *typed.Minimise, p problem) (*fit.Result, error) {
	early := c.ahead.take(a, p)
	if early == nil {
		c.show(p.objective)
		p.Progress = c.progress()
		return fit.Minimise(c.ctx, p.Problem)
	}
	const betweenReports = 100 * time.Millisecond
	for report := c.progress(); ; {
		select {
		case <-early.done:
			return early.result, early.err
		case <-time.After(betweenReports):
			report(math.Float64frombits(early.share.Load()), 1)
		}
	}
}

// searched describes a param to the search.
func searched(param *typed.Symbol, start *tensor.Table) fit.Param {
	box := param.Declared
	p := fit.Param{Low: 0, High: math.Inf(1), KeepsZeros: true}
	p.Start, _ = start.Floats()
	switch {
	case box.Range != nil:
		p.Low, p.High, p.KeepsZeros = box.Range[0], box.Range[1], false
	case box.Signed():
		p.Low, p.KeepsZeros = math.Inf(-1), false
	case box.IsChannel():
		p.High, p.Columns = 1, int(box.Out.Entries())
	}
	p.Open = box.Positive
	return p
}
