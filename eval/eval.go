// Package eval plans the contractions that give diagrams their values, and lowers them to the IR.
//
// A diagram is compiled in three stages:
//
//   - Its form is a product of factors on its boundary. Each factor is a node: a box, a contraction, a sum, or a
//     function such as log of other nodes. Nodes are hash-consed, and none has a table yet (form.go, frames.go).
//   - Lowering applies cheap laws to each contraction, plans it, and makes steps of one or two tables (contract.go).
//   - An Emitter checks the steps that a result needs against the limits, and adds them to a Func (emit.go).
//
// An Evaluator remembers forms and steps from Func to Func, so statements share what their diagrams share.
package eval

import (
	"context"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/eval/vm"
	"sdc/internal/grow"
)

// Slots gives the sizes of wires, and to a job the contents of the boxes that are not constants.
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
	// AllVary treats no box as a constant, even if its Table is set.
	AllVary bool
	// NoReuse has each Func compiled afresh. It then refers to nothing that changes, so many goroutines may run it.
	NoReuse bool
	// Progress, if it is not nil, is called now and then during long work.
	Progress func(done, total float64)
	// Notice is as in ir.Env.
	Notice func(message string)
}

// knows reports whether a box is a constant.
func (o *Options) knows(b *diagram.Box) bool { return b.Table != nil && !o.AllVary }

// Zero says what norm of a zero state means.
type Zero uint8

// In a claim it is zero. Elsewhere it means that the evidence is impossible.
const (
	ZeroIsError Zero = iota
	ZeroIsZero
)

// An Evaluator compiles diagrams: into a caller's Func through an Emitter, or each into a job of its own.
// It and its jobs are for one goroutine at a time.
type Evaluator struct {
	slots    Slots
	options  Options
	machine  *vm.Machine
	compiler *compiler
	// emitters counts those made so far.
	emitters int32
	// samplesRolled lets tests draw from short loops as from those too long to unroll.
	samplesRolled bool
}

// New returns an evaluator, cheaply. Slots may be nil if every wire has a size and no job needs the contents of a box.
func New(slots Slots, options Options) *Evaluator { return &Evaluator{slots: slots, options: options} }

// Machine returns the machine that runs the evaluator's jobs, and has its limits.
func (e *Evaluator) Machine() *vm.Machine {
	if e.machine == nil {
		e.machine = vm.NewMachine(vm.Options{Memory: e.options.Memory, Threads: e.options.Threads, Progress: e.options.Progress})
	}
	return e.machine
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
	// repeated is set if what is now being compiled is in a loop of its Func.
	repeated bool
	// weight estimates the bytes that the compiler keeps alive, of which cachedBytes are in tables.
	// Past greatestWeight it is replaced.
	weight, cachedBytes, greatestWeight float64

	uses      map[*diagram.Diagram]int32
	forms     map[*diagram.Diagram]*form
	boxes     map[*diagram.Box][]*node
	items     map[*diagram.Box]item
	points    map[[2]int]*node
	nodes     map[string]*node
	signs     map[*node]factor
	picks     map[string]partial
	shapes    map[string]*ir.Shape
	literals  map[tensor.Number]*step
	realForms map[*diagram.Diagram][]*hybrid
	realBoxes map[*diagram.Box][]*hybrid

	// count numbers nodes, steps, loops and passes over steps.
	count int32
	depth int
	// terms counts those of all nodes.
	terms float64
	// repeats is how many times the steps now being made will run.
	repeats float64
	// bodies counts the loops round the diagram that is now being formed.
	bodies int

	key      []byte
	axes     []tensor.Axis
	local    []Var
	varSlab  grow.Slab[Var]
	stepSlab grow.Slab[step]
	nodeSlab grow.Slab[node]
}

func newCompiler(slots Slots, options Options) *compiler {
	return &compiler{
		slots: slots, options: options, budget: float64(options.Memory) / entryBytes / 2, repeats: 1, items: map[*diagram.Box]item{},
		uses: map[*diagram.Diagram]int32{}, forms: map[*diagram.Diagram]*form{}, boxes: map[*diagram.Box][]*node{},
		points: map[[2]int]*node{}, nodes: map[string]*node{}, picks: map[string]partial{}, shapes: map[string]*ir.Shape{},
		signs: map[*node]factor{}, literals: map[tensor.Number]*step{},
		realForms: map[*diagram.Diagram][]*hybrid{}, realBoxes: map[*diagram.Box][]*hybrid{},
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
func (c *compiler) newVars(n int) []Var { return c.varSlab.Take(n)[:0] }

func (c *compiler) sizesOf(types ...diagram.Type) []int { return sizesOf(c.slots, types...) }

func sizesOf(slots Slots, types ...diagram.Type) []int {
	n := 0
	for _, t := range types {
		n += len(t)
	}
	sizes := make([]int, 0, n)
	for _, t := range types {
		for _, w := range t {
			switch {
			case w.Kind == diagram.BundleWire:
				sizes = append(sizes, 1)
			case slots == nil:
				sizes = append(sizes, w.Size)
			default:
				sizes = append(sizes, slots.Size(w))
			}
		}
	}
	return sizes
}
