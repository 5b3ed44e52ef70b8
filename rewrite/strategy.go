package rewrite

// The order in which cited rules are tried: blindly, by substitution, and by search.

import (
	"fmt"

	"sdc/diagram"
)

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

// byRules applies rules blindly in a few directions, and then searches.
func (c *claim) byRules(laws law, rules []Rule) *route {
	var sets [][]*production
	var equations, consequences []equation
	n := c.normaliser(laws)
	c.try(baseWork, func() *route {
		equations = n.equations(rules)
		sets = n.strategies(equations)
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
	if n.laws&frameLaws == frameLaws {
		c.attempt(hypothesisWork, func() { consequences = n.consequences(rules) })
	}
	// A consequence mostly helps within a few steps, so a short search with them comes first.
	equations = append(consequences, equations...)
	if len(consequences) > 0 {
		if found := c.byHypotheses(laws, equations, quickHypothesisWork); found != nil {
			return found
		}
	}
	if found := c.bySearches(laws, rules, shrinking); found != nil {
		return found
	}
	return c.byHypotheses(laws, equations, hypothesisWork)
}

// bySearches searches on the diagrams as written, on their normal forms, and on those after the rules that shrink them.
func (c *claim) bySearches(laws law, rules []Rule, shrinking []*production) *route {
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
		found, stopped := c.bySearch(start, allowance, func(n *normaliser, forms ...*form) *search {
			s := newSearch(n, bothWays(n.equations(rules)), forms...)
			if start.laws != laws {
				s.full = c.normaliser(laws)
			}
			return s
		})
		if found != nil {
			return found
		}
		if stopped == boundSearch || c.gaveUp == "" {
			c.gaveUp = stopped
		}
		left -= allowance - min(max(c.left, 0), allowance)
	}
	return nil
}

// byHypotheses searches by substitutions alone, and then by single steps that may make the sides much larger.
func (c *claim) byHypotheses(laws law, equations []equation, allowance int) *route {
	for _, substitutes := range []bool{true, false} {
		found, _ := c.bySearch(route{laws: laws}, allowance, func(n *normaliser, forms ...*form) *search {
			s := newSearch(n, bothWays(equations), forms...)
			s.substitutes, s.largest = substitutes, hypothesisGrowth*s.largest
			return s
		})
		if found != nil {
			return found
		}
	}
	return nil
}

// bySearch runs a search from the sides as start leaves them. If it finds nothing, it says which bound was met.
func (c *claim) bySearch(start route, allowance int, begin func(*normaliser, ...*form) *search) (found *route, stopped bound) {
	exceeded := c.attempt(baseWork, func() {
		first := c.withRules(start.laws, start.rules, c.weight())
		forms := [2]*form{first.formOf(c.sides[0]), first.formOf(c.sides[1])}
		s := begin(c.normaliser(start.laws), forms[:]...)
		c.left = allowance
		if ends, ok := s.meet(forms); ok {
			found, start.searched = &start, ends
		} else if s.pruned {
			stopped = boundDetour
		}
	})
	if exceeded == boundWork {
		stopped = boundSearch
	}
	return found, stopped
}
