package rewrite

// The steps of a proof of an inequality: a chain from the smaller side to the greater, with one fact to each step.
// The steps hold where their terms are finite. Where one is not, an infinity makes the claim true.

import (
	"fmt"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
	"sdc/rewrite/cone"
)

// A reason names an inequality. What it was applied to is written out only if that is asked for.
type reason struct {
	law      string
	on       func() string
	equation bool
}

// A move is one step. It leads to after, or if that is nil to the end.
type move struct {
	reason
	after func() *form
}

// An argument leads from start to the greater side. If aside is not nil, each of its forms f stands for aside + exp(f).
type argument struct {
	// rewrittenBy names the rules that were applied on the way to the normal forms.
	rewrittenBy  []string
	start, aside *form
	moves        []move
}

func (l *linear) argumentOf(certificate cone.Certificate) *argument {
	found := &argument{start: l.sumOf(l.low)}
	for i, use := range certificate {
		why := l.reasons[use.Fact]
		if use.Times.Sign() == 0 {
			why.law, why.equation = why.law+", to show that a term is finite", true
		}
		found.moves = append(found.moves, move{why, func() *form {
			sum := cone.Vector{}
			sum.AddScaled(arith.One.Rat(), l.low)
			for _, use := range certificate[:i+1] {
				sum.AddScaled(use.Times, l.problem.Facts[use.Fact].Sum)
			}
			return l.sumOf(sum)
		}})
	}
	return found
}

// summary gives all the reasons of an argument as one.
func (a *argument) summary() reason {
	return combined(lists.Map(a.moves, func(m move) reason { return m.reason }), "")
}

func combined(reasons []reason, suffix string) reason {
	distinct := func(text func(reason) string) (texts []string) {
		for _, r := range reasons {
			if s := text(r); s != "" && !slices.Contains(texts, s) {
				texts = append(texts, s)
			}
		}
		return texts
	}
	law := strings.Join(distinct(func(r reason) string { return r.law }), "; ")
	if law == "" {
		law = "equal parts"
	}
	return reason{law: law + suffix, on: func() string { return strings.Join(distinct(func(r reason) string { return r.on() }), ", and ") }}
}

// source mentions a form whose first few ports are inputs, for the step that is being explained.
func (env *environment) source(f *form, inputs int) string {
	d := env.written(f, f.wires[:inputs], f.wires[inputs:])
	if !slices.ContainsFunc(env.mentioned, func(other *diagram.Diagram) bool { return env.identical(d, other) }) {
		env.mentioned = append(env.mentioned, d)
	}
	return mention(slices.IndexFunc(env.mentioned, func(other *diagram.Diagram) bool { return env.identical(d, other) }))
}

// because gives a law that was applied to some terms of the problem.
func (l *linear) because(law string, terms ...*term) reason {
	return reason{law: law, on: func() string { return l.source(&form{wires: l.wires, terms: terms}, l.inputs) }}
}

// about gives a law that was applied to one symbol.
func (l *linear) about(law string, s *symbol) reason {
	return reason{law: law, on: func() string { return l.source(ofSymbol(s), s.inputs) }}
}

// names names variables by their wires, with numbers where the joint has several on one wire.
func (j *joint) names(vars []variable) string {
	return strings.Join(lists.Map(vars, func(v variable) string {
		wire := j.weight.wires[v]
		same := slices.DeleteFunc(firstVariables(len(j.weight.wires)), func(other variable) bool { return j.weight.wires[other] != wire })
		if len(same) == 1 {
			return wire.Name
		}
		return fmt.Sprintf("%s#%d", wire.Name, 1+slices.Index(same, v))
	}), ", ")
}

// under writes a quantity about some variables given others, and the marginal of the joint that it is taken under.
func (j *joint) under(quantity string, vars, given []variable) string {
	if len(given) > 0 {
		quantity += " | " + j.names(given)
	}
	marginal, _ := j.marginalAt(j.random(slices.Concat(vars, given)))
	return quantity + ") under " + j.source(marginal, len(j.wires))
}

func (j *joint) shannonReason(a, b, given []variable) reason {
	if slices.Equal(a, b) {
		return reason{law: "an entropy is not negative", on: func() string { return j.under("H("+j.names(a), a, given) }}
	}
	return reason{law: "a mutual information is not negative", on: func() string {
		return j.under("I("+j.names(a)+"; "+j.names(b), slices.Concat(a, b), given)
	}}
}

func (j *joint) gibbsReason(part, total *form, args []variable) reason {
	return reason{law: "Gibbs' inequality", on: func() string {
		inputs := len(total.wires)
		kernel := j.source(j.times(part, j.power(total, arith.MinusOne)), inputs)
		if inputs == len(args) {
			return kernel + ", which is at most 1"
		}
		return j.under("P("+j.names(args[inputs:]), args[inputs:], args[:inputs]) + ", against " + kernel
	}}
}

// explainBound writes an argument out. A form that is too large to write leaves its step with the term before it.
func (c *claim) explainBound(found *argument) (steps []Step) {
	low, high := c.sides[0], c.sides[1]
	now := low
	show := func(f *form) {
		now = c.written(f, low.In, low.Out)
		if found.aside != nil {
			now = diagram.Exp(nil, now)
			if rest := c.builtIn.collect(found.aside.terms); len(rest) > 0 {
				now = diagram.Sum(nil, c.written(&form{wires: f.wires, terms: rest}, low.In, low.Out), now)
			}
		}
	}
	if len(found.rewrittenBy) > 0 {
		c.attempt(baseWork, func() { show(found.start) })
		steps = append(steps, Step{Law: strings.Join(found.rewrittenBy, ", "), Relation: "==", After: now})
	}
	for i, m := range found.moves {
		step := Step{Law: m.law, Relation: "<=", After: high}
		if m.equation {
			step.Relation = "=="
		}
		c.mentioned = nil
		c.attempt(baseWork, func() { step.on = m.on() })
		step.mentioned = c.mentioned
		if i < len(found.moves)-1 {
			c.attempt(baseWork, func() { show(m.after()) })
			step.After = now
		}
		steps = append(steps, step)
	}
	if len(found.moves) == 0 {
		steps = append(steps, Step{Law: "normal form", Relation: "==", After: high})
	}
	return steps
}
