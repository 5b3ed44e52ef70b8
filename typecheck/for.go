package typecheck

// This file checks for statements, and the records that they keep.

import (
	"maps"
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/typecheck/typed"
)

// A loop is a for statement around the present one.
type loop struct {
	outer *loop
	// value is that of its index in the present round.
	index *typed.Index
	value *number
	// unrolled is set if each round is checked on its own.
	unrolled bool
	// records are those of an outermost loop.
	records []loopRecord
}

type loopRecord struct {
	name *ast.Ident
	*record
	// provisional is set while only statements that cannot run have given it a type.
	provisional bool
}

func (l *loop) outermost() *loop {
	for l.outer != nil {
		l = l.outer
	}
	return l
}

func (l *loop) record(name string) *loopRecord {
	for i := range l.records {
		if l.records[i].name.Name == name {
			return &l.records[i]
		}
	}
	return nil
}

func (c *Checker) forStmt(s *ast.For) typed.Action {
	var values span
	c.settled(func() { values = c.span(s.Over) })
	l, result := &loop{outer: c.loop}, &typed.For{}
	records, faults := len(l.outermost().records), len(c.faults)
	if !c.once(s, s.Var, values, func(i *index) {
		l.index, l.value, c.loop = &i.Index, i.number, l
		result.Loop, result.Body = values.typed(i), c.block(s.Body)
		result.Sets = typed.Sets(result.Body)
	}) {
		l.unrolled, result = true, &typed.For{Loop: &typed.Loop{Index: &typed.Index{Name: s.Var.Name, Over: values.concrete, Library: c.file.Library}}}
		l.outermost().records = l.outermost().records[:records]
		var bodies [][]typed.Stmt
		c.unroll(s.Var, values, func(value *number) bool {
			l.index, l.value, c.loop = result.Loop.Index, value, l
			round := c.block(s.Body)
			result.Rounds, bodies = append(result.Rounds, typed.Round{Value: value.Value, Body: round}), append(bodies, round)
			return surelyBreaks(round)
		})
		result.Sets, result.Unrolled = typed.Sets(bodies...), true
	}
	if c.length(values).High == 0 { // the range may be what keeps an index in range
		c.keepFaults(faults, badName, badType)
	}
	for _, r := range l.records {
		if r.record != nil {
			result.Records = append(result.Records, r.Record)
			c.declare(r.name, r.record)
		} else if len(c.faults) > 0 { // else its statement cannot run, and a use of it needs an error of its own
			c.declare(r.name, broken{})
		}
	}
	return result
}

// surelyBreaks reports whether the last of some statements is known to leave its loop.
func surelyBreaks(stmts []typed.Stmt) bool {
	if len(stmts) == 0 {
		return false
	}
	switch a := stmts[len(stmts)-1].Action.(type) {
	case *typed.Break:
		return true
	case *typed.If: // a branch that is ruled out is empty
		return isKnown(a.Test) && (surelyBreaks(a.Then) || surelyBreaks(a.Else))
	}
	return false
}

func isKnown(t *typed.Test) bool { return t.Num != nil && t.Num.Op == typed.Const }

// needIndices has every loop around the present statement unrolled, so that it sees their indices as numbers.
func (c *Checker) needIndices() {
	for _, i := range c.indices {
		i.needed = true
	}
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
	kept := &typed.Record{Symbol: c.opaque(name, s), Round: round, In: c.concrete(in), Out: c.concrete(out), Variables: map[string]*diagram.Wire{}}
	return &record{Record: kept, signature: s, expr: c.reference(name, kept.Symbol)}
}

// opaque returns the symbol of a var or record, which total takes as one box.
func (c *Checker) opaque(name *ast.Ident, s signature) *typed.Symbol {
	box := &diagram.Box{Name: c.prefix + name.Name, In: c.concrete(s.in), Out: c.concrete(s.out)}
	return &typed.Symbol{Name: box.Name, Value: &typed.Expr{Op: typed.OpReady, Place: c.place(name), Diagram: diagram.Of(box)}}
}
