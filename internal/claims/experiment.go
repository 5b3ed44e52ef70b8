package claims

// This file tries a claim on made-up sizes and tables: it chooses sizes that fit, and plans once for each choice.

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/internal/unparse"
)

const (
	greatestSize = 4
	// A table with more than mostEntriesAboveTwo entries makes its abstract wires go down to size 2,
	// and one with more than mostEntriesAboveOne to size 1.
	mostEntriesAboveTwo, mostEntriesAboveOne = 1 << 12, 1 << 18
	// A plan with more operations than these does likewise.
	mostWorkAboveTwo, mostWorkAboveOne = 1e7, 1e8
	// widestSide is the most abstract wires on which two sides are compared as whole tables.
	widestSide = 12
)

// An experiment is a claim, with the wires and boxes that trials are free to choose.
type experiment struct {
	judge *Judge
	claim Comparison
	rules []*Law
	wires []*diagram.Wire
	boxes []*diagram.Box
	// computed has the scalars that follow from boxes, if those get new tables.
	computed []*diagram.Box
	// redrawsConcrete is set if concrete boxes get new tables too.
	redrawsConcrete bool
	// exactOnly is set if only a counterexample that is confirmed in exact arithmetic counts.
	exactOnly bool
	// trials counts the readings that gave the claim a value.
	trials int
	// shapes has the wires of each table that a trial must build.
	shapes []diagram.Type
	nodes  int

	random *rand.Rand
	setups map[string]*setup
	// grown has the wires that some setup made larger than 1.
	grown map[*diagram.Wire]bool
	// spent is the work done so far, very roughly in units of 10 ns. It is counted, not timed, so that runs agree.
	spent float64
}

func (j *Judge) newExperiment(claim Comparison, rules []*Law, redrawsConcrete bool) *experiment {
	x := &experiment{
		judge: j, claim: narrowed(claim, redrawsConcrete), rules: rules, redrawsConcrete: redrawsConcrete,
		setups: map[string]*setup{}, grown: map[*diagram.Wire]bool{},
	}
	roots := []*diagram.Diagram{x.claim.Left, x.claim.Right}
	if !x.claim.ofPoints() {
		x.shapes = append(x.shapes, x.claim.wires())
	}
	for _, rule := range rules {
		roots = append(roots, rule.first, rule.last())
		x.shapes = append(x.shapes, slices.Concat(rule.first.In, rule.first.Out))
	}
	wires, boxes := unparse.Contents(roots...)
	x.wires = slices.DeleteFunc(wires, func(w *diagram.Wire) bool { return w.Sized() })
	x.boxes = slices.DeleteFunc(boxes, func(b *diagram.Box) bool { return !redrawsConcrete && !b.Abstract })
	if redrawsConcrete {
		x.computed = computedIn(roots...)
	}
	for _, b := range x.boxes {
		if !b.IsPoint() {
			x.shapes = append(x.shapes, slices.Concat(b.In, b.Out))
		}
	}
	diagram.Walk(func(d *diagram.Diagram) {
		x.nodes += 1 + len(d.Parts)
		if d.Net != nil {
			x.nodes += len(d.Net.Edges)
		}
	}, roots...)
	x.restart()
	return x
}

// narrowed returns c or, if its tables are too wide to build, c averaged over a new distribution on each wire.
// Whatever relation holds between all entries holds between such averages.
func narrowed(c Comparison, redrawsConcrete bool) Comparison {
	abstract := 0
	for _, w := range c.wires() {
		if !w.Sized() {
			abstract++
		}
	}
	if abstract <= widestSide && (!redrawsConcrete || concreteEntries(c.wires()) <= mostEntriesAboveOne) || c.ofPoints() {
		return c
	}
	probes := func(t diagram.Type) *diagram.Diagram {
		parts := make([]*diagram.Diagram, len(t))
		for i := range t {
			parts[i] = diagram.Of(&diagram.Box{Name: "probe", Out: t[i : i+1], Kind: diagram.Channel, Abstract: true})
		}
		return diagram.Par(parts...)
	}
	before, after := probes(c.Left.In), diagram.Flip(probes(c.Left.Out))
	c.Left, c.Right = diagram.Seq(before, c.Left, after), diagram.Seq(before, c.Right, after)
	return c
}

// concreteEntries returns the size of a table on t when every abstract wire has size 1.
func concreteEntries(t diagram.Type) float64 {
	count := 1.0
	for _, w := range t {
		count *= float64(max(w.Size, 1))
	}
	return count
}

func (x *experiment) restart() {
	x.random, x.spent, x.trials, x.exactOnly = rand.New(rand.NewPCG(x.judge.seed, 1)), 0, 0, false
}

// sizesOfRound chooses the sizes of the abstract wires: first all alike, then mixed.
// For one or two wires, sixteen rounds try every choice.
func (x *experiment) sizesOfRound(round int) []byte {
	sizes := make([]byte, len(x.wires))
	for i := range sizes {
		size := round + 1
		switch {
		case round < greatestSize:
		case i < 2:
			size += i * (round / greatestSize)
		default:
			size = x.random.IntN(greatestSize)
		}
		sizes[i] = byte(1 + size%greatestSize)
	}
	return sizes
}

// A setup is an experiment at one choice of sizes, with the tables of its latest trial.
type setup struct {
	*experiment
	sizes    []byte
	size     map[*diagram.Wire]int
	fillings map[*diagram.Box]filling
	claim    *sides
	assumed  []*sides
	// computing works out each of the computed scalars.
	computing []*eval.TableJob
	// cost is the work of drawing the tables and reading all the sides, less that of their plans.
	cost float64
	// large is set in a search whose tables are too large to be tidied afterwards.
	large bool
	// tooLarge is set once the claim has proved too large for exact arithmetic.
	tooLarge bool
}

