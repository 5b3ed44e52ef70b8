package sdc

// This file evaluates expressions.

import (
	"context"
	"slices"

	"sdc/internal/formats/table"
	"sdc/internal/script"
	"sdc/internal/source"
)

// A Session holds what one run of a script has declared. Calls on it take turns;
// to work in parallel, run the script once for each goroutine.
type Session struct {
	// idle holds the session while no call is using it. Unlike a mutex, it lets a wait be cancelled.
	idle chan *script.Session
	read source.Changes
}

// NewSession returns a session in which nothing is declared. Of the inputs, it takes the seed, the limits and Notice.
func NewSession(inputs Inputs) (_ *Session, err error) {
	defer contain(&err)
	options, err := inputs.limits()
	if err != nil {
		return nil, public(err)
	}
	s := &Session{make(chan *script.Session, 1), source.Changes{}}
	options.Open = s.read.Open
	s.idle <- script.NewSession(options)
	return s, nil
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

// Value returns the value of an expression, whatever its kind.
func (s *Session) Value(ctx context.Context, expr string) (Result, error) {
	item, err := s.eval(ctx, expr)
	if err != nil {
		return nil, err
	}
	return resultOf(item), nil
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
	point, err := s.Point(ctx, expr)
	if err != nil {
		return nil, err
	}
	return point.Labels(), nil
}

// Point is Labels with the wires and the positions.
func (s *Session) Point(ctx context.Context, expr string) (*Point, error) {
	item, err := s.eval(ctx, expr)
	if err != nil {
		return nil, err
	}
	return pointOf(expr, item)
}

func pointOf(expr string, item script.Item) (*Point, error) {
	switch item := item.(type) {
	case *script.Point:
		return &Point{axesOf(item.Wires), item.Positions}, nil
	case *script.Value:
		if rows, ok := table.Points(item.In, item.Out, item.Table); ok {
			p := &Point{Axes: slices.Repeat(axesOf(item.Out), len(rows))}
			for _, flat := range rows {
				p.Positions = item.Out.AppendPositions(p.Positions, flat)
			}
			return p, nil
		}
	}
	return nil, wrongKind(expr, "a point", item)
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
	return namedMarginals(found), nil
}

// Fit returns the fit of a name, which `minimise … as` has declared.
func (s *Session) Fit(ctx context.Context, name string) (*Fit, error) {
	item, err := s.eval(ctx, name)
	if err != nil {
		return nil, err
	}
	found, ok := item.(*script.Fit)
	if !ok {
		return nil, wrongKind(name, "a fit", item)
	}
	return fitOf(found), nil
}

func wrongKind(expr, wanted string, item script.Item) error {
	e := &Error{Message: expr + " is not " + wanted}
	switch item.(type) {
	case *script.Value:
		e.Message += ": read it with Eval"
	case *script.Point:
		e.Message += ": read it with Labels"
	case *script.Gaussians:
		e.Message += ": read it with Gaussians"
	case *script.RealPoint:
		e.Message += ": read it with Value"
	case *script.Marginals:
		e.Message += ": read it with Marginals"
	case *script.Fit:
		e.Message += ": read it with Fit"
	}
	return e
}
