package infer

// This file answers a question about a model that may be too wide for an exact answer.

import (
	"errors"

	"sdc/diagram"
	"sdc/eval"
	"sdc/internal/script"
	"sdc/internal/source"
)

// nearlyMostLikely is mostLikely for a model of any width. It needs the joint of all the variables.
func (q *inquiry) nearlyMostLikely(joint *diagram.Diagram, evidence []setting) (*script.Explanation, error) {
	found, err := q.evaluator.Best(q.ctx, joint)
	switch {
	case err != nil:
		return nil, err
	case found.Bound.IsZero():
		return nil, script.ErrImpossible
	case found.Weight.IsZero():
		return nil, source.Place{}.Errorf("the search found no assignment that is possible, though there may be one").
			WithHint("without --approximate the search is complete")
	}
	total, err := q.session.Marginals(q.ctx, q.joint(evidence, nil), diagram.Propagate)
	if err != nil {
		return nil, err
	}
	best := &script.Explanation{Point: script.Point{Wires: joint.Out, Positions: found.Positions}, Evidence: total.Evidence, Weight: found.Weight, Bound: found.Bound}
	if best.Evidence.Cmp(found.Weight) < 0 { // the estimate is certainly too low
		best.Evidence = found.Weight
	}
	best.Probability = found.Weight.Div(best.Evidence)
	best.Approximation = &script.Approximation{Method: diagram.Propagate, Cuts: max(found.Cuts, total.Approximation.Cuts), Converged: found.Settled}
	for _, v := range joint.Net.Out {
		best.Names = append(best.Names, q.network.NameOf(v))
	}
	return best, nil
}

// approximately answers a question by passing messages, unless the exact answer is cheap.
func (q *inquiry) approximately(question Question, joint *diagram.Diagram, evidence []setting) (script.Item, error) {
	if !question.MostLikely {
		return q.session.Marginals(q.ctx, joint, diagram.Propagate)
	}
	unlimited := q.evaluator
	q.evaluator = unlimited.Budgeted()
	best, err := q.mostLikely(joint, evidence)
	q.evaluator = unlimited
	switch {
	case err == nil:
		best.Weight, best.Approximation = best.Probability.Mul(best.Evidence), &script.Approximation{Method: diagram.Propagate, Converged: true}
		best.Bound = best.Weight
		return best, nil
	case !errors.Is(err, eval.ErrTooWide):
		return nil, err
	case len(question.Variables) > 0:
		return nil, script.Suggesting(err, "--most-likely --approximate works at any width only for all the variables: list none")
	}
	return q.nearlyMostLikely(joint, evidence)
}
