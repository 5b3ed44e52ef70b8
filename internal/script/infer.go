package script

// This file answers questions about the last model of a session, by the names of its variables.

import (
	"context"
	"errors"
	"slices"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/formats/network"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// LoadNetwork is Load for a network file of any format.
func (s *Session) LoadNetwork(ctx context.Context, path string) (*Program, error) {
	if !network.IsFile(path) {
		return nil, source.Place{}.Errorf("%s is not a network file", path).
			WithHint("networks end in .bif, .xml, .xmlbif, .bifxml, .net, .xdsl, .dne, .dsc, .uai, .dot or .sd; a script reads a .pomdp with use")
	}
	stmts, scope, err := s.checker.Network(ctx, path)
	if err == nil {
		err = s.checker.Unused(scope)
	}
	return &Program{stmts, scope}, err
}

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
	*runner
	model   *typed.Model
	diagram *diagram.Diagram
	network *expand.Network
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

func (s *Session) newInquiry(ctx context.Context) (*inquiry, error) {
	model, e := s.scope.LastModel()
	if model == nil {
		return nil, errors.New("the script declares no model")
	}
	q := &inquiry{runner: s.newRunner(ctx, nil), model: model, names: &diagram.Wire{}, finders: map[*diagram.Wire]func(string) int{}}
	diagrams, err := q.diagrams(reading, e)
	if err != nil {
		return nil, err
	}
	if q.diagram = diagrams[0]; q.diagram.Signed {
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

// Infer returns the *Marginals or the *Explanation that a question asks for.
func (s *Session) Infer(ctx context.Context, question Question) (Item, error) {
	q, err := s.newInquiry(ctx)
	if err != nil {
		return nil, err
	}
	if err := concrete(q.diagram); err != nil {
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
	var answer Item
	switch {
	case question.Approximate:
		answer, err = q.approximately(question, joint, evidence)
	case question.MostLikely:
		answer, err = q.mostLikely(joint, evidence)
	default:
		answer, err = q.marginals(joint, &typed.Query{})
	}
	if !question.Approximate {
		err = suggesting(err, "--approximate answers for a network of any width")
	}
	if errors.Is(err, errImpossible) {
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

func (q *inquiry) weight(evidence []setting) (tensor.Number, error) {
	table, err := q.table(&job{}, q.joint(evidence, nil), computing)
	if err != nil {
		return tensor.Number{}, err
	}
	return table.At(0), nil
}

func (q *inquiry) mostLikely(joint *diagram.Diagram, evidence []setting) (*Explanation, error) {
	weight, err := q.weight(evidence)
	if err != nil {
		return nil, err
	}
	if weight.IsZero() {
		return nil, errImpossible
	}
	positions, err := q.point(&job{}, diagram.Argmax(nil, joint), computing)
	if err != nil {
		return nil, err
	}
	best := &Explanation{Point: Point{joint.Out, positions}, Evidence: weight}
	for i, v := range joint.Net.Out {
		best.Names = append(best.Names, q.network.NameOf(v))
		evidence = append(evidence, setting{typed.Observe, v, positions[i]})
	}
	together, err := q.weight(evidence)
	best.Probability = together.Div(weight)
	return best, err
}
