package ir

// This file lists the passes that make loops faster, and has what they share.

import "slices"

// A Pass rewrites a Func in place, and keeps its results and its errors.
type Pass struct {
	Name string
	run  func(*editor)
}

// Passes are all the passes, in order. Any may be left out.
var Passes = []Pass{
	{"inline", inline},
	{"simplify", simplify},
	{"accumulate", accumulate},
	{"forward", forward},
	{"simplify again", simplify},
	{"number values", numberValues},
	{"drop dead", dropDead},
	{"hoist", hoist},
	{"drop dead caches", dropDead},
	{"read in place", readInPlace},
	{"sink stores", sinkStores},
}

// Optimise returns what some passes make of f, which it does not change. Code that runs once gains nothing from
// them, so a Func with no loop is returned as it is.
func Optimise(f *Func, passes []Pass) *Func {
	loops := false
	f.Body.Walk(func(v *Value) { loops = loops || v.Op == OpFor })
	if !loops || len(passes) == 0 {
		return f
	}
	e := &editor{Builder: NewBuilder(f.Name)}
	e.f.Outputs = e.copyFunc(f, nil)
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

// A copier emits copies of the instructions of one Func.
type copier struct {
	*Builder
	copies []*Value
	// args stand for the inputs. If it is nil, the inputs are copied too.
	args []*Value
}

// copyFunc emits the body of f, and returns its outputs.
func (b *Builder) copyFunc(f *Func, args []*Value) []*Value {
	c := copier{b, make([]*Value, f.Values), args}
	c.copyBlock(f.Body)
	if args == nil {
		b.f.Inputs = c.all(f.Inputs)
	}
	return c.all(f.Outputs)
}

func (c copier) all(values []*Value) []*Value {
	values = slices.Clone(values)
	for i, v := range values {
		if v.Op != OpConst {
			values[i] = c.copies[v.ID]
		}
	}
	return values
}

func (c copier) copyBlock(block *Block) {
	for _, v := range block.Values {
		if v.Op == OpInput && c.args != nil {
			c.copies[v.ID] = c.args[v.Number]
			continue
		}
		same := *v
		if same.Args = c.all(v.Args); len(v.Inner()) > 0 {
			same.Detail = &Detail{Loop: v.Loop, Name: v.Name}
			if v.Loop.Stop != nil {
				same.Loop.Stop = c.copies[v.Loop.Stop.ID]
			}
			for _, inner := range v.Blocks {
				same.Blocks = append(same.Blocks, c.within(func() { c.copyBlock(inner) }))
			}
		}
		c.copies[v.ID] = c.Emit(&same)
	}
}

// inline replaces each call inside a loop by the callee's body, until the Func has grown by a fixed amount.
func inline(e *editor) {
	room := 1 << 16
	for again := true; again; {
		again = false
		loops, outputs := 0, map[*Value][]*Value{}
		var visit func(*Value)
		visit = func(v *Value) {
			switch {
			case v.Op == OpInvoke && loops > 0 && v.Callee.Values < room && slices.EqualFunc(v.Args, v.Callee.Inputs, sameLen):
				room, again = room-v.Callee.Values-1, true
				outputs[v] = e.copyFunc(v.Callee, append([]*Value{}, v.Args...))
			case v.Op == OpResult && outputs[v.Args[0]] != nil:
				e.replace(v, outputs[v.Args[0]][v.Number])
			case v.Op == OpFor:
				loops++
				e.descend(v, visit)
				loops--
				e.keep(v)
			default:
				e.descend(v, visit)
				e.keep(v)
			}
		}
		e.rewrite(visit)
	}
}

func sameLen(a, b *Value) bool { return a.Len == b.Len }
