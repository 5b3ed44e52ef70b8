package typecheck

// This file reads the names of a model's variables: x, s[t - 1], o[2..4], low[2].s.

import (
	"maps"
	"slices"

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

// ends returns the two ends of an index, which may be a range.
func ends(index ast.Expr) (from, to ast.Expr) {
	if span, ok := index.(*ast.Interval); ok {
		return span.From, span.To
	}
	return index, index
}

// region checks indices that are known.
func (c *Checker) region(e ast.Expr, indices []ast.Expr) typed.Region {
	r := make(typed.Region, len(indices))
	for d, index := range indices {
		from, to := ends(index)
		r[d].From = c.integer(from)
		if r[d].To = r[d].From; to != from {
			r[d].To = c.integer(to)
		}
	}
	if r.Size() > 2*diagram.StepLimit {
		c.failf(e, "%v", diagram.ErrTooLarge)
	}
	return r
}

// familyFor returns the family that e is to add a region to.
func (c *Checker) familyFor(m *model, e ast.Expr, name string, r typed.Region, inner bool) *family {
	f := m.families[name]
	if f == nil { // even an empty range makes a family
		f = &family{Family: typed.Family{Name: name}, place: c.place(e)}
		m.families[name] = f
	}
	switch taken := func(part typed.Region) bool { return f.Regions.Count(part) > 0 }; {
	case r.Size() == 0:
	case len(f.Blocks) == 0:
		f.Rank, f.inner = len(r), inner
	case f.Rank != len(r) || f.inner != inner:
		c.failf(e, "%s does not match %s, which is already set", typed.Name(name, r.Corner()), typed.Name(name, f.Regions.List[0].Corner()))
	case taken(r):
		c.fail(c.errorf(e, "%s is set twice", typed.Name(name, firstWhere(r, taken))).
			WithHint("each variable is set once; in a loop, give it an index: x[t]"))
	}
	return f
}

// familyOf returns the family that e reads.
func (c *Checker) familyOf(m *model, e ast.Expr, name string, inner bool) *family {
	f := m.families[name]
	if f == nil {
		c.failBecause(badName, c.errorf(e, "the model has no variable %s here", source.Quote(name)).
			WithHint(source.Suggest(name, maps.Keys(m.families))))
	}
	if f.inner != inner {
		c.fail(c.errorf(e, "%s is not a variable, or not an inner model, as is needed here", name).
			WithHint("after y <- lower(x) as low, a variable of lower is low.s"))
	}
	return f
}

// lacks reports that a family has no member at an index.
func (c *Checker) lacks(e ast.Expr, f *family, index []int) {
	c.failBecause(badValue, c.errorf(e, "the model has no variable %s here", typed.Name(f.Name, index)).WithHint(f.extent()))
}

// members returns the variables of m that the last name in e stands for, or its inner models.
func (c *Checker) members(m *model, e ast.Expr, inner bool) (s selection) {
	name, indices := c.split(e)
	r := c.region(e, indices)
	if r.Size() == 0 {
		return nil
	}
	f := c.familyOf(m, e, name, inner)
	switch unset := func(part typed.Region) bool { return f.Regions.Count(part) < part.Size() }; {
	case indices == nil:
		for _, r := range f.all() {
			s = f.selected(s, r)
		}
	case len(r) != f.Rank:
		c.lacks(e, f, r.Corner())
	case unset(r):
		c.lacks(e, f, firstWhere(r, unset))
	default:
		s = f.selected(s, r)
	}
	if !inner && c.options.Observe != nil && !c.unobserved && s.width() <= diagram.Limit {
		c.observeVariable(e, f.place, c.typeOf(e, s))
	}
	return s
}

// typeOf returns the wires of some variables, one by one.
func (c *Checker) typeOf(node ast.Node, s selection) diagram.Type {
	c.limitWires(node, float64(s.width()))
	t := diagram.Type(grow.Make[*diagram.Wire](s.width())[:0])
	for _, r := range s {
		for range r.Region.Size() {
			t = append(t, r.each...)
		}
	}
	return t
}

// reach returns the variables that e names in a query, through inner models.
func (c *Checker) reach(v *view, e ast.Expr) (s selection) {
	for _, owner := range c.owners(v, e) {
		for _, r := range owner.seen(c.members(owner.model, e, false)) {
			r.Path = owner.path
			s = append(s, r)
		}
	}
	return s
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

// An owner is a model, and the path to it from the one that is asked.
type owner struct {
	*view
	path []int
}

// owners returns the models in which the last name in e is to be found.
func (c *Checker) owners(v *view, e ast.Expr) (found []owner) {
	name := ownerIn(e)
	if name == nil {
		return []owner{{view: v}}
	}
	for _, outer := range c.owners(v, name) {
		for _, i := range c.innersOf(outer.model, name) {
			found = append(found, owner{outer.inners[i].through(outer.outside), append(slices.Clip(outer.path), i)})
		}
		c.limitWires(e, float64(len(found)))
	}
	return found
}

// innersOf returns the positions of the inner models of m that the last name in e stands for.
func (c *Checker) innersOf(m *model, e ast.Expr) (positions []int) {
	for r := range c.members(m, e, true).singles {
		i, _ := r.Family.Find(r.Region)
		positions = append(positions, r.family.inners[i])
	}
	return positions
}
