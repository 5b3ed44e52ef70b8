package typecheck

// This file checks record statements, and what is read from a record.

import (
	"maps"
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

type loopRecord struct {
	name *ast.Ident
	*record
	// provisional is set while only statements that cannot run have given it a type.
	provisional bool
}

func (l *loop) record(name string) *loopRecord {
	for i := range l.records {
		if l.records[i].name.Name == name {
			return &l.records[i]
		}
	}
	return nil
}

func (c *Checker) recordStmt(s *ast.Record) typed.Action {
	if c.loop == nil {
		c.fail(c.errorf(s, "record stands only in a loop").WithHint("to keep one value, use var"))
	}
	outermost, name := c.loop.outermost(), s.Name.Name
	if outermost.record(name) == nil {
		outermost.records = append(outermost.records, loopRecord{name: s.Name})
	}
	if r := outermost.record(name); r.provisional && !c.unreachable {
		r.record = nil
	}
	var t *term
	c.settled(func() {
		t = c.term(s.Value)
		if earlier := outermost.record(name).record; earlier != nil {
			each := signature{earlier.in[1:], earlier.out, earlier.Signed}
			c.sameWires(s.Value, "each round of "+name, each, c.source(s.Value), t.signature)
		}
	})
	r := outermost.record(name)
	if r.record == nil {
		r.record, r.provisional = c.newRecord(s.Name, c.resolved(t.in), c.resolved(t.out)), c.unreachable
	}
	r.Signed = r.Signed || t.signed
	r.signed = r.Signed
	keep, nest := &typed.Keep{Record: r.Record, Value: t.expr, Nest: len(r.Nests)}, []*typed.Index(nil)
	for l := c.loop; l != nil; l = l.outer {
		keep.Round, nest = slices.Insert(keep.Round, 0, &l.value.Num), slices.Insert(nest, 0, l.index)
		if name := l.index.Name; r.Variables[name] == nil && len(l.index.Over) == 1 {
			r.Variables[name] = l.index.Over[0]
		} else if r.Variables[name] == nil {
			r.Variables[name] = &diagram.Wire{Name: r.Symbol.Name + "." + name, Kind: diagram.RoundsWire}
		}
	}
	r.Nests = append(r.Nests, nest)
	return keep
}

// recordMember checks h.round, a wire, and h.v, the function from that to the values of a loop's variable.
func (c *Checker) recordMember(e *ast.Select, r *record) value {
	name, w := e.Name.Name, r.Variables[e.Name.Name]
	if name != "round" && w == nil {
		c.fail(c.errorf(e.Name, "a record has no %s", name).
			WithHint("its wire is " + c.source(e.X) + ".round, and its loops' variables are " + strings.Join(slices.Sorted(maps.Keys(r.Variables)), ", ")))
	}
	var v value = wires{r.Round}
	needed := c.asTerm(e.X, r).expr
	if name != "round" {
		t := c.operation(e, typed.OpLoopVariable, signature{in: diagram.Type{r.Round}, out: diagram.Type{w}}, &term{expr: needed})
		t.expr.Wires, t.expr.Symbol = diagram.Type{r.Round, w}, &typed.Symbol{Name: name}
		v, needed = t, t.expr
	}
	if !c.unreachable {
		c.required = append(c.required, &typed.Require{Record: needed})
	}
	return v
}

func (c *Checker) newRecord(name *ast.Ident, in, out diagram.Type) *record {
	round := &diagram.Wire{Name: c.prefix + name.Name + ".round", Kind: diagram.RoundsWire}
	s := signature{in: slices.Concat(diagram.Type{round}, in), out: out}
	declared := &typed.Record{Symbol: c.opaque(name, s), Round: round, In: c.concrete(in), Out: c.concrete(out), Variables: map[string]*diagram.Wire{}}
	return &record{Record: declared, signature: s, expr: c.reference(name, declared.Symbol)}
}

// callRecord checks run.value, a record of a call.
func (c *Checker) callRecord(e *ast.Select, call *term) *record {
	r := call.records[e.Name.Name]
	if r == nil {
		c.failBecause(badName, c.errorf(e.Name, "%s has no record %s", c.source(e.X), e.Name.Name).
			WithHint(source.Suggest(e.Name.Name, maps.Keys(call.records))))
	}
	expr := &typed.Expr{Op: typed.OpRecorded, Place: c.place(e), Args: []*typed.Expr{call.expr}, Symbol: r.Symbol}
	return &record{Record: r.Record, signature: signature{c.concrete(r.in), c.concrete(r.out), r.signed}, expr: expr, ofCall: true}
}
