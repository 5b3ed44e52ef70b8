package diagram

// This file has what says how a diagram was written, and changes no value.

import "strings"

// A Name says how a named diagram was written.
type Name struct {
	// Text is the name of the let, model or def.
	Text string
	// Types are the type arguments of a def, all of them.
	Types []Type
	// Args are the arguments of a def, a number as an OpNumber. It is nil if there are no round brackets.
	Args []*Diagram
	// Library is set for a def of the standard library.
	Library bool
	// Folded is set for a call that the prover has folded a diagram back into. Its def declares nothing.
	Folded bool
	// OneBox is set for a box whose table is kept in parts: the edges of the net that it names.
	OneBox bool
}

// Named returns f under a name.
func Named(name *Name, f *Diagram) *Diagram {
	d := node(OpNamed, f.In, f.Out, f)
	d.Name = name
	return d
}

// InParts returns a box whose table is the product of the edges of g.
func InParts(name string, g *Graph) *Diagram { return Named(&Name{Text: name, OneBox: true}, Net(g)) }

// Unnamed returns what d stands for, under any names.
func (d *Diagram) Unnamed() *Diagram {
	for d.Op == OpNamed {
		d = d.Parts[0]
	}
	return d
}

// A Query is the text of infer(Model, Targets | Conditions), or of a joint.
type Query struct {
	Model, Targets string
	Conditions     []string
	// Data and Formula are set for identify: its state, and the effect as a textbook writes it.
	Data, Formula string
}

// Source returns the query as a call of identify, of infer or, if it is not normalised, of joint.
func (q *Query) Source(normalised bool) string {
	text := "joint(" + q.Model
	if q.Data != "" {
		text = "identify(" + q.Model + ", " + q.Data
	} else if normalised {
		text = "infer(" + q.Model
	}
	if q.Targets != "" {
		text += ", " + q.Targets
	}
	if len(q.Conditions) > 0 {
		text += " | " + strings.Join(q.Conditions, ", ")
	}
	return text + ")"
}
