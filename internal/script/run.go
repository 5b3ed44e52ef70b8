package script

// This file runs a script's statements one after another. Each is compiled to the IR, and run, before the next is
// compiled, since its diagrams may depend on what the earlier ones found.

import (
	"context"
	"errors"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A runner runs one program, or one expression.
type runner struct {
	*Session
	ctx     context.Context
	present func(Result)
	// quiet skips what only shows something, and trace shows declarations too.
	quiet, trace bool
	// indices has those of the loops that are being run round by round.
	indices *formula.Scope
	records map[*typed.Record]*recording
	// locals has the names of a call whose statements are run one by one, and is nil outside one.
	locals map[*typed.Symbol]*expand.Binding
	called call
	// searching is set inside a function of params, where no claim counts.
	searching bool
	// ahead has the early fits of the innermost loop, or is nil. A runner that is rehearsing only starts those.
	ahead      *lookahead
	rehearsing bool
	// roundsDone of roundsInAll are done, in the outermost loop that is run round by round.
	roundsDone, roundsInAll int
}

func (s *Session) newRunner(ctx context.Context, present func(Result)) *runner {
	return &runner{Session: s, ctx: ctx, present: present, quiet: s.options.Quiet, trace: s.options.Trace}
}

var errBreak = errors.New("break")

// placed gives a place to an error that has none.
func (r *runner) placed(err error, at source.Place) error {
	return r.sited(err, &source.Site{Place: at, Caller: r.called.caller})
}

func (c *compiler) placed(err error, at source.Place) error {
	return c.sited(err, &source.Site{Place: at, Caller: c.called.caller})
}

func (r *runner) sited(err error, at *source.Site) error {
	if err == nil || errors.Is(err, errBreak) || errors.Is(err, errIrregular) {
		return err
	}
	if r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	return at.List(err)
}

func (r *runner) runBlock(stmts []typed.Stmt) error {
	for i := range stmts {
		if err := r.runStmt(stmts[i : i+1]); err != nil {
			return err
		}
	}
	return nil
}

// runStmt runs a list of one statement.
func (r *runner) runStmt(one []typed.Stmt) (err error) {
	switch a := one[0].Action.(type) {
	case *typed.For:
		err = r.runLoop(a)
	case *typed.If:
		err = r.runBranch(a)
	case *typed.Break:
		err = errBreak
	case *typed.Use:
		err = r.use(a.Module)
	default:
		err = r.compileAndRun(func(c *compiler) error { return c.block(one) })
	}
	if err == nil {
		err = r.ctx.Err()
	}
	return r.placed(err, one[0].Place)
}

func (r *runner) runBranch(a *typed.If) error {
	var holds tensor.Number
	err := r.compileAndRun(func(c *compiler) error {
		condition, err := c.test(a.Test)
		if err == nil {
			holds, err = c.now(condition)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case holds.IsZero():
		return r.runBlock(a.Else)
	}
	return r.runBlock(a.Then)
}

func (r *runner) runLoop(a *typed.For) error {
	trace, outer, ahead := r.trace, r.indices, r.ahead
	r.trace = false
	err := r.runRounds(a)
	if r.trace, r.indices, r.ahead = trace, outer, ahead; outer == nil {
		r.roundsDone, r.roundsInAll = 0, 0
	}
	if err != nil && !errors.Is(err, errBreak) {
		return err
	}
	for _, record := range a.Records {
		if err := r.complete(record); err != nil {
			return err
		}
	}
	return nil
}

// runRounds compiles a loop whole if it can. While it cannot, it runs rounds one by one, and now and then tries the rest again.
func (r *runner) runRounds(a *typed.For) error {
	count, round, err := r.roundsOf(a)
	if err != nil || count <= 0 {
		return err
	}
	outer, ahead := r.indices, r.newLookahead(count, round(0))
	if r.ahead = ahead; ahead != nil {
		defer ahead.stop()
	}
	for done, nextTry := 0, 0; done < count && err == nil; done++ {
		if outer == nil {
			r.roundsDone, r.roundsInAll = done, count
		}
		if r.indices = outer; ahead != nil {
			ahead.advance(r, outer, a.Loop.Index, done, count, round)
		} else if done == nextTry && !a.Unrolled && !r.options.Unroll {
			err = r.compileAndRun(func(c *compiler) error { return c.loop(a, done) })
			if !errors.Is(err, errIrregular) {
				return err
			}
			nextTry = 2*done + 1
		}
		this := round(done)
		r.indices = outer.With(a.Loop.Index, ir.Number(this.Value))
		if err = r.runBlock(this.Body); err != nil && !errors.Is(err, errBreak) {
			return formula.Where(err, a.Loop.Index, this.Value)
		}
		if outer == nil {
			r.progress()(1, 1)
		}
	}
	return err
}

// progress returns what reports on the present statement. Inside a loop, that is a share of one round.
func (r *runner) progress() func(done, total float64) {
	return func(done, total float64) {
		if r.options.Progress != nil {
			r.options.Progress(float64(r.roundsDone)+done/total, float64(max(r.roundsInAll, 1)))
		}
	}
}

// roundsOf returns how many rounds a loop has, and a function that gives each.
func (r *runner) roundsOf(a *typed.For) (count int, round func(int) typed.Round, err error) {
	if a.Unrolled {
		return len(a.Rounds), func(i int) typed.Round { return a.Rounds[i] }, nil
	}
	numbers := a.Loop.List
	if a.Loop.From != nil {
		numbers = []*typed.Num{a.Loop.From, a.Loop.To}
	}
	values := make([]tensor.Number, len(numbers))
	for i, n := range numbers {
		if values[i], _, err = formula.Evaluate(r.ctx, n, r.indices, nil); err != nil {
			return 0, nil, err
		}
	}
	if a.Loop.From == nil {
		return len(values), func(i int) typed.Round { return typed.Round{Value: values[i], Body: a.Body} }, nil
	}
	first := values[0].Float()
	return int(values[1].Float()-first) + 1, func(i int) typed.Round {
		return typed.Round{Value: tensor.NumberOf(first + float64(i)), Body: a.BodyOf(i)}
	}, nil
}

// use runs a file once, without what only shows something.
func (r *runner) use(m *typed.Module) error {
	if r.modules[m] {
		return nil
	}
	inner := &runner{Session: r.Session, ctx: r.ctx, quiet: true}
	err := inner.runBlock(m.Stmts)
	r.modules[m] = err == nil
	return err
}

// diagrams returns the diagrams of some expressions, whose boxes all have their tables.
func (r *runner) diagrams(u use, exprs ...*typed.Expr) (diagrams []*diagram.Diagram, err error) {
	err = r.compileAndRun(func(c *compiler) error {
		return c.expand(u, nil, exprs, func(e *expansion) error {
			diagrams = e.Diagrams
			return nil
		})
	})
	return diagrams, err
}
