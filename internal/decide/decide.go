// Package decide solves influence diagrams. It runs the same script that converting one to .sd gives.
package decide

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/given"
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
	strategy, err := run(ctx, n, n.Strategy(fixed), options)
	if err == nil || ctx.Err() != nil {
		return strategy, err
	}
	fault := source.List(err, source.Place{})[0]
	return nil, &source.Error{Message: fault.Message, Hint: fault.Hint} // its place is in a script that the user never sees
}

func run(ctx context.Context, n *network.Network, plan network.Strategy, options script.Options) (*Strategy, error) {
	options.Given = map[string]given.Array{}
	for name, table := range plan.Tables {
		entries, _ := table.Floats()
		options.Given[name] = given.Flat(entries)
	}
	session := script.NewSession(options)
	program, err := session.Load(ctx, &source.File{Text: plan.Script})
	if err != nil {
		return nil, err
	}
	var printed []script.Item
	if err := session.Run(ctx, program, func(r script.Result) { printed = append(printed, r.Printed...) }); err != nil {
		return nil, err
	}
	strategy := &Strategy{ExpectedUtility: tableOf(printed[len(printed)-1]).At(0)}
	for i, p := range plan.Policies {
		policy := Policy{Decision: n.Variables[p.Decision].Wire(), Cases: cases(tableOf(printed[2*i]), printed[2*i+1])}
		for _, v := range p.Given {
			policy.Given = append(policy.Given, n.Variables[v].Wire())
		}
		// What cannot happen gains 0 by every option, so only then need its weight be worked out.
		if slices.ContainsFunc(policy.Cases, Case.isAllZero) {
			weights, err := session.Eval(ctx, &source.File{Text: p.Weight})
			if err != nil {
				return nil, err
			}
			policy.Cases = slices.DeleteFunc(policy.Cases, func(c Case) bool { return tableOf(weights).At(c.Given * policy.Decision.Size).IsZero() })
		}
		strategy.Policies = append(strategy.Policies, policy)
	}
	return strategy, nil
}

func tableOf(value script.Item) *tensor.Table { return value.(*script.Value).Table }

func (c Case) isAllZero() bool {
	return !slices.ContainsFunc(c.Utilities, func(utility float64) bool { return utility != 0 })
}

func cases(options *tensor.Table, policy script.Item) []Case {
	var choices []int
	switch policy := policy.(type) {
	case *script.Point:
		choices = policy.Positions
	case *script.Value:
		choices, _ = table.Points(policy.In, policy.Out, policy.Table)
	}
	utilities, _ := options.Floats()
	list, width := make([]Case, len(choices)), len(utilities)/len(choices)
	for given, choice := range choices {
		list[given] = Case{given, choice, utilities[given*width:][:width]}
	}
	return list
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
