package pipe

// This file reads the header of a request, and the arrays that it describes.

import (
	"errors"

	"sdc"
)

// A request is a header. Which of its fields count depends on Op.
type request struct {
	Op string
	// Of is the id of a session or a function.
	Of uint64
	// Folder is the client's working directory.
	Folder     string
	Name, Text string
	// Show says what an entry gives back: "results", "html", or else nothing.
	Show string
	// Arrays are inputs or arguments. They take their numbers from the frame in turn.
	Arrays []array

	Seed    uint64
	Memory  int64
	Work    float64
	Threads int
}

// An array describes an sdc.Array. If it IsResult, it is instead one number: the id of an earlier result.
type array struct {
	column
	IsResult bool
	Shape    []int
	Levels   []struct {
		column
		Axis int
	}
}

type column struct {
	Name   string
	Kind   sdc.Kind
	Labels []string
	Count  int
}

// numbers are those of a frame that no array has taken yet.
type numbers []float64

var errNumbers = errors.New("a request has fewer numbers than its header says")

func (n *numbers) column(c column) (sdc.Column, error) {
	taken := sdc.Column{Kind: c.Kind, Labels: c.Labels}
	if c.Count < 0 || c.Count > len(*n) {
		return taken, errNumbers
	}
	if c.Count > 0 {
		taken.Numbers, *n = (*n)[:c.Count:c.Count], (*n)[c.Count:]
	}
	return taken, nil
}

func (n *numbers) array(a array) (taken sdc.Array, err error) {
	taken.Shape = a.Shape
	if taken.Column, err = n.column(a.column); err != nil {
		return taken, err
	}
	for _, level := range a.Levels {
		values, err := n.column(level.column)
		if err != nil {
			return taken, err
		}
		taken.Levels = append(taken.Levels, sdc.Level{Column: values, Axis: level.Axis, Name: level.Name})
	}
	return taken, nil
}
