package claims

// This file gives the verdict of check: from one evaluation, or from trials if anything is abstract.

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sdc/ast"
	"sdc/internal/source"
)

const (
	trials       = 200
	fewestTrials = 20
	// trialsPerBench trials share their sizes, and so their plans.
	trialsPerSetup = 10
)

// A Check is a prepared comparison. It reads the slots as they are each time it runs.
type Check struct {
	judge *Judge
	// It has concrete sides, on real wires or not, or else an experiment.
	real       *realSides
	sides      *sides
	experiment *experiment
}

// Prepare plans a comparison.
func (j *Judge) Prepare(ctx context.Context, c Comparison) (*Check, error) {
	if c.Left.HasRealEnd() || (c.Left.Continuous || c.Right.Continuous) && (c.Left.Abstract || c.Right.Abstract) {
		s, err := prepareReal(ctx, j.evaluator, c)
		return &Check{judge: j, real: s}, err
	}
	if c.Left.Abstract || c.Right.Abstract {
		return &Check{judge: j, experiment: j.newExperiment(c, nil, false)}, nil
	}
	s, err := prepare(ctx, j.evaluator, c)
	if err != nil {
		return nil, err
	}
	return &Check{judge: j, sides: s}, nil
}

// Run returns the verdict, and explains a failure.
func (c *Check) Run(ctx context.Context) (Outcome, error) {
	if c.real != nil {
		return c.real.check(ctx)
	}
	if c.experiment != nil {
		return c.experiment.check(ctx)
	}
	r, err := c.sides.read(ctx, c.judge.slots)
	switch {
	case err != nil:
		return Outcome{}, err
	case (r.violations > 0) == (c.sides.Op == ast.NotEqual):
		return Outcome{Verdict: Holds}, nil
	case c.sides.Op == ast.NotEqual:
		return Outcome{Verdict: Fails, Reason: "the two sides are equal in every entry"}, nil
	}
	return Outcome{Verdict: Fails, Reason: c.sides.describe(r, c.judge.slots)}, nil
}

// check runs the trials.
func (x *experiment) check(ctx context.Context) (Outcome, error) {
	x.restart()
	seekDifference := x.claim.Op == ast.NotEqual
	counted, differed := 0, false
	var b *setup
	var noValue error
	for trial := 0; trial < trials && (!differed || counted < fewestTrials); trial++ {
		var err error
		if trial%trialsPerSetup == 0 {
			if b, err = x.setup(ctx, x.sizesOfRound(trial/trialsPerSetup)); err != nil {
				return Outcome{}, err
			}
		}
		b.drawAll()
		r, err := b.read(ctx, b.claim)
		switch {
		case ctx.Err() != nil:
			return Outcome{}, ctx.Err()
		case err != nil:
			noValue = err
			continue
		case r.violations == 0:
		case seekDifference:
			differed = true
		default:
			return b.report(ctx, Fails)
		}
		counted++
	}
	switch {
	case counted < fewestTrials:
		return Outcome{Verdict: Fails, Reason: fmt.Sprintf("only %d of %d trials gave both sides a value, and %d must: %s",
			counted, trials, fewestTrials, message(noValue))}, nil
	case differed:
		return Outcome{Verdict: Holds, Trials: counted}, nil
	case seekDifference:
		return Outcome{Verdict: Fails, Reason: fmt.Sprintf("the two sides are equal in all %d trials", counted), Trials: counted}, x.refuseSizeOne()
	}
	if b = x.stress(ctx, checkStress); b != nil {
		return b.report(ctx, Fails)
	}
	return Outcome{Verdict: Holds, Trials: x.trials}, cmp.Or(ctx.Err(), x.refuseSizeOne())
}

// refuseSizeOne refuses a verdict that rests on wires that no trial could make larger than 1.
func (x *experiment) refuseSizeOne() error {
	var names []string
	for _, w := range x.wires {
		if !x.grown[w] {
			names = append(names, w.Name)
		}
	}
	if names == nil {
		return nil
	}
	return source.Place{}.Errorf("the tables of this claim's trials fit in memory only with %s of size 1, which tests nothing",
		strings.Join(names, ", ")).WithHint("use prove, or give its boxes fewer wires")
}
