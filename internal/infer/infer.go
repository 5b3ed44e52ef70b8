// Package infer answers questions about the last model of a session, by the names of its variables, and turns that
// model into a network for other tools.
package infer

import (
	"context"
	"errors"
	"slices"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/formats/network"
	"sdc/internal/script"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A Question asks for the posteriors of variables, or of all if none are listed.
type Question struct {
	Variables               []string
	Evidence, Interventions []network.Observation
	// MostLikely asks for their best joint value instead.
	MostLikely bool
	// Approximate allows wires to be cut, if the model is too wide.
	Approximate bool
}

// An inquiry is a model and what has been fixed in it.
type inquiry struct {
	ctx       context.Context
	session   *script.Session
	evaluator *eval.Evaluator
	diagram   *diagram.Diagram
	network   *expand.Network
	// names has the name of each of named, as the labels of a wire.
	named []diagram.Var
	names *diagram.Wire
	given []setting
	// finders has an index of each wire whose labels have been looked up.
	finders map[*diagram.Wire]func(string) int
}

// A setting gives a variable a value.
type setting struct {
	role     typed.Role
	v        diagram.Var
	position int
}

func newInquiry(ctx context.Context, session *script.Session) (*inquiry, error) {
	model, d, err := session.LastModel(ctx)
	if err != nil {
		return nil, err
	}
	q := &inquiry{
		ctx: ctx, session: session, evaluator: session.Evaluator(), diagram: d,
		names: &diagram.Wire{}, finders: map[*diagram.Wire]func(string) int{},
	}
	if d.Signed {
		return nil, errors.New("the model has a signed factor, so it is no network of probabilities")
	}
	if q.diagram.Continuous {
		return nil, source.Place{}.Errorf("the model has a real wire, so it is no network of tables").
			WithHint("ask it in an expression, as in: sdc eval FILE 'marginals(m | y = 1.5)'")
	}
	if q.network, err = expand.NetworkOf(model, q.diagram); err != nil {
		return nil, err
	}
	q.named = q.network.Named()
	for _, v := range q.named {
		q.names.Labels = append(q.names.Labels, q.network.NameOf(v))
	}
	q.names.Size = len(q.named)
	return q, nil
}

// Ask returns the *script.Marginals or the *script.Explanation that a question asks for.
func Ask(ctx context.Context, session *script.Session, question Question) (script.Item, error) {
	q, err := newInquiry(ctx, session)
	if err != nil {
		return nil, err
	}
	if err := script.Concrete(q.diagram); err != nil {
		return nil, err
	}
	targets, evidence, err := q.read(question)
	if err != nil {
		return nil, err
	}
	if targets, err = q.feedIdleInputs(evidence, targets, len(question.Variables) > 0); err != nil {
		return nil, err
	}
	joint := q.joint(evidence, targets)
	var answer script.Item
	switch {
	case question.Approximate:
		answer, err = q.approximately(question, joint, evidence)
	case question.MostLikely:
		answer, err = q.mostLikely(joint, evidence)
	default:
		answer, err = q.session.Marginals(q.ctx, joint, diagram.Exactly)
	}
	if !question.Approximate {
		err = script.Suggesting(err, "--approximate answers for a network of any width")
	}
	if errors.Is(err, script.ErrImpossible) {
		if conflict := q.conflict(evidence); !errors.Is(conflict, eval.ErrTooWide) {
			err = conflict
		}
		return nil, err
	}
	return answer, err
}

// joint returns the unnormalised state of the targets, under some evidence.
func (q *inquiry) joint(evidence []setting, targets []diagram.Var) *diagram.Diagram {
	n := q.network.Clone()
	for _, s := range slices.Concat(q.given, evidence) {
		n.Fix(s.role, []diagram.Var{s.v}, []int{s.position})
	}
	return n.Joint(targets)
}

func (q *inquiry) table(d *diagram.Diagram) (*tensor.Table, error) {
	job, err := q.evaluator.Table(q.ctx, d, eval.ZeroIsError)
	if err != nil {
		return nil, err
	}
	return job.Run(q.ctx)
}

func (q *inquiry) weight(evidence []setting) (tensor.Number, error) {
	table, err := q.table(q.joint(evidence, nil))
	if err != nil {
		return tensor.Number{}, err
	}
	return table.At(0), nil
}

func (q *inquiry) mostLikely(joint *diagram.Diagram, evidence []setting) (*script.Explanation, error) {
	weight, err := q.weight(evidence)
	if err != nil {
		return nil, err
	}
	if weight.IsZero() {
		return nil, script.ErrImpossible
	}
	job, err := q.evaluator.Point(q.ctx, diagram.Argmax(nil, joint), eval.ZeroIsError)
	if err != nil {
		return nil, err
	}
	positions, err := job.Run(q.ctx)
	if err != nil {
		return nil, err
	}
	best := &script.Explanation{Point: script.Point{Wires: joint.Out, Positions: positions}, Evidence: weight}
	for i, v := range joint.Net.Out {
		best.Names = append(best.Names, q.network.NameOf(v))
		evidence = append(evidence, setting{typed.Observe, v, positions[i]})
	}
	together, err := q.weight(evidence)
	best.Probability = together.Div(weight)
	return best, err
}
