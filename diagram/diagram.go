// Package diagram is the one representation of a string diagram.
//
// A Diagram keeps the form in which it was written, as immutable nodes that share their parts, so that
// composing copies nothing. Open turns it into a Graph, an open hypergraph in which the laws of wiring
// hold by construction. The constructors trust their callers to have checked types.
package diagram

import (
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// Limit is the most boxes, or wires, that one diagram may have.
const Limit = 10_000_000

// An Op says what a node is.
type Op uint8

// Wiring and composition, which Open dissolves.
const (
	OpID      Op = iota
	OpSwap       // moves the first Count wires to the end
	OpCopy       // X -> X * X
	OpDiscard    // X -> 1
	OpCap        // X * X -> 1
	OpFlip       // the transpose of Parts[0]
	OpSeq        // Parts in sequence
	OpPar        // Parts side by side
	OpRepeat     // Parts[0], Count times in sequence
	OpNet        // Net: a model, or any diagram written with named wires
	OpNamed      // Parts[0], as the let, model or call Name
	OpLog        // log(f), where Parts[0] is logbox(f)

	// Rolled loops, which Open unrolls.

	OpScan    // Parts[0] for each step of Loop, in sequence
	OpSumOver // Parts[0] for each step of Loop, added
	OpSpread  // Parts[0], with the wires that its bundles stand for

	// Atoms, which are the edges of an opened Graph.

	OpBox
	OpPoint    // the value of Out[0] at position Count
	OpNumber   // the scalar Value
	OpSum      // Parts added entry by entry
	OpNorm     // each row of Parts[0] over its sum
	OpSupport  // 1 where Parts[0] is not 0
	OpLogBox   // -log of Parts[0], its outputs bent into inputs
	OpExp      // exp of Parts[0], entry by entry
	OpQuotient // Parts[0] over the scalar Parts[1]; it has no value if that is 0
	OpArgmax   // the function to the greatest entry of each row of Parts[0]
	OpMean     // the mean of norm(Parts[0])
	OpCov      // its covariance
	OpCollapse // one Gaussian with the moments of Parts[0], for each value of the finite wires
)

// IsAtom reports whether op is never opened.
func (op Op) IsAtom() bool {
	switch op {
	case OpBox, OpPoint, OpNumber, OpSum, OpNorm, OpSupport, OpLogBox, OpExp, OpQuotient, OpArgmax, OpMean, OpCov, OpCollapse:
		return true
	case OpID, OpSwap, OpCopy, OpDiscard, OpCap, OpFlip, OpSeq, OpPar, OpRepeat, OpNet, OpNamed, OpLog, OpScan, OpSumOver, OpSpread:
	}
	return false
}

// A Diagram is a node of a written diagram. Make one with the constructors, and never change it.
//
// Among parts joined in sequence, side by side or in a net, at most one that is not a number is signed.
type Diagram struct {
	Op Op
	// Signed diagrams may have negative or infinite entries.
	Signed bool
	// Abstract is set if some wire in it has no size, or some box no table.
	Abstract bool
	// Required marks the norm that infer makes: it has no value if it is all zero, even in a claim.
	Required bool
	// Rolled is set if it holds a rolled loop.
	Rolled bool
	// Continuous is set if some wire in it is real.
	Continuous bool

	In, Out Type
	Parts   []*Diagram
	// Weight is the number of nodes that Open visits if it opens everything. It saturates.
	Weight int64

	Count int
	Value tensor.Number
	// Exact is how a number was written. If it is nil, the number is the shortest decimal that reads back as Value.
	Exact *Exact
	Box   *Box
	Net   *Graph
	Name  *Name
	Loop  *Loop
	// Query is set on what infer or joint gives. It is only a label.
	Query *Query
	// Template is set on a model with rolled loops. If the node is an OpID, it only stands in for that model.
	Template Template
	// Site is where to report that a sum, norm, exp, quotient or argmax has no value. It may be nil.
	Site *source.Site
}
