// Package rewrite decides equalities of diagrams by symbolic laws, which read no table.
//
// Both sides are brought to a normal form (normal.go), which are compared by isomorphism. Cited rules are applied
// while normalising (rule.go), and then by search (search.go). docs/proving.md gives the laws and the bounds.
package rewrite

import (
	"context"
	"slices"

	"sdc/diagram"
)

// A Rule is an assumed or proved equality between two diagrams of one type.
type Rule struct {
	Name        string
	Left, Right *diagram.Diagram
}

// A Proof is the result of Prove.
type Proof struct {
	Proved bool
	// GaveUp is a clause that names the bound that stopped the search, or "" if none did.
	GaveUp string
	// Steps lead from the left side to the right. They are filled only if an explanation was asked for.
	Steps []Step

	claim *claim
}

// Prove tries to show that left and right are equal wherever both have a value.
func Prove(ctx context.Context, left, right *diagram.Diagram, rules []Rule, explain bool) (*Proof, error) {
	c := &claim{environment: newEnvironment(ctx), sides: [2]*diagram.Diagram{left, right}}
	c.continuous = Continuous(rules, left, right)
	proof := &Proof{claim: c, Proved: c.identical(left, right)}
	if !proof.Proved {
		route := c.prove(rules)
		if proof.Proved = route != nil; !proof.Proved {
			proof.GaveUp = string(c.gaveUp)
		} else if explain {
			proof.Steps = c.explain(route)
		}
	}
	return proof, ctx.Err()
}

// HasValue reports whether d is known to have a value for all tables.
func HasValue(ctx context.Context, d *diagram.Diagram) (bool, error) {
	return newEnvironment(ctx).hasValue(d), ctx.Err()
}

// A claim is two sides, and what the attempts on them have left behind.
type claim struct {
	*environment
	sides [2]*diagram.Diagram
	// residue has the smallest normal forms that were reached.
	residue [2]*form
	gaveUp  bound
}

// A route records how the sides were made equal, for explain.
type route struct {
	// The sides were normalised under laws, applying rules. Then came the searched states.
	laws     law
	rules    []*production
	searched [2]*state
	// closing names the last steps, which take the normal form of the left side to that of the right, end.
	closing []string
	end     *form
}

func (c *claim) weight() int64 { return c.sides[0].Weight + c.sides[1].Weight }

// try runs one attempt, and notes the bound that stops it.
func (c *claim) try(allowance int, work func() *route) (found *route, stopped bound) {
	if stopped = c.attempt(allowance, func() { found = work() }); c.gaveUp == "" {
		c.gaveUp = stopped
	}
	return found, stopped
}

func (c *claim) prove(cited []Rule) *route {
	found, laws := c.byLaws()
	if found != nil || len(cited) == 0 {
		return found
	}
	rules := c.usable(cited)
	for _, laws := range laws {
		if found := c.byRules(laws, rules); found != nil {
			return found
		}
	}
	return nil
}

// byLaws tries the built-in laws, leaving more and more unopened. It also returns the sets of laws that reached a normal form.
func (c *claim) byLaws() (found *route, reached []law) {
	var tried, unfinished []law
	tooLarge := false
	try := func(laws law, allowance int) bool {
		var stopped bound
		switch found, stopped = c.try(allowance, func() *route { return c.compare(c.normaliser(laws)) }); stopped {
		case "":
			reached = append(reached, laws)
		case boundWork:
			unfinished = append(unfinished, laws)
		default:
		}
		tried, tooLarge = append(tried, laws), tooLarge || stopped == boundWork || stopped == boundSize
		return found != nil
	}
	quickly := func(laws law) bool {
		return !slices.Contains(tried, laws) && (try(laws, quickWork) || c.distributed && try(laws&^lawSum, quickWork))
	}
	const shared = allLaws &^ lawUnshare
	if isCompact(c.sides[:]...) && quickly(shared) || quickly(allLaws) ||
		tooLarge && (quickly(shared) || hasFrames(c.sides[:]...) && try(shared&^lawSum&^frameLaws, quickWork)) {
		return found, nil
	}
	again := slices.Clone(unfinished)
	for i, laws := range again {
		if i == 0 && c.gaveUp == boundWork {
			c.gaveUp = ""
		}
		// Each gets half of what is left, and the last one all of it.
		if try(laws, lastWork>>min(i+1, len(again)-1)) {
			return found, nil
		}
	}
	return nil, reached
}

// compare normalises both sides, and tries the last steps.
func (c *claim) compare(n *normaliser) *route {
	forms := [2]*form{n.formOf(c.sides[0]), n.formOf(c.sides[1])}
	found := &route{laws: n.laws, rules: n.rules, end: forms[1]}
	if c.sameForm(forms[0], forms[1]) {
		return found
	}
	if c.residue[0] == nil || len(n.rules) > 0 && forms[0].size()+forms[1].size() < c.residue[0].size()+c.residue[1].size() {
		c.residue = forms
	}
	closes := func(law string, after [2]*form) bool {
		forms, found.closing = after, append(found.closing, law)
		return c.sameForm(after[0], after[1])
	}
	if finite, ok := n.whereFinite(forms); ok && closes("both sides have a value, and are infinite together", finite) {
		return found
	}
	opened := [2]*form{n.openConstants(forms[0], true), n.openConstants(forms[1], true)}
	if opened != forms && closes("numbers multiply out", opened) {
		return found
	}
	if n.has(lawSum) && (c.labelled || hasFewCases(forms[0]) && hasFewCases(forms[1])) {
		n := c.normaliser(n.laws | lawCases)
		var same bool
		c.within(baseWork/4, func() {
			same = closes("a wire's labels, one by one", [2]*form{n.byCases(forms[0]), n.byCases(forms[1])})
		})
		if same {
			return found
		}
	}
	return nil
}

// hasFrames reports whether some atom other than a sum holds a diagram, as norm does.
func hasFrames(diagrams ...*diagram.Diagram) (found bool) {
	diagram.Walk(func(d *diagram.Diagram) {
		found = found || d.Op.IsAtom() && len(d.Parts) > 0 && d.Op != diagram.OpSum
	}, diagrams...)
	return found
}
