package main

// This file has infer on a graph without tables, which answers with a formula.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sdc/internal/causal"
	"sdc/internal/formats/network"
	"sdc/internal/script"
	"sdc/internal/source"
)

func isGraphFile(path string) bool {
	return slices.Contains([]string{".dot", ".gv", ".dagitty"}, source.Extension(path))
}

func (c inferCommand) identify(ctx context.Context, a *app) error {
	n, err := a.readNetwork(c.Network)
	if err != nil {
		return err
	}
	if len(c.Variables) == 0 || c.MostLikely || c.Evidence != "" {
		return fmt.Errorf("%s has no tables, so infer can only give the formula for an effect: sdc infer %[1]s y --do x", c.Network)
	}
	g := causalGraph(n)
	var q causal.Query
	var errs [3]error
	q.Of, errs[0] = observedIn(g, c.Variables)
	q.Do, errs[1] = observedIn(g, c.Do)
	q.Given, errs[2] = observedIn(g, c.Observe)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	if len(causal.SetOf(q.Of, q.Do, q.Given)) < len(q.Of)+len(q.Do)+len(q.Given) {
		return errors.New("a variable can be only one of asked about, set by --do, and observed by -e")
	}
	effect, err := causal.Identify(g, q)
	if err != nil {
		return err
	}
	return a.deliver(ctx, script.Text(effect.String()), c.Output)
}

func causalGraph(n *network.Network) (g causal.Graph) {
	isOutput, nodes := make([]bool, len(n.Variables)), make([]int, len(n.Variables))
	for _, v := range n.Outputs {
		isOutput[v] = true
	}
	for _, v := range n.Inputs {
		nodes[v], g = len(g), append(g, causal.Variable{Name: n.Variables[v].Name})
	}
	for _, f := range n.Factors {
		variable := causal.Variable{Name: n.Variables[f.Output].Name, Hidden: !isOutput[f.Output]}
		for _, parent := range f.Inputs {
			variable.Parents = append(variable.Parents, nodes[parent])
		}
		nodes[f.Output], g = len(g), append(g, variable)
	}
	return g
}

// observedIn finds variables by name. A formula holds for every value, so one that follows a name is passed over.
func observedIn(g causal.Graph, args []string) (causal.Set, error) {
	names := make([]string, len(g))
	for v, variable := range g {
		names[v] = variable.Name
	}
	var vars []int
	for _, name := range args {
		if !slices.Contains(names, name) {
			name, _, _ = strings.Cut(name, "=")
		}
		v := slices.Index(names, name)
		switch {
		case v < 0:
			return nil, source.Place{}.Errorf("the graph has no variable %s", name).WithHint(source.Choices(name, names, "its variables"))
		case g[v].Hidden:
			return nil, fmt.Errorf("%s is hidden, so the data says nothing of it", name)
		}
		vars = append(vars, v)
	}
	return causal.SetOf(vars), nil
}
