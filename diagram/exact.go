package diagram

// An Exact says how a number was written, so that a proof need not round it. It is never changed.
type Exact struct {
	Op Operation
	// Text is the digits of a Literal, such as 1e-400, or what tells an Opaque number from all others.
	Text string
	Args []*Exact
}

// An Operation is an operator or function of numbers, as a script spells it: + - * / % ^ == != < <=, neg, not,
// abs, floor, sqrt, log, exp, min, max, sin, cos, tanh, lgamma, digamma or pi. A sum has any number of Args.
type Operation string

// The operations that a script does not spell.
const (
	Literal Operation = "literal"
	// Opaque is a number that takes too many steps to write out, such as a long sum.
	Opaque Operation = "opaque"
)
