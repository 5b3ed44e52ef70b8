package rewrite

// Diagrams that share their parts, and are far larger once written out.

import (
	"math"
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
)

const (
	// mostParts is the greatest weight of a diagram that is written out in full.
	mostParts = 8_000_000
	// smallPart is the size up to which a shared part is written out even without lawUnshare.
	smallPart = 256
)

// isSmall is also true of any diagram that is light enough to be opened unasked, so equal parts become frames alike.
func isSmall(f *form) bool { return f.size() <= 2*smallPart }

// open returns d as a graph. Without lawUnshare each large part stays one edge.
func (n *normaliser) open(d *diagram.Diagram) *diagram.Graph {
	var keep func(*diagram.Diagram) bool
	switch {
	case d.Weight <= smallPart:
	case !n.has(lawUnshare):
		d, keep = n.halved(d), func(part *diagram.Diagram) bool { return part.Weight > smallPart }
	case d.Weight > mostParts:
		panic(boundSize)
	}
	g := n.graphs[d]
	if g == nil || keep != nil {
		var err error
		if g, err = diagram.Open(d, keep); err != nil {
			panic(boundSize)
		}
	}
	if keep != nil {
		n.grant(len(d.Parts))
		return g
	}
	if d.Weight > int64(fewEdges*len(g.Edges)) {
		n.graphs[d] = g // it is mostly wiring, which later attempts need not read again
	}
	n.grant(max(len(g.Edges)+len(g.Wires), int(d.Weight)/workPerBox))
	n.spend(int(d.Weight) / 4)
	return g
}

// A diagram is compact if it has at most fewParts parts as written, and one that is over manyParts written out.
const (
	fewParts  = 1 << 12
	manyParts = 1 << 16
)

func isCompact(diagrams ...*diagram.Diagram) bool {
	seen, heaviest := map[*diagram.Diagram]bool{}, int64(0)
	waiting := slices.Clone(diagrams)
	for count := 0; len(waiting) > 0; {
		d := lists.Pop(&waiting)
		if seen[d] {
			continue
		}
		seen[d], heaviest = true, max(heaviest, d.Weight)
		var edges []diagram.Edge
		if d.Net != nil {
			edges = d.Net.Edges
		}
		if count += len(d.Parts) + len(edges); count > fewParts {
			return false
		}
		waiting = append(append(waiting, d.Parts...), lists.Map(edges, func(e diagram.Edge) *diagram.Diagram { return e.Of })...)
	}
	return heaviest > manyParts
}

// A run is a diagram some times in sequence.
type run struct {
	of    *diagram.Diagram
	count int
}

// halved joins the runs in a sequence, and writes a single run as two halves, so that equal runs get equal frames.
func (env *environment) halved(d *diagram.Diagram) *diagram.Diagram {
	runs := env.runsOf(d)
	if len(runs) > 1 {
		return diagram.Seq(lists.Map(runs, func(r run) *diagram.Diagram { return diagram.Repeat(r.count, r.of) })...)
	}
	switch r := runs[0]; {
	case r.count == 1:
		return r.of
	case r.count%2 == 1:
		return diagram.Seq(diagram.Repeat(r.count-1, r.of), r.of)
	default:
		half := diagram.Repeat(r.count/2, r.of)
		return diagram.Seq(half, half)
	}
}

func (env *environment) runsOf(d *diagram.Diagram) []run {
	d = d.Unnamed()
	if runs, ok := env.runs[d]; ok {
		return runs
	}
	asRun := func(part *diagram.Diagram) run {
		if runs := env.runsOf(part); len(runs) == 1 {
			return runs[0]
		}
		return run{part.Unnamed(), 1}
	}
	var runs []run
	switch d.Op {
	case diagram.OpRepeat:
		r := asRun(d.Parts[0])
		if r.count > math.MaxInt/d.Count {
			r = run{d.Parts[0].Unnamed(), 1}
		}
		runs = []run{{r.of, r.count * d.Count}}
	case diagram.OpSeq:
		for _, part := range d.Parts {
			r, last := asRun(part), len(runs)-1
			if last >= 0 && runs[last].count <= math.MaxInt-r.count && env.identical(runs[last].of, r.of) {
				runs[last].count += r.count
			} else {
				runs = append(runs, r)
			}
		}
	default:
		return []run{{d, 1}}
	}
	env.runs[d] = runs
	return runs
}

// identical reports whether two diagrams are written alike, but for their names.
func (env *environment) identical(a, b *diagram.Diagram) bool {
	if a, b = a.Unnamed(), b.Unnamed(); a == b {
		return true
	}
	if a.Op != b.Op || a.Count != b.Count || a.Value != b.Value || a.Box != b.Box || a.Required != b.Required ||
		a.Loop != b.Loop || len(a.Parts) != len(b.Parts) || !env.sameExact(a.Exact, b.Exact) {
		return false
	}
	if len(a.Parts) == 0 && a.Net == nil {
		return slices.Equal(a.In, b.In) && slices.Equal(a.Out, b.Out)
	}
	pair := [2]*diagram.Diagram{a, b}
	same, ok := env.compared[pair]
	if !ok {
		same = slices.EqualFunc(a.Parts, b.Parts, env.identical) && (a.Net == nil || env.identicalNets(a.Net, b.Net))
		env.compared[pair] = same
	}
	return same
}

func (env *environment) identicalNets(a, b *diagram.Graph) bool {
	return slices.Equal(a.Wires, b.Wires) && slices.Equal(a.In, b.In) && slices.Equal(a.Out, b.Out) &&
		slices.EqualFunc(a.Edges, b.Edges, func(a, b diagram.Edge) bool {
			return slices.Equal(a.In, b.In) && slices.Equal(a.Out, b.Out) && env.identical(a.Of, b.Of)
		})
}
