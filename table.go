package sdc

// This file reads the entries of a result.

import (
	"fmt"
	"slices"
	"sync"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/lists"
	"sdc/internal/script"
)

// A Table is the value of a diagram. It has one axis for each wire, inputs first.
type Table struct {
	in, out diagram.Type
	entries *tensor.Table
	// positions has an index of the labels of each wire, made when At is first called.
	positions []map[string]int
	indexing  sync.Once
}

// A Wire is one axis of a table. The labels of a numbered wire are "0", "1" and so on.
type Wire struct {
	Name   string
	Labels []string
}

// Inputs returns the input wires.
func (t *Table) Inputs() []Wire { return wiresOf(t.in) }

// Outputs returns the output wires.
func (t *Table) Outputs() []Wire { return wiresOf(t.out) }

func wiresOf(t diagram.Type) []Wire {
	wires := make([]Wire, len(t))
	for i, w := range t {
		wires[i] = Wire{w.Name, make([]string, w.Size)}
		for position := range w.Size {
			wires[i].Labels[position] = w.Label(position)
		}
	}
	return wires
}

// An Axis is a wire as a result has it. Its slices are shared, and must not be changed.
type Axis struct {
	Name string
	Size int
	// Labels is nil for a numbered wire.
	Labels []string
	// Components is set for a real wire. It names them, as in X.place.
	Components []string
	// Loops is set for the rounds of a record. It has the variables of the loops that every round was in, outermost first.
	Loops []Loop
}

// A Loop has, for each round of a record, the position of a loop's variable among its values.
type Loop struct {
	Variable  string
	Values    *Axis
	Positions []int
}

// Axes returns the axes of the inputs and of the outputs. Unlike Inputs and Outputs, it spells out no label.
func (t *Table) Axes() (in, out []*Axis) { return axesOf(t.in), axesOf(t.out) }

// axesOf gives a run of one wire one Axis, since a point may have millions.
func axesOf(t diagram.Type) []*Axis {
	return lists.MapRuns(t, axisOf)
}

func axisOf(w *diagram.Wire) *Axis {
	axis := &Axis{Name: w.Name, Size: w.Size, Labels: w.Labels}
	if w.Kind == diagram.RealWire {
		axis.Components = script.Components(w.Name, w)
	}
	if w.Loops != nil {
		for _, loop := range w.Loops() {
			axis.Loops = append(axis.Loops, Loop{loop.Name, axisOf(loop.Wire), loop.Positions})
		}
	}
	return axis
}

// View is Values without a copy, so the entries must not be changed. It also reports whether all are within the range of float64.
func (t *Table) View() (values []float64, inRange bool) { return t.entries.Floats() }

// Values returns the entries, the last wire varying fastest. One outside the range of float64 becomes
// 0 or infinite; Logs does not lose it.
func (t *Table) Values() []float64 {
	values, _ := t.entries.Floats()
	return slices.Clone(values)
}

// Logs returns the natural logarithms of the entries, in the order of Values.
func (t *Table) Logs() []float64 {
	logs := make([]float64, t.entries.Len())
	for i := range logs {
		logs[i] = t.entries.At(i).Log()
	}
	return logs
}

// At returns the entry at one label for each wire, inputs first. A scalar takes none.
func (t *Table) At(labels ...string) (float64, error) {
	wires := slices.Concat(t.in, t.out)
	if len(labels) != len(wires) {
		return 0, &Error{Message: fmt.Sprintf("an entry of %s -> %s has one label for each wire: %d, not %d",
			t.in, t.out, len(wires), len(labels))}
	}
	t.indexing.Do(func() {
		for _, w := range wires {
			t.positions = append(t.positions, w.Positions())
		}
	})
	index := 0
	for i, w := range wires {
		position, ok := w.Find(t.positions[i], labels[i])
		if !ok {
			return 0, &Error{Message: fmt.Sprintf("%s has no label %q", w.Name, labels[i]), Hint: w.Hint(labels[i])}
		}
		index = index*w.Size + position
	}
	return t.entries.At(index).Float(), nil
}
