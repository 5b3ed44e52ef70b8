package ir

// This file lists the passes that make loops faster, and has what they share.

import "slices"

// A Pass rewrites a Func in place, and keeps its results and its errors.
type Pass struct {
	Name string
	run  func(*editor)
}

var (
	tidying = []Pass{{"inline", inline}, {"simplify", simplify}}
	saving  = []Pass{
		{"accumulate", accumulate},
		{"forward", forward},
		{"simplify again", simplify},
		{"number values", numberValues},
		{"drop dead", dropDead},
		{"tabulate", tabulate},
		{"transpose", transpose},
		{"hoist", hoist},
		{"select early", selectEarly},
	}
	forTheMachine = []Pass{{"read in place", readInPlace}, {"sink stores", sinkStores}}
)

// Passes are those that a Func goes through before it runs, in order. Any may be left out.
var Passes = slices.Concat(tidying, saving, forTheMachine)

// BeforeGradient are the passes that save the derivative of a Func work too, and leave it differentiable.
var BeforeGradient = slices.Concat(tidying, []Pass{Scalars}, saving)

// Optimise returns what some passes make of f, which it does not change. Code that runs once gains nothing from
// them, so a Func with no loop is returned as it is.
func Optimise(f *Func, passes []Pass) *Func {
	loops := f.Repeated
	f.Body.Walk(func(v *Value) { loops = loops || v.Op == OpFor })
	if !loops || len(passes) == 0 {
		return f
	}
	e := &editor{Builder: NewBuilder(f.Name)}
	e.f.Outputs, e.f.Repeated = e.copyFunc(f, nil), f.Repeated
	for _, pass := range passes {
		pass.run(e)
	}
	return e.f
}

// smallLen is the length up to which a table costs no memory to speak of, so that a pass may make it live longer.
const smallLen = 1 << 10

func (v *Value) small() bool { return 0 <= v.Len && v.Len <= smallLen }

// An editor rebuilds the blocks of a Func that nobody else has.
type editor struct {
	*Builder
	// replaced has, by ID, what later instructions use instead of a value.
	replaced []*Value
}

// rewrite empties each block, and passes its instructions to visit with their arguments brought up to date.
// Visit calls keep or replace, may emit others, and goes into loops and branches by calling descend.
func (e *editor) rewrite(visit func(*Value)) {
	e.replaced = make([]*Value, e.f.Values)
	e.rewriteBlock(e.f.Body, visit)
	for i, v := range e.f.Outputs {
		e.f.Outputs[i] = e.current(v)
	}
}

func (e *editor) rewriteBlock(block *Block, visit func(*Value)) {
	outer, values := e.block, block.Values
	e.block, block.Values = block, make([]*Value, 0, len(values))
	for _, v := range values {
		for i, arg := range v.Args {
			v.Args[i] = e.current(arg)
		}
		e.site = v.Site
		visit(v)
	}
	e.block = outer
}

func (e *editor) descend(v *Value, visit func(*Value)) {
	for _, block := range v.Inner() {
		e.rewriteBlock(block, visit)
	}
}

func (e *editor) current(v *Value) *Value {
	if v.ID >= 0 && int(v.ID) < len(e.replaced) && e.replaced[v.ID] != nil {
		return e.replaced[v.ID]
	}
	return v
}

func (e *editor) keep(v *Value) { e.block.add(v) }

func (e *editor) replace(v, by *Value) { e.replaced[v.ID] = by }

func (b *Block) add(v *Value) { v.Block, b.Values = b, append(b.Values, v) }

// eachWrite calls visit on the cell of each write in v, or inside it.
func (v *Value) eachWrite(visit func(cell *Value)) {
	if v.Writes() {
		visit(v.Args[0])
	}
	for _, block := range v.Inner() {
		for _, inner := range block.Values {
			inner.eachWrite(visit)
		}
	}
}

// uses counts how often each value is an argument or an output.
func (f *Func) uses() []int32 {
	uses := make([]int32, f.Values)
	count := func(values []*Value) {
		for _, v := range values {
			if v.Op != OpConst {
				uses[v.ID]++
			}
		}
	}
	f.Body.Walk(func(v *Value) { count(v.Args) })
	count(f.Outputs)
	return uses
}
