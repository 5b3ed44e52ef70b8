package sdc

// This file has what a program gives to a script.

import (
	"errors"
	"maps"
	"math"
	"slices"

	"sdc/internal/formats/given"
	"sdc/internal/script"
	"sdc/typecheck"
)

// Inputs replace what a script declares, by name. A name that it does not declare is an error.
type Inputs struct {
	// Numbers and Strings replace the values of consts, and Numbers the starts of scalar params.
	Numbers map[string]float64
	Strings map[string]string
	// Tables fill boxes, abstract ones too. Entries are flat: inputs first, the last wire fastest.
	// Each table is checked against its declaration.
	Tables map[string][]float64
	// Data replaces data, by labels. An empty label is a missing value.
	Data map[string][]string
	// Arrays replace any of these, and wires.
	Arrays map[string]Array

	// Seed decides everything random.
	Seed uint64
	// Memory is the most bytes for a result or a contraction, and Work the most operations in one plan.
	// Like Threads, each has the command's default if it is 0.
	Memory  int64
	Work    float64
	Threads int
	// Notice, if not nil, is told of what is worth a line but is no error, such as a fit that ends on a bound.
	Notice func(message string)
}

// An Array is numbers or labels with a Shape, and perhaps with Levels that label its axes. The declaration or
// parameter that takes it decides what it means. It is not copied, so it must not be changed afterwards.
type Array given.Array

type (
	// A Column has the values of an Array or a Level: Numbers of some Kind, or Labels. With both, each number is an
	// index into the labels. NaN, the index -1 and the label "" are missing values.
	Column = given.Column
	// A Level gives each place along an Axis of an array a value of the wire that it Names, or else of the next wire.
	Level = given.Level
	// A Kind says what numbers stand for. A list of Reals never names a point.
	Kind = given.Kind
)

// The kinds of number.
const (
	Reals    = given.Reals
	Integers = given.Integers
	Truths   = given.Truths
)

func (in Inputs) limits() (script.Options, error) {
	o := script.Options{Seed: in.Seed, Memory: in.Memory, Work: in.Work, Threads: in.Threads, Notice: in.Notice}
	if in.Memory < 0 || in.Threads < 0 || in.Work < 0 || math.IsNaN(in.Work) {
		return o, errors.New("the limits of memory, work and threads cannot be negative")
	}
	return o, nil
}

// values returns the options that replace declarations.
func (in Inputs) values() (script.Options, error) {
	o := script.Options{Set: map[string]string{}, Given: map[string]given.Array{}}
	for name, x := range in.Numbers {
		o.Set[name], _ = given.Setting(given.Flat([]float64{x}))
	}
	maps.Copy(o.Set, in.Strings)
	for name, entries := range in.Tables {
		o.Given[name] = given.Flat(slices.Clone(entries))
	}
	for name, labels := range in.Data {
		o.Given[name] = given.Labelled(slices.Clone(labels))
	}
	for name, array := range in.Arrays {
		if err := given.Check(given.Array(array)); err != nil {
			return o, typecheck.CannotTake(name, err)
		}
		o.Given[name] = given.Array(array)
	}
	return o, nil
}