// setup returns the setup of some sizes or, if they do not fit, of smaller ones.
func (x *experiment) setup(ctx context.Context, sizes []byte) (*setup, error) {
	if b := x.setups[string(sizes)]; b != nil {
		return b, nil
	}
	b := &setup{experiment: x, sizes: slices.Clone(sizes), size: map[*diagram.Wire]int{}, fillings: map[*diagram.Box]filling{}}
	for i, w := range x.wires {
		b.size[w] = int(sizes[i])
	}
	for _, shape := range x.shapes {
		b.reduce(shape, 2, mostEntriesAboveTwo)
		b.reduce(shape, 1, max(mostEntriesAboveOne, greatestSize*concreteEntries(shape)))
	}
	for {
		err := b.plan(ctx)
		if err == nil {
			break
		}
		largest := b.largest()
		if ctx.Err() != nil || largest == 1 {
			return nil, err
		}
		for _, w := range x.wires {
			b.size[w] = min(b.size[w], largest/2+largest%2)
		}
	}
	for i, w := range x.wires {
		b.sizes[i] = byte(b.size[w])
		x.grown[w] = x.grown[w] || b.size[w] > 1
	}
	x.setups[string(sizes)] = b
	return b, nil
}

// reduce shrinks the abstract wires of a table, no further than a least size, until it has few enough entries.
func (b *setup) reduce(shape diagram.Type, least int, most float64) {
	for entries(shape, b) > most {
		large := slices.DeleteFunc(slices.Clone(shape), func(w *diagram.Wire) bool { return b.size[w] <= least })
		if len(large) == 0 {
			return
		}
		b.size[large[b.random.IntN(len(large))]]--
	}
}

func (b *setup) largest() int {
	largest := 1
	for _, size := range b.size {
		largest = max(largest, size)
	}
	return largest
}

// plan prepares the claim and the rules, within limits that suit the sizes.
func (b *setup) plan(ctx context.Context) error {
	options := b.judge.options
	options.AllVary, options.Progress = true, nil
	switch largest := b.largest(); {
	case largest > 2:
		options.Work = min(options.Work, mostWorkAboveTwo)
	case largest == 2 || b.redrawsConcrete:
		options.Work = min(options.Work, mostWorkAboveOne)
	}
	const perNode, bytesPerEntry = 20, 8
	size := 0.0
	for _, shape := range b.shapes {
		size += entries(shape, b)
	}
	b.cost = size + perNode*float64(b.nodes)
	b.large = b.redrawsConcrete && slices.ContainsFunc(b.shapes, func(t diagram.Type) bool { return concreteEntries(t) > mostEntriesAboveTwo })
	if size*bytesPerEntry > float64(options.Memory) || b.redrawsConcrete && size > searchBudget/4 {
		return source.Place{}.Errorf("the tables of one trial would have %.3g entries, which is more than --memory allows", size)
	}
	b.spent += 20 * perNode * float64(b.nodes)
	e := eval.New(b, options)
	var err error
	if b.claim, err = prepare(ctx, e, b.experiment.claim); err != nil {
		return err
	}
	b.computing = make([]*eval.TableJob, len(b.computed))
	for i, box := range b.computed {
		if isOpaque(box) {
			return source.Place{}.Errorf("no trial can work out %s", box.Name)
		}
		if b.computing[i], err = e.Table(ctx, box.Equals, eval.ZeroIsZero); err != nil {
			return err
		}
	}
	b.assumed = make([]*sides, len(b.rules))
	for i, rule := range b.rules {
		if b.assumed[i], err = prepare(ctx, e, rule.comparison()); err != nil {
			return err
		}
	}
	return nil
}

// read evaluates the claim or a rule on the present tables. An error is the context's,
// or says that these tables give it no value that can be worked out.
func (b *setup) read(ctx context.Context, s *sides) (reading, error) {
	if err := ctx.Err(); err != nil {
		b.spent = math.Inf(1) // which ends any search
		return reading{}, err
	}
	b.spent += b.cost/float64(1+len(b.rules)) + s.work()/10
	if err := b.compute(ctx); err != nil {
		return reading{}, err
	}
	r, err := s.read(ctx, b)
	if err == nil && s == b.claim {
		b.trials++
	}
	return r, err
}

// Size implements eval.Slots.
func (b *setup) Size(w *diagram.Wire) int { return max(w.Size, b.size[w]) }

// Table implements eval.Slots.
func (b *setup) Table(box *diagram.Box) *tensor.Table {
	if f, drawn := b.fillings[box]; drawn {
		return f.table
	}
	return b.judge.slots.Table(box)
}

// Point implements eval.Slots.
func (b *setup) Point(box *diagram.Box) []int {
	if f, drawn := b.fillings[box]; drawn {
		return f.point
	}
	return b.judge.slots.Point(box)
}

// Entries implements unparse.Values. A concrete box's own table is left out if it is large, or no literal holds it.
func (b *setup) Entries(box *diagram.Box) []float64 {
	if f, drawn := b.fillings[box]; drawn {
		return f.entries
	}
	data, exact := b.Table(box).Floats()
	if !exact || len(data) > mostEntriesAboveTwo || slices.ContainsFunc(data, func(x float64) bool { return math.IsInf(x, 0) }) {
		return nil
	}
	return data
}

// message returns what an error says, without its place.
func message(err error) string {
	if e, ok := errors.AsType[*source.Error](err); ok {
		return e.Message
	}
	return err.Error()
}
