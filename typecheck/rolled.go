package typecheck

// This file keeps the long loops of a model rolled.
//
// A loop is checked once, with its index unknown, if each subscript in it is a number or an index plus a number.
// Whatever is irregular or wrong makes the attempt fail without trace, and that part of the loop is unrolled:
// so errors are only ever worded for single variables.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/typecheck/typed"
)

// rolling is the state of the attempts to roll the loops round the present line.
type rolling struct {
	loops []*rolledLoop
	// reads are the arguments inside them. They are judged once the outermost is complete.
	reads []access
	// extended has the family of each block that they set.
	extended []*family
	// byName are the families that they read by name alone, which they must leave as they are.
	byName []*family
	// written counts the variables and steps that the checker holds, a rolled body once. It also orders accesses.
	written int
}

type rolledLoop struct {
	*typed.ModelLoop
	index *index
	// cut, if it is above From, is where a condition changes: the loop is to be checked as two.
	cut int
}

// An access is a reference inside rolled loops.
type access struct {
	typed.Ref
	family *family
	wire   *diagram.Wire
	region typed.Region
	loops  []*rolledLoop
	order  int
}

func (r *rolling) loopOf(i *typed.Index) *rolledLoop {
	for _, l := range r.loops {
		if l.Index == i {
			return l
		}
	}
	return nil
}

func (r *rolling) spanOf(i *typed.Index) typed.Span { return r.loopOf(i).Span }

// rounds returns how often the present line runs.
func (r *rolling) rounds() int {
	n := 1
	for _, l := range r.loops {
		n *= l.Len()
	}
	return n
}

func (b *modelBuilder) forLoop(s *ast.For) {
	if b.loopStart == 0 {
		b.loopStart = b.declared + 1
		defer func() { b.loopStart = 0 }()
	}
	values := b.domain(s.Over)
	if values.from == nil || values.over != nil || !values.from.known() || !values.to.known() || b.length(values).float() < float64(diagram.LeastRolled) {
		b.unrolledLoop(s, values)
		return
	}
	if b.length(values).float()*float64(b.rounds()) > diagram.StepLimit {
		b.failf(s.Over, "this loop has more than the limit of 100 million steps")
	}
	b.stretch(s, typed.Span{From: int(values.from.float()), To: int(values.to.float())})
}

func (b *modelBuilder) unrolledLoop(s *ast.For, values domain) {
	b.unroll(s.Var, values, func(*number) bool {
		b.block(s.Body)
		return false
	})
}

// stretch checks some rounds of a loop.
func (b *modelBuilder) stretch(s *ast.For, rounds typed.Span) {
	cut := rounds.From
	if rounds.Len() >= diagram.LeastRolled && b.unrolled[s] == nil {
		var ok bool
		if cut, ok = b.roll(s, rounds); ok {
			return
		}
	}
	check := b.stretch
	if cut == rounds.From { // the first rounds come apart, so that an error in them is found before too many are refused
		check, cut = b.unrolledStretch, rounds.From+min(rounds.Len(), diagram.LeastRolled)
	}
	faults, unobserved := len(b.faults), b.unobserved
	if check(s, typed.Span{From: rounds.From, To: cut - 1}); len(b.faults) == faults {
		b.unobserved = true
		check(s, typed.Span{From: cut, To: rounds.To})
		b.unobserved = unobserved
	}
}

func (b *modelBuilder) unrolledStretch(s *ast.For, rounds typed.Span) {
	b.unrolledLoop(s, domain{node: s.Over, from: constant(float64(rounds.From)), to: constant(float64(rounds.To))})
}

