package typecheck

// This file checks a call of a def whose arguments come from outside the script, and differ each time.

import (
	"context"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/given"
	"sdc/internal/source"
	"sdc/lang"
	"sdc/typecheck/typed"
)

// An Input is what is known of an argument before its value is.
type Input struct {
	// Box has its Kind. It is nil for a known number, and for data.
	Box *diagram.Box
	// Array is set unless the argument has wires of its own. Box is then given those of its parameter.
	Array  *given.Array
	Number tensor.Number
}

// An untyped argument takes the type of its parameter.
type untyped Input

func (untyped) noun() string { return "a table" }

// A Parameter is one of a def.
type Parameter struct {
	Name string
	Kind ParamKind
}

// Parameters returns the parameters of the def that a text names, perhaps with types in square brackets.
func (c *Checker) Parameters(ctx context.Context, name *source.File, scope *Scope) (params []Parameter, err error) {
	e, err := lang.ParseExpr(name)
	if err != nil {
		return nil, err
	}
	c.begin(ctx, name, newScope(scope))
	c.statement(func() {
		d, ok := c.head(e).(*def)
		if !ok || d.Params == nil {
			c.failf(e, "%s is no def with parameters", c.source(e))
		}
		for i, param := range d.Params {
			params = append(params, Parameter{param.Name.Name, d.paramKind(i)})
		}
	})
	return params, c.end()
}

// Call checks a call of that def, with one input for each of its parameters.
func (c *Checker) Call(ctx context.Context, name *source.File, scope *Scope, params []Parameter, inputs []Input) (call *typed.Expr, err error) {
	names := make([]string, len(params))
	for i, param := range params {
		names[i] = "given_" + param.Name
	}
	file := &source.File{Name: name.Name, Text: name.Text + "(" + strings.Join(names, ", ") + ")"}
	e, err := lang.ParseExpr(file)
	if err != nil {
		return nil, err
	}
	c.begin(ctx, file, newScope(scope))
	c.statement(func() {
		for i, arg := range e.(*ast.Call).Args {
			c.declare(arg.(*ast.Ident), c.input(arg, inputs[i], params[i]))
		}
		call = c.term(e).expr
	})
	return call, c.end()
}

func (c *Checker) input(node ast.Node, in Input, param Parameter) value {
	switch {
	case param.Kind == DataParam:
		data := c.knownData(&typed.Data{Name: param.Name})
		data.array = in.Array
		return data
	case in.Box == nil:
		return rounded(in.Number, nil)
	case in.Array == nil || param.Kind != DiagramParam:
		return c.inputTerm(node, in.Box, signature{in: in.Box.In, out: in.Box.Out})
	}
	return untyped(in)
}

// untypedTerm returns the term of an array, now that its wires tell whether it is a point.
func (c *Checker) untypedTerm(node ast.Node, argument untyped, s signature) *term {
	if given.IsPoint(*argument.Array, c.concrete(s.in), c.concrete(s.out)) {
		argument.Box.Kind = diagram.Function
	}
	return c.inputTerm(node, argument.Box, s)
}

// inputTerm returns the term of an argument's box, on some wires.
func (c *Checker) inputTerm(node ast.Node, box *diagram.Box, s signature) *term {
	s.signed = box.Signed()
	t := c.tableTerm(c.place(node), s, box)
	t.expr.Table.Given = true
	return t
}
