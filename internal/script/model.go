package script

// This file lets another package build diagrams of its own from a session's last model, and evaluate them.

import (
	"context"
	"errors"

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

// LastModel returns the latest model that the session has declared or used, and its diagram with no rolled loops.
func (s *Session) LastModel(ctx context.Context) (*typed.Model, *diagram.Diagram, error) {
	model, e := s.scope.LastModel()
	if model == nil {
		return nil, nil, errors.New("the script declares no model")
	}
	diagrams, err := s.newRunner(ctx, nil).diagrams(reading, e)
	if err != nil {
		return nil, nil, err
	}
	return model, diagrams[0], nil
}

// Evaluator returns the session's, which has its limits.
func (s *Session) Evaluator() *eval.Evaluator { return s.evaluator }

// Marginals returns those of the outputs of a joint state, which is a net. Its error may be ErrImpossible.
func (s *Session) Marginals(ctx context.Context, joint *diagram.Diagram, method diagram.Method) (found *Marginals, err error) {
	err = s.newRunner(ctx, nil).compileAndRun(func(c *compiler) error {
		def := &expand.Definition{Box: &diagram.Box{}, Joint: joint, Query: &typed.Query{Method: method}}
		all, err := c.allMarginals(def)
		if err == nil {
			c.output(all, func(table *tensor.Table) { found = marginalsOf(def.Box.Posterior, table) })
		}
		return err
	})
	return found, err
}
