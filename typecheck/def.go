package typecheck

// This file checks the declaration of a def.

import (
	"math"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/typecheck/typed"
)

// A def is a declared one, with the environment that its body sees.
type def struct {
	*ast.Def
	env environment
	// pattern is kept unless the types of the parameters depend on numbers.
	pattern   *pattern
	instances map[string]*instance
	// active counts the instances that are being checked, and recursive is set once there have been two at a time.
	active    int
	recursive bool
	inLoop    bool
}

// paramType returns the type of a parameter, which may be written after a later one.
func (d *def) paramType(i int) *ast.Signature {
	for d.Params[i].Type == nil {
		i++
	}
	return d.Params[i].Type
}

// A ParamKind says what a parameter or the result of a def is. It is the word that its type starts with.
type ParamKind string

// The kinds of parameter.
const (
	DiagramParam ParamKind = ""
	IntParam     ParamKind = "int"
	RealParam    ParamKind = "real"
	DataParam    ParamKind = "data"
)

func paramKindOf(s *ast.Signature) ParamKind {
	if _, ok := s.Out.(*ast.DataType); ok {
		return DataParam
	}
	if name, ok := s.Out.(*ast.Ident); ok && s.In == nil && (name.Name == "int" || name.Name == "real") {
		return ParamKind(name.Name)
	}
	return DiagramParam
}

func (d *def) paramKind(i int) ParamKind { return paramKindOf(d.paramType(i)) }

// defStmt checks a def for any types. What depends on its numbers, or on sizes, is left to its calls.
func (c *Checker) defStmt(s *ast.Def) typed.Action {
	d := &def{Def: s, inLoop: len(c.indices) > 0}
	recursive := c.callsItself(d)
	if recursive {
		c.declare(s.Name, d)
	}
	d.env = c.snapshot()
	d.env.loop, d.env.indices = nil, nil
	types, numbers := make([]diagram.Type, len(s.TypeParams)), make([]value, len(s.Params))
	for i := range types {
		types[i] = c.anyType(i)
	}
	c.postponed = false
	for i, param := range s.Params {
		if d.paramKind(i) == DiagramParam {
			continue
		}
		unknown := newIndex(param.Name, typed.Spanning(0, math.Inf(1)), nil).number
		numbers[i], c.postponed = unknown, true
		if d.paramKind(i) == DataParam {
			numbers[i] = c.runningData(param.Name, &typed.Data{Name: param.Name.Name, Late: true}, nil, unknown)
		}
	}
	faults := len(c.faults)
	if !c.try(func() { c.instantiate(d, nil, types, numbers) }) {
		if c.postponed {
			c.keepFaults(faults, badName)
		}
		if !c.postponed || len(c.faults) > faults {
			panic(abandon{})
		}
	}
	if !recursive {
		c.declare(s.Name, d)
	}
	return nil
}

// anyType returns an abstract wire for the type parameter at a position. Sharing them lets defs share instances.
func (c *Checker) anyType(position int) diagram.Type {
	for len(c.anyTypes) <= position {
		c.anyTypes = append(c.anyTypes, &diagram.Wire{Name: "of a type parameter", Kind: diagram.AbstractWire})
	}
	return c.anyTypes[position : position+1]
}

func (d *def) hasStatements() bool {
	_, ok := d.Body.(*ast.DefBody)
	return ok
}

// takesAsScalar reports whether the argument of a number parameter is worked out at the call, and passed as a scalar.
func (d *def) takesAsScalar(n *number) bool { return n.Reads && d.hasStatements() }

// takesNumbers reports whether d has parameters, all of them numbers: then a formula can use it as its own text.
func (d *def) takesNumbers() bool {
	for i := range d.Params {
		if d.paramKind(i) == DiagramParam {
			return false
		}
	}
	return len(d.Params) > 0 && !d.hasStatements()
}

// heading returns the def as it is written, up to its body, on one line.
func (d *def) heading() string {
	text := strings.Join(strings.Fields(d.env.file.Text[d.Start:d.Body.Range().Start]), " ")
	return strings.NewReplacer("( ", "(", " )", ")").Replace(strings.TrimSuffix(text, " ="))
}

func (d *def) takesOnlyDiagrams() bool {
	for i := range d.Params {
		if d.paramKind(i) != DiagramParam {
			return false
		}
	}
	return len(d.Params) > 0 && !d.hasStatements()
}
