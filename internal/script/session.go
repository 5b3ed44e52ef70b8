package script

import (
	"cmp"
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"

	"sdc/ast"
	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/claims"
	"sdc/internal/formats/given"
	"sdc/internal/formats/table"
	"sdc/internal/memory"
	"sdc/internal/source"
	"sdc/lang"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

// Options configure a Session. The zero value has the defaults.
type Options struct {
	// Set overrides constants, and Given any wire, constant, table, param or data.
	Set   map[string]string
	Given map[string]given.Array

	Seed uint64
	// Memory limits a result or a contraction, in bytes, and Work the operations of a plan.
	Memory  int64
	Work    float64
	Threads int

	// Explain asks for the steps of proofs.
	Explain bool
	// Quiet skips print, check, prove and simplify.
	Quiet bool
	// Trace adds a Result for each declaration.
	Trace bool

	// Unroll runs each loop round by round, and NoReuse remembers nothing from one statement to the next.
	// Neither changes a result, which is what tests use them for.
	Unroll, NoReuse bool

	// Open opens the files that a script names.
	Open source.Opener
	// Progress is called now and then during long work.
	Progress func(done, total float64)
	// Notice is told of what is worth a line, but is no error.
	Notice func(message string)
	// Starting is told of each statement of the main file, before it runs.
	Starting func(source.Place)
	// Compiled is shown each Func of the IR, before it runs.
	Compiled func(*ir.Func)
	// Observe is told what each expression stands for, for an editor.
	Observe func(typecheck.Fact)
}

func (o Options) limits() eval.Options {
	return eval.Options{Memory: o.Memory, Work: o.Work, Threads: o.Threads, NoReuse: o.NoReuse, Progress: o.Progress, Notice: o.Notice}
}

const defaultWork = 1e13

// A Session holds what its scripts have declared.
type Session struct {
	options Options
	checker *typecheck.Checker
	scope   *typecheck.Scope
	loader  loader

	// names has what each name stands for now.
	names map[*typed.Symbol]*expand.Binding
	// starts has the declared start of each param.
	starts map[*typed.Symbol]*tensor.Table
	fits   map[*typed.Symbol]*fitted
	// lastCompiled has what each expression that a loop fits became in the last round.
	lastCompiled map[*typed.Expr]*differentiable
	modules      map[*typed.Module]bool
	laws         map[*typed.Law]*claims.Law
	random       [2]*rand.Rand
	// runs counts the calls of Run.
	runs *atomic.Uint64

	slots     slots
	evaluator *eval.Evaluator
	judge     *claims.Judge
}

// NewSession returns a session in which nothing is declared.
func NewSession(options Options) *Session {
	if options.Memory == 0 {
		options.Memory = memory.OfProcess() / 2
	}
	if options.Work == 0 {
		options.Work = defaultWork
	}
	if options.Threads == 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	files := loader{options.Open, options.Notice, &table.Files{Open: options.Open, Notice: options.Notice}}
	s := &Session{
		options: options,
		checker: typecheck.New(typecheck.Options{
			Set: options.Set, Given: options.Given,
			Memory: options.Memory, Loader: files, Observe: options.Observe, Explain: options.Explain,
		}),
		loader:       files,
		names:        map[*typed.Symbol]*expand.Binding{},
		starts:       map[*typed.Symbol]*tensor.Table{},
		fits:         map[*typed.Symbol]*fitted{},
		lastCompiled: map[*typed.Expr]*differentiable{},
		modules:      map[*typed.Module]bool{},
		laws:         map[*typed.Law]*claims.Law{},
		random:       [...]*rand.Rand{declaring: rand.New(rand.NewPCG(options.Seed, 1)), showing: rand.New(rand.NewPCG(options.Seed, 2))},
		runs:         new(atomic.Uint64),
		slots:        slots{},
	}
	limits := options.limits()
	s.evaluator = eval.New(s.slots, limits)
	s.judge = claims.NewJudge(s.evaluator, s.slots, limits, options.Seed)
	return s
}

// A Program is a script that has been parsed and type-checked.
type Program struct {
	stmts []typed.Stmt
	// Scope is what the session will have declared once it has run.
	Scope *typecheck.Scope
}

// Load parses and type-checks a script, which sees what the session has declared and may hide it.
// It returns a Program even with errors, but only for its Scope.
func (s *Session) Load(ctx context.Context, file *source.File) (*Program, error) {
	tree, err := lang.Parse(file)
	return s.check(ctx, tree, err)
}

// Check is Load for a script that has been parsed.
func (s *Session) Check(ctx context.Context, tree *ast.File) (*Program, error) {
	return s.check(ctx, tree, nil)
}

// LoadEntry is Load for what is typed at a prompt, where a bare expression prints.
func (s *Session) LoadEntry(ctx context.Context, file *source.File) (*Program, error) {
	tree, err := lang.ParseEntry(file)
	return s.check(ctx, tree, err)
}

// Run runs a program, and gives each result to present as it comes.
// After an error, the session keeps what the statements before it have declared.
func (s *Session) Run(ctx context.Context, p *Program, present func(Result)) error {
	s.runs.Add(1)
	defer clear(s.lastCompiled)
	r := s.newRunner(ctx, present)
	for i := range p.stmts {
		if s.options.Starting != nil {
			s.options.Starting(p.stmts[i].Place)
		}
		if err := r.runStmt(p.stmts[i : i+1]); err != nil {
			s.scope = p.Scope.Before(p.stmts[i].Place.Start).Merged()
			return err
		}
	}
	s.scope = p.Scope.Merged()
	return nil
}

// Prepare replaces the options Set, Given, Quiet and Trace, for the scripts that are loaded from now on.
func (s *Session) Prepare(o Options) {
	s.checker.Give(o.Set, o.Given)
	s.options.Quiet, s.options.Trace = o.Quiet, o.Trace
}

// ForgetFiles makes the next use of each file read it again.
func (s *Session) ForgetFiles() { s.checker.ForgetFiles() }

// Scope returns what the session has declared.
func (s *Session) Scope() *typecheck.Scope { return s.scope }

// Eval returns what printing an expression would show.
func (s *Session) Eval(ctx context.Context, expr *source.File) (Item, error) {
	e, err := lang.ParseExpr(expr)
	if err != nil {
		return nil, err
	}
	item, err := s.checker.Item(ctx, expr, e, s.scope)
	if err != nil {
		return nil, err
	}
	r := s.newRunner(ctx, nil)
	var shown Item
	if err := r.runBlock(item.Before); err != nil {
		return nil, err
	}
	err = r.compileAndRun(func(c *compiler) error {
		return c.items([]typed.Item{item}, func(_ source.Place, items []Item) { shown = items[0] })
	})
	return shown, r.placed(err, expr.At(e.Range()))
}

// Diagrams returns the diagram of an expression, or one for each side of a comparison.
func (s *Session) Diagrams(ctx context.Context, expr *source.File) ([]*diagram.Diagram, error) {
	diagrams, _, err := s.Comparison(ctx, expr, true)
	return diagrams, err
}

// Comparison is Diagrams, with the relation between each side and the next. Long loops stay rolled unless it is to unroll them.
func (s *Session) Comparison(ctx context.Context, expr *source.File, unroll bool) (diagrams []*diagram.Diagram, relations []ast.Op, err error) {
	e, err := lang.ParseExpr(expr)
	if err != nil {
		return nil, nil, err
	}
	sides, err := s.checker.Sides(ctx, expr, e, s.scope)
	if err != nil {
		return nil, nil, err
	}
	for i := range len(sides) - 1 {
		relations = append(relations, e.(*ast.Chain).Ops[i].Op)
	}
	r := s.newRunner(ctx, nil)
	if diagrams, err = r.diagrams(use{unrolled: unroll, drawing: true}, sides...); err != nil {
		return nil, nil, r.placed(err, expr.At(e.Range()))
	}
	return diagrams, relations, nil
}

func (s *Session) check(ctx context.Context, tree *ast.File, syntax error) (*Program, error) {
	s.loader.forget()
	defer s.loader.forget()
	stmts, scope, err := s.checker.File(ctx, tree, s.scope)
	if ctx.Err() != nil {
		return &Program{Scope: scope}, ctx.Err()
	}
	errs := slices.Concat(source.List(syntax, source.Place{}), source.List(err, source.Place{}))
	if len(errs) == 0 {
		errs = source.List(s.checker.Unused(scope), source.Place{})
	}
	if len(errs) == 0 {
		return &Program{stmts, scope}, nil
	}
	// Errors in used files come first, in their own order.
	offset := func(e *source.Error) int32 {
		for _, place := range slices.Backward(append([]source.Place{e.Place}, e.Calls...)) {
			if place.File == tree.Source {
				return place.Start
			}
		}
		return -1
	}
	slices.SortStableFunc(errs, func(a, b *source.Error) int { return cmp.Compare(offset(a), offset(b)) })
	return &Program{Scope: scope}, errs
}
