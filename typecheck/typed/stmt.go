package typed

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// A Stmt is a statement that does something when it runs.
type Stmt struct {
	Place  source.Place
	Action Action
}

// An Action is what a statement does: one of the types in this file.
type Action interface{ action() }

type (
	// Let binds a symbol to a diagram. It also declares a model, and a box with a table.
	Let struct {
		Symbol *Symbol
		Value  *Expr
	}
	// Set evaluates a diagram into a var.
	Set struct {
		Var    *Symbol
		Signed bool
		Value  *Expr
		// Declares is set for the var statement itself.
		Declares bool
	}
	// Keep adds a value to a record, labelled by the indices of the loops around it.
	Keep struct {
		Record *Record
		// Nest is its place among the Nests of the record, and Round has the value of each index of that.
		Nest  int
		Round []*Num
		Value *Expr
	}
	// Require fails if a record never ran. It comes before a statement that uses the record's rounds.
	// It gives Data, unless that is nil, the record's values.
	Require struct {
		Record *Expr
		Data   *Data
	}
	// Return ends the statements of a def.
	Return struct{ Value *Expr }
	// Minimise gives params the values at which a scalar is least. Starts is 0 unless it is written, and Fit may be nil.
	Minimise struct {
		Objective *Expr
		Params    []*Symbol
		Starts    int
		Fit       *Symbol
	}
	// For runs Body for each value of Loop. If types depend on the index it is Unrolled: it has Rounds, and Loop has only its Index.
	For struct {
		Loop     *Loop
		Body     []Stmt
		Unrolled bool
		Rounds   []Round
		// If types depend only on the lengths of some data, Cases has a body for each choice of those, in place of Body.
		// CaseOf has the number of the case of each round.
		Cases  [][]Stmt
		CaseOf []float64
		// Sets are the vars that its statements set.
		Sets []*Symbol
		// Records are those that an outermost loop completes.
		Records []*Record
	}
	// If runs one of two blocks.
	If struct {
		Test       *Test
		Then, Else []Stmt
		// Sets are the vars that the blocks set, and Breaks tells whether one may leave the loop around them.
		Sets   []*Symbol
		Breaks bool
	}
	// Break leaves the innermost loop.
	Break struct{}
	// Use runs a file, unless it has run.
	Use struct{ Module *Module }
	// Print shows items.
	Print struct{ Items []Item }
	// Check is a numeric claim.
	Check struct{ Comparison *Comparison }
)

// BodyOf returns the body of a round, counted from 0, of a loop that is not Unrolled.
func (f *For) BodyOf(round int) []Stmt {
	if f.Cases == nil {
		return f.Body
	}
	return f.Cases[int(f.CaseOf[round])]
}

// A Round is the body of a loop, checked for one value of its index.
type Round struct {
	Value tensor.Number
	Body  []Stmt
}

// Sets returns the vars that some blocks set, and do not declare.
func Sets(blocks ...[]Stmt) (vars []*Symbol) {
	seen := map[*Symbol]bool{}
	add := func(symbols ...*Symbol) {
		for _, s := range symbols {
			if !seen[s] {
				seen[s], vars = true, append(vars, s)
			}
		}
	}
	for _, s := range slices.Concat(blocks...) {
		switch a := s.Action.(type) {
		case *Set:
			seen[a.Var] = seen[a.Var] || a.Declares
			add(a.Var)
		case *Minimise:
			add(a.Params...)
		case *For:
			add(a.Sets...)
		case *If:
			add(a.Sets...)
		}
	}
	return vars
}

// Breaks reports whether s may leave the loop around it.
func (s Stmt) Breaks() bool {
	branch, isIf := s.Action.(*If)
	_, isBreak := s.Action.(*Break)
	return isBreak || isIf && branch.Breaks
}

// A Module is a used file.
type Module struct{ Stmts []Stmt }

// A Record is the values that record statements keep. Its wire Round gets its labels when the loop ends.
type Record struct {
	Symbol  *Symbol
	Round   *diagram.Wire
	In, Out diagram.Type
	Signed  bool
	// Nests has, for each statement that keeps it, the indices of the loops around that, outermost first.
	Nests [][]*Index
	// Variables has the wire of each of those indices, by name: the one that it ran over, or else a RoundsWire of its own.
	Variables map[string]*diagram.Wire
}

// A Comparison compares two diagrams on the same wires. Within may be nil.
type Comparison struct {
	Left, Right *Expr
	Op          ast.Op
	Within      *Num
	// Signed is set if a side is known to have a signed type.
	Signed bool
}

// A Test is the condition of an if statement: a number, a comparison, or Op (and, or, not) of Parts.
type Test struct {
	Num        *Num
	Comparison *Comparison
	Op         ast.Op
	Parts      []*Test
}

// An Item is one thing to print: Of, Data, a Fit, or else Text.
type Item struct {
	Text string
	Of   *Expr
	Data *Data
	Fit  *Symbol
	// Before is what must run first, for an item that stands in no statement.
	Before []Stmt
}

func (*Let) action()      {}
func (*Set) action()      {}
func (*Keep) action()     {}
func (*Require) action()  {}
func (*Return) action()   {}
func (*Minimise) action() {}
func (*For) action()      {}
func (*If) action()       {}
func (*Break) action()    {}
func (*Use) action()      {}
func (*Print) action()    {}
func (*Check) action()    {}
func (*Prove) action()    {}
func (*Rule) action()     {}
func (*Simplify) action() {}
