package typecheck

// This file checks use: of a script, a network or a POMDP.

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"sdc/ast"
	"sdc/internal/formats/network"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A module is a used file.
type module struct {
	typed.Module
	// value is broken if the file has faults. Then a later run reads it again.
	value  value
	faults []fault
	run    int
}

// deepestUse limits a chain of files that use one another.
const deepestUse = 1000

// ForgetFiles makes the next use of each file read it again.
func (c *Checker) ForgetFiles() { clear(c.modules) }

// opening marks a file as being checked, so that using it is a cycle, until the result is called.
func (c *Checker) opening(path string) (done func()) {
	c.using = append(c.using, path)
	return func() { c.using = c.using[:len(c.using)-1] }
}

func (c *Checker) useStmt(s *ast.Use) typed.Action {
	path := c.path(s.Path)
	name := s.As
	if name == nil && source.Extension(path) != ".sd" {
		stem, _, _ := strings.Cut(filepath.Base(path), ".")
		if name = (&ast.Ident{Span: s.Path.Range(), Name: stem}); !source.IsName(stem) {
			c.fail(c.errorf(s, "this file needs a name").WithHint("write: use " + c.source(s.Path) + " as m"))
		}
	}
	prefix := c.prefix
	if name != nil {
		prefix += name.Name
	}
	m := c.module(s.Path, path, prefix)
	if is[broken](m.value) {
		c.faults = append(c.faults, m.faults...)
		panic(abandon{})
	}
	if name != nil {
		c.declare(name, m.value)
	} else {
		c.importNames(s, m.value.(namespace).Scope)
	}
	if t, ok := m.value.(*term); ok {
		c.scope.lastModel = t
	}
	return &typed.Use{Module: &m.Module}
}

func (c *Checker) importNames(s *ast.Use, from *Scope) {
	for _, b := range slices.SortedFunc(from.bindings, func(a, b *binding) int { return cmp.Compare(a.order, b.order) }) {
		if earlier := c.scope.own(b.name); earlier == nil || earlier.place != b.place {
			c.bind(s.Path, b.name, b.value, b.place)
		}
	}
	if from.lastModel != nil {
		c.scope.lastModel = from.lastModel
	}
}

// module checks a file, unless it has been checked. Name is how the main file reaches it, or "".
func (c *Checker) module(node ast.Node, path, name string) *module {
	key := c.options.Loader.Identity(path)
	if m := c.modules[key]; m != nil && !is[broken](m.value) {
		return m
	}
	if i := slices.IndexFunc(c.using, func(open string) bool {
		return filepath.Base(open) == filepath.Base(path) && c.options.Loader.Identity(open) == key
	}); i >= 0 {
		c.failf(node, "this use makes a cycle: %s uses %s", strings.Join(c.using[i:], " uses "), path)
	}
	if len(c.using) > deepestUse {
		c.failf(node, "files use one another past the limit of 1,000 deep")
	}
	if m := c.modules[key]; m != nil && m.run == c.runs {
		return m
	}
	defer c.opening(path)()
	m, faults := &module{value: broken{}, run: c.runs}, len(c.faults)
	c.try(func() {
		switch {
		case source.Extension(path) == ".pomdp":
			pomdp, err := c.options.Loader.POMDP(path)
			c.must(node, err)
			m.value = c.pomdp(node, pomdp, name)
		case network.IsFile(path):
			network, err := c.options.Loader.Network(path)
			c.must(node, err)
			m.value = c.network(node, network, name, &m.Module)
		default:
			m.value = c.script(node, path, name, &m.Module)
		}
	})
	if len(c.faults) > faults {
		m.value, m.faults, c.faults = broken{}, slices.Clone(c.faults[faults:]), c.faults[:faults]
	}
	c.modules[key] = m
	return m
}

func (c *Checker) script(node ast.Node, path, name string, into *typed.Module) value {
	if source.Extension(path) != ".sd" {
		c.fail(c.errorf(node, "use cannot read a file that ends in %q", filepath.Ext(path)).
			WithHint("it reads .sd, .bif, .xml, .net, .xdsl, .uai, .dot and .pomdp; a table is read with load(…)"))
	}
	tree, err := c.options.Loader.Script(path)
	c.must(node, err)
	inside := environment{file: tree.Source, scope: newScope(nil), prefix: name, unobserved: true}
	if name != "" && !strings.HasSuffix(name, ".") {
		inside.prefix += "."
	}
	c.within(inside, func() { into.Stmts = c.stmts(tree.Stmts, nil) })
	return namespace{inside.scope}
}

// Network reads a network file by itself, as the last model of a new scope.
func (c *Checker) Network(ctx context.Context, path string) ([]typed.Stmt, *Scope, error) {
	scope := newScope(nil)
	c.begin(ctx, nil, scope)
	m := c.module(source.Span{}, path, "")
	c.faults = m.faults
	scope.lastModel, _ = m.value.(*term)
	return []typed.Stmt{{Action: &typed.Use{Module: &m.Module}}}, scope, c.end()
}
