package typecheck

// This file lets arrays from another program replace what a script declares.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/given"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// Give replaces the options Set and Given, for the declarations that are checked from now on.
func (c *Checker) Give(set map[string]string, arrays map[string]given.Array) {
	c.options.Set, c.options.Given = set, arrays
	clear(c.supplied)
}

// givenFor returns the array for a declaration, if there is one.
func (c *Checker) givenFor(name *ast.Ident) (given.Array, bool) {
	a, ok := c.options.Given[c.prefix+name.Name]
	if ok = ok && c.def == nil; ok { // a def's own names are out of reach
		c.supplied[c.prefix+name.Name] = true
	}
	return a, ok
}

// mustTake fails if an array does not fit what it is given for.
func (c *Checker) mustTake(node ast.Node, name string, err error) {
	if err != nil {
		c.must(node, CannotTake(name, err))
	}
}

// CannotTake says of an error in an array what that was given for.
func CannotTake(name string, err error) error {
	e := source.List(err, source.Place{})[0]
	return e.Place.Errorf("cannot set %s: %s", name, e.Message).WithHint(e.Hint)
}

// settingFor returns the text that replaces the value of a const, or the start of a scalar param.
func (c *Checker) settingFor(name *ast.Ident) (setting string, found bool) {
	for _, key := range []string{name.Name, c.prefix + name.Name} {
		if text, ok := c.options.Set[key]; ok {
			c.supplied[key], setting, found = true, text, true
		}
		if a, ok := c.options.Given[key]; ok {
			var err error
			setting, err = given.Setting(a)
			c.supplied[key], found = true, true
			c.mustTake(name, name.Name, err)
		}
	}
	return setting, found
}

func (c *Checker) givenTable(name *ast.Ident, a given.Array, s signature, box *diagram.Box) *typed.Expr {
	if c.concrete(s.out).Continuous() && box.IsPoint() {
		numbers, err := given.RealPoint(a, c.concrete(s.out))
		c.mustTake(name, name.Name, err)
		box.Table = tensor.New(nil, numbers)
		return c.tableTerm(c.place(name), s, box).expr
	}
	all := c.sized(name, slices.Concat(s.in, s.out), "a table")
	c.must(name, Affordable(all.Entries(), c.options.Memory))
	table, err := given.Table(a, c.concrete(s.in), c.concrete(s.out))
	c.mustTake(name, name.Name, err)
	c.fit(name, box, table.Shaped(all.Sizes()), nil)
	return c.tableTerm(c.place(name), s, box).expr
}

// givenData returns an array as data whose items have a type, which is nil for numbers.
func (c *Checker) givenData(node ast.Node, name string, a given.Array, t diagram.Type) series {
	data := &typed.Data{Name: name}
	if t != nil {
		data.Wire = c.tabled(node, t, "data")[0]
	}
	var err error
	data.Values, err = given.Series(a, data.Wire)
	if c.mustTake(node, name, err); c.oneReal(t) != nil {
		data.SetNumbers(data.Values)
	}
	s := c.knownData(data)
	s.out = t
	return s
}
