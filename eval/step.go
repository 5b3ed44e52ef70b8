package eval

// This file has steps, and the operations that they run.

import (
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// A step runs one operation on the values of earlier steps.
type step struct {
	op    operation
	args  []*step
	pair  [2]*step // room for args
	value *tensor.Table

	// entries is the size of the value, and largest that of any table made on the way to it.
	entries, largest float64
	// work counts operations, and scratch the entries held only while the step runs.
	work, scratch float64

	id int32
	// loop is the innermost loop over slices that the step depends on, or 0.
	loop int32
	// visit is the last pass over steps that came here.
	visit  int32
	varies bool
	// A step that is kept runs only once, and is then ready.
	kept, ready bool

	// users lists, through sibling, the steps whose youngest argument is this one.
	users, sibling *step
}

// An operation fills the value of a step, or some positions, or only checks something. It can be compared.
type operation interface {
	run(m *machine, s *step) error
}

// step returns a new step. Arguments that are nil are left out.
func (c *compiler) step(op operation, entries, work float64, args ...*step) *step {
	if len(c.spareSteps) == 0 {
		c.spareSteps = make([]step, min(4+c.count/4, 256))
	}
	s := &c.spareSteps[0]
	c.spareSteps = c.spareSteps[1:]
	s.op, s.entries, s.largest, s.work, s.id = op, entries, entries, work, c.next()
	s.args = slices.Grow(s.pair[:0], len(args))
	for _, arg := range args {
		if arg != nil {
			s.args = append(s.args, arg)
			s.varies, s.loop, s.largest = s.varies || arg.varies, max(s.loop, arg.loop), max(s.largest, arg.largest)
		}
	}
	return s
}

// shared is step, but returns one that was made lately if it is the same. So terms that are planned
// apart still share the tables that their plans have in common.
func (c *compiler) shared(op operation, entries, work float64, a, b *step) *step {
	const recent = 16
	youngest := a
	if b != nil && b.id > a.id {
		youngest = b
	}
	for s, i := youngest.users, 0; s != nil && i < recent; s, i = s.sibling, i+1 {
		if s.pair == [2]*step{a, b} && s.op == op {
			return s
		}
	}
	s := c.step(op, entries, work, a, b)
	s.sibling, youngest.users = youngest.users, s
	return s
}

// pass does nothing but come after its arguments.
type pass struct{}

func (pass) run(*machine, *step) error { return nil }

type constant struct{ value tensor.Number }

func (op constant) run(_ *machine, s *step) error {
	s.value = tensor.FromNumbers(nil, []tensor.Number{op.value})
	return nil
}

type readTable struct{ box *diagram.Box }

func (op readTable) run(m *machine, s *step) error {
	s.value = m.slots.Table(op.box)
	return nil
}

type readPoint struct {
	box *diagram.Box
	at  []int
}

func (op *readPoint) run(m *machine, _ *step) error {
	copy(op.at, m.slots.Point(op.box))
	return nil
}

type oneHot struct {
	at   *int
	size int
}

func (op oneHot) run(m *machine, s *step) error {
	s.value = m.OneHot(op.size, *op.at)
	return nil
}

type agree struct{ x, y *int }

func (op agree) run(m *machine, s *step) error {
	if s.value = m.OneHot(1, 0); *op.x != *op.y {
		yes := s.value
		s.value = m.Scale(yes, tensor.Number{})
		m.Free(yes)
	}
	return nil
}

type contraction struct{ shape *tensor.Product }

func (op contraction) run(m *machine, s *step) error {
	s.value = m.Contract(op.shape, s.pair[0].value, valueOf(s.pair[1]))
	return nil
}

func valueOf(s *step) *tensor.Table {
	if s == nil {
		return nil
	}
	return s.value
}

// A stepping is a position on an axis, and the axis's stride.
type stepping struct {
	at     *int
	stride int
}

func offsetOf(list []stepping) (offset int) {
	for _, s := range list {
		offset += *s.at * s.stride
	}
	return offset
}

type pickAt struct {
	shape  *tensor.Product
	offset []stepping
}

func (op *pickAt) run(m *machine, s *step) error {
	s.value = m.ContractFrom(op.shape, s.args[0].value, offsetOf(op.offset), nil, 0)
	return nil
}

type scattering struct {
	axes    []tensor.Axis
	entries int
}

func (op *scattering) run(m *machine, s *step) error {
	s.value = m.Scatter(op.axes, op.entries, s.args[0].value)
	return nil
}

type scaling struct{ by tensor.Number }

func (op scaling) run(m *machine, s *step) error {
	s.value = m.Scale(s.args[0].value, op.by)
	return nil
}

type addition struct {
	shape        *tensor.Addition
	coefficients [2]tensor.Number
}

func (op addition) run(m *machine, s *step) error {
	s.value = m.Add(op.shape, tensor.Term{Table: s.args[0].value, Coefficient: op.coefficients[0]},
		tensor.Term{Table: s.args[1].value, Coefficient: op.coefficients[1]})
	return nil
}

type entrywise kind

func (op entrywise) run(m *machine, s *step) error {
	switch a := s.args[0].value; kind(op) {
	case kindLog:
		s.value = m.Log(a)
	case kindFiniteLog:
		s.value = m.FiniteLog(a)
	case kindExp:
		s.value = m.Exp(a)
	case kindRecip:
		s.value = m.Recip(a)
	default:
		s.value = m.Support(a)
	}
	return nil
}

// normalising divides rows of this length by their sums.
type normalising int

func (op normalising) run(m *machine, s *step) error {
	s.value = m.Normalise(s.args[0].value, int(op))
	return nil
}

type xLogX struct {
	shape *tensor.XLogX
	scale tensor.Number
}

func (op xLogX) run(m *machine, s *step) error {
	s.value = m.XLogX(op.shape, s.args[0].value, s.args[1].value, op.scale)
	return nil
}

type check struct{ test func(*tensor.Table) error }

func (op *check) run(_ *machine, s *step) error { return op.test(s.args[0].value) }

// checkRatio fails if its second argument is infinite, and some entry of its first is not finite.
type checkRatio struct{ at *source.Site }

func (op *checkRatio) run(_ *machine, s *step) error {
	if !s.args[1].value.At(0).IsInf() {
		return nil
	}
	for i := range s.args[0].value.Len() {
		if n := s.args[0].value.At(i); n.IsInf() || math.IsNaN(n.Frac) {
			return errNoValue(op.at, "this divides ∞ by ∞, which has no value")
		}
	}
	return nil
}
