package typecheck

// This file finds the wires that a script leaves out, by unification.
//
// A placeholder is either one wire that is still to be found,
// or a type parameter, which counts as one wire but stands for any number. The typed tree has neither:
// the types in it are made concrete when their statement, or def, is settled.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
)

type inference struct {
	placeholders map[*diagram.Wire]*placeholder
	// open are the wires to be found, pending the types in the tree to be made concrete,
	// and waiting the tables that need their types.
	open    []openWire
	pending []*diagram.Type
	waiting []func()
}

type placeholder struct {
	found       *diagram.Wire
	isParameter bool
	// age counts the placeholders made before this one.
	age int
	// argument is what a type parameter stands for, free of other type parameters.
	argument diagram.Type
}

type openWire struct {
	wire *diagram.Wire
	site source.Site
	hint string
}

// A checkpoint has the lengths of the lists of an inference.
type checkpoint struct{ open, pending, waiting int }

func (in *inference) mark() checkpoint {
	return checkpoint{len(in.open), len(in.pending), len(in.waiting)}
}

func (in *inference) forget(since checkpoint) {
	in.open, in.pending, in.waiting = in.open[:since.open], in.pending[:since.pending], in.waiting[:since.waiting]
}

func isPlaceholder(w *diagram.Wire) bool { return w.Kind == diagram.PlaceholderWire }

func (in *inference) placeholder(w *diagram.Wire) *placeholder { return in.placeholders[w] }

func (in *inference) newPlaceholder(name string, p placeholder) *diagram.Wire {
	w := &diagram.Wire{Name: name, Kind: diagram.PlaceholderWire}
	p.age = len(in.placeholders)
	in.placeholders[w] = &p
	return w
}

// parameter returns a type parameter that stands for t.
func (in *inference) parameter(name string, t diagram.Type) *diagram.Wire {
	return in.newPlaceholder(name, placeholder{isParameter: true, argument: in.concrete(t)})
}

// unknown returns one wire of node, to be found from the rest of the statement.
func (c *Checker) unknown(node ast.Node, hint string) diagram.Type {
	w := c.newPlaceholder("?", placeholder{})
	c.open = append(c.open, openWire{w, *c.site(node), hint})
	return diagram.Type{w}
}

// resolve returns what w has been found to be.
func (in *inference) resolve(w *diagram.Wire) *diagram.Wire {
	for isPlaceholder(w) && in.placeholder(w).found != nil {
		w = in.placeholder(w).found
	}
	return w
}

func (in *inference) isOpen(w *diagram.Wire) bool {
	w = in.resolve(w)
	return isPlaceholder(w) && !in.placeholder(w).isParameter
}

// resolved returns t with the wires that have been found.
func (in *inference) resolved(t diagram.Type) diagram.Type {
	if !slices.ContainsFunc(t, isPlaceholder) {
		return t
	}
	found := make(diagram.Type, len(t))
	for i, w := range t {
		found[i] = in.resolve(w)
	}
	return found
}

// concrete returns t with its type parameters replaced too.
func (in *inference) concrete(t diagram.Type) diagram.Type {
	if !slices.ContainsFunc(t, isPlaceholder) {
		return t
	}
	var flat diagram.Type
	for _, w := range t {
		if w = in.resolve(w); !isPlaceholder(w) || !in.placeholder(w).isParameter {
			flat = append(flat, w)
		} else if argument := in.concrete(in.placeholder(w).argument); len(t) == 1 {
			return argument
		} else {
			flat = append(flat, argument...)
		}
	}
	return slices.Clip(flat)
}

// decided reports whether all the wires behind the types are known.
func (in *inference) decided(types ...diagram.Type) bool {
	for _, t := range types {
		if slices.ContainsFunc(in.concrete(t), isPlaceholder) {
			return false
		}
	}
	return true
}

// store puts t in the typed tree.
func (in *inference) store(target *diagram.Type, t diagram.Type) {
	*target = in.concrete(t)
	if slices.ContainsFunc(*target, isPlaceholder) {
		in.pending = append(in.pending, target)
	}
}

// link makes two wires equal if it can. It returns the placeholder that it has found, if any.
func (in *inference) link(a, b *diagram.Wire) (found *diagram.Wire, ok bool) {
	a, b = in.resolve(a), in.resolve(b)
	if a == b {
		return nil, true
	}
	// The younger points to the older, which keeps the paths of a long chain short.
	if !in.isOpen(a) || in.isOpen(b) && in.placeholder(b).age > in.placeholder(a).age {
		a, b = b, a
	}
	if !in.isOpen(a) {
		return nil, false
	}
	in.placeholder(a).found = b
	return a, true
}

// unify makes two types equal. It returns the position of the first difference, or -1.
func (c *Checker) unify(a, b diagram.Type) int {
	if c.afterTotal {
		if x, y := c.concrete(a), c.concrete(b); len(x) == len(y) {
			a, b = x, y
		}
	}
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			continue
		}
		if _, ok := c.link(a[i], b[i]); !ok {
			return i
		}
	}
	if len(a) != len(b) {
		return min(len(a), len(b))
	}
	return -1
}

// settle requires that all the wires since a checkpoint have been found, and puts them in the tree.
func (c *Checker) settle(since checkpoint) {
	for _, open := range c.open[since.open:] {
		if c.isOpen(open.wire) {
			c.fail(open.site.Errorf("nothing decides which wire %s is on", source.Excerpt(open.site.Place.Text())).WithHint(open.hint))
		}
	}
	c.refresh(since)
	for _, describe := range c.waiting[since.waiting:] {
		c.settled(describe) // a formula may read diagrams that have wires to be found, and tables that wait
	}
	c.forget(since)
}

// refresh puts the wires found so far in the tree.
func (in *inference) refresh(since checkpoint) {
	for _, t := range in.pending[since.pending:] {
		*t = in.concrete(*t)
	}
}

// settled runs check, whose wires must be found from it alone.
func (c *Checker) settled(check func()) {
	since := c.mark()
	check()
	c.settle(since)
}

// statement checks what one statement holds, and reports whether it is free of errors.
func (c *Checker) statement(check func()) bool {
	return c.ctx.Err() == nil && c.try(func() { c.settled(check) })
}
