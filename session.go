package sdc

// This file evaluates expressions.

import (
	"context"

	"sdc/diagram"
	"sdc/internal/formats/table"
	"sdc/internal/script"
	"sdc/internal/source"
)

// A Session holds what one run of a script has declared. Calls on it take turns;
// to work in parallel, run the script once for each goroutine.
type Session struct {
	// idle holds the session while no call is using it. Unlike a mutex, it lets a wait be cancelled.
	idle chan *script.Session
}

// alone runs some work once no other call is using the session.
func (s *Session) alone(ctx context.Context, work func(*script.Session) error) (err error) {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case session := <-s.idle:
		defer func() { s.idle <- session }()
		defer contain(&err)
		return public(work(session))
	}
}

func (s *Session) eval(ctx context.Context, expr string) (item script.Item, err error) {
	err = s.alone(ctx, func(session *script.Session) (err error) {
		item, err = session.Eval(ctx, &source.File{Name: "<expression>", Text: expr})
		return err
	})
	return item, err
}

// Eval returns the table of a diagram or a number.
func (s *Session) Eval(ctx context.Context, expr string) (*Table, error) {
	item, err := s.eval(ctx, expr)
	if err != nil {
		return nil, err
	}
	if v, ok := item.(*script.Value); ok {
		return &Table{in: v.In, out: v.Out, entries: v.Table}, nil
	}
	return nil, wrongKind(expr, "a table", item)
}

// Labels returns the labels of a point, one for each wire: of argmax or sample, for example. It also reads data,
// where a missing value is "", and a table of points such as a recorded path, one row after another.
func (s *Session) Labels(ctx context.Context, expr string) ([]string, error) {
	item, err := s.eval(ctx, expr)
	if err != nil {
		return nil, err
	}
	return labelsOf(expr, item)
}

func labelsOf(expr string, item script.Item) ([]string, error) {
	switch item := item.(type) {
	case *script.Point:
		labels := make([]string, len(item.Positions))
		for i, position := range item.Positions {
			if position >= 0 {
				labels[i] = item.Wires[i].Label(position)
			}
		}
		return labels, nil
	case *script.Value:
		if rows, ok := table.Points(item.In, item.Out, item.Table); ok {
			var labels []string
			for _, flat := range rows {
				labels = append(labels, item.Out.Labels(flat)...)
			}
			return labels, nil
		}
	}
	return nil, wrongKind(expr, "a point", item)
}

// Marginals are the posteriors of a model's variables.
type Marginals struct {
	// Names are in the model's order, and written as in s[1].
	Names []string
	// Of has the posterior of each name.
	Of map[string]*Table
	// LogEvidence is the logarithm of the weight of the conditions.
	LogEvidence float64
}

// Marginals returns the value of an expression marginals(…).
func (s *Session) Marginals(ctx context.Context, expr string) (*Marginals, error) {
	item, err := s.eval(ctx, expr)
	if err != nil {
		return nil, err
	}
	found, ok := item.(*script.Marginals)
	if !ok {
		return nil, wrongKind(expr, "a set of marginals", item)
	}
	m := &Marginals{Of: make(map[string]*Table, found.Len()), LogEvidence: found.Evidence.Log()}
	for v := range found.All {
		m.Names, m.Of[v.Name] = append(m.Names, v.Name), &Table{out: diagram.Type{v.Wire}, entries: v.Table}
	}
	return m, nil
}

func wrongKind(expr, wanted string, item script.Item) error {
	e := &Error{Message: expr + " is not " + wanted}
	switch item.(type) {
	case *script.Value:
		e.Message += ": read it with Eval"
	case *script.Point:
		e.Message += ": read it with Labels"
	case *script.Marginals:
		e.Message += ": read it with Marginals"
	}
	return e
}
