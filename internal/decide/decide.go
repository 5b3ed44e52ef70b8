// Package decide solves influence diagrams. It goes back from the last decision to the first, through the same diagrams
// as the script that converting one to .sd gives.
package decide

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/network"
	"sdc/internal/formats/table"
	"sdc/internal/script"
	"sdc/internal/source"
)

// A Strategy is the best policy for each decision, in order.
type Strategy struct {
	Policies        []Policy
	ExpectedUtility tensor.Number
}

// A Policy is the best choice for each value of what is known and matters. Each wire has the name of its variable.
type Policy struct {
	Decision *diagram.Wire
	Given    diagram.Type
	// Cases leaves out values of Given that were found impossible.
	Cases []Case
}

// A Case is one row of a policy.
type Case struct {
	// Given is a flat index into the policy's Given, and Choice a position on its Decision.
	Given, Choice int
	// Utilities has, for each option, the expected sum of the utilities that the decision can affect.
	Utilities []float64
}

// Solve returns the best strategy. The evidence is known from the start, and may also fix decisions.
func Solve(ctx context.Context, n *network.Network, evidence []network.Observation, options script.Options) (*Strategy, error) {
	if len(n.Utilities) == 0 {
		return nil, source.Place{}.Errorf("the network has no utility node, so there is nothing to decide").
			WithHint("sdc infer gives its marginals")
	}
	fixed, err := positions(n, evidence)
	if err != nil {
		return nil, err
	}
	s := solver{ctx, script.NewSession(options), newModel(n, fixed)}
	if err := s.checkEvidence(); err != nil {
		return nil, err
	}
	strategy, stages := &Strategy{}, n.Stages(fixed)
	for _, stage := range stages[:len(stages)-1] {
		policy, err := s.policy(stage)
		if err != nil {
			return nil, err
		}
		strategy.Policies = append(strategy.Policies, policy)
	}
	slices.Reverse(strategy.Policies)
	total, err := s.session.Table(ctx, s.expectedGain(stages[len(stages)-1]))
	if err != nil {
		return nil, err
	}
	strategy.ExpectedUtility = total.At(0)
	return strategy, nil
}

type solver struct {
	ctx     context.Context
	session *script.Session
	*model
}

// checkEvidence returns an error if the evidence is impossible, even where no utility depends on it.
func (s solver) checkEvidence() error {
	if len(s.fixed) == 0 {
		return nil
	}
	whole := network.Stage{Decision: -1, Evidence: slices.Sorted(maps.Keys(s.fixed))}
	for factor := range s.factors {
		whole.Factors = append(whole.Factors, factor)
	}
	weight, err := s.session.Table(s.ctx, s.joint(whole, nil))
	if err == nil && weight.IsZero() {
		return errors.New("the evidence is impossible: it has probability 0")
	}
	return err
}

// policy returns the best policy of a stage, and adds what that gains to the model.
func (s solver) policy(stage network.Stage) (Policy, error) {
	policy := Policy{Decision: s.wires[stage.Decision], Given: s.typeOf(stage.Given)}
	options, err := s.session.Table(s.ctx, s.expectedGain(stage))
	if err != nil {
		return Policy{}, err
	}
	utilities, _ := options.Floats()
	width := policy.Decision.Size
	policy.Cases = make([]Case, options.Len()/width)
	values := make([]tensor.Number, len(policy.Cases))
	for given := range policy.Cases {
		choice := options.FirstNearMax(given, width, tensor.TieSlack)
		policy.Cases[given], values[given] = Case{given, choice, utilities[given*width:][:width]}, options.At(given*width+choice)
	}
	s.addGain(stage.Given, tensor.FromNumbers(nil, values))

	// What cannot happen gains 0 by every option, so only then need its weight be worked out.
	if slices.ContainsFunc(policy.Cases, Case.isAllZero) {
		weights, err := s.session.Table(s.ctx, s.joint(stage, nil))
		if err != nil {
			return Policy{}, err
		}
		policy.Cases = slices.DeleteFunc(policy.Cases, func(c Case) bool { return weights.At(c.Given * width).IsZero() })
	}
	return policy, nil
}

func (c Case) isAllZero() bool {
	return !slices.ContainsFunc(c.Utilities, func(utility float64) bool { return utility != 0 })
}

// positions returns the position at which the evidence fixes each of its variables.
func positions(n *network.Network, evidence []network.Observation) (map[int]int, error) {
	names := &diagram.Wire{Size: len(n.Variables)}
	for _, v := range n.Variables {
		names.Labels = append(names.Labels, v.Name)
	}
	fixed, findVariable := map[int]int{}, table.LabelFinder(names)
	for _, o := range evidence {
		v := findVariable(o.Variable)
		if v < 0 {
			return nil, o.Place.Errorf("the network has no variable %s", source.Quote(o.Variable)).
				WithHint(source.Choices(o.Variable, names.Labels, "its variables"))
		}
		w := n.Variables[v].Wire()
		position := table.LabelFinder(w)(o.Value)
		if position < 0 {
			return nil, o.Place.Errorf("%s has no state %s", w.Name, source.Quote(o.Value)).WithHint(w.Hint(o.Value))
		}
		if earlier, ok := fixed[v]; ok && earlier != position {
			return nil, fmt.Errorf("%s is given both as %s and as %s", w.Name, w.Label(earlier), w.Label(position))
		}
		fixed[v] = position
	}
	if decision, v := n.Affecting(slices.Sorted(maps.Keys(fixed))); decision >= 0 {
		return nil, source.Place{}.Errorf("%s depends on the decision %s, so it cannot be known before that is made", names.Labels[v], names.Labels[decision]).
			WithHint("fix that decision too: -e " + names.Labels[decision] + "=…")
	}
	return fixed, nil
}
