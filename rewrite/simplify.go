package rewrite

// Choosing what to show: the shortest of a few normal forms.

import (
	"container/heap"
	"context"

	"sdc/diagram"
	"sdc/internal/lists"
)

// Simplify returns a short diagram equal to d, using rules from left to right. It has a value wherever d has.
// If d is too large for any normal form, that is d itself.
// It is written with calls where that is shorter: each template is a call of a def on abstract wires and boxes.
func Simplify(ctx context.Context, d *diagram.Diagram, rules []Rule, templates ...*diagram.Diagram) (*diagram.Diagram, error) {
	c := &claim{environment: newEnvironment(ctx), sides: [2]*diagram.Diagram{d, d}}
	c.continuous = Continuous(rules, d)
	simplest := c.simplest(d, c.usable(rules))
	if len(templates) == 0 {
		return simplest, ctx.Err()
	}
	var best choice
	for _, laws := range []law{literalLaws, allLaws} {
		best.offer(newFolder(c.normaliser(laws), templates, c.sides[:1]).shortest(simplest), 1)
	}
	return best.diagram, ctx.Err()
}

// Residue returns what is left of the two sides: their normal forms, after any rules that shrink them.
func (p *Proof) Residue() (left, right *diagram.Diagram) {
	c := p.claim
	sides := c.sides
	c.ctx = context.WithoutCancel(c.ctx)
	for i, d := range sides {
		var best choice
		if f := c.residue[i]; f != nil {
			c.attempt(baseWork, func() { best.offer(c.written(f, d.In, d.Out), 1) })
		}
		if best.diagram == nil || best.length > 2*smallPart {
			best.offer(d, 1)
		} else {
			best.offer(c.simplest(d, nil), 1)
		}
		sides[i] = best.diagram
	}
	return sides[0], sides[1]
}

// A choice keeps the shortest diagram that it is offered.
type choice struct {
	diagram *diagram.Diagram
	length  int
}

func (c *choice) beats(d *diagram.Diagram, handicap int) bool {
	return c.diagram != nil && c.length <= handicap*lengthOf(d)
}

func (c *choice) offer(d *diagram.Diagram, handicap int) {
	if !c.beats(d, handicap) {
		c.diagram, c.length = d, handicap*lengthOf(d)
	}
}

// lengthOf is about the number of words in the source of d, with no names for its parts. It saturates.
func lengthOf(d *diagram.Diagram) int {
	lengths := map[*diagram.Diagram]int{}
	diagram.Walk(func(part *diagram.Diagram) {
		length := 1
		if part.Op == diagram.OpSeq || part.Op == diagram.OpPar || part.Op == diagram.OpNamed {
			length = 0
		}
		for _, inner := range part.Parts {
			length += lengths[inner]
		}
		if part.Op == diagram.OpNamed && part.Name.Folded {
			length = 1
			for _, arg := range part.Name.Args {
				length += lengths[arg]
			}
		}
		if part.Net != nil {
			length += len(part.In) + len(part.Out)
			for _, e := range part.Net.Edges {
				length += lengths[e.Of] + len(e.In) + len(e.Out)
			}
		}
		lengths[part] = min(length, 1<<40)
	}, d)
	return lengths[d]
}

// simplest prefers the full normal form, unless one that leaves sums or frames closed is far shorter.
func (env *environment) simplest(d *diagram.Diagram, rules []Rule) *diagram.Diagram {
	var best choice
	shared := law(0)
	if isCompact(d) {
		shared = lawUnshare
	}
	for i, laws := range []law{allLaws, allLaws &^ lawSum, allLaws &^ lawLog &^ lawExp, allLaws &^ frameLaws &^ lawSum} {
		if i == 1 && !env.distributed || i > 1 && !hasFrames(d) {
			continue
		}
		env.attempt(baseWork, func() { env.offerForm(&best, d, laws&^shared, rules, min(i+1, 2)) })
	}
	if best.diagram == nil || shared != 0 && len(rules) == 0 {
		best.offer(d, 1)
	}
	return best.diagram
}

// offerForm offers the written normal form of d under some laws, if that is shown to mean the same.
func (env *environment) offerForm(best *choice, d *diagram.Diagram, laws law, rules []Rule, handicap int) {
	plain := env.normaliser(laws)
	forwards := lists.Map(plain.equations(rules), func(e equation) *production { return e[0] })
	f := env.withRules(laws, plain.ending(forwards), d.Weight).formOf(d)
	if len(forwards) > 0 {
		f = plain.shortest(f, forwards, d)
	}
	if opened := plain.openConstants(f, false); len(opened.terms) < len(f.terms) && opened.signed() == f.signed() {
		f = opened
	}
	written := env.written(f, d.In, d.Out)
	if best.beats(written, handicap) {
		return
	}
	full := env.normaliser(laws | frameLaws)
	if laws&frameLaws != frameLaws {
		f = full.renew(f)
	}
	if env.sameForm(f, full.formOf(written)) {
		best.offer(written, handicap)
	}
}

// shortest tries the rules that cannot be applied blindly, such as commutativity, for a form with shorter source.
func (n *normaliser) shortest(f *form, rules []*production, like *diagram.Diagram) *form {
	var best choice
	n.within(searchWork/16, func() {
		s := newSearch(n, rules, f)
		s.enter(0, &state{form: f})
		for s.sides[0].Len() > 0 {
			from := heap.Pop(&s.sides[0].frontier).(*state)
			if written := n.written(from.form, like.In, like.Out); !best.beats(written, 1) {
				best.offer(written, 1)
				f = from.form
			}
			for next := range n.rewrites(from.form, rules, place{}) {
				s.enter(0, &state{form: next})
			}
		}
	})
	return f
}
