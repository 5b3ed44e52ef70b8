package rewrite

// The steps of a proof. Each side is normalised again with one more law at a time, and each change is a step.

import (
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/internal/unparse"
)

// A Step is one use of a law, in a chain that is read from left to right.
type Step struct {
	// Law is the name of a built-in law or of a rule. Equation is its number in the paper, such as "(11)", or "".
	Law, Equation string
	// Relation is ==, <= or >=. It stands between the diagram before the step and After.
	Relation string
	After    *diagram.Diagram
	// on is the text of On, with a mention in place of each of some diagrams.
	on        string
	mentioned []*diagram.Diagram
}

// Name returns the law, with its equation if it has one.
func (s Step) Name() string { return strings.TrimSpace(s.Law + " " + s.Equation) }

func mention(i int) string { return "{" + strconv.Itoa(i) + "}" }

// On says what an inequality was applied to. It may be "".
func (s Step) On() string {
	var pairs []string
	for i, d := range s.mentioned {
		pairs = append(pairs, mention(i), strings.Join(strings.Fields(unparse.AsWritten(d)), " "))
	}
	return strings.NewReplacer(pairs...).Replace(s.on)
}

// Title returns the name, and what the law was applied to.
func (s Step) Title() string {
	if s.on == "" {
		return s.Name()
	}
	return s.Name() + ", on " + s.On()
}

// Reversed returns the chain that leads back to first, given the one that leads away from it.
func Reversed(first *diagram.Diagram, steps []Step) []Step {
	back, mirror := slices.Clone(steps), strings.NewReplacer("<", ">", ">", "<")
	for i, step := range steps {
		back[i].After, back[i].Relation, first = first, mirror.Replace(step.Relation), step.After
	}
	slices.Reverse(back)
	return back
}

const wiring = "wiring"

type stage struct {
	laws           law
	name, equation string
}

func stages() []stage {
	return []stage{
		{lawUnshare, wiring, "(2)"},
		{lawChannel, "a discarded channel goes", ""},
		{lawFunction, "points and functions copy", "(3)"},
		{lawSum | lawSignedSum, "sums distribute", ""},
		{lawNorm, "norm divides by the total", "(10)"},
		{lawCancel, "a total cancels its reciprocal", "(10)"},
		{lawSupport, "a support that is 1 wherever it matters goes", ""},
		{lawLog, "the log-box of a product is a sum", "(Lemma 42)"},
		{lawExp, "the exp of a sum is a product", ""},
	}
}

// refined names the law of norm that a stage came to, if one is closer than its own.
func (s stage) refined(fired law) stage {
	switch {
	case s.name == wiring && fired&lawSum != 0:
		s.name, s.equation = "like terms add", ""
	case s.laws != lawNorm:
	case fired&noteArgmax != 0:
		s.name, s.equation = "argmax ignores the scale of a row", ""
	case fired&noteLift != 0:
		s.name, s.equation = "points and functions pass through norm", "(9)"
	case fired&noteNormChannel != 0:
		s.name, s.equation = "a channel leaves norm", "(12)"
	case fired&noteSplit != 0:
		s.name, s.equation = "norm splits over independent parts", "(11)"
	}
	return s
}

// mostRuleSteps is how many blind uses of rules are listed one by one on each side.
const mostRuleSteps = 32

type explainer struct {
	*claim
	side int
	// now is the side after the latest step, and shown how that was written.
	now   *form
	shown *diagram.Diagram
	steps []Step
}

