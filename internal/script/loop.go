package script

// This file runs loops and their conditions.

import (
	"errors"

	"sdc/ast"
	"sdc/typecheck/typed"
)

func (r *runner) loop(a *typed.For) error {
	trace := r.trace
	r.trace = false
	err := r.rounds(a)
	r.trace = trace
	if err != nil && !errors.Is(err, errBreak) {
		return err
	}
	for _, record := range a.Records {
		r.complete(record)
	}
	return nil
}

func (r *runner) rounds(a *typed.For) error {
	if a.Loop == nil {
		for _, round := range a.Rounds {
			if err := r.block(round); err != nil {
				return err
			}
		}
		return nil
	}
	outermost := r.variants == nil
	if outermost {
		r.variants = map[variantKey][]*prepared{}
		defer r.dropVariants()
	}
	var calc typed.Calculator
	count, at := calc.Values(a.Loop)
	for i := 0; i < count && calc.Err == nil; i++ {
		if a.Loop.Index.Value = at(i); calc.Err != nil {
			break
		}
		err := r.block(a.Body)
		if err == nil && outermost {
			err = r.progress(i+1, count)
		} else if err == nil {
			err = r.ctx.Err()
		}
		if err != nil {
			return err
		}
	}
	return calc.Failure()
}

func (r *runner) dropVariants() {
	for _, variants := range r.variants {
		for _, p := range variants {
			r.release(p)
		}
	}
	r.variants = nil
}

func (r *runner) test(t *typed.Test) (bool, error) {
	switch {
	case t.Num != nil:
		var calc typed.Calculator
		holds := calc.Of(t.Num) != 0
		return holds, calc.Failure()
	case t.Comparison != nil:
		p, err := r.comparison(t.Comparison, computing)
		if err != nil {
			return false, err
		}
		for _, side := range p.Diagrams {
			if err := concrete(side); err != nil {
				return false, err
			}
		}
		return p.check.Holds(r.ctx)
	}
	holds, err := r.test(t.Parts[0])
	if t.Op == ast.Not {
		return !holds, err
	}
	if err != nil || holds == (t.Op == ast.Or) {
		return holds, err
	}
	return r.test(t.Parts[1])
}
