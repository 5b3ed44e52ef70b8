package script

// This file has the arguments that another program gives to a def.

import (
	"fmt"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/given"
	"sdc/typecheck"
)

// An Argument is a Table on its own wires or, if that is nil, an Array, which takes those of its parameter.
type Argument struct {
	Table   *tensor.Table
	In, Out diagram.Type
	// Like is set for a table on real wires: it is the box that holds it.
	Like  *diagram.Box
	Array given.Array
}

// An input is what an instance was compiled for, of one argument.
type input struct {
	typecheck.Input
	isData bool
	// indices has the labels of each wire of a point.
	indices []given.Index
}

// number returns the one number of an argument.
func (a Argument) number() (tensor.Number, bool) {
	switch {
	case a.Table != nil && a.Table.Len() == 1 && a.Like == nil:
		return a.Table.At(0), true
	case a.Array.Labels == nil && len(a.Array.Numbers) == 1 && !math.IsNaN(a.Array.Numbers[0]):
		return tensor.NumberOf(a.Array.Numbers[0]), true
	}
	return tensor.Number{}, false
}

// kind returns that of the box of an argument that is no point.
func (a Argument) kind() diagram.Kind {
	if a.Like != nil {
		return a.Like.Kind
	}
	if a.Table == nil {
		if slices.ContainsFunc(a.Array.Numbers, func(x float64) bool { return x < 0 }) {
			return diagram.Extended
		}
		return diagram.Plain
	}
	for i := range a.Table.Len() {
		if x := a.Table.At(i); x.Frac < 0 || x.IsInf() {
			return diagram.Extended
		}
	}
	return diagram.Plain
}

// input returns what the checker is to know of an argument.
func (a Argument) input(param typecheck.Parameter, knownReals bool) (in typecheck.Input, err error) {
	if a.Table == nil {
		in.Array = &a.Array
	}
	number, isNumber := a.number()
	switch {
	case param.Kind == "data" && a.Table != nil:
		return in, fmt.Errorf("the parameter %s is data, so it takes a list and no table", param.Name)
	case param.Kind == "data": // its values are compiled in, since a model is laid out by its length and its gaps
	case param.Kind != "" && !isNumber:
		return in, fmt.Errorf("the parameter %s is one number", param.Name)
	case param.Kind == "int" || param.Kind == "real" && knownReals:
		in.Number = number
	default:
		in.Box = &diagram.Box{Name: param.Name, In: a.In, Out: a.Out, Kind: a.kind()}
		if a.Like != nil {
			in.Box.Form, in.Box.Terms = a.Like.Form, a.Like.Terms
		}
	}
	return in, nil
}

// fits reports whether an argument is of the kind that was compiled for.
func (in input) fits(a Argument) bool {
	switch box := in.Box; {
	case in.isData:
		return a.Table == nil && slices.Equal(in.Array.Shape, a.Array.Shape) && given.Same(in.Array.Column, a.Array.Column)
	case box == nil:
		number, ok := a.number()
		return ok && number == in.Number
	case a.Like != nil && (box.Form != a.Like.Form || box.Terms != a.Like.Terms):
		return false
	case a.Table != nil:
		return in.Array == nil && slices.Equal(box.In, a.In) && slices.Equal(box.Out, a.Out) && box.Kind == a.kind()
	case in.Array == nil:
		return false
	case given.IsPoint(a.Array, box.In, box.Out):
		return box.IsPoint()
	default:
		return box.Kind == a.kind()
	}
}

// argument makes the box of an argument an input of the Func.
func (c *callee) argument(checked typecheck.Input, param typecheck.Parameter) (input, error) {
	in, box := input{Input: checked, isData: param.Kind == "data"}, checked.Box
	if box == nil {
		return in, nil
	}
	if in.Array != nil {
		*in.Array = given.Array{} // only its kind matters from here on
	}
	if wires := slices.Concat(box.In, box.Out); wires.Abstract() {
		return in, fmt.Errorf("the parameter %s is on an abstract wire", box.Name)
	}
	if box.Continuous() && in.Array != nil && !box.IsPoint() {
		return in, fmt.Errorf("the parameter %s is %s -> %s, on a real wire, so it takes a result and no array", box.Name, box.In, box.Out)
	}
	if box.Kind == diagram.Function && !box.IsPoint() {
		return in, fmt.Errorf("the parameter %s is %s -> %s, so it takes a table and no label", box.Name, box.In, box.Out)
	}
	if box.IsPoint() {
		in.indices = given.Indices(box.Out)
	} else if err := typecheck.Affordable(box.In.Entries()*box.Out.Entries(), c.options.Memory); err != nil {
		return in, err
	}
	c.input(box)
	return in, nil
}

// table returns an argument as its box holds it.
func (in input) table(a Argument) (table *tensor.Table, err error) {
	switch box := in.Box; {
	case a.Table != nil:
		for i := 0; i < a.Table.Len() && err == nil; i++ {
			if math.IsNaN(a.Table.At(i).Frac) { // as data with a gap has
				err = fmt.Errorf("its table has NaN at index %d", i)
			}
		}
		table = a.Table
	case box.Continuous():
		var numbers []float64
		numbers, err = given.RealPoint(a.Array, box.Out)
		table = tensor.New(nil, numbers)
	case box.IsPoint():
		var positions []float64
		positions, err = given.Point(a.Array, in.indices)
		table = tensor.New(nil, positions)
	default:
		table, err = given.Table(a.Array, box.In, box.Out)
	}
	if err != nil {
		return nil, typecheck.CannotTake("the parameter "+in.Box.Name, err)
	}
	return table, nil
}