// explain goes forwards from the left side to where the two meet, and then backwards to the right.
// A step of mere wiring is left to the next.
func (c *claim) explain(found *route) []Step {
	x := &explainer{claim: c}
	var halves [2][]Step
	for x.side = range c.sides {
		d := c.sides[x.side]
		x.now, x.shown, x.steps = nil, d, nil
		x.byStages(0, found.laws, func(n *normaliser) *form { return n.formOf(d) })
		x.byRules(found)
		if end := found.searched[x.side]; end != nil {
			for _, s := range end.path() {
				x.step(s.rule.name, "", func() *form { return s.form })
			}
			x.byStages(found.laws, found.laws|frameLaws, func(n *normaliser) *form { return n.renew(end.form) })
		}
		if x.side == 0 && found.closing != nil {
			x.step(strings.Join(found.closing, "; "), "", func() *form { return found.end })
		}
		halves[x.side] = slices.DeleteFunc(x.steps, func(s Step) bool { return s.Law == wiring })
	}
	chain := slices.Concat(halves[0], Reversed(c.sides[1], halves[1]))
	if len(chain) == 0 {
		chain = []Step{{Law: wiring, Equation: "(2)", Relation: "=="}}
	}
	chain[len(chain)-1].After = c.sides[1]
	return chain
}

// step adds a step if it changes what is shown. One that is too large to work out is left to the next.
func (x *explainer) step(law, equation string, after func() *form) (added bool) {
	x.attempt(baseWork, func() {
		f, d := after(), x.sides[x.side]
		if x.now != nil && x.sameForm(x.now, f) {
			return
		}
		written := x.written(f, d.In, d.Out)
		if added = !x.readsAlike(x.shown, written); added {
			x.steps = append(x.steps, Step{Law: law, Equation: equation, Relation: "==", After: written})
		}
		x.now, x.shown = f, written
	})
	return added
}

func (x *explainer) byStages(laws, final law, normalise func(*normaliser) *form) {
	for _, s := range stages() {
		if laws != 0 && s.laws&final&^laws == 0 {
			continue
		}
		laws |= s.laws & final
		n := x.normaliser(laws)
		if x.step(s.name, s.equation, func() *form { return normalise(n) }) {
			last := &x.steps[len(x.steps)-1]
			last.Law, last.Equation = s.refined(n.fired).name, s.refined(n.fired).equation
		}
	}
}

// byRules lists the blind uses of rules, by allowing one more each time.
func (x *explainer) byRules(found *route) {
	if len(found.rules) == 0 {
		return
	}
	d := x.sides[x.side]
	for fuel := 1; fuel <= mostRuleSteps && d.Weight <= mostRuleSteps*smallPart; fuel++ {
		n := x.withRules(found.laws, found.rules, 0)
		n.fuel = fuel
		if x.step("", "", func() *form { return n.formOf(d) }) && n.last != nil {
			x.steps[len(x.steps)-1].Law = n.last.name
		}
		if n.fuel > 0 {
			return
		}
	}
	names := slices.Compact(lists.Map(found.rules, func(p *production) string { return p.name }))
	x.step(strings.Join(names, ", ")+", many times", "", func() *form { return x.withRules(found.laws, found.rules, x.weight()).formOf(d) })
}

// readsAlike reports whether two diagrams have the same source, but for brackets and for how ids are grouped.
func (env *environment) readsAlike(a, b *diagram.Diagram) bool {
	env.spend(1)
	if a.Op != b.Op || a.Count != b.Count {
		return false
	}
	if a.Op == diagram.OpNumber {
		return a.Value == b.Value
	}
	if a.Op == diagram.OpNamed || len(a.Parts) == 0 {
		return env.identical(a, b)
	}
	return slices.EqualFunc(operands(a), operands(b), env.readsAlike)
}

// operands returns the parts of d, with those that are joined in the same way opened, and each wire of an id alone.
func operands(d *diagram.Diagram) (parts []*diagram.Diagram) {
	for _, part := range d.Parts {
		switch {
		case part.Op == d.Op && (d.Op == diagram.OpSeq || d.Op == diagram.OpPar || d.Op == diagram.OpSum):
			parts = append(parts, operands(part)...)
		case part.Op == diagram.OpID && d.Op == diagram.OpPar:
			parts = append(parts, lists.Map(part.In, func(w *diagram.Wire) *diagram.Diagram { return diagram.ID(diagram.Type{w}) })...)
		default:
			parts = append(parts, part)
		}
	}
	return parts
}
