package rewrite

import (
	"context"

	"sdc/diagram"
)

// NormalForms returns d under several sets of laws, written out with no check that the writing is right.
func NormalForms(ctx context.Context, d *diagram.Diagram) (forms []*diagram.Diagram) {
	env := newEnvironment(ctx)
	for _, laws := range []law{allLaws, allLaws &^ lawSum, allLaws &^ frameLaws} {
		env.attempt(baseWork, func() { forms = append(forms, env.written(env.normaliser(laws).formOf(d), d.In, d.Out)) })
	}
	env.attempt(baseWork/100, func() {
		forms = append(forms, env.written(env.normaliser(allLaws|lawCases).byCases(env.builtIn.formOf(d)), d.In, d.Out))
	})
	return forms
}

// Rewritten returns some of what the rules can make of d: in one step of a search, by substitution, and applied blindly.
func Rewritten(ctx context.Context, d *diagram.Diagram, cited []Rule, most int) (results []*diagram.Diagram) {
	c := &claim{environment: newEnvironment(ctx), sides: [2]*diagram.Diagram{d, d}}
	rules := c.usable(cited)
	for _, laws := range []law{allLaws, allLaws &^ frameLaws} {
		c.attempt(baseWork/10, func() {
			n, count := c.normaliser(laws), 0
			equations := n.equations(rules)
			for f := range n.rewrites(n.formOf(d), bothWays(equations), place{maySign: true}) {
				if results, count = append(results, c.written(f, d.In, d.Out)), count+1; count == most {
					break
				}
			}
			derived := bothWays(n.consequences(rules))
			for _, p := range derived[:min(most, len(derived))] {
				for f := range n.rewrites(n.formOf(d), []*production{p}, place{maySign: true}) {
					results = append(results, c.written(f, d.In, d.Out))
					break
				}
			}
			for f := range n.substitutions(n.formOf(d), append(derived, bothWays(equations)...)) {
				results = append(results, c.written(f, d.In, d.Out))
			}
			for _, set := range n.strategies(equations) {
				blind := c.withRules(laws, set, 0)
				blind.fuel = most
				results = append(results, c.written(blind.formOf(d), d.In, d.Out))
			}
		})
	}
	return results
}

// Consequences returns the two sides of each consequence of a rule.
func Consequences(ctx context.Context, rule Rule) (equations [][2]*diagram.Diagram) {
	env := newEnvironment(ctx)
	env.attempt(baseWork/10, func() {
		for _, e := range env.normaliser(allLaws).consequences([]Rule{rule}) {
			from, to := e[0].from, e[0].to
			equations = append(equations, [2]*diagram.Diagram{env.written(from, nil, from.wires), env.written(to, nil, to.wires)})
		}
	})
	return equations
}

// FollowsLinearly is ProveAtMost without its last resort, the slow search for a proof that the sides are equal.
func FollowsLinearly(ctx context.Context, low, high *diagram.Diagram, equations ...Rule) bool {
	c := &claim{environment: newEnvironment(ctx), sides: [2]*diagram.Diagram{low, high}}
	found, _ := c.atMost(citations{equations: c.usable(equations)})
	return found != nil
}
