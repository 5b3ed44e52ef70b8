// Package claims gives the verdicts of check and prove, and finds counterexamples.
//
// It is where numbers meet laws: package rewrite reads no table, and package eval knows no claim.
package claims

import (
	"strconv"
	"strings"

	"sdc/eval"
	"sdc/rewrite"
)

// A Verdict says what became of a claim.
type Verdict string

// The verdicts of check, and then those of prove.
const (
	Holds   Verdict = "holds"
	Fails   Verdict = "fails"
	Proved  Verdict = "proved"
	Refuted Verdict = "refuted"
	Unknown Verdict = "unknown"
)

// OK reports whether the claim was shown to hold.
func (v Verdict) OK() bool { return v == Holds || v == Proved }

// An Outcome is a verdict with its grounds.
type Outcome struct {
	Verdict Verdict
	// Reason is one line for people. It is empty if the verdict is OK.
	Reason string
	// Counterexample is a script whose check fails, if there is one. With Unknown, it is for one link of a chain.
	Counterexample string
	// Left and Right are what is left of the two sides, as source, if the prover could not join them.
	Left, Right string
	Steps       []rewrite.Step
	// Assumes names the rules that a proof rests on, also through lemmas, and any other assumption.
	Assumes []string
	// Trials counts the sets of made-up tables on which a check was tried. It is 0 if the check read only given tables.
	Trials int
}

// Grounds says what a verdict rests on, other than the built-in laws and the given tables. It may be "".
func (o Outcome) Grounds() string {
	switch {
	case len(o.Assumes) > 0:
		return "assuming " + strings.Join(o.Assumes, ", ")
	case o.Trials > 0 && o.Verdict.OK():
		return "in " + strconv.Itoa(o.Trials) + " trials"
	}
	return ""
}

// A Judge decides the claims of one script.
type Judge struct {
	evaluator *eval.Evaluator
	slots     eval.Slots
	options   eval.Options
	seed      uint64
}

// NewJudge returns a judge that evaluates concrete claims with e, which was made from slots and options.
// The outcome of a claim depends on the seed, and not on the claims before it.
func NewJudge(e *eval.Evaluator, slots eval.Slots, options eval.Options, seed uint64) *Judge {
	return &Judge{e, slots, options, seed}
}
