package script

// This file runs minimise, and answers for what it found.

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"sdc/diagram/expand"
	"sdc/eval/ir"
	"sdc/eval/ir/gradient"
	"sdc/eval/tensor"
	"sdc/eval/vm"
	"sdc/internal/fit"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// fitted is what one minimise found.
type fitted struct {
	*fit.Result
	params []*typed.Symbol
	// others has what every param stood for then.
	others map[*typed.Symbol]*expand.Binding
}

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
	if err != nil {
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
	objective *ir.Func
	params    []*typed.Symbol
	options   Options
}

// problem compiles the objective of a fit.
func (c *compiler) problem(a *typed.Minimise) (p problem, err error) {
	f, err := c.closedFunction(dependence{of: a.Objective, params: a.Params, scope: c.scope})
	if err != nil {
		return p, err
	}
	p = problem{fit.Problem{Starts: a.Starts, Seed: c.options.Seed, Threads: c.options.Threads}, f, a.Params, c.options}
	depends := gradient.Depends(f)
	for i, param := range a.Params {
		if !depends[i] {
			return p, source.Place{}.Errorf("this does not depend on %s, so nothing decides its value", param.Name).
				WithHint("take " + param.Name + " out of the list after over")
		}
		p.Params = append(p.Params, searched(param, c.starts[param]))
	}
	return p, nil
}

func (p problem) solve(ctx context.Context) (*fit.Result, error) {
	program, err := differentiated(p.objective, len(p.params), p.options)
	if err != nil {
		return nil, err
	}
	p.NewObjective = func(ctx context.Context) fit.Objective { return objective(ctx, p.options.Memory, program, p.params) }
	return fit.Minimise(ctx, p.Problem)
}

// solve waits for a fit that was started early, or else does it now. Inside a loop, the progress that is shown is the loop's.
func (c *compiler) solve(a *typed.Minimise, p problem) (*fit.Result, error) {
	early := c.ahead.take(a, p)
	if early == nil {
		p.Progress = c.progress()
		return p.solve(c.ctx)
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

// split returns the table of each param, given all their entries.
func split(params []*typed.Symbol, x []float64) []*tensor.Table {
	tables, x := make([]*tensor.Table, len(params), len(params)+1), slices.Clone(x)
	for i, param := range params {
		n := param.Declared.Length()
		tables[i], x = tensor.New(nil, x[:n:n]), x[n:]
	}
	return tables
}

// objective runs a program that gives a value and its derivative by each param. Its last inputs, if it has more, are given.
func objective(ctx context.Context, memory int64, program *vm.Program, params []*typed.Symbol, given ...**tensor.Table) fit.Objective {
	frame, env := vm.NewMachine(vm.Options{Memory: memory, Threads: 1}).NewFrame(program), &ir.Env{Context: ctx}
	return func(x, gradient []float64) (float64, error) {
		inputs := split(params, x)
		for _, table := range given {
			inputs = append(inputs, *table)
		}
		results, err := frame.Run(env, inputs...)
		if err != nil {
			return 0, err
		}
		for _, table := range results[1:] {
			entries, _ := table.Floats()
			gradient = gradient[copy(gradient, entries):]
		}
		return results[0].At(0).Float(), nil
	}
}

func (c *compiler) reportTroubles(f *fitted, kinds ...fit.Trouble) {
	const mostNamed = 6
	troubled := map[fit.Trouble][]string{}
	troubles := f.Troubles
	for _, param := range f.params {
		estimate := Estimate{Name: param.Name, In: param.Declared.In, Out: param.Declared.Out}
		for entry, trouble := range troubles[:param.Declared.Length()] {
			if trouble != fit.None {
				troubled[trouble] = append(troubled[trouble], estimate.EntryName(entry))
			}
		}
		troubles = troubles[param.Declared.Length():]
	}
	says := [...]string{fit.OnBound: "ended on a bound", fit.RunsOff: "ran off without end", fit.NotPinned: "could not be pinned down"}
	for _, trouble := range kinds {
		names := troubled[trouble]
		if len(names) > mostNamed {
			names = append(names[:mostNamed], source.Count(len(names)-mostNamed, "other"))
		}
		if names != nil {
			c.noticef("%s %s", strings.Join(names, ", "), says[trouble])
		}
	}
}

// measure gives a fit its Hessian, which a large one lacks until now.
func (c *compiler) measure(f *fitted) error {
	known := slices.Contains(f.Troubles, fit.NotPinned)
	err := f.Measure(c.ctx)
	if !known {
		c.reportTroubles(f, fit.NotPinned)
	}
	return err
}

func (c *compiler) member(f *fitted, name string) (float64, error) {
	switch name {
	case "value":
		return f.Value, nil
	case "free":
		return float64(f.Free), nil
	case "evidence":
		if err := c.measure(f); err != nil {
			return 0, err
		}
		return f.Evidence(), nil
	}
	if f.Converged {
		return 1, nil
	}
	return 0, nil
}

// standardErrors returns se(f, x), by the gradient of each entry of x where the fit ended.
func (c *compiler) standardErrors(def *expand.Definition) (*ir.Value, error) {
	if c.depth > 0 {
		return nil, errIrregular
	}
	if err := c.flush(); err != nil {
		return nil, err
	}
	found, names := c.fits[def.Analysis.Symbol], maps.Clone(def.Names)
	if err := c.measure(found); err != nil {
		return nil, err
	}
	maps.Copy(names, found.others)
	d := dependence{of: def.Analysis.Of, params: found.params, names: names, scope: def.Scope, weighed: true}
	f, err := c.closedFunction(d)
	if err != nil {
		return nil, err
	}
	program, err := differentiated(f, len(found.params), c.options)
	if err != nil {
		return nil, err
	}
	var weights *tensor.Table
	at := objective(c.ctx, c.options.Memory, program, found.params, &weights)
	errors, slopes := make([]float64, def.Box.Length()), make([]float64, len(found.X))
	for entry := range errors {
		one := make([]float64, len(errors))
		one[entry] = 1
		weights = tensor.New(nil, one)
		if _, err := at(found.X, slopes); err != nil {
			return nil, err
		}
		errors[entry] = found.StandardError(slopes)
	}
	return ir.Const(tensor.New(nil, errors)), nil
}

// fitItem returns a fit as it is printed. One that is too large has no errors and no evidence.
func (c *compiler) fitItem(f *fitted) *Fit {
	item := &Fit{Value: f.Value, Free: f.Free, Converged: f.Converged, Evidence: math.NaN()}
	errors, slopes := slices.Repeat([]float64{math.NaN()}, len(f.X)), make([]float64, len(f.X))
	if c.measure(f) == nil {
		item.Evidence = f.Evidence()
		for entry := range errors {
			slopes[entry] = 1
			errors[entry] = f.StandardError(slopes)
			slopes[entry] = 0
		}
	}
	x := f.X
	for _, param := range f.params {
		box, n := param.Declared, param.Declared.Length()
		item.Estimates = append(item.Estimates, Estimate{Name: param.Name, In: box.In, Out: box.Out, Values: x[:n:n], Errors: errors[:n:n]})
		x, errors = x[n:], errors[n:]
	}
	return item
}
