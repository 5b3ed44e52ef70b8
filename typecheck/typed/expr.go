// Package typed declares the tree that type checking produces: names are resolved, wires are found and defs are
// instantiated.
//
// The tree holds nothing that a run changes: the values of its symbols and indices are kept by whoever runs it.
// Only what types depend on is written into it when it is known: the rounds of a record, and a record that stands for
// data. So is the table of a Fixed formula, once.
package typed

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/source"
)

// An Op says what an Expr is.
type Op uint8

// The operations on diagrams. Each names the fields that it uses.
const (
	OpReady          Op = iota // Diagram, which depends on nothing
	OpSymbol                   // the diagram of Symbol
	OpScalar                   // the number Num
	OpNumber                   // the number Num, which may be negative or infinite
	OpPoint                    // the point of Wires at the flat position Num
	OpDatum                    // the point of Wires at item Num of Data
	OpTable                    // Table
	OpOutputs                  // the function Symbol, whose outputs are Args
	OpID                       // on Wires
	OpSwap                     // Wires with the Wires of Args[0]
	OpCopy                     // on Wires
	OpDiscard                  // on Wires
	OpCap                      // on Wires
	OpFlip                     // of Args[0]
	OpSeq                      // of Args
	OpPar                      // of Args
	OpSum                      // of Args
	OpNegate                   // of Args[0]
	OpQuotient                 // Args[0] over Args[1]
	OpPower                    // Args[0], Num times side by side; for a scalar, Args[1] unless Num is a known count
	OpRepeat                   // Args[0], Num times in sequence
	OpNorm                     // of Args[0]
	OpSupport                  // of Args[0]
	OpLogBox                   // of Args[0]
	OpLog                      // of Args[0]
	OpExp                      // of Args[0]
	OpArgmax                   // of Args[0]
	OpMean                     // of Args[0]
	OpCovariance               // of Args[0]
	OpCollapse                 // of Args[0]
	OpCoordinates              // of the point Args[0], which is on one real wire
	OpLinearise                // Args[0] at the point Args[1]
	OpSample                   // of Args[0]; Symbol, if any, is the let that names it
	OpTotal                    // of Args[0]
	OpIf                       // Args[0] if Num is not 0, else Args[1]
	OpNamed                    // Args[0], under the name of Symbol
	OpLet                      // Args[1], where Symbol is Args[0]
	OpRecorded                 // the record Symbol of the call Args[0]
	OpLoopVariable             // from the rounds Wires[0] to the values Wires[1] of the variable named as Symbol
	OpAnalysis                 // Analysis
	OpCall                     // Def, with the diagrams Args
	OpJoin                     // Args[0] for each value of Loop, joined by Join
	OpModel                    // Model
	OpWrittenOut               // the model Args[0] as a diagram, although it may have rolled loops
	OpJoint                    // Query on the model Args[0]
	OpInfer                    // Query on the model Args[0]
	OpMarginals                // those of Query on the model Args[0], as one box
	OpMarginal                 // the state on Wires of Member, among the marginals Args[0]
	OpExpectedCounts           // of the box Args[1], in Query on the model Args[0]
	OpIdentify                 // Query on the model Args[0], from the state Args[1] on its outputs
)

// An Expr is an expression whose value is a diagram.
type Expr struct {
	Op, Join Op
	Place    source.Place
	Args     []*Expr
	Num      *Num
	Symbol   *Symbol
	Wires    diagram.Type
	Diagram  *diagram.Diagram
	Data     *Data
	Table    *Table
	Def      *Def
	Loop     *Loop
	Model    *Model
	Query    *Query
	Analysis *Analysis
	Member   *Member
}

// A Member is the variable of a family at an index.
type Member struct {
	// Family starts with the names of the inner models that lead to it. Hull has all its indices.
	Family string
	Hull   Region
	Index  []*Num
	// Collapsed is set if only the mean and covariance of a real one are wanted.
	Collapsed bool
}

// A Symbol is a name for a diagram: a box, let, var, record, model or parameter.
type Symbol struct {
	Name string
	Kind SymbolKind
	// Declared is what each value of a param must fit.
	Declared *diagram.Box
	// Value is the expression behind a let or an argument, as total needs it before anything runs.
	// For a box, var or record it is one box.
	Value *Expr
}

// A SymbolKind says how a name behaves when vars and params change.
type SymbolKind uint8

// The kinds of symbol.
const (
	Snapshot   SymbolKind = iota // it keeps the values that its vars had, and follows its params
	NamedModel                   // it follows both
	Var                          // set changes it
	Parameter                    // set and minimise change it
	Local                        // it is bound inside one expression
)

// A Def is a def with its types, and the numbers that it needs early, filled in.
type Def struct {
	Name    string
	Library bool
	Types   []diagram.Type
	// Params are in written order. It is nil if there are no round brackets.
	Params []Param
	// Body is nil if there are Stmts instead, which end with a Return. A call is then a box like Result.
	Body   *Expr
	Stmts  []Stmt
	Result *diagram.Box
	// Free has the names that the statements use from outside, and Records those that they keep.
	Free    []*Symbol
	Records []*Record
	// Samples is set if the statements draw something at random, and Recursive if they may call the def again.
	Samples, Recursive bool
	// InLoop is set if the def is declared where it can read the index of a loop.
	InLoop bool
}

// IsClosed reports whether all the arguments of d that are no diagrams are known numbers.
func (d *Def) IsClosed() bool {
	return !slices.ContainsFunc(d.Params, func(p Param) bool { return p.Symbol == nil && (p.Num == nil || p.Num.Op != Const) })
}

// An Analysis is a box that is worked out from an expression as a function of params, or that a fit has found.
type Analysis struct {
	Kind AnalysisKind
	// Symbol is the param of a gradient, or else the fit.
	Symbol *Symbol
	Member string
	// Free has the names that Of uses.
	Of     *Expr
	Free   []*Symbol
	Result *diagram.Box
}

// An AnalysisKind says which.
type AnalysisKind uint8

// The kinds of analysis.
const (
	Gradient AnalysisKind = iota
	StandardError
	FitMember
)

// A Param is a diagram parameter, or the argument of a number parameter. One of data has neither.
type Param struct {
	Symbol *Symbol
	Signed bool
	Num    *Num
}

// A Loop gives an index each value of From..To, or each of List.
type Loop struct {
	// Index is nil in a chain, tensor or sum whose body does not use it.
	Index    *Index
	From, To *Num
	List     []*Num
}
