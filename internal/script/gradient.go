package script

// This file compiles gradient(e, p). One pass back gives the slopes. Where that meets ∞ − ∞, or may have taken 0·∞ for 0,
// Go code looks again.

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"sdc/diagram/expand"
	"sdc/eval/ir"
	"sdc/eval/ir/gradient"
	"sdc/eval/tensor"
	"sdc/eval/vm"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

func (c *compiler) gradient(def *expand.Definition) (*ir.Value, error) {
	b, param := c.b, def.Analysis.Symbol
	f, err := c.checkedFunction(dependence{of: def.Analysis.Of, params: []*typed.Symbol{param}, names: def.Names, scope: def.Scope, normalised: true})
	if err != nil {
		return nil, err
	}
	function := readied(f.compiled)
	derivative, err := gradient.Of(function, []int{0}, gradient.Options{ZerosMove: true, Probe: math.NaN()})
	if err != nil {
		return nil, err
	}
	args := append([]*ir.Value{c.valueOf(def.Names[param].Diagram.Box)}, f.captured(c)...)
	results := b.Invoke(derivative, args...)
	d, n := newDerivative(function, param, def.Site, c.options.Memory), results[1].Len
	b.Assert(ir.Finite, func([]*tensor.Table) error { return d.noValue("this is infinite, so it has no derivative") }, results[0])
	corrections := b.Host("correct slopes", 2*n, d.corrections, slices.Concat(results, args)...)
	corrections.Unseen = true
	// The slopes that stay keep their own derivatives.
	stay, others := b.Select(ir.Run(n, n), corrections, ir.Float(0)), b.Select(ir.Run(n, n), corrections, ir.Float(1))
	return b.Map(ir.Add, b.Map(ir.Mul, stay, results[1]), others), nil
}

// A derivative is that of a function by its first input, a param. It may be used on many goroutines.
type derivative struct {
	param  *typed.Symbol
	site   *source.Site
	memory int64
	// hasRoots and hasCovariance are what package gradient says of the function.
	hasRoots, hasCovariance bool
	// plain gives the value and the slopes, and probing other slopes wherever the param changes the rank of a covariance.
	plain, probing func() (*vm.Program, error)
}

func newDerivative(f *ir.Func, param *typed.Symbol, site *source.Site, memory int64) *derivative {
	program := func(probe float64) func() (*vm.Program, error) {
		return sync.OnceValues(func() (*vm.Program, error) {
			g, err := gradient.Of(f, []int{0}, gradient.Options{ZerosMove: true, Probe: probe})
			if err != nil {
				return nil, err
			}
			return vm.Compile(g), nil
		})
	}
	return &derivative{param, site, memory, gradient.HasRoots(f), gradient.HasCovariance(f), program(0), program(1)}
}

func (d *derivative) noValue(message string) error { return ir.NoValue(d.site.Errorf("%s", message)) }

// A slopesAt is the value of the function, and its slopes, at some arguments.
type slopesAt struct {
	args   []*tensor.Table
	value  tensor.Number
	slopes []tensor.Number
}

func (d *derivative) run(env *ir.Env, program func() (*vm.Program, error), args []*tensor.Table) (slopesAt, error) {
	p, err := program()
	if err != nil {
		return slopesAt{}, err
	}
	results, err := vm.NewMachine(vm.Options{Memory: d.memory, Threads: 1}).NewFrame(p).Run(env, args...)
	if err != nil {
		return slopesAt{}, err
	}
	return slopesAt{args, results[0].At(0), numbersOf(results[1])}, nil
}

func numbersOf(t *tensor.Table) []tensor.Number {
	numbers := make([]tensor.Number, t.Len())
	for i := range numbers {
		numbers[i] = t.At(i)
	}
	return numbers
}

// corrections takes the value, the slopes and the arguments. It gives a 1 for each slope that is right, and then the others.
func (d *derivative) corrections(env *ir.Env, tables []*tensor.Table) (_ *tensor.Table, err error) {
	first := slopesAt{tables[2:], tables[0].At(0), numbersOf(tables[1])}
	at := first
	if d.hasCovariance && slices.ContainsFunc(at.slopes, tensor.Number.IsNaN) {
		if at, err = d.atSingularCovariance(env, at.args); err != nil {
			return nil, err
		}
	}
	slopes, err := d.atZeros(env, at)
	if err != nil {
		return nil, err
	}
	n := len(slopes)
	corrections := make([]float64, 2*n)
	var others []tensor.Number
	for i, slope := range slopes {
		switch {
		case slope.IsNaN():
			return nil, d.noValue("this has no derivative at the present value of " + d.param.Name)
		case slope == first.slopes[i]:
			corrections[i] = 1
		default:
			others = append(others, make([]tensor.Number, n-len(others))...)
			others[i] = slope
		}
	}
	if others == nil {
		return tensor.New(nil, corrections), nil
	}
	return tensor.Concat([]*tensor.Table{tensor.New(nil, corrections[:n]), tensor.FromNumbers(nil, others)}), nil
}

// atSingularCovariance returns the slopes, which are right unless a change of the param changes the rank.
func (d *derivative) atSingularCovariance(env *ir.Env, args []*tensor.Table) (slopesAt, error) {
	plain, err := d.run(env, d.plain, args)
	if err != nil {
		return plain, err
	}
	probed, err := d.run(env, d.probing, args)
	for i, slope := range probed.slopes {
		x, y, unit := plain.slopes[i].Float(), slope.Float(), math.Abs(cmp.Or(args[0].At(i).Float(), 1))
		if math.Abs(x-y) > 1e-8*(math.Abs(x)+1/unit) {
			return plain, d.noValue("a change of " + d.param.Name + " changes the rank of a singular covariance, so this derivative cannot be found")
		}
	}
	return plain, err
}