// roll tries to check some rounds as one. If that fails it returns where to cut them in two, or From to unroll them.
func (b *modelBuilder) roll(s *ast.For, rounds typed.Span) (cut int, ok bool) {
	before, body, sign, steps := b.rolling, b.body, b.sign, b.steps
	outer, faults, open := b.environment, len(b.faults), b.mark()
	b.scope = newScope(b.scope)
	i := b.declareIndex(s.Var, typed.Spanning(float64(rounds.From), float64(rounds.To)))
	i.Whole = true
	l := &rolledLoop{&typed.ModelLoop{Index: &i.Index, Span: rounds}, i, rounds.From}
	b.loops, b.body = append(slices.Clip(b.loops), l), &l.Body
	ok = b.try(func() { b.block(s.Body) }) && len(b.faults) == faults && !i.needed
	b.environment, b.loops, b.body = outer, before.loops, body
	wrong := len(b.faults) > faults && !i.wanted && !i.needed
	if ok && len(b.loops) == 0 {
		wrong = !b.sound()
	}
	if wrong { // halving finds the round that is to blame, or the few that are irregular
		ok, l.cut = false, rounds.From+rounds.Len()/2
	}
	if ok {
		b.body.Steps = append(b.body.Steps, typed.Step{Loop: l.ModelLoop})
		if len(b.loops) == 0 {
			b.rolling, b.Rolled = rolling{written: b.written}, true
		}
		return 0, true
	}
	for _, f := range slices.Backward(b.extended[len(before.extended):]) {
		if f.remove(); len(f.Blocks) == 0 {
			delete(b.families, f.Name)
		}
	}
	b.rolling, b.sign, b.steps, b.faults = before, sign, steps, b.faults[:faults]
	b.forget(open)
	clear(b.applications)
	if i.needed {
		b.unrolled[s] = i
	}
	if slices.ContainsFunc(b.loops, func(l *rolledLoop) bool { return l.index.needed || l.cut > l.From }) {
		panic(abandon{})
	}
	return l.cut, false
}

// requireUnrolled gives up on the rolled loops round the present line.
func (b *modelBuilder) requireUnrolled() {
	for _, l := range b.loops {
		l.index.needed = true
	}
	if len(b.loops) > 0 {
		panic(abandon{})
	}
}

// requireEachLoop gives up on a loop unless it is in exactly one subscript of a variable that is set.
func (b *modelBuilder) requireEachLoop(index []typed.Subscript) {
	for _, l := range b.loops {
		if !slices.ContainsFunc(index, func(s typed.Subscript) bool { return s.Loop == l.Index }) {
			l.index.needed = true
			panic(abandon{})
		}
	}
}

// needLoops gives up on the rolled loops that n depends on, if there are any.
func (b *modelBuilder) needLoops(n *number) {
	if slices.ContainsFunc(n.free, func(i *index) bool { return b.loopOf(&i.Index) != nil }) {
		n.need()
		panic(abandon{})
	}
}

// set makes the variables that a reference reaches.
func (b *modelBuilder) set(f *family, ref typed.Ref, w *diagram.Wire) {
	o := origin{wire: w}
	if len(b.loops) > 0 {
		o.setter = &access{Ref: ref, loops: b.loops, order: b.written}
		b.extended = append(b.extended, f)
	}
	f.add(ref.Region(nil, b.spanOf), o)
}

// read returns the wire of an argument, which is that of its variable in the first round.
func (b *modelBuilder) read(e ast.Expr, f *family, ref typed.Ref) *diagram.Wire {
	first := ref.Region(nil, func(i *typed.Index) typed.Span { return typed.Span{From: b.spanOf(i).From, To: b.spanOf(i).From} })
	block := -1
	if len(first) == f.Rank {
		_, block = f.Find(first)
	}
	if block < 0 {
		b.lacks(e, f, first.Corner())
	}
	w := f.origins[block].wire
	if len(b.loops) > 0 {
		b.reads = append(b.reads, access{ref, f, w, ref.Region(nil, b.spanOf), b.loops, b.written})
	}
	return w
}

// isSettled reports whether the rolled loops have so far left a family alone, and holds them to that.
func (b *modelBuilder) isSettled(f *family) bool {
	b.byName = append(b.byName, f)
	return !slices.Contains(b.extended, f)
}

// sound reports whether, in every round, each argument has been set before, on the wire that it was taken to have.
func (b *modelBuilder) sound() bool {
	for _, read := range b.reads {
		f, count := read.family, 0
		for i, part := range f.Parts(read.region) {
			o := f.origins[i]
			if _, same := b.link(o.wire, read.wire); !same || o.setter != nil && !o.setter.precedes(read) {
				return false
			}
			count += part.Size()
		}
		if count < read.region.Size() {
			return false
		}
	}
	return !slices.ContainsFunc(b.byName, func(f *family) bool { return slices.Contains(b.extended, f) })
}

// precedes reports whether each variable that a sets, and another reads, is surely set first.
func (a *access) precedes(read access) bool {
	for depth, l := range a.loops {
		if depth == len(read.loops) || read.loops[depth] != l {
			break
		}
		d := slices.IndexFunc(a.Index, func(s typed.Subscript) bool { return s.Loop == l.Index })
		if read.Index[d].Loop != l.Index {
			return false
		}
		if ahead := read.Index[d].Offset - a.Index[d].Offset; ahead != 0 {
			return ahead < 0
		}
	}
	return a.order < read.order
}
