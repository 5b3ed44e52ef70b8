package typecheck

// This file lists what an expression can stand for, and converts between those things.

import (
	"math"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A value is what an expression stands for.
type value interface {
	// noun says what it is, as in "S is a type".
	noun() string
}

type (
	// A term is a diagram.
	term struct {
		expr *typed.Expr
		signature
		// logs is set if it is signed, and holds a log-box.
		logs bool
		// model is set if queries can ask about its variables.
		model *view
		// rolled is set for a model with rolled loops. Its wires are left out until asTerm needs them.
		rolled bool
		// records are those of a call of a def that has statements.
		records map[string]*record
		// members are the wires and tables of a network file.
		members *Scope
		// position is set for a point that a number or label gives: a formula reads it as that number.
		position *number
	}
	// A variable is a var or a param.
	variable struct{ *term }
	// A record is what record statements keep, once their loop has ended.
	record struct {
		*typed.Record
		signature
		expr *typed.Expr
		// ofCall is set if it is reached through the name of a call.
		ofCall bool
	}
	// A literal is a table whose type is not known yet.
	literal struct {
		node ast.Expr
		env  environment
		// norm is the call of norm around it, if any.
		norm *ast.Call
		// lets put its expression in the reach of the local names that it may read.
		lets []func(*typed.Expr) *typed.Expr
	}
	wires diagram.Type
	text  string
	law   struct{ *typed.Law }
	// A namespace is a file that use has named.
	namespace struct{ *Scope }
	// broken is what a statement with an error declares.
	broken struct{}
)

func (*term) noun() string     { return "a diagram" }
func (*record) noun() string   { return "a record" }
func (*literal) noun() string  { return "a table" }
func (wires) noun() string     { return "a type" }
func (text) noun() string      { return "a string" }
func (law) noun() string       { return "a rule" }
func (namespace) noun() string { return "a used file" }
func (broken) noun() string    { return "wrong" }
func (*number) noun() string   { return "a number" }
func (*def) noun() string      { return "a def" }
func (builtin) noun() string   { return "a built-in function" }

func (v variable) noun() string {
	if v.expr.Symbol.Kind == typed.Parameter {
		return "a param"
	}
	return "a var"
}

func (l *literal) place() source.Place { return l.env.file.At(l.node.Range()) }

func is[T value](v value) bool {
	_, ok := v.(T)
	return ok
}

// A signature is the type of a diagram. Its wires may be placeholders.
type signature struct {
	in, out diagram.Type
	signed  bool
}

func (s signature) isScalar() bool { return len(s.in)+len(s.out) == 0 }

// operation returns the term of an operation on other terms.
func (c *Checker) operation(node ast.Node, op typed.Op, s signature, args ...*term) *term {
	e := &typed.Expr{Op: op, Place: c.place(node), Args: make([]*typed.Expr, len(args))}
	logs := op == typed.OpLogBox || op == typed.OpLog
	for i, arg := range args {
		e.Args[i], logs = arg.expr, logs || arg.logs && s.signed
	}
	return &term{expr: e, signature: s, logs: logs}
}

// term checks an expression that must be a diagram.
func (c *Checker) term(e ast.Expr) *term { return c.asTerm(e, c.expr(e)) }

// asTerm converts the value of e to a diagram.
func (c *Checker) asTerm(e ast.Expr, v value) *term {
	switch v := v.(type) {
	case *term:
		if v.rolled {
			return c.writtenOut(e, v)
		}
		return v
	case variable:
		return v.term
	case *record:
		placed := *v.expr
		placed.Place = c.place(e)
		return &term{expr: &placed, signature: v.signature}
	case *number:
		return c.scalar(e, v)
	case *literal:
		return c.guessTable(v, nil)
	}
	err := c.errorf(e, "%s is %s, where a diagram is needed", c.source(e), v.noun())
	switch v.(type) {
	case wires:
		err.Hint = "for its wires as a diagram, write id[" + c.source(e) + "]"
	case series:
		err.Hint = "one item of it is a point: " + c.source(e) + "[1]"
	case marginals:
		err.Hint = "that of one variable is a state: " + c.source(e) + ".x"
	case familyMarginals:
		err.Hint = "that of one variable is a state: " + c.source(e) + "[1]"
	case *def, builtin:
		err.Hint = "call it: " + c.source(e) + "(…)"
	}
	c.fail(err)
	return nil
}

// scalar returns a number as a diagram, which is signed unless the number is surely in R+.
func (c *Checker) scalar(e ast.Expr, n *number) *term {
	if n.Op == typed.Entry && len(n.Rest) == 0 { // a scalar that stood for a number is itself again
		return &term{expr: n.Read.Of, signature: signature{signed: n.Low < 0}}
	}
	op := typed.OpScalar
	if n.Low < 0 || math.IsInf(n.Low, 1) {
		op = typed.OpNumber
		n.want() // if the guess leads to an error, the loop is unrolled
	}
	return &term{expr: &typed.Expr{Op: op, Num: &n.Num, Place: c.place(e)}, signature: signature{signed: op == typed.OpNumber}}
}

// nonNegative converts the value of e to a diagram that user needs to be non-negative.
func (c *Checker) nonNegative(e ast.Expr, t *term, user string) *term {
	if t.signed {
		c.fail(c.errorf(e, "%s needs a non-negative diagram, but %s is signed: %s", user, c.source(e), c.show(t.signature)).
			WithHint("exp(…) and softmax(…) make a signed diagram non-negative"))
	}
	return t
}

// expect converts the value of e to a diagram of a known type. What says whose type that is.
func (c *Checker) expect(e ast.Expr, v value, want signature, what string) *term {
	if lit, ok := v.(*literal); ok {
		s := signature{want.in, want.out, want.signed && lit.norm == nil}
		t := c.table(lit, s, &diagram.Box{Name: lit.place().Text(), Kind: kindOf(s)})
		t.signed = want.signed
		return t
	}
	if argument, ok := v.(untyped); ok {
		v = c.untypedTerm(e, argument, want)
	}
	t := c.asTerm(e, v)
	c.sameWires(e, what, want, c.source(e), t.signature)
	if t.signed && !want.signed {
		c.fail(c.errorf(e, "%s is signed, but %s is non-negative: %s", c.source(e), what, c.show(want)).
			WithHint("the type of a signed diagram is written with ~>, as in " + c.show(t.signature)))
	}
	if want.signed == t.signed {
		return t
	}
	signed := *t
	signed.signed = true
	return &signed
}

// declaredAs is expect for a type that a statement declares. A signed value may stand for a non-negative one:
// it is worked out there, and must have no negative entry.
func (c *Checker) declaredAs(e ast.Expr, want signature, what string) *term {
	v := c.expr(e)
	if is[*literal](v) || want.signed {
		return c.expect(e, v, want, what)
	}
	t := c.asTerm(e, v)
	if n, ok := v.(*number); !t.signed || ok && n.known() {
		return c.expect(e, t, want, what)
	}
	c.sameWires(e, what, want, c.source(e), t.signature)
	box := c.tableTerm(c.place(e), want, &diagram.Box{Name: c.place(e).Text()})
	box.expr.Table.Of = t.expr
	return box
}

func kindOf(s signature) diagram.Kind {
	if s.signed {
		return diagram.Real
	}
	return diagram.Plain
}

// text checks an expression that must be a string.
func (c *Checker) text(e ast.Expr) string {
	v := c.expr(e)
	if !is[text](v) {
		c.failf(e, "%s is %s, where a string is needed", c.source(e), v.noun())
	}
	return string(v.(text))
}
