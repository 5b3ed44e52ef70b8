package script

// This file answers for what a minimise has found.

import (
	"maps"
	"math"
	"slices"
	"strings"

	"sdc/diagram/expand"
	"sdc/eval/ir"
	"sdc/eval/tensor"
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

func (c *compiler) analysis(def *expand.Definition) (*ir.Value, error) {
	switch a := def.Analysis; {
	case a.Kind == typed.Gradient:
		return c.gradient(def)
	case c.fits[a.Symbol] == nil: // a rehearsal has no results
		return nil, errIrregular
	case a.Kind == typed.StandardError:
		return c.standardErrors(def)
	default:
		x, err := c.member(c.fits[a.Symbol], a.Member)
		return ir.Float(x), err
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
	o, err := c.objective(d)
	if err != nil {
		return nil, err
	}
	c.show(o)
	o.given = slices.Insert(o.given, 0, nil) // the weights
	errors, slopes := make([]float64, def.Box.Length()), make([]float64, len(found.X))
	for entry := range errors {
		one := make([]float64, len(errors))
		one[entry] = 1
		o.given[0] = tensor.New(nil, one)
		if _, err := o.at(c.ctx, found.X, slopes); err != nil {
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
