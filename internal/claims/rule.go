package claims

// This file holds a rule to the tables that it is about.

import (
	"context"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// Assume returns a rule. If all its boxes have tables, and none is a param, it must be true of them.
func (j *Judge) Assume(ctx context.Context, name string, left *diagram.Diagram, op ast.Op, right *diagram.Diagram) (*Law, error) {
	rule := NewLemma(name, left, []Link{{Op: op, To: right}})
	rule.outcome = &Outcome{Verdict: Proved, Assumes: []string{name}}
	if slices.ContainsFunc(boxesIn(left, right), func(b *diagram.Box) bool { return b.Abstract || b.Param || isOpaque(b) }) {
		return rule, nil
	}
	reason, err := j.objection(ctx, relate(left, op, right))
	if err == nil && reason != "" {
		err = source.Place{}.Errorf("the rule %s is false of its tables: %s", name, reason)
	}
	return rule, err
}

// objection says where a rule is false, or returns "". An entry may be off by rounding: by a small share
// of its own size, or of the size of the terms that add up to it.
func (j *Judge) objection(ctx context.Context, c Comparison) (string, error) {
	c.ownSize = !c.Left.Abstract && !c.Right.Abstract && !c.Left.Continuous && !c.Right.Continuous
	check, err := j.Prepare(ctx, c)
	if err != nil {
		return "", err
	}
	outcome, err := check.Run(ctx)
	if err != nil || outcome.Verdict.OK() || !c.ownSize || c.ofPoints() {
		return outcome.Reason, err
	}
	if holds, _ := c.holdsExactly(ctx, j.slots); holds {
		return "", nil
	}
	r, err := check.sides.read(ctx, j.slots)
	if err != nil {
		return "", err
	}
	sizes, err := j.largestTerms(ctx, slices.Concat(terms(c.Left), terms(c.Right)))
	if err != nil {
		return "", err
	}
	for i, size := range sizes {
		a, b := r.tables[0].At(i), r.tables[1].At(i)
		if !satisfies(c.Op, a.Cmp(b)) && a.Sub(b).Abs().Cmp(size.Mul(tensor.NumberOf(usualTolerance))) > 0 {
			r.worst = i
			return c.describe(r, j.slots), nil
		}
	}
	return "", nil
}

// terms returns diagrams that add up to d, but for their signs.
func terms(d *diagram.Diagram) (all []*diagram.Diagram) {
	switch d = d.Unnamed(); {
	case d.Op == diagram.OpPar && len(d.Parts) == 2 && d.Parts[0].Value.Float() == -1:
		return terms(d.Parts[1])
	case d.Op != diagram.OpSum:
		return []*diagram.Diagram{d}
	}
	for _, part := range d.Parts {
		if len(all) < mostEntriesAboveTwo {
			all = append(all, terms(part)...)
		}
	}
	return all
}

// largestTerms returns, for each entry, the greatest finite magnitude that some diagrams have there.
func (j *Judge) largestTerms(ctx context.Context, terms []*diagram.Diagram) (sizes []tensor.Number, err error) {
	for _, d := range terms {
		job, err := j.evaluator.Table(ctx, d, eval.ZeroIsZero)
		if err != nil {
			return nil, err
		}
		table, err := job.Run(ctx)
		if err != nil {
			return nil, err
		}
		if sizes == nil {
			sizes = make([]tensor.Number, table.Len())
		}
		for i := range sizes {
			if size := table.At(i).Abs(); !size.IsInf() && size.Cmp(sizes[i]) > 0 {
				sizes[i] = size
			}
		}
	}
	return sizes, nil
}
