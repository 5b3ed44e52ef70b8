// Package assist describes and completes what is being typed, for the editor server and the prompt.
package assist

import (
	"slices"
	"strings"

	"sdc/internal/manual"
	"sdc/internal/source"
	"sdc/typecheck"
)

// A Description says what a name or an expression is.
type Description struct {
	// Heading has its type, and Doc its comment.
	Heading, Doc string
	// Definition is nowhere for an expression.
	Definition source.Place
}

// Describe returns the description of one expression, from the facts about it. Where a name such as copy
// has its wires found, those of this use follow its general heading.
func Describe(facts ...typecheck.Fact) Description {
	if len(facts) == 0 {
		return Description{}
	}
	last := facts[len(facts)-1]
	for _, f := range slices.Backward(facts) {
		if f.Name == "" && f.Definition.File == nil {
			continue
		}
		d := describe(f)
		if f.Kind() == typecheck.Function && last.Kind() == typecheck.Diagram {
			d.Heading += "\nhere : " + last.Type()
		}
		return d
	}
	return describe(last)
}

func describe(f typecheck.Fact) Description {
	if isPredeclared(f) {
		if e, err := manual.Lookup(f.Name); err == nil {
			return Description{e.Heading, e.Description(), e.Place}
		}
	}
	d := Description{Heading: f.Type(), Definition: f.Definition}
	if f.Name == "" || d.Heading == "" {
		return d
	}
	if f.Kind() != typecheck.Function && !strings.HasPrefix(d.Heading, "type "+f.Name+" = ") {
		d.Heading = source.Quote(f.Name) + " : " + d.Heading
	}
	if opensLine(f.Definition) {
		d.Doc = manual.Comment(f.Definition)
	}
	return d
}

func isPredeclared(f typecheck.Fact) bool {
	if f.Definition.File != nil {
		return f.Definition.File.Library
	}
	return f.Kind() == typecheck.Function || f.Kind() == typecheck.Constant && f.Name != ""
}

// opensLine reports whether a name is what its line declares, so that the comment above is about it.
// A parameter is not.
func opensLine(name source.Place) bool {
	if name.File == nil {
		return false
	}
	line := name.File.LineSpan(name.Line())
	return !strings.ContainsAny(name.File.Text[line.Start:name.Start], "([{=")
}
