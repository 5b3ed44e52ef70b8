package typecheck

// This file finds the types of a call: those in square brackets fill from the left, and the rest come from
// the arguments. Of the choices that fit, the one with the fewest parameters equal to 1 is taken.

import (
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
)

// A pattern is the types of a def's parameters, in terms of its type parameters.
type pattern struct {
	parameters diagram.Type
	params     []signature
}

func (c *Checker) patternOf(d *def, call *source.Site, args []value) *pattern {
	if d.pattern != nil {
		return d.pattern
	}
	outer, types := c.environment, make([]diagram.Type, len(d.TypeParams))
	for i := range types {
		types[i] = c.anyType(i)
	}
	p := &pattern{parameters: c.enter(d, call, types, args), params: make([]signature, len(d.Params))}
	hasValues, hasWires := false, false
	for i := range d.Params {
		switch s := d.paramType(i); paramKindOf(s) {
		case DiagramParam:
			p.params[i], hasWires = c.signature(s), true
		case DataParam:
			p.params[i].out, hasWires, hasValues = c.itemType(s.Out.(*ast.DataType).Of), true, true
		case IntParam, RealParam:
			hasValues = true
		}
	}
	c.environment = outer
	if !hasValues || !hasWires { // else a type may depend on a number, as X^n does
		d.pattern = p
	}
	return p
}

// An equation asks a pattern's wires to be an argument's.
type equation struct{ pattern, actual diagram.Type }

// A choice gives some of the type parameters their types.
type choice struct {
	types  []diagram.Type
	chosen []bool
}

type matcher struct {
	*Checker
	*pattern
	choice
	// tables are the arguments whose wires are unknown, by parameter. Their depth only breaks ties.
	tables map[int]*literal
	best   []choice
	score  [2]int
	steps  int
}

// greatestSteps bounds the search. A call that needs more has far too many choices to be decided.
const greatestSteps = 1_000_000

func (c *Checker) typeArguments(e ast.Expr, d *def, p *pattern, given, nodes []ast.Expr, args []value) []diagram.Type {
	n := len(p.parameters)
	m := &matcher{Checker: c, pattern: p, choice: choice{make([]diagram.Type, n), make([]bool, n)}, tables: map[int]*literal{}}
	for i, node := range given {
		m.types[i], m.chosen[i] = c.wires(node), true
	}
	var equations []equation
	for i, arg := range args {
		switch arg := arg.(type) {
		case *literal:
			m.tables[i] = arg
		case *term:
			equations = append(equations, equation{p.params[i].in, arg.in}, equation{p.params[i].out, arg.out})
		}
	}
	m.solve(slices.Clone(equations))
	switch {
	case len(m.best) == 0:
		c.fail(m.misfit(d, equations, nodes, args))
	case len(m.best) > 1 || m.steps > greatestSteps:
		c.fail(m.ambiguity(e, d))
	}
	m.choice = m.best[0]
	for i := range args {
		if lit := m.tables[i]; lit != nil {
			m.guess(p.params[i], lit)
		}
	}
	for i, chosen := range m.chosen {
		if !chosen {
			m.types[i] = c.unknown(e, "give its types in square brackets: "+d.heading())
		}
	}
	return m.types
}

// free returns how many distinct parameters in a pattern are not chosen, how often the first of them
// occurs, and how many wires the rest of the pattern takes.
func (m *matcher) free(pattern diagram.Type) (distinct, occurrences, wires int) {
	var seen []int
	for _, w := range pattern {
		i := slices.Index(m.parameters, w)
		switch {
		case i < 0:
			wires++
		case m.chosen[i]:
			wires += len(m.types[i])
		case !slices.Contains(seen, i):
			seen = append(seen, i)
		}
		if len(seen) > 0 && i == seen[0] {
			occurrences++
		}
	}
	return len(seen), occurrences, wires
}

// solve tries every choice that fits the equations, the most constrained equation first.
func (m *matcher) solve(equations []equation) {
	if len(equations) == 0 {
		m.consider()
		return
	}
	next, fewest := 0, len(m.parameters)+1
	for i, eq := range equations {
		if distinct, _, _ := m.free(eq.pattern); distinct < fewest {
			next, fewest = i, distinct
		}
	}
	equations[0], equations[next] = equations[next], equations[0]
	eq := equations[0]
	m.match(eq, equations[1:])
	equations[0], equations[next] = equations[next], equations[0]
}

