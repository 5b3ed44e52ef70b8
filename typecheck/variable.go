package typecheck

// This file reads the names of a model's variables: x, s[t - 1], o[2..4], low[2].s.

import (
	"maps"
	"math"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/grow"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// split returns the family that e names and its indices, which are nil if there are no square brackets.
func (c *Checker) split(e ast.Expr) (family string, indices []ast.Expr) {
	if index, ok := e.(*ast.Index); ok {
		e, indices = index.X, index.Args
	}
	if selection, ok := e.(*ast.Select); ok {
		e = selection.Name
	}
	family, ok := labelText(e)
	if !ok {
		c.failf(e, "a variable of the model is needed here")
	}
	return family, indices
}

// rootName returns the first name in x, x[i] or x[i].y.
func rootName(e ast.Expr) (string, bool) {
	for {
		switch inner := e.(type) {
		case *ast.Index:
			e = inner.X
		case *ast.Select:
			e = inner.X
		default:
			return labelText(e)
		}
	}
}

// An indexBlock is the indices from one corner to another, such as those of x[1..2, 3].
type indexBlock struct {
	from, to, at []int
	size         int
}

// indexBlock checks indices. It keeps their values on c.room, until release.
func (c *Checker) indexBlock(e ast.Expr, indices []ast.Expr) indexBlock {
	n, size, top := len(indices), 1.0, len(c.room)
	c.room = grow.Room(c.room, 3*n)[:top+3*n]
	room := c.room[top:]
	b := indexBlock{from: room[:n], to: room[n : 2*n], at: room[2*n : 3*n]}
	for i, index := range indices {
		if span, ok := index.(*ast.Interval); ok {
			b.from[i], b.to[i] = c.subscript(span.From), c.subscript(span.To)
			size *= float64(max(b.to[i]-b.from[i]+1, 0))
		} else {
			b.from[i] = c.subscript(index)
			b.to[i] = b.from[i]
		}
		b.at[i] = b.from[i]
	}
	c.limitWires(e, size)
	b.size = int(size)
	return b
}

func (c *Checker) release(b indexBlock) { c.room = c.room[:len(c.room)-3*len(b.at)] }

// advance moves on to the next index, the last one fastest.
func (b *indexBlock) advance() {
	for i := len(b.at) - 1; i >= 0; i-- {
		if b.at[i]++; b.at[i] <= b.to[i] {
			return
		}
		b.at[i] = b.from[i]
	}
}

// subscript checks an index. After a loop's first round, one such as t - 1 is read without building a number.
func (c *Checker) subscript(e ast.Expr) int {
	if c.again {
		if x := c.offset(e); x == math.Trunc(x) && math.Abs(x) < 1<<53 {
			c.subscripts++
			return int(x)
		}
	}
	return c.integer(e)
}

// offset returns the value of known numbers added and subtracted, or else NaN.
func (c *Checker) offset(e ast.Expr) float64 {
	switch e := e.(type) {
	case *ast.Number:
		return e.Value
	case *ast.Ident:
		if b := c.scope.lookup(e.Name); b != nil {
			if n, ok := b.value.(*number); ok && n.known() {
				return n.float()
			}
		}
	case *ast.Chain:
		if len(e.Ops) == 1 && e.Ops[0].Op == ast.Plus {
			return c.offset(e.Operands[0]) + c.offset(e.Operands[1])
		} else if len(e.Ops) == 1 && e.Ops[0].Op == ast.Minus {
			return c.offset(e.Operands[0]) - c.offset(e.Operands[1])
		}
	}
	return math.NaN()
}

// introduce gives each name in e to a new variable, or a new inner model, which create makes.
func (c *Checker) introduce(m *model, e ast.Expr, inner bool, create func(*family) diagram.Var) {
	if isWildcard(e) {
		create(nil)
		return
	}
	name, indices := c.split(e)
	f, block := m.families[name], c.indexBlock(e, indices)
	defer c.release(block)
	if f == nil { // even an empty range makes a family
		f = m.newFamily(name, c.place(e))
	}
	for range block.size {
		if len(f.members) == 0 {
			f.Rank, f.inner = len(indices), inner
		} else if f.Rank != len(indices) || f.inner != inner {
			c.failf(e, "%s does not match %s, which is already set", typed.Name(name, block.at), typed.Name(name, f.Index(0)))
		} else if _, ok := f.find(block.at); ok {
			c.fail(c.errorf(e, "%s is set twice", typed.Name(name, block.at)).
				WithHint("each variable is set once; in a loop, give it an index: x[t]"))
		}
		f.enrol(block.at, create(f))
		block.advance()
	}
	if !inner && block.size > 0 {
		c.observeVariables(e, m, f, f.members[len(f.members)-block.size:])
	}
}

func (c *Checker) observeVariables(e ast.Expr, m *model, f *family, vars []diagram.Var) {
	if c.options.Observe != nil && !c.again {
		c.observeVariable(e, f.place, m.typeOf(vars))
	}
}

// members appends the variables of m that the last name in e stands for, or its inner models.
func (c *Checker) members(m *model, e ast.Expr, inner bool, list []diagram.Var) []diagram.Var {
	name, indices := c.split(e)
	f, block, before := m.families[name], c.indexBlock(e, indices), len(list)
	defer c.release(block)
	switch {
	case block.size == 0:
		return list
	case f == nil:
		c.failBecause(badName, c.errorf(e, "the model has no variable %s here", source.Quote(name)).
			WithHint(source.Suggest(name, maps.Keys(m.families))))
	case f.inner != inner:
		c.fail(c.errorf(e, "%s is not a variable, or not an inner model, as is needed here", name).
			WithHint("after y <- lower(x) as low, a variable of lower is low.s"))
	case indices == nil:
		list, block.size = f.appendAll(list), 0
	}
	for range block.size {
		member, ok := f.find(block.at)
		if !ok {
			c.failBecause(badValue, c.errorf(e, "the model has no variable %s here", typed.Name(name, block.at)).WithHint(f.extent()))
		}
		list = append(list, member)
		block.advance()
	}
	if !inner {
		c.observeVariables(e, m, f, list[before:])
	}
	return list
}

// reach returns the variables that e names in a query, through inner models, and their wires.
func (c *Checker) reach(v *view, e ast.Expr) (vars []diagram.Var, t diagram.Type) {
	for _, owner := range c.owners(v, e) {
		before := len(vars)
		vars = c.members(owner.model, e, false, vars)
		t = append(t, owner.typeOf(vars[before:])...)
		for i := before; i < len(vars); i++ {
			vars[i] += owner.first
		}
	}
	return vars, t
}

// ownerIn returns low in low.s or low.s[1], or nil.
func ownerIn(e ast.Expr) ast.Expr {
	if index, ok := e.(*ast.Index); ok {
		e = index.X
	}
	if selection, ok := e.(*ast.Select); ok {
		return selection.X
	}
	return nil
}

// owners returns the models in which the last name in e is to be found.
func (c *Checker) owners(v *view, e ast.Expr) (found []innerModel) {
	name := ownerIn(e)
	if name == nil {
		return []innerModel{{view: v}}
	}
	for _, owner := range c.owners(v, name) {
		for _, i := range c.members(owner.model, name, true, nil) {
			inner := owner.inners[i]
			found = append(found, innerModel{inner.through(owner.outside), owner.first + inner.first})
		}
		c.limitWires(e, float64(len(found)))
	}
	return found
}
