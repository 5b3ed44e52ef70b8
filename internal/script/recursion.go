package script

// This file refuses a recursion whose calls multiply too fast. Its branches may depend on values, as those of a pruned
// search do, so the rate is measured on the innermost calls, which finish first.

import (
	"math"

	"sdc/diagram/expand"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A recursion is what the calls share inside the outermost call of a def that calls itself.
type recursion struct {
	callees map[*typed.Def]*callee
	// possible has the calls that one run of each Func makes if no branch spares any, and mostPossible the greatest.
	possible     map[*ir.Func]float64
	mostPossible float64
	// inlined counts the calls that are compiled each on its own.
	inlined int
}

func newRecursion() *recursion {
	return &recursion{callees: map[*typed.Def]*callee{}, possible: map[*ir.Func]float64{}}
}

// add notes the Func of an instance. Its second output is the number of calls that it made, itself included.
func (r *recursion) add(instance *typed.Def, f *callee) {
	r.callees[instance], r.possible[f.compiled] = f, min(1+r.possibleIn(f.compiled.Body), math.MaxFloat64)
	r.mostPossible = max(r.mostPossible, r.possible[f.compiled])
}

// possibleIn counts one round of a loop whose length is not known, or that may break off.
func (r *recursion) possibleIn(block *ir.Block) (calls float64) {
	for _, v := range block.Values {
		inside := 0.0
		for _, inner := range v.Inner() {
			inside = max(inside, r.possibleIn(inner))
		}
		if v.Op == ir.OpInvoke {
			inside = r.possible[v.Callee]
		} else if v.Op == ir.OpFor && v.Loop.Stop == nil {
			if rounds, known := v.Args[0].Known(); known && rounds.Float() > 1 {
				inside *= rounds.Float()
			}
		}
		calls += inside
	}
	return calls
}

// countCalls takes note of the calls that a run of f has made.
func (c *compiler) countCalls(f *callee, made *ir.Value, site *source.Site) {
	const enoughToTell, workOfACall = 1e5, 1000
	if c.called.made != nil {
		c.b.Store(c.called.made, c.b.Map(ir.Add, c.b.Load(c.called.made), made))
	}
	r, limit := c.called.recursion, c.options.Work
	possible := r.possible[f.compiled]
	if possible < enoughToTell {
		return
	}
	judge := func(made float64) error {
		// Each level is taken to spare the same share of its calls.
		calls := math.Pow(r.mostPossible, min(math.Log(made)/math.Log(possible), 1))
		if calls*workOfACall <= limit {
			return nil
		}
		return site.Outermost().Errorf("%s would call itself about %.0e times, which is more than the limit of %.3g operations (--work)",
			f.compiled.Name, calls, limit).WithHint("let it go less deep, or branch less; --work raises the limit")
	}
	c.b.If(c.b.Map(ir.LessEqual, ir.Float(enoughToTell), made), func() {
		c.b.Host("count calls", 0, func(_ *ir.Env, args []*tensor.Table) (*tensor.Table, error) { return nil, judge(args[0].At(0).Float()) }, made)
	}, nil)
}

// inlineAgain compiles one more call of a def that calls itself, where its calls can share no Func.
func (c *compiler) inlineAgain(def *expand.Definition) (*ir.Value, error) {
	const mostCalls = 5000
	r := c.called.recursion
	if r.inlined++; r.inlined > mostCalls {
		return nil, def.Site.Outermost().Errorf("%s calls itself past the limit of 5,000 times, which holds if an argument is too large for a table",
			def.Call.Name)
	}
	return c.inline(def)
}
