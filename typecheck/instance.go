package typecheck

// This file checks the body of a def for one choice of types and numbers, and shares that among the calls that make it.

import (
	"fmt"
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// An instance is a def checked with one choice of types and numbers.
type instance struct {
	typed.Def
	parameters diagram.Type
	result     value
	closure    *closure
	// args and formula are held because the key has their addresses, which others could have once they were collected.
	args    []value
	formula *tableFormula
}

// instantiate checks the body of a def, or finds that it has been checked.
func (c *Checker) instantiate(d *def, call *source.Site, types []diagram.Type, args []value) *instance {
	key, reusable := c.instanceKey(d, types, args)
	if in := d.instances[key]; in != nil && reusable {
		c.closure.includes(in.closure)
		return in
	}
	c.afford(call, types)
	d.recursive = d.recursive || d.active > 0
	d.active++
	defer func() { d.active-- }()
	outer, since, unshareable := c.environment, c.mark(), c.unshareable
	in := &instance{Def: typed.Def{Name: d.env.prefix + d.Name.Name, Library: d.env.file.Library, InLoop: d.inLoop}}
	in.parameters = c.enter(d, call, types, args)
	in.Types = make([]diagram.Type, len(types))
	for i, t := range types {
		c.store(&in.Types[i], t)
	}
	c.declareParams(d, in, args)
	if body, ok := d.Body.(*ast.DefBody); ok {
		in.result = c.statements(d, body, in)
	} else if in.result = c.asValue(d.Body, c.expression(d)); is[*term](in.result) {
		in.Body = in.result.(*term).expr
	}
	in.closure, in.Recursive = c.closure, d.recursive
	if c.decided(types...) { // else the calling statement finds the rest
		c.settle(since)
	}
	c.environment = outer
	drawsInFormula := c.formula != nil && in.closure.samples // a formula draws once for each expression
	if reusable && c.unshareable == unshareable && !drawsInFormula {
		if d.instances == nil {
			d.instances = map[string]*instance{}
		}
		d.instances[key], in.args, in.formula = in, slices.Clone(args), c.formula
	}
	return in
}

// afford refuses defs that double at each level, in their calls or in their wires.
// A def that is checked for any types gets little: what is left waits for its calls.
func (c *Checker) afford(call *source.Site, types []diagram.Type) {
	const forCall, forDeclaration, wiresPerCall = 200_000, 1000, 50
	switch {
	case call == nil:
		c.allowance = forDeclaration
	case c.def == nil:
		c.allowance = forCall
	}
	c.allowance--
	for _, t := range types {
		c.allowance -= len(c.concrete(t)) / wiresPerCall
	}
	if c.allowance < 0 {
		c.postponed = true
		c.fail(call.Outermost().Errorf("this call is past the limit of 200,000 different calls inside it, or 10 million wires"))
	}
}

// instanceKey returns a text that is the same for all calls that one instance can serve.
func (c *Checker) instanceKey(d *def, types []diagram.Type, args []value) (key string, reusable bool) {
	var b strings.Builder
	for _, t := range types {
		t = c.concrete(t)
		for i := range t {
			if i+1 == len(t) || t[i+1] != t[i] {
				fmt.Fprintf(&b, "%p:%d ", t[i], i)
			}
		}
		b.WriteByte(',')
	}
	for i, arg := range args {
		switch arg := arg.(type) {
		case *number:
			switch {
			case d.takesAsScalar(arg): // only its bounds are known
				fmt.Fprint(&b, arg.Bounds, ",")
			case arg.known():
				fmt.Fprint(&b, arg.Value.Frac, arg.Value.Exp, c.exacts.of(arg.Exact), ",")
			default:
				return "", false
			}
		case series:
			if !arg.IsKnown() {
				return "", false
			}
			fmt.Fprintf(&b, "%p,", arg.Data)
		case *term:
			if arg.logs {
				fmt.Fprint(&b, "log ", i, ",")
			}
		}
	}
	if d.takesNumbers() && c.formula != nil { // its body is then a part of that formula
		fmt.Fprintf(&b, "%p", c.formula)
	}
	return b.String(), true
}

// exactNumbers gives each exact number a count, which is the same for those that are written alike.
type exactNumbers struct {
	seen    map[*diagram.Exact]int
	written map[string]int
}

func (x *exactNumbers) of(e *diagram.Exact) int {
	if id, ok := x.seen[e]; ok || e == nil {
		return id
	}
	if x.seen == nil {
		x.seen, x.written = map[*diagram.Exact]int{}, map[string]int{}
	}
	text := fmt.Append(nil, e.Op, " ", e.Text)
	for _, arg := range e.Args {
		text = fmt.Append(text, " ", x.of(arg))
	}
	if x.written[string(text)] == 0 {
		x.written[string(text)] = len(x.written) + 1
	}
	x.seen[e] = x.written[string(text)]
	return x.seen[e]
}

// enter moves into a def, and declares its type and number parameters. It returns the former.
func (c *Checker) enter(d *def, call *source.Site, types []diagram.Type, args []value) diagram.Type {
	inside := d.env
	inside.scope, inside.caller, inside.def = newScope(inside.scope), call, d
	inside.indices, inside.unobserved, inside.closure, inside.body, inside.rowTest = c.indices, c.unobserved, c.closure, nil, nil
	if d.takesNumbers() {
		inside.formula = c.formula
	}
	c.environment = inside
	c.enclose()
	c.closure.depth++
	parameters := make(diagram.Type, len(types))
	for i, name := range d.TypeParams {
		parameters[i] = c.parameter(name.Name, types[i])
		c.declare(name, wires(parameters[i:i+1]))
	}
	for i, param := range d.Params {
		switch d.paramKind(i) {
		case DiagramParam:
		case DataParam:
			c.declare(param.Name, c.dataParam(d.paramType(i), args[i].(series), call == nil))
		default:
			c.declare(param.Name, args[i])
		}
	}
	return parameters
}

// dataParam returns data as its def recursive it. Without a call, it is a stand-in that gets its wire here.
func (c *Checker) dataParam(s *ast.Signature, data series, standIn bool) series {
	if data.out = c.itemType(s.Out.(*ast.DataType).Of); standIn && data.out != nil {
		data.Wire = c.concrete(data.out)[0]
	}
	return data
}

func (c *Checker) declareParams(d *def, in *instance, args []value) {
	if d.Params != nil {
		in.Params = make([]typed.Param, len(d.Params))
	}
	for i, param := range d.Params {
		if d.paramKind(i) != DiagramParam {
			if n, ok := args[i].(*number); ok && d.takesAsScalar(n) {
				in.Params[i].Symbol, in.Params[i].Signed = c.scalarParameter(param.Name, n), n.Low < 0
			} else if ok {
				in.Params[i].Num = &n.Num
			}
			continue
		}
		symbol := &typed.Symbol{Name: param.Name.Name, Kind: typed.Local}
		t := &term{expr: c.reference(param.Name, symbol), signature: c.signature(d.paramType(i))}
		if arg, ok := args[i].(*term); ok {
			symbol.Value, t.logs = arg.expr, arg.logs
		}
		in.Params[i].Symbol, in.Params[i].Signed = symbol, t.signed
		c.declare(param.Name, t)
	}
}

// scalarParameter makes a number parameter stand for the scalar that its argument is worked out to at the call.
func (c *Checker) scalarParameter(name *ast.Ident, arg *number) *typed.Symbol {
	symbol := &typed.Symbol{Name: name.Name, Kind: typed.Local}
	n := c.entry(name, &term{expr: c.reference(name, symbol)}, nil)
	if b := c.scope.own(name.Name); b != nil {
		n.Bounds, b.value = arg.Bounds, n
	}
	return symbol
}

func (c *Checker) expression(d *def) value {
	v := c.expr(d.Body)
	switch {
	case d.Result == nil && (is[*number](v) || is[text](v) || is[series](v)):
		return v
	case d.Result == nil:
		return c.modelOrTerm(d.Body, v)
	case paramKindOf(d.Result) == IntParam:
		return c.unary(d.Body, ir.Whole, c.asNumber(d.Body, v))
	case paramKindOf(d.Result) == RealParam:
		return c.asNumber(d.Body, v)
	}
	return c.expect(d.Body, v, c.signature(d.Result), "the result of "+d.Name.Name)
}

// statements checks a body with statements. A call of it is one box.
func (c *Checker) statements(d *def, body *ast.DefBody, in *instance) value {
	faults, before := len(c.faults), len(c.required)
	c.body = c.closure
	in.Stmts = c.stmts(body.Stmts, []typed.Stmt{})
	if len(c.faults) > faults {
		panic(abandon{})
	}
	var t *term
	c.settled(func() {
		if d.Result == nil || paramKindOf(d.Result) != DiagramParam {
			t = c.term(body.Result)
		} else {
			t = c.declaredAs(body.Result, c.signature(d.Result), "the result of "+d.Name.Name)
		}
	})
	if d.Result != nil && paramKindOf(d.Result) != DiagramParam && !t.isScalar() {
		c.failf(body.Result, "the result of %s is a number, but %s is %s", d.Name.Name, c.source(body.Result), c.show(t.signature))
	}
	for _, action := range append(slices.Clip(c.required[before:]), &typed.Return{Value: t.expr}) {
		in.Stmts = append(in.Stmts, typed.Stmt{Place: c.file.At(body.Return.To(body.Result.Range())), Action: action})
	}
	c.required = c.required[:before]
	in.Result, in.Free, in.Samples = &diagram.Box{}, c.closure.symbols(), c.closure.samples
	c.store(&in.Result.In, t.in)
	c.store(&in.Result.Out, t.out)
	if t.signed {
		in.Result.Kind = diagram.Extended
	}
	result := &term{expr: t.expr, signature: t.signature}
	for b := range c.scope.bindings {
		if r, ok := b.value.(*record); ok {
			if result.records == nil {
				result.records = map[string]*record{}
			}
			result.records[b.name], in.Records = r, append(in.Records, r.Record)
			c.unshareable++ // each call has its own rounds
		}
	}
	return result
}