func (m *matcher) match(eq equation, rest []equation) {
	distinct, occurrences, wires := m.free(eq.pattern)
	spare := len(eq.actual) - wires
	if m.steps++; m.steps > greatestSteps || spare < 0 || distinct == 0 && spare > 0 {
		return
	}
	var found diagram.Type
	defer func() {
		for _, w := range found {
			m.placeholder(w).found = nil
		}
	}()
	for ; len(eq.pattern) > 0; eq.pattern = eq.pattern[1:] {
		want, i := eq.pattern[:1], slices.Index(m.parameters, eq.pattern[0])
		if i >= 0 && !m.chosen[i] {
			shortest := 0
			if distinct == 1 {
				shortest = spare / occurrences
			}
			for length := shortest; length <= spare/occurrences; length++ {
				m.types[i], m.chosen[i] = eq.actual[:length:length], true
				m.match(equation{eq.pattern[1:], eq.actual[length:]}, rest)
			}
			m.types[i], m.chosen[i] = nil, false
			return
		}
		if i >= 0 {
			want = m.types[i]
		}
		for j, w := range want {
			placeholder, ok := m.link(w, eq.actual[j])
			if !ok {
				return
			}
			if placeholder != nil {
				found = append(found, placeholder)
			}
		}
		eq.actual = eq.actual[len(want):]
	}
	m.solve(rest)
}

// consider keeps the present choice if it is among the best.
func (m *matcher) consider() {
	var score [2]int
	for i, t := range m.types {
		if m.chosen[i] && len(t) == 0 {
			score[0]++
		}
	}
	for i, lit := range m.tables {
		distinct, _, wires := m.free(slices.Concat(m.params[i].in, m.params[i].out))
		if distinct == 0 && wires != m.depthOf(lit) {
			score[1]++
		}
	}
	order := slices.Compare(score[:], m.score[:])
	if len(m.best) == 0 || order < 0 {
		m.best, m.score, order = nil, score, 0
	}
	if order == 0 && len(m.best) < 2 {
		m.best = append(m.best, choice{slices.Clone(m.types), slices.Clone(m.chosen)})
	}
}

// guess gives one wire each, from the right, to the parameters that only a table's depth tells of.
func (m *matcher) guess(s signature, lit *literal) {
	pattern := slices.Concat(s.in, s.out)
	_, _, wires := m.free(pattern)
	for _, w := range slices.Backward(pattern) {
		if i := slices.Index(m.parameters, w); i >= 0 && !m.chosen[i] {
			m.chosen[i] = true
			if wires++; wires <= m.depthOf(lit) {
				m.types[i] = m.unknown(lit.node, tableHint)
			}
		}
	}
}

// misfit blames the first argument that does not fit those before it.
func (m *matcher) misfit(d *def, equations []equation, nodes []ast.Expr, args []value) *source.Error {
	sofar, used := m.choice, 0
	for i, arg := range args {
		t, ok := arg.(*term)
		if !ok {
			continue
		}
		used += 2
		m.best, m.steps = nil, 0
		if m.solve(slices.Clone(equations[:used])); len(m.best) > 0 {
			sofar = m.best[0]
			continue
		}
		types := slices.Clone(sofar.types)
		for j, chosen := range sofar.chosen {
			if !chosen {
				types[j] = m.parameters[j : j+1]
			}
		}
		want := m.params[i]
		want.in, want.out = m.substitute(nodes[i], want.in, m.parameters, types), m.substitute(nodes[i], want.out, m.parameters, types)
		err := m.differing(nodes[i], "the parameter "+d.Params[i].Name.Name+" of "+d.Name.Name, want, m.source(nodes[i]), t.signature)
		if err != nil {
			return err.WithHint(d.heading())
		}
	}
	return m.errorf(nodes[0], "the arguments of %s do not fit its types", d.Name.Name).WithHint(d.heading())
}

func (m *matcher) ambiguity(e ast.Expr, d *def) *source.Error {
	first, last := m.best[0], m.best[len(m.best)-1]
	differ := 0
	for differ < len(first.types)-1 && len(first.types[differ]) == len(last.types[differ]) {
		differ++
	}
	written := func(ch choice) string {
		names := make([]string, differ+1)
		for i := range names {
			names[i] = m.showType(ch.types[i])
		}
		return d.Name.Name + "[" + strings.Join(names, ", ") + "](…)"
	}
	name := d.TypeParams[differ].Name
	return m.errorf(e, "it is ambiguous which wires are %s in this call of %s: %s may be %s or %s", name, d.Name.Name, name,
		m.showType(first.types[differ]), m.showType(last.types[differ])).
		WithHint("choose in square brackets: " + written(first) + " or " + written(last))
}
