package rewrite

// Folding a diagram back into calls of defs. Each call that could be made from its parts is a rule, from the
// normal form of that call to one new symbol. The rule that shortens the source most is used, until none does.

import (
	"context"
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/template"
)

const (
	// foldWork is what folding one diagram may spend; half of it may go on making calls.
	// The steps of one proof share stepsWork, and a proof of more than mostFoldedSteps is left as it is.
	foldWork, stepsWork, mostFoldedSteps = 400_000, 800_000, 16
	// mostCandidates bounds the diagrams that are tried as arguments, and widestCandidate their wires.
	mostCandidates, widestCandidate = 16, 8
	// mostFolds bounds the calls in one result.
	mostFolds = 12
	// literalLaws match a definition only as it is written, but for its wiring and sums.
	literalLaws = lawUnshare | lawSum | lawSignedSum
)

// ShortenSteps folds the steps of a proof back into calls, and into the lets and queries of its sides.
// It uses no law but those of wiring and sums, so that it hides no step.
func ShortenSteps(ctx context.Context, steps []Step, sides, templates []*diagram.Diagram) {
	if len(steps) > mostFoldedSteps {
		return
	}
	f := newFolder(newEnvironment(ctx).normaliser(literalLaws), templates, sides)
	f.foldsNames, f.allowance = true, min(foldWork, stepsWork/max(len(steps)-1, 1))
	for i, step := range steps {
		steps[i].mentioned = lists.Map(step.mentioned, f.shortest)
		if !slices.Contains(sides, step.After) {
			steps[i].After = f.shortest(step.After)
		}
	}
}

type folder struct {
	*normaliser
	templates []*diagram.Diagram
	// sources are the diagrams that the user wrote. foldsNames is set if their named parts are to come back too.
	sources    []*diagram.Diagram
	foldsNames bool
	allowance  int
}

func newFolder(n *normaliser, templates, sources []*diagram.Diagram) *folder {
	// Calls with few arguments are cheap to try, so they come before the work runs out.
	templates = slices.Clone(templates)
	slices.SortStableFunc(templates, func(a, b *diagram.Diagram) int { return len(a.Name.Args) - len(b.Name.Args) })
	return &folder{normaliser: n, templates: templates, sources: sources, allowance: foldWork}
}

// shortest returns d, or an equal diagram with shorter source.
func (f *folder) shortest(d *diagram.Diagram) *diagram.Diagram {
	best := choice{d, lengthOf(d)}
	if best.length > smallPart {
		return d
	}
	f.attempt(f.allowance, func() {
		f.grantNoMore()
		whole := f.formOf(d)
		var rules []*production
		f.within(f.allowance/2, func() {
			f.grantNoMore()
			f.eachRule(d, whole, func(rule *production) { rules = append(rules, rule) })
		})
		// A fold may be a little longer and yet pay off later, so each round takes the shortest that there is.
		for now, folds := whole, 0; now != nil && folds < mostFolds; folds++ {
			var round choice
			from := now
			now = nil
			// Many matches give one form, and writing it is the costly part. A clash of hashes only loses a candidate.
			tried := map[uint64]bool{}
			for next := range f.rewrites(from, rules, place{}) {
				key := f.hashForm(next, true)
				if tried[key] {
					continue
				}
				tried[key] = true
				if written := f.written(next, d.In, d.Out); !round.beats(written, 1) {
					round, now = choice{written, lengthOf(written)}, next
				}
			}
			if now != nil && !best.beats(round.diagram, 1) && f.sameForm(whole, f.formOf(round.diagram)) {
				best = round
			}
		}
	})
	return best.diagram
}

// eachRule visits a rule for each call that may be a part of d, whose normal form is whole.
func (f *folder) eachRule(d *diagram.Diagram, whole *form, visit func(*production)) {
	present := map[*symbol]bool{}
	addSymbols(present, whole)
	offer := func(call *diagram.Diagram) {
		before := f.sideConditions
		from := f.formOf(call)
		if !isFoldable(from, present) || call.Signed != from.signed() || f.sideConditions != before && !f.surelyHasValue(call) {
			return
		}
		s := f.register(&symbol{kind: kindBox, written: call, wires: from.wires, inputs: len(nonUnit(call.In)), signed: call.Signed})
		visit(newProduction("", from, ofSymbol(s)))
	}
	for _, source := range f.sources {
		eachAsWritten(source, func(part *diagram.Diagram) {
			if f.foldsNames && (part.Op == diagram.OpNamed || part.Query != nil) {
				offer(folded(part))
			}
		})
	}
	candidates := f.candidates(d)
	for _, def := range f.templates {
		if (!hasFrames(def) || hasFrames(d)) && !f.onlyDiscards(def) {
			template.EachCall(def, candidates, f.spend, offer)
		}
	}
}

