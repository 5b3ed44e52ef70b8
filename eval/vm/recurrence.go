package vm

// This file runs many rounds of a loop at once, if all that it does is multiply a small table by slices of a fixed
// one. The positions of the slices follow from the round alone, so they are found for a whole strip of rounds first.

import (
	"math"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

const longestStrip, shortestStrip = 512, 8

// A recurrence is the body of such a loop.
type recurrence struct {
	loop, product, cell *ir.Value
	// tape is nil, or the list on which each round pushes what it finds in the cell.
	tape *ir.Value
	// scalars are what the positions are made of, each after its arguments.
	scalars []*ir.Value
}

// recurrenceOf returns nil unless a loop is a recurrence.
func recurrenceOf(loop *ir.Value) *recurrence {
	r, body := &recurrence{loop: loop}, loop.Blocks[0]
	var load, store *ir.Value
	for _, v := range body.Values {
		switch {
		case r.addScalar(v):
		case v.Op == ir.OpAssert && v.Test == ir.Defined && slices.Contains(r.scalars, v.Args[0]): // a strip has no NaN
		case v.Op == ir.OpLoad && load == nil && store == nil && v.Args[0].Block != body:
			load, r.cell = v, v.Args[0]
		case v.Op == ir.OpContract && r.product == nil && len(v.Args) > 1 && v.Args[0].Block != body && v.Args[1] == load:
			r.product = v
		case v.Op == ir.OpPush && r.tape == nil && v.Args[1] == load && v.Args[0].Block != body:
			r.tape = v.Args[0]
		case v.Op == ir.OpStore && store == nil && v.Args[0] == r.cell && v.Args[1] == r.product:
			store = v
		default:
			return nil
		}
	}
	if store == nil || loop.Loop.Stop != nil || r.cell.Len != r.product.Len || r.cell.Len < 2 || isScalar(r.product.Args[0]) ||
		!isSmall(r.product) || !fitsSmall(r.product) || !r.takes(r.product.Positions()) {
		return nil
	}
	return r
}

// addScalar lists v, if it is a scalar that follows from the round.
func (r *recurrence) addScalar(v *ir.Value) bool {
	switch {
	case v.Op == ir.OpRound:
	case !isScalar(v):
		return false
	case v.Op == ir.OpMap && slices.Contains([]ir.Fn{ir.Add, ir.Sub, ir.Mul, ir.Mod, ir.Position}, v.Fn) && r.takes(v.Args):
	case v.Op == ir.OpSelect && len(v.Args) == 2 && single(v.Shape) && v.Args[0].Len > 1 && v.Args[0].Block != v.Block && r.takes(v.Args[1:]):
	default:
		return false
	}
	r.scalars = append(r.scalars, v)
	return true
}

// takes reports whether each of some arguments is listed, and lists those that are the same in every round.
func (r *recurrence) takes(args []*ir.Value) bool {
	for _, arg := range args {
		switch {
		case slices.Contains(r.scalars, arg):
		case arg.Block == r.loop.Blocks[0] || !isScalar(arg):
			return false
		default:
			r.scalars = append(r.scalars, arg)
		}
	}
	return true
}

// strips has room for the scalars of a strip of rounds, and for the offsets that they give.
type strips struct {
	numbers []float64
	offsets []int32
}

// recur runs a strip of rounds, but never the last, or none if they are unusual. Then the loop's own instructions do
// those rounds, and resume has the first at which to try again.
func (f *Frame) recur(in *instruction) error {
	registers, r := &f.registers[0], f.program.recurrences[in.n]
	round, resume, matrices := own(r.loop).in(registers), in.dst.in(registers), in.a.in(registers).table
	rounds := int(min(in.b.in(registers).x-1-round.x, longestStrip))
	if round.x < resume.x || rounds < shortestStrip {
		return nil
	}
	resume.x = round.x + float64(rounds)
	var tape *tensor.List
	if r.tape != nil {
		if tape = f.list(f.home(r.tape)); tape.Bytes()+int64(8*rounds*r.cell.Len) > f.options.Memory {
			return nil
		}
	}
	x, product := f.home(r.cell).table, own(r.product).in(registers)
	if !tensor.MayChain(x, matrices) || !f.findOffsets(r, round.x, rounds) {
		return nil
	}
	shape := f.shape(product, &instruction{op: opContract, value: r.product})
	done := f.space.Chain(x, f.table(product, x.Len()), shape, matrices, f.strips.offsets, tape)
	round.x += float64(done)
	return f.did(float64(done) * (r.product.Work() + workOfAnInstruction))
}

// findOffsets sets those of some rounds, and reports whether every scalar on the way is plain.
func (f *Frame) findOffsets(r *recurrence, first float64, rounds int) bool {
	s := &f.strips
	s.numbers, s.offsets = slices.Grow(s.numbers[:0], rounds*len(r.scalars)), slices.Grow(s.offsets[:0], rounds)[:rounds]
	strip := func(v *ir.Value) []float64 { return s.numbers[slices.Index(r.scalars, v)*rounds:][:rounds] }
	s.numbers = s.numbers[:cap(s.numbers)]
	for _, v := range r.scalars {
		ok := true
		switch z := strip(v); {
		case v.Block != r.loop.Blocks[0]:
			z[0] = f.plain(v)
			ok = !math.IsNaN(z[0])
			for filled := 1; filled < len(z); filled *= 2 {
				copy(z[filled:], z[:filled])
			}
		case v.Op == ir.OpRound:
			round := first
			for i := range z {
				z[i], round = round, round+1
			}
		case v.Op == ir.OpMap:
			ok = v.Fn.Floats(z, strip(v.Args[0]), strip(v.Args[1])) && (v.Fn != ir.Mul || !slices.ContainsFunc(z, notPlain))
		default:
			table := f.take(v.Args[0])
			ok = table.Gather(z, strip(v.Args[1]), v.Shape.Strides[0])
			f.space.Free(table)
		}
		if !ok {
			return false
		}
	}
	offsets := s.offsets
	clear(offsets)
	for k, p := range r.product.Positions() {
		stride := uint64(r.product.Shape.Strides[k])
		for i, x := range strip(p)[:len(offsets)] {
			position := uint64(int64(x))
			offset := uint64(offsets[i]) + position*stride
			if position|offset > math.MaxInt32 {
				return false
			}
			offsets[i] = int32(offset)
		}
	}
	return true
}

// plain returns a scalar, or NaN if it is not plain.
func (f *Frame) plain(v *ir.Value) float64 {
	if n, known := v.Known(); known {
		return n.Plain()
	}
	return f.home(v).x
}

func notPlain(x float64) bool { return !tensor.IsPlain(x) }
