package eval

// This file has the jobs that only tests need. Scripts emit samples and marginals into their own Funcs.

import (
	"context"
	"math/rand/v2"
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A SampleJob draws from a state.
type SampleJob struct{ *job }

// Sample prepares draws from norm(d), as Emitter.Sample gives them.
func (e *Evaluator) Sample(ctx context.Context, d *diagram.Diagram, zero Zero) (*SampleJob, error) {
	j, err := e.newJob(func(em *Emitter) ([]*ir.Value, error) { return alone(em.Sample(ctx, d, zero, 0)) })
	return finished(&SampleJob{j}, err)
}

// Run returns the position drawn for each output.
func (j *SampleJob) Run(ctx context.Context, random *rand.Rand) ([]int, error) {
	return j.positions(ctx, random)
}

// A MarginalsJob gives the marginals of a state.
type MarginalsJob struct{ *job }

// Marginals prepares the marginal of each output of a state that is not negative.
func (e *Evaluator) Marginals(ctx context.Context, d *diagram.Diagram) (*MarginalsJob, error) {
	j, err := e.newJob(func(em *Emitter) ([]*ir.Value, error) {
		each, total, err := em.Marginals(ctx, d)
		return slices.Concat([]*ir.Value{total}, each), err
	})
	return finished(&MarginalsJob{j}, err)
}

// Run returns each output's marginal, normalised, and the sum of the state. If that is 0, each is nil.
func (j *MarginalsJob) Run(ctx context.Context) (each []*tensor.Table, total tensor.Number, err error) {
	outputs, err := j.run(ctx)
	if err != nil || outputs[0].IsZero() {
		return nil, total, err
	}
	each = make([]*tensor.Table, len(outputs)-1)
	for i, table := range outputs[1:] {
		each[i] = table.Shaped([]int{table.Len()})
	}
	return each, outputs[0].At(0), nil
}