// onlyDiscards reports whether a def of the library is a mere marginal of its argument.
// Every marginal would match it, whether or not its name fits.
func (f *folder) onlyDiscards(def *diagram.Diagram) bool {
	if !def.Name.Library || hasFrames(def) {
		return false
	}
	terms := f.formOf(def).terms
	return len(terms) == 1 && len(terms[0].edges) == 1 && slices.Contains(terms[0].marked(terms[0].ports), false)
}

// folded marks a named part or a query as one that is written by its name.
func folded(d *diagram.Diagram) *diagram.Diagram {
	name := diagram.Name{}
	if d.Query != nil {
		name.Text = d.Query.Source(d.Required)
	} else {
		name = *d.Name
	}
	name.Folded = true
	return diagram.Named(&name, d)
}

// surelyHasValue is hasValue, for use inside an attempt.
func (f *folder) surelyHasValue(d *diagram.Diagram) bool {
	outer := f.budget
	defer func() { f.budget = outer }()
	return f.hasValue(d)
}

func addSymbols(symbols map[*symbol]bool, f *form) {
	for _, t := range f.terms {
		for _, e := range t.edges {
			if !symbols[e.symbol] && e.symbol.inner != nil {
				addSymbols(symbols, e.symbol.inner)
			}
			symbols[e.symbol] = true
		}
	}
}

// isFoldable reports whether each term of f has edges, and only of symbols that are present.
func isFoldable(f *form, present map[*symbol]bool) bool {
	return len(f.terms) > 0 && !slices.ContainsFunc(f.terms, func(t *term) bool {
		return len(t.edges) == 0 || slices.ContainsFunc(t.edges, func(e edge) bool { return !present[e.symbol] })
	})
}

// candidates returns what may be an argument: the boxes of d, the arguments in the sources, and the insides of frames.
func (f *folder) candidates(d *diagram.Diagram) (found []*diagram.Diagram) {
	add := func(parts ...*diagram.Diagram) {
		for _, part := range parts {
			if wires := len(part.In) + len(part.Out); wires > 0 && wires <= widestCandidate && len(found) < mostCandidates &&
				!slices.ContainsFunc(found, func(other *diagram.Diagram) bool { return f.sameShape(part, other) }) {
				found = append(found, part)
			}
		}
	}
	eachAsWritten(d, func(part *diagram.Diagram) {
		if part.Op == diagram.OpBox || part.Op == diagram.OpPoint {
			add(part)
		}
	})
	for _, source := range f.sources {
		eachAsWritten(source, func(part *diagram.Diagram) {
			if part.Op == diagram.OpNamed {
				add(part.Name.Args...)
			}
		})
	}
	eachAsWritten(d, func(part *diagram.Diagram) {
		if part.Op.IsAtom() && part.Op != diagram.OpSum {
			add(part.Parts...)
		}
	})
	return found
}

func (f *folder) sameShape(a, b *diagram.Diagram) bool {
	return slices.Equal(a.In, b.In) && slices.Equal(a.Out, b.Out) && f.sameForm(f.formOf(a), f.formOf(b))
}

// eachAsWritten visits the parts of d that its source shows: of a name only the arguments, and nothing of a query.
func eachAsWritten(d *diagram.Diagram, visit func(*diagram.Diagram)) {
	seen := map[*diagram.Diagram]bool{}
	var walk func(parts ...*diagram.Diagram)
	walk = func(parts ...*diagram.Diagram) {
		for _, part := range parts {
			if seen[part] {
				continue
			}
			switch seen[part] = true; {
			case part.Op == diagram.OpNamed:
				walk(part.Name.Args...)
			case part.Query != nil:
			case part.Net != nil:
				walk(lists.Map(part.Net.Edges, func(e diagram.Edge) *diagram.Diagram { return e.Of })...)
			default:
				walk(part.Parts...)
			}
			visit(part)
		}
	}
	walk(d)
}
