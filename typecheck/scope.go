package typecheck

// This file keeps track of names.

import (
	"cmp"
	"iter"
	"math"

	"sdc/ast"
	"sdc/internal/source"
)

// A Scope is the names that a file or block declares, inside those around it.
type Scope struct {
	parent *Scope
	// first is kept out of the map, since most scopes have one name.
	first  *binding
	others map[string]*binding
	// horizon, unless 0, hides what outer scopes declare from that order on.
	horizon int
	// incomplete is set if a used file failed, and so may have lacked any name.
	incomplete bool
	// lastModel is the latest model declared or imported here.
	lastModel *term
	// starts tells, for a file, what had been declared before each statement.
	starts []start
	// rank is how many times over Merged has doubled the scopes that this one stands for.
	rank int
}

type start struct {
	offset int32
	order  int
}

// Before returns a file's scope without what its statement at an offset, and those after it, declare.
func (s *Scope) Before(offset int32) *Scope {
	for _, start := range s.starts {
		if start.offset == offset {
			return &Scope{parent: s, horizon: start.order}
		}
	}
	return s
}

// Merged returns a scope with the names of s, for the next entry of a session to be checked in. It joins scopes as
// a binary counter carries, so that after n entries a name is looked for in log n of them.
func (s *Scope) Merged() *Scope {
	for s.parent != nil && s.parent.rank <= s.rank {
		outer := s.parent
		both := &Scope{
			parent: outer.parent, rank: s.rank + 1,
			incomplete: s.incomplete || outer.incomplete, lastModel: cmp.Or(s.lastModel, outer.lastModel),
		}
		for b := range s.bindings {
			both.add(b)
		}
		for b := range outer.bindings {
			if s.lookup(b.name) == b {
				both.add(b)
			}
		}
		s = both
	}
	return s
}

type binding struct {
	name  string
	value value
	place source.Place
	order int
}

func newScope(parent *Scope) *Scope { return &Scope{parent: parent} }

func (s *Scope) own(name string) *binding {
	if s.first != nil && s.first.name == name {
		return s.first
	}
	return s.others[name]
}

func (s *Scope) add(b *binding) {
	if s.first == nil {
		s.first = b
		return
	}
	if s.others == nil {
		s.others = map[string]*binding{}
	}
	s.others[b.name] = b
}

func (s *Scope) lookup(name string) *binding {
	for horizon := math.MaxInt; s != nil; s = s.parent {
		if b := s.own(name); b != nil && b.order < horizon {
			return b
		}
		if s.horizon != 0 {
			horizon = min(horizon, s.horizon)
		}
	}
	return nil
}

func (s *Scope) isIncomplete() bool { return s != nil && (s.incomplete || s.parent.isIncomplete()) }

// bindings yields what s itself declares, in no order.
func (s *Scope) bindings(yield func(*binding) bool) {
	if s.first == nil || !yield(s.first) {
		return
	}
	for _, b := range s.others {
		if !yield(b) {
			return
		}
	}
}

// names yields the names in s and around it whose values fit.
func (s *Scope) names(fits func(value) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for ; s != nil; s = s.parent {
			for b := range s.bindings {
				if fits(b.value) && !yield(b.name) {
					return
				}
			}
		}
	}
}

// declare adds a name to the present scope.
func (c *Checker) declare(name *ast.Ident, v value) {
	b := c.bind(name, name.Name, v, c.place(name))
	c.observe(name, b.value, b)
}

// bind adds a name that node brings into the present scope.
func (c *Checker) bind(node ast.Node, name string, v value, place source.Place) *binding {
	c.declared++
	b := &binding{name: name, value: v, place: place, order: c.declared}
	if earlier := c.scope.own(name); earlier != nil {
		err := c.errorf(node, "%s is already declared, at %s", name, earlier.place)
		if is[variable](earlier.value) {
			err.Hint = "to change a var, write: set " + name + " = …"
		}
		c.faults = append(c.faults, fault{Error: err, cause: badName})
	} else if name != "_" {
		c.scope.add(b)
	}
	return b
}

// find returns the binding of a name, which may hide a built-in or standard one, or nil.
func (c *Checker) find(name string) *binding {
	if b := c.scope.lookup(name); b != nil {
		return b
	}
	if v := builtinNamed(name); v != nil {
		return &binding{name: name, value: v}
	}
	return c.library.find(name)
}

// ident returns the value of a name.
func (c *Checker) ident(e *ast.Ident) value {
	b := c.find(e.Name)
	if b == nil && !c.scope.isIncomplete() {
		c.failBecause(badName, c.unknownName(e))
	}
	if b == nil || is[broken](b.value) {
		panic(abandon{})
	}
	c.noteUse(b)
	c.observe(e, b.value, b)
	return b.value
}

func (c *Checker) unknownName(e *ast.Ident) *source.Error {
	if e.Name == "_" {
		return c.errorf(e, "_ stands only for any label in a table, or for a missing value")
	}
	err := c.errorf(e, "unknown name %s", e.Name)
	if len(c.faults) >= enoughFaults {
		return err
	}
	if c.loop != nil && c.loop.outermost().record(e.Name) != nil {
		return err.WithHint("a record can be used only after its outermost loop")
	}
	if e.Name == "random" {
		return err.WithHint("random is the table of a declared box, as in: dist p : S = random")
	}
	if wire := c.wireWithLabel(e.Name); wire != "" {
		return err.WithHint("for the label, write " + wire + "." + e.Name)
	}
	if c.def != nil && c.def.Name.Name == e.Name {
		return err.WithHint("a def may call itself only if it states its result type, and an int parameter decides when it stops")
	}
	anything := func(value) bool { return true }
	return err.WithHint(source.Suggest(e.Name, func(yield func(string) bool) {
		c.scope.names(anything)(yield)
		c.library.all().names(anything)(yield)
		builtinNames(yield)
	}))
}

// wireWithLabel returns the first name of a wire that has the label, or "".
func (c *Checker) wireWithLabel(label string) (first string) {
	for name := range c.scope.names(func(v value) bool {
		t, ok := v.(wires)
		return ok && len(t) == 1 && c.labelPosition(t[0], label) >= 0
	}) {
		if first == "" || name < first {
			first = name
		}
	}
	return first
}
