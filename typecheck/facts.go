package typecheck

// This file tells editors what names and expressions stand for.

import (
	"strconv"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A Fact says what the expression or declared name at a place stands for.
type Fact struct {
	Place source.Place
	// Name is set if the fact is about a name, and Definition is where that is declared: nowhere, for a built-in.
	Name       string
	Definition source.Place

	checker *Checker
	value   value
}

// A Kind is the sort of thing that a Fact is about.
type Kind uint8

// The kinds of fact. Unknown is for a declaration with an error.
const (
	Unknown Kind = iota
	Diagram
	Type
	Constant
	Function
	Label
	Variable
	Module
	Law
)

// modelVariables are the wires of some variables of a model.
type modelVariables diagram.Type

// A wireLabel is one value of a wire.
type wireLabel struct{ of *diagram.Wire }

func (modelVariables) noun() string { return "a variable" }
func (wireLabel) noun() string      { return "a label" }

// observe reports an expression of the main file the first time that it is checked in each pass over it.
func (c *Checker) observe(node ast.Node, v value, name *binding) {
	if c.options.Observe == nil || c.caller != nil || c.unobserved {
		return
	}
	fact := Fact{Place: c.place(node), checker: c, value: v}
	if name != nil {
		fact.Name, fact.Definition = name.name, name.place
	}
	c.options.Observe(fact)
}

// observeVariable reports variables of a model, whose family was first set at a place.
func (c *Checker) observeVariable(node ast.Node, first source.Place, t diagram.Type) {
	if c.options.Observe != nil {
		c.observe(node, modelVariables(t), &binding{place: first})
	}
}

// Kind returns the sort of thing that the fact is about.
func (f Fact) Kind() Kind {
	switch f.value.(type) {
	case *term, *literal, marginals, familyMarginals:
		return Diagram
	case wires:
		return Type
	case *number, text, series, vector, matrix:
		return Constant
	case *def, builtin:
		return Function
	case wireLabel:
		return Label
	case variable, *record, fitted, modelVariables:
		return Variable
	case namespace:
		return Module
	case law:
		return Law
	}
	return Unknown
}

// Type describes what the fact is about, such as "S -> O". Call it once the whole file is checked.
func (f Fact) Type() string {
	c := f.checker
	switch v := f.value.(type) {
	case *term:
		if v.rolled {
			return c.showRuns(v.model.seen(v.model.inputs)) + " -> " + c.showRuns(v.model.seen(v.model.outputs))
		}
		return c.show(v.signature)
	case variable:
		return strings.TrimPrefix(v.noun(), "a ") + " " + c.show(v.signature)
	case *record:
		return "record " + c.show(v.signature)
	case vector, matrix:
		return strings.TrimPrefix(shape(v), "a ")
	case *number:
		if v.known() {
			return "number " + typed.ShowNumber(v.Value)
		}
		return "number"
	case wires:
		return "type " + c.showWires(diagram.Type(v))
	case modelVariables:
		return "variable " + c.showWires(diagram.Type(v))
	case wireLabel:
		return "label of " + v.of.Name
	case series:
		shown := "data real"
		if v.out != nil {
			shown = "data " + c.showType(v.out)
		}
		if v.length.known() {
			shown += ", " + source.Count(int(v.length.float()), "item")
		}
		return shown
	case marginals:
		return "marginals"
	case *def:
		return v.heading()
	case broken:
		return ""
	}
	return strings.TrimPrefix(f.value.noun(), "a ")
}

func (c *Checker) showWires(t diagram.Type) string {
	const listed = 12
	shown := c.showType(t)
	if t = c.resolved(t); len(t) != 1 || !t[0].Sized() {
		return shown
	}
	if axis := t[0].Axis; t.Continuous() {
		switch {
		case axis == nil:
			return shown + " = real"
		case axis.Labels == nil || axis.Size > listed:
			return shown + " = real[" + strconv.Itoa(axis.Size) + "]"
		}
		return shown + " = real{" + strings.Join(axis.Labels, ", ") + "}"
	}
	if t[0].Labels == nil || t[0].Size > listed {
		return shown + " = " + strconv.Itoa(t[0].Size)
	}
	labels := make([]string, t[0].Size)
	for i, label := range t[0].Labels {
		labels[i] = source.Quote(label)
	}
	return shown + " = {" + strings.Join(labels, ", ") + "}"
}
