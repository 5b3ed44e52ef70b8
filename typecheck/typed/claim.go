package typed

import "sdc/ast"

type (
	// Prove is a symbolic claim: a chain in which Links[i] joins Sides[i] to Sides[i+1].
	Prove struct {
		// Lemma is nil unless the claim has a name.
		Lemma *Law
		Sides []*Expr
		Links []Link
		// Templates are as in Simplify, if proofs are to be explained.
		Templates []*Expr
	}
	// Rule assumes an equation or an inequality. Op is ==, <= or >=.
	Rule struct {
		Law         *Law
		Left, Right *Expr
		Op          ast.Op
	}
	// Simplify shows a normal form.
	Simplify struct {
		Of *Expr
		By []*Law
		// Templates has a call of each def that the result may be written with, on abstract wires and boxes.
		Templates []*Expr
	}
)

// A Link is one relation of a chain, ==, <= or >=, and the laws that it cites. No chain has both <= and >=.
type Link struct {
	Op ast.Op
	By []*Law
}

// A Law is a rule or a lemma.
type Law struct{ Name string }
