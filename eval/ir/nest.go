package ir

// This file tells which of the loops around a value it may vary with.

// A nest is the loops around the instruction in hand, outermost first.
type nest struct {
	*editor
	loops []nestedLoop
	// depths has, for each value, the number of loops down to the innermost that it may vary with.
	depths map[*Value]int
}

type nestedLoop struct {
	// count is nil for the runs of a Func that is Repeated.
	count *Value
	// before is the block that the loop will join next.
	before  *Block
	written map[*Value]bool
}

func newNest(e *editor) *nest {
	n := &nest{editor: e, depths: map[*Value]int{}}
	if e.f.Repeated {
		n.loops = []nestedLoop{{before: e.f.Body}}
	}
	return n
}

// note finds the depth of the instruction in hand.
func (n *nest) note(v *Value) (depth int) {
	if !v.functional() && v.Op != OpLoad {
		depth = len(n.loops)
	}
	for _, arg := range v.Args {
		depth = max(depth, n.depths[arg])
	}
	for v.Op == OpLoad && depth < len(n.loops) && n.loops[depth].written[v.Args[0]] {
		depth++
	}
	if depth > 0 {
		n.depths[v] = depth
	}
	return depth
}

// inside calls visit on the blocks of v.
func (n *nest) inside(v *Value, visit func(*Block)) {
	outer := len(n.loops)
	if v.Op == OpFor {
		written := map[*Value]bool{}
		v.eachWrite(func(cell *Value) { written[cell] = true })
		n.loops = append(n.loops, nestedLoop{v.Args[0], n.block, written})
	}
	for _, block := range v.Inner() {
		visit(block)
	}
	n.loops = n.loops[:outer]
}

// repeats estimates how many rounds a value of some depth stays the same for.
func (n *nest) repeats(depth int) float64 {
	const unknownCount = 1000
	rounds := 1.0
	for _, loop := range n.loops[depth:] {
		if loop.count != nil && loop.count.Op == OpConst {
			rounds *= loop.count.Table.At(0).Float()
		} else {
			rounds *= unknownCount
		}
	}
	return rounds
}
