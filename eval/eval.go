// Package eval plans and runs the contractions that give diagrams their values.
//
// A diagram is compiled once, in three stages:
//
//   - Its form is a product of factors on its boundary. Each factor is a node: a box, a contraction, a sum, or a
//     function such as log of other nodes. Equal nodes are one node, and none has a table yet (form.go, frames.go).
//   - Lowering applies cheap laws to each contraction, plans it, and makes steps of one or two tables (contract.go).
//   - A program is the steps that a job needs, in order. It runs those that do not vary only once (program.go).
//
// An Evaluator remembers all three from job to job, so statements share what their diagrams share.
package eval

import (
	"context"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// Slots gives the sizes of wires and the contents of boxes.
type Slots interface {
	// Size never changes during the life of an Evaluator. It is also asked of abstract wires, in a trial.
	Size(*diagram.Wire) int
	// Table has one axis per wire, inputs first. It is never asked of a point.
	Table(*diagram.Box) *tensor.Table
	// Point returns the position of each output of a box that IsPoint.
	Point(*diagram.Box) []int
}

// Options are an Evaluator's limits. The caller sets them all.
type Options struct {
	// Memory is in bytes, and Work in operations for each run of a job.
	Memory  int64
	Work    float64
	Threads int
	// AllVary treats every box as one that Varies.
	AllVary bool
	// Reserve, if it is not nil, is asked before a job takes memory for so many entries, and may refuse.
	Reserve func(entries float64) error
	// Progress, if it is not nil, is called now and then during long work.
	Progress func(done, total float64)
}

// Zero says what norm of a zero state means.
type Zero uint8

// In a claim it is zero. Elsewhere it means that the evidence is impossible.
const (
	ZeroIsError Zero = iota
	ZeroIsZero
)

// An Evaluator prepares jobs. Preparing one plans it, and refuses it if it is past a limit; running it
// reads the slots as they are then. An Evaluator and its jobs are for one goroutine at a time.
type Evaluator struct {
	machine
	compiler *compiler
	// greatestWeight is how much the compiler may remember before it is replaced.
	greatestWeight float64
}

// New returns an evaluator, cheaply.
func New(slots Slots, options Options) *Evaluator {
	workspace := tensor.NewWorkspace(options.Threads, options.Memory/4)
	return &Evaluator{machine: machine{slots: slots, options: options, Workspace: workspace}}
}

// An abort carries an error out of the compiler's recursion.
type abort struct{ error }

// prepare returns the program for the guards of d and for the steps that lower makes from its form.
func (e *Evaluator) prepare(ctx context.Context, d *diagram.Diagram, zero Zero, lower func(*compiler, *form) []*step) (p *program, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			e.compiler, err = nil, r.error
		default:
			panic(r)
		}
	}()
	fresh := e.compiler == nil || e.compiler.weight > e.greatestWeight
	if fresh {
		e.compiler = newCompiler(e.slots, e.options)
	}
	c := e.compiler
	c.ctx = ctx
	c.countUses(d)
	f := c.form(d)
	roots := c.guardSteps(f.guards[zero])
	p = c.schedule(append(roots, lower(c, f)...))
	if fresh {
		// Doubling keeps the cost of starting afresh in proportion to the work since the last time.
		const leastWeight = 16 << 20
		e.greatestWeight = leastWeight + 2*c.weight
	}
	return p, nil
}

// A compiler turns diagrams into steps, and remembers what it has made.
type compiler struct {
	ctx     context.Context
	slots   Slots
	options Options
	// exporting is set if contractions are for others to run, and so must not be made into tables here.
	exporting bool
	// budget is how many entries the steps of one contraction may hold at once.
	budget float64
	// weight estimates the bytes that the compiler keeps alive, of which keptBytes are in tables.
	weight, keptBytes float64

	uses   map[*diagram.Diagram]int32
	forms  map[*diagram.Diagram]*form
	boxes  map[*diagram.Box][]*node
	points map[[2]int]*node
	nodes  map[string]*node
	picks  map[string]partial
	shapes map[string]operation
	unit   *step

	// count numbers nodes, steps, loops and passes over steps.
	count int32
	depth int
	// terms counts those of all nodes.
	terms float64
	// slices is how many times the steps now being made will run.
	slices float64

	key        []byte
	axes       []tensor.Axis
	local      []Var
	spare      []Var
	spareSteps []step
}

func newCompiler(slots Slots, options Options) *compiler {
	return &compiler{
		slots: slots, options: options, budget: float64(options.Memory) / entryBytes / 2, slices: 1,
		uses: map[*diagram.Diagram]int32{}, forms: map[*diagram.Diagram]*form{}, boxes: map[*diagram.Box][]*node{},
		points: map[[2]int]*node{}, nodes: map[string]*node{}, picks: map[string]partial{}, shapes: map[string]operation{},
	}
}

const entryBytes = 8

// next returns a number that c has not used, for something that it will keep.
func (c *compiler) next() int32 {
	const bytesEach = 300
	c.weight += bytesEach
	if c.count++; c.count%1024 == 0 {
		c.checkContext()
	}
	return c.count
}

func (c *compiler) checkContext() {
	if err := c.ctx.Err(); err != nil {
		panic(abort{err})
	}
}

// deeper calls f, on a fresh stack now and then, since a long chain of lets would overflow any one stack.
func (c *compiler) deeper(f func()) {
	const levelsOnAStack = 256
	if c.depth++; c.depth%levelsOnAStack != 0 {
		f()
	} else {
		outcome := make(chan any)
		go func() {
			defer func() { outcome <- recover() }()
			f()
		}()
		if r := <-outcome; r != nil {
			panic(r)
		}
	}
	c.depth--
}

// newVars returns an empty list with room for n variables, cut from a shared block.
func (c *compiler) newVars(n int) []Var {
	if len(c.spare) < n {
		c.spare = make([]Var, n+min(64+int(c.count), 1<<12))
	}
	vars := c.spare[:0:n]
	c.spare = c.spare[n:]
	return vars
}

func (c *compiler) sizesOf(types ...diagram.Type) []int {
	n := 0
	for _, t := range types {
		n += len(t)
	}
	sizes := make([]int, 0, n)
	for _, t := range types {
		for _, w := range t {
			sizes = append(sizes, c.slots.Size(w))
		}
	}
	return sizes
}
