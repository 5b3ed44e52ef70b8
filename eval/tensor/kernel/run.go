// This file runs a plan.

package kernel

// A span is the rounds of some loops from one number up to another.
type span struct{ from, to int }

func whole(loops []loop) span { return span{0, rounds(loops)} }

// part returns the i-th of n near-equal parts of the loops' rounds.
func part(loops []loop, i, n int) span {
	all := rounds(loops)
	return span{i * all / n, (i + 1) * all / n}
}

func (p *plan) run(w *Workers, c, a, b []float64) {
	if p.exchanged {
		a, b = b, a
	}
	switch {
	case p.fold != nil:
		p.shareTerms(w, c, a, b)
	case p.tasks > 1 && w.threads > 1:
		p.shareOutputs(w, c, a, b)
	default:
		p.runBlocks(w, c, a, b, whole(p.kept), whole(p.reduced))
	}
}

func (p *plan) shareOutputs(w *Workers, c, a, b []float64) {
	w.For(p.tasks, func(w *Workers, i int) { p.runBlocks(w, c, a, b, part(p.kept, i, p.tasks), whole(p.reduced)) })
}

// shareTerms splits the terms in the same way for any number of threads.
func (p *plan) shareTerms(w *Workers, c, a, b []float64) {
	outputs := p.fold.last.c + 1
	parts := reserve(&w.parts, p.tasks*outputs)
	w.For(p.tasks, func(w *Workers, i int) {
		p.runBlocks(w, parts[i*outputs:], a, b, whole(p.kept), part(p.reduced, i, p.tasks))
	})
	p.fold.Run(w, c, parts, nil)
}

func (p *plan) runBlocks(w *Workers, c, a, b []float64, kept, reduced span) {
	k := &w.block
	k.outputs, k.panel = p.outputs, p.panel
	packed := [3]int{-1} // which block of b the scratch memory holds
	for i := kept.from; i < kept.to; i++ {
		var start cursor
		start.advance(p.kept, i, false)
		for step := reduced.from; step < reduced.to; step++ {
			if (i > kept.from || step > reduced.from) && w.ctx.Err() != nil {
				return
			}
			at := start
			at.advance(p.reduced, step, false)
			k.c, k.a, k.b = c[at.c:], a[at.a:], b[at.b:]
			if p.pack != nil {
				k.b = reserve(&w.packed, p.pack.scratch)
				if wanted := [...]int{at.b, at.missing[termSide], at.missing[colSide]}; wanted != packed {
					p.pack.run(w, k.b, b[at.b:], at.missing[termSide], at.missing[colSide])
					packed = wanted
				}
			}
			if p.unstage != nil {
				k.c = reserve(&w.staged, p.unstage.scratch)
			}
			k.rows, k.terms = p.rows[:len(p.rows)-at.missing[rowSide]], p.terms[:len(p.terms)-at.missing[termSide]]
			k.cols, k.add = p.cols-at.missing[colSide], step > reduced.from
			p.compute(k)
		}
		if p.unstage != nil {
			p.unstage.run(w, c[start.c:], k.c, start.missing[rowSide], start.missing[colSide])
		}
	}
}
