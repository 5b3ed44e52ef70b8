// Package rewrite decides equalities of diagrams by symbolic laws, which read no table.
//
// Both sides are brought to a normal form (normal.go), which are compared by isomorphism. Cited rules are applied
// while normalising (rule.go), and then by search (search.go). docs/proving.md gives the laws and the bounds.
package rewrite

import (
	"context"
	"fmt"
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

// usable leaves out the rules that could bring in a term without a value. The claim's own sides are assumed to have one.
func (c *claim) usable(cited []Rule) (rules []Rule) {
	safe := func(d *diagram.Diagram) bool {
		return c.hasValue(d) || c.identical(d, c.sides[0]) || c.identical(d, c.sides[1])
	}
	for _, rule := range cited {
		if safe(rule.Left) && safe(rule.Right) {
			rules = append(rules, rule)
		} else {
			c.gaveUp = bound(fmt.Sprintf("%s was not used, since a side of it may lack a value", rule.Name))
		}
	}
	return rules
}

// byRules applies rules blindly in a few directions, and then searches: on the diagrams as written, and on their normal forms.
func (c *claim) byRules(laws law, rules []Rule) *route {
	var sets [][]*production
	c.try(baseWork, func() *route {
		n := c.normaliser(laws)
		sets = n.strategies(n.equations(rules))
		return nil
	})
	var shrinking []*production
	for i, set := range sets {
		n := c.withRules(laws, set, c.weight())
		if found, _ := c.try(baseWork, func() *route { return c.compare(n) }); found != nil {
			return found
		}
		if i == 0 && n.last != nil {
			shrinking = set
		}
	}
	starts := []route{{laws: laws}}
	if hasFrames(c.sides[:]...) {
		starts = []route{{laws: laws &^ frameLaws}, {laws: laws}}
	}
	if shrinking != nil {
		starts = append(starts, route{laws: laws, rules: shrinking})
	}
	left := searchWork
	for i, start := range starts {
		// Each search may spend its share of what the earlier ones have left.
		allowance := left / (len(starts) - i)
		if found := c.bySearch(start, laws, rules, allowance); found != nil {
			return found
		}
		left -= allowance - min(max(c.left, 0), allowance)
	}
	return nil
}

// bySearch searches from the sides as start leaves them, for two states that are equal under laws.
func (c *claim) bySearch(start route, laws law, rules []Rule, allowance int) (found *route) {
	stopped := c.attempt(baseWork, func() {
		n, first := c.normaliser(start.laws), c.withRules(start.laws, start.rules, c.weight())
		full := n
		if start.laws != laws {
			full = c.normaliser(laws)
		}
		forms := [2]*form{first.formOf(c.sides[0]), first.formOf(c.sides[1])}
		s := newSearch(n, full, bothWays(n.equations(rules)), forms[:]...)
		c.left = allowance
		if ends, ok := s.meet(forms); ok {
			found, start.searched = &start, ends
		} else if s.pruned && c.gaveUp == "" {
			c.gaveUp = boundDetour
		}
	})
	if stopped == boundWork {
		c.gaveUp = boundSearch
	}
	return found
}

func hasFrames(diagrams ...*diagram.Diagram) (found bool) {
	diagram.Walk(func(d *diagram.Diagram) { found = found || d.Op > diagram.OpSum }, diagrams...)
	return found
}
