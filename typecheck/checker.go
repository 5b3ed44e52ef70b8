// Package typecheck resolves the names of a script, finds and checks its wires, and returns a typed tree.
//
// A loop's body is checked once, with its index unknown. Only if a type turns out to need the index
// is the body checked for each value. A def is checked once for each choice of its types and numbers.
package typecheck

import (
	"context"
	"maps"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/formats/given"
	"sdc/internal/source"
	"sdc/stdlib"
	"sdc/typecheck/typed"
)

// Options configure a Checker.
type Options struct {
	// Set overrides constants, as they are typed on the command line.
	Set map[string]string
	// Given replaces wires, constants, tables, the starts of params, and data.
	Given map[string]given.Array
	// Memory limits the size of a table, in bytes.
	Memory int64
	Loader Loader
	// Explain is set if proofs will be explained.
	Explain bool
	// Observe, if not nil, is told about each expression and declared name.
	Observe func(Fact)
}

// A Checker checks the files of one run. A file that is used twice is checked once.
type Checker struct {
	environment
	options Options
	ctx     context.Context
	faults  []fault

	inference
	library  library
	modules  map[string]*module
	labels   map[*diagram.Wire]map[string]int
	supplied map[string]bool
	anyTypes diagram.Type
	// exacts numbers the exact numbers, alike if they are written alike.
	exacts exactNumbers
	// using has the files that are being checked, and runs counts the calls from outside.
	using []string
	runs  int
	// declared counts declarations, to order them.
	declared int
	// unrolled has the loops whose types are known to need their index, each with the index that showed that.
	unrolled map[ast.Node]*index
	// skipped has the branches that were checked although they cannot run.
	skipped map[ast.Node]bool
	// required has what must hold before the present statement runs.
	required []typed.Action
	// unshareable counts the expressions whose types depend on more than the types of their parts, such as total.
	// An instance of a def that has one cannot serve another call.
	unshareable int
	// postponed is set when a def cannot be checked until its types are known.
	postponed bool
	// spent counts the rounds unrolled for the present statement, and its long types.
	spent int
	// allowance is how much the present call may still spend on the defs that it calls in turn.
	allowance int
}

// An environment is what the meaning of an expression depends on.
type environment struct {
	file  *source.File
	scope *Scope
	// prefix is how the main file reaches the names of this one, such as "lib.".
	prefix string
	// caller is the call whose def is being checked, if any.
	caller *source.Site
	// formula is set where points are positions and diagrams are read.
	formula *tableFormula
	loop    *loop
	// indices are those whose values are not known yet.
	indices []*index
	// unobserved is set where an editor is told nothing: in used files, and after the first round of an unrolled loop.
	unobserved bool
	// unreachable is set in a branch that is checked although it cannot run.
	unreachable bool
	// def is the one whose body is being checked, if any.
	def *def
	// closure is the innermost around here, and body that of the innermost def with statements. Either may be nil.
	closure, body *closure
	// rowTest is set inside a condition on the rows of data.
	rowTest *rowTest
	// afterTotal is set in a def once it has used total. The hidden wires of that are concrete, so from then on
	// a type parameter must match the wires that it stands for.
	afterTotal bool
}

// New returns a Checker.
func New(options Options) *Checker {
	return &Checker{
		options:   options,
		inference: inference{placeholders: map[*diagram.Wire]*placeholder{}},
		library:   library{newScope(nil), stdlib.Files()},
		modules:   map[string]*module{},
		labels:    map[*diagram.Wire]map[string]int{},
		supplied:  map[string]bool{},
		unrolled:  map[ast.Node]*index{},
		skipped:   map[ast.Node]bool{},
	}
}

// File checks a file in a new scope inside outer, which may be nil. It returns that scope even on errors.
func (c *Checker) File(ctx context.Context, file *ast.File, outer *Scope) ([]typed.Stmt, *Scope, error) {
	scope := newScope(outer)
	c.begin(ctx, file.Source, scope)
	defer c.opening(file.Source.Name)()
	stmts := make([]typed.Stmt, 0, len(file.Stmts))
	for i, s := range file.Stmts {
		scope.starts = append(scope.starts, start{s.Range().Start, c.declared + 1})
		stmts = c.stmts(file.Stmts[i:i+1], stmts)
	}
	return stmts, scope, c.end()
}

// Item checks an expression that is to be printed.
func (c *Checker) Item(ctx context.Context, file *source.File, e ast.Expr, scope *Scope) (item typed.Item, err error) {
	c.begin(ctx, file, newScope(scope))
	c.statement(func() { item = c.item(e) })
	for _, action := range c.required {
		item.Before = append(item.Before, typed.Stmt{Place: c.place(e), Action: action})
	}
	return item, c.end()
}

// Sides checks a diagram, or the sides of a comparison such as a == b <= c.
func (c *Checker) Sides(ctx context.Context, file *source.File, e ast.Expr, scope *Scope) (sides []*typed.Expr, err error) {
	c.begin(ctx, file, newScope(scope))
	nodes := []ast.Expr{e}
	if chain, ok := e.(*ast.Chain); ok && chain.Ops[0].Op.Compares() {
		nodes = chain.Operands
	}
	c.statement(func() { sides = c.sides(nodes) })
	return sides, c.end()
}

// Unused returns an error for each name in the options that no file has declared.
func (c *Checker) Unused(scope *Scope) error {
	var errs source.Errors
	report := func(what string, names []string, fits func(value) bool) {
		for _, name := range names {
			if c.supplied[name] {
				continue
			}
			hint := source.Suggest(name, scope.names(fits))
			if b := scope.lookup(name); b != nil && fits(b.value) {
				hint = "that at " + b.place.String() + " is worked out, or was declared earlier"
			}
			errs = append(errs, source.Place{}.Errorf("cannot set %s: the script has no %s of that name", name, what).WithHint(hint))
		}
	}
	report("const", slices.Sorted(maps.Keys(c.options.Set)), func(v value) bool { return is[*number](v) || is[text](v) || is[variable](v) })
	report("wire, const, box, param or data", slices.Sorted(maps.Keys(c.options.Given)), func(v value) bool { return !is[*def](v) })
	return errs.Err()
}

func (c *Checker) begin(ctx context.Context, file *source.File, scope *Scope) {
	c.ctx, c.faults, c.required, c.runs = ctx, nil, nil, c.runs+1
	c.environment = environment{file: file, scope: scope}
}

func (c *Checker) end() error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	return c.errors()
}

// errors returns the faults, each once: a def or an unrolled loop may meet one many times.
func (c *Checker) errors() error {
	type key struct {
		place   source.Place
		message string
	}
	var errs source.Errors
	seen := map[key]bool{}
	for _, f := range c.faults {
		if k := (key{f.Place, f.Message}); !seen[k] {
			seen[k] = true
			errs = append(errs, f.Error)
		}
	}
	return errs.Err()
}

// within runs check in another environment.
func (c *Checker) within(s environment, check func()) {
	outer := c.environment
	c.environment = s
	check()
	c.environment = outer
}

// snapshot returns the present environment, in which what is declared later cannot be seen.
func (c *Checker) snapshot() environment {
	s := c.environment
	s.scope = &Scope{parent: c.scope, horizon: c.declared + 1}
	return s
}

func (c *Checker) place(node ast.Node) source.Place { return c.file.At(node.Range()) }

func (c *Checker) source(node ast.Node) string { return source.Excerpt(c.place(node).Text()) }
