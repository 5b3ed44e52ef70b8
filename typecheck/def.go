package typecheck

// This file checks defs and their calls.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

type def struct {
	*ast.Def
	home surroundings
	// pattern is kept unless the types of the parameters depend on numbers.
	pattern   *pattern
	instances map[string]*instance
	// active counts the instances that are being checked, and recursive is set once there have been two at a time.
	active    int
	recursive bool
	inLoop    bool
}

// An instance is a def checked with one choice of types and numbers.
type instance struct {
	typed.Def
	parameters diagram.Type
	result     value
	closure    *closure
	// args are held because the key has their addresses, which other data could have once they were collected.
	args []value
}

// paramType returns the type of a parameter, which may be written after a later one.
func (d *def) paramType(i int) *ast.Signature {
	for d.Params[i].Type == nil {
		i++
	}
	return d.Params[i].Type
}

// numberKind returns int or real for the type of a number, data for that of data, and "" for that of a diagram.
func numberKind(s *ast.Signature) string {
	if _, ok := s.Out.(*ast.DataType); ok {
		return "data"
	}
	if name, ok := s.Out.(*ast.Ident); ok && s.In == nil && (name.Name == "int" || name.Name == "real") {
		return name.Name
	}
	return ""
}

// defStmt checks a def for any types. What depends on its numbers, or on sizes, is left to its calls.
func (c *Checker) defStmt(s *ast.Def) typed.Action {
	d := &def{Def: s, inLoop: len(c.indices) > 0}
	sees := c.callsItself(d)
	if sees {
		c.declare(s.Name, d)
	}
	d.home = c.frozen()
	d.home.loop, d.home.indices = nil, nil
	types, numbers := make([]diagram.Type, len(s.TypeParams)), make([]value, len(s.Params))
	for i := range types {
		types[i] = c.anyType(i)
	}
	c.postponed = false
	for i, param := range s.Params {
		if numberKind(d.paramType(i)) != "" {
			n := newIndex(param.Name, typed.Spanning(0, math.Inf(1)), nil).number
			if numbers[i], c.postponed = n, true; numberKind(d.paramType(i)) == "data" {
				numbers[i] = c.runningData(param.Name, &typed.Data{Name: param.Name.Name, Late: true}, nil, n)
			}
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
	if !sees {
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

// enter moves into a def, and declares its type and number parameters. It returns the former.
func (c *Checker) enter(d *def, call *source.Site, types []diagram.Type, args []value) diagram.Type {
	inside := d.home
	inside.scope, inside.caller, inside.def = newScope(inside.scope), call, d
	inside.indices, inside.again, inside.closure, inside.body, inside.rowTest = c.indices, c.again, c.closure, nil, nil
	if d.takesNumbers() {
		inside.formula = c.formula
	}
	c.surroundings = inside
	c.enclose()
	c.closure.depth++
	parameters := make(diagram.Type, len(types))
	for i, name := range d.TypeParams {
		parameters[i] = c.parameter(name.Name, types[i])
		c.declare(name, wires(parameters[i:i+1]))
	}
	for i, param := range d.Params {
		switch numberKind(d.paramType(i)) {
		case "":
		case "data":
			c.declare(param.Name, c.dataParam(d.paramType(i), args[i].(series), call == nil))
		default:
			c.declare(param.Name, args[i])
		}
	}
	return parameters
}

// dataParam returns data as its def sees it. Without a call, it is a stand-in that gets its wire here.
func (c *Checker) dataParam(s *ast.Signature, data series, standIn bool) series {
	if data.out = c.itemType(s.Out.(*ast.DataType).Of); standIn && data.out != nil {
		data.Wire = c.concrete(data.out)[0]
	}
	return data
}

func (d *def) hasStatements() bool {
	_, ok := d.Body.(*ast.DefBody)
	return ok
}

// takesNumbers reports whether d has parameters, all of them numbers: then a formula can use it as its own text.
func (d *def) takesNumbers() bool {
	for i := range d.Params {
		if numberKind(d.paramType(i)) == "" {
			return false
		}
	}
	return len(d.Params) > 0 && !d.hasStatements()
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
	outer, since, particular := c.surroundings, c.mark(), c.particular
	in := &instance{Def: typed.Def{Name: d.home.prefix + d.Name.Name, Library: d.home.file.Library, InLoop: d.inLoop}}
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
	c.surroundings = outer
	if reusable && c.particular == particular {
		if d.instances == nil {
			d.instances = map[string]*instance{}
		}
		d.instances[key], in.args = in, slices.Clone(args)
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
	for i := range d.Params {
		if n, ok := args[i].(*number); ok && numberKind(d.paramType(i)) != "" {
			if n.Reads && d.hasStatements() { // it is passed as a scalar, of which only the bounds are known
				fmt.Fprint(&b, n.Bounds, ",")
				continue
			} else if !n.known() {
				return "", false
			}
			fmt.Fprint(&b, n.Value.Frac, n.Value.Exp, c.exacts.of(n.Exact), ",")
		} else if data, ok := args[i].(series); ok {
			if fmt.Fprintf(&b, "%p,", data.Data); !data.IsKnown() {
				return "", false
			}
		} else if t, ok := args[i].(*term); ok && t.logs {
			fmt.Fprint(&b, "log ", i, ",")
		}
	}
	return b.String(), c.formula == nil || !d.takesNumbers()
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

func (c *Checker) declareParams(d *def, in *instance, args []value) {
	if d.Params != nil {
		in.Params = make([]typed.Param, len(d.Params))
	}
	for i, param := range d.Params {
		if numberKind(d.paramType(i)) != "" {
			if n, ok := args[i].(*number); ok && n.Reads && d.hasStatements() {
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
	case numberKind(d.Result) == "int":
		return c.unary(d.Body, ir.Whole, c.asNumber(d.Body, v))
	case numberKind(d.Result) == "real":
		return c.asNumber(d.Body, v)
	}
	return c.expect(d.Body, v, c.signature(d.Result), "the result of "+d.Name.Name)
}

// apply checks a use of a def, with the types and arguments that are written.
func (c *Checker) apply(e ast.Expr, d *def, given, nodes []ast.Expr) value {
	if len(nodes) != len(d.Params) {
		c.fail(c.errorf(e, "%s takes %s, not %d", d.Name.Name, source.Count(len(d.Params), "argument"), len(nodes)).WithHint(d.heading()))
	}
	if len(given) > len(d.TypeParams) {
		c.fail(c.errorf(e, "%s takes %s, not %d", d.Name.Name, source.Count(len(d.TypeParams), "type"), len(given)).WithHint(d.heading()))
	}
	args := make([]value, len(nodes))
	c.each(len(nodes), func(i int) { args[i] = c.argument(nodes[i], numberKind(d.paramType(i))) })
	c.descend(e, d, nodes, args)
	site := c.site(e)
	p := c.patternOf(d, site, args)
	types := c.typeArguments(e, d, p, given, nodes, asItems(args))
	var terms []*term
	for i, want := range p.params {
		what := "the parameter " + d.Params[i].Name.Name + " of " + d.Name.Name
		want.in, want.out = c.substitute(e, want.in, p.parameters, types), c.substitute(e, want.out, p.parameters, types)
		switch n, isNumber := args[i].(*number); numberKind(d.paramType(i)) {
		case "":
			t := c.expect(nodes[i], args[i], want, what)
			args[i], terms = t, append(terms, t)
		case "data":
			if a := args[i].(series).array; a != nil {
				args[i] = c.givenData(nodes[i], d.Params[i].Name.Name, *a, want.out)
			}
			c.dataOf(nodes[i], args[i].(series), want.out, what)
		default:
			if isNumber && n.Reads && d.hasStatements() {
				terms = append(terms, c.scalar(nodes[i], n))
				if d.active > 0 {
					args[i] = widened(n)
				}
			}
		}
	}
	in := c.instantiate(d, site, types, args)
	body, ok := in.result.(*term)
	if !ok {
		return in.result
	}
	outside := func(t diagram.Type) diagram.Type { return c.substitute(e, t, in.parameters, types) }
	t := c.operation(e, typed.OpCall, signature{outside(body.in), outside(body.out), body.signed}, terms...)
	t.expr.Def, t.model, t.position = &in.Def, body.model.through(outside), body.position
	t.logs, t.rolled, t.records = body.logs, body.rolled, body.records
	if call, ok := e.(*ast.Call); ok && len(terms) == 1 && in.Body != nil && normalisesScores(body.expr) {
		c.needsOutputs(call, d.Name.Name+" shares probability among", nodes[0], terms[0])
	}
	return t
}

// widened returns n with only the bounds 0 and 1, if it has those, so that the calls of a recursion can share instances.
func widened(n *number) *number {
	wide := *n
	if wide.Bounds = typed.Unbounded(); n.Low >= 0 {
		wide.Low = 0
	}
	if n.High <= 1 {
		wide.High = 1
	}
	return &wide
}

// asItems returns arguments with a point in place of each that is data on a wire, since that tells its type.
func asItems(args []value) []value {
	items := slices.Clone(args)
	for i, arg := range args {
		if data, ok := arg.(series); ok && data.out != nil {
			items[i] = &term{signature: signature{out: data.out}}
		}
	}
	return items
}

// normalisesScores reports whether e is norm(exp(a)) of a parameter a.
func normalisesScores(e *typed.Expr) bool {
	return e.Op == typed.OpNorm && e.Args[0].Op == typed.OpExp && e.Args[0].Args[0].Op == typed.OpSymbol
}

func (c *Checker) argument(e ast.Expr, kind string) value {
	switch kind {
	case "int":
		return c.whole(e)
	case "real":
		return c.number(e)
	case "data":
		return c.series(e)
	}
	return c.outsideFormula(func() value {
		v := c.expr(e)
		if is[*literal](v) || is[untyped](v) {
			return v
		}
		return c.asTerm(e, v)
	})
}

// substitute returns t with each of the parameters replaced by its type.
func (c *Checker) substitute(node ast.Node, t, parameters diagram.Type, types []diagram.Type) diagram.Type {
	if !slices.ContainsFunc(t, isPlaceholder) {
		return t
	}
	var result diagram.Type
	for _, w := range t {
		w = c.resolve(w)
		i := slices.Index(parameters, w)
		switch {
		case i < 0:
			result = append(result, w)
		case len(t) == 1:
			return types[i]
		default:
			c.limitWires(node, float64(len(result)+len(types[i])))
			result = append(result, types[i]...)
		}
	}
	return slices.Clip(result)
}

// heading returns the def as it is written, up to its body, on one line.
func (d *def) heading() string {
	text := strings.Join(strings.Fields(d.home.file.Text[d.Start:d.Body.Range().Start]), " ")
	return strings.NewReplacer("( ", "(", " )", ")").Replace(strings.TrimSuffix(text, " ="))
}
