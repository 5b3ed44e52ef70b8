package sdc

// This file calls a script's defs.

import (
	"context"
	"slices"

	"sdc/eval/tensor"
	"sdc/internal/formats/given"
	"sdc/internal/script"
	"sdc/typecheck"
)

// A Function is a def of a session, or of the library. It is checked and planned at its first call with each kind of
// arguments, and again only after Session.Exec, which may set the vars that it reads.
// Calls go in parallel, with one another and with the session's.
type Function struct {
	session *Session
	name    string
	def     *script.Function
}

// Function returns the def of a name. Types that its arguments do not tell go in square brackets, as in "softmax[1, S]".
func (s *Session) Function(ctx context.Context, name string) (*Function, error) {
	f := &Function{session: s, name: name}
	err := s.alone(ctx, func(session *script.Session) (err error) {
		f.def, err = session.Function(ctx, name)
		return err
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// An Argument is a *Table, *Gaussians, a *RealPoint, Values, a Label, Labels, a Number or an Array.
type Argument interface{ argument() script.Argument }

type (
	// Values are the entries of a table on the wires of its parameter, inputs first and the last wire fastest, or data.
	Values []float64
	// A Label is a point on one wire.
	Label string
	// Labels are a point on several wires, or data, where "" is a missing value.
	Labels []string
	// A Number is for a parameter of type int or real, or a scalar. Each int is planned apart.
	Number float64
)

func (t *Table) argument() script.Argument {
	return script.Argument{Table: t.entries, In: t.in, Out: t.out}
}

func (v Values) argument() script.Argument {
	return script.Argument{Array: given.Flat(slices.Clone(v))}
}
func (l Labels) argument() script.Argument {
	return script.Argument{Array: given.Labelled(slices.Clone(l))}
}
func (l Label) argument() script.Argument  { return Labels{string(l)}.argument() }
func (n Number) argument() script.Argument { return Values{float64(n)}.argument() }
func (a Array) argument() script.Argument  { return script.Argument{Array: given.Array(a)} }

func (f *Function) call(ctx context.Context, args []Argument) (_ script.Item, err error) {
	defer contain(&err)
	var room [4]script.Argument
	all := room[:0]
	for _, a := range args {
		if a == nil || a == (*Table)(nil) {
			return nil, &Error{Message: "an argument of " + f.name + " is nil"}
		}
		if array, ok := a.(Array); ok {
			if err := given.Check(given.Array(array)); err != nil {
				return nil, public(err)
			}
		}
		all = append(all, a.argument())
	}
	instance := f.def.Find(all)
	if instance == nil {
		if instance, err = f.compile(ctx, slices.Clone(all)); err != nil {
			return nil, err
		}
	}
	item, err := instance.Call(ctx, all)
	return item, public(err)
}

func (f *Function) compile(ctx context.Context, args []script.Argument) (instance *script.Instance, err error) {
	err = f.session.alone(ctx, func(*script.Session) (err error) {
		instance, err = f.def.Compile(ctx, args)
		return err
	})
	return instance, err
}

// Parameters returns the names of the def's parameters.
func (f *Function) Parameters() []string { return f.def.Parameters() }

// Value returns the def at some arguments: a *Point if it gives one, and else a *Table.
// With a real wire it is a *RealPoint, or else *Gaussians.
func (f *Function) Value(ctx context.Context, args ...Argument) (Result, error) {
	item, err := f.call(ctx, args)
	if err != nil {
		return nil, err
	}
	return resultOf(item), nil
}

// Call returns the table of the def at some arguments.
func (f *Function) Call(ctx context.Context, args ...Argument) (*Table, error) {
	item, err := f.call(ctx, args)
	if err != nil {
		return nil, err
	}
	if v, ok := item.(*script.Value); ok {
		return &Table{in: v.In, out: v.Out, entries: v.Table}, nil
	}
	point, isPoint := item.(*script.Point)
	const mostBytes = 1 << 30
	if !isPoint || typecheck.Affordable(point.Wires.Entries(), mostBytes) != nil {
		return nil, wrongKind(f.name, "a table", item)
	}
	entries, flat := make([]float64, int(point.Wires.Entries())), 0
	for i, w := range point.Wires {
		flat = flat*w.Size + point.Positions[i]
	}
	entries[flat] = 1
	return &Table{out: point.Wires, entries: tensor.New(point.Wires.Sizes(), entries)}, nil
}

// Labels is Call for a def that gives a point, such as an argmax or a sample.
func (f *Function) Labels(ctx context.Context, args ...Argument) ([]string, error) {
	item, err := f.call(ctx, args)
	if err != nil {
		return nil, err
	}
	point, err := pointOf(f.name, item)
	if err != nil {
		return nil, err
	}
	return point.Labels(), nil
}
