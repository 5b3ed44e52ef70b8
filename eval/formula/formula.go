// Package formula lowers numbers, and the formulas of tables, to the IR.
//
// The IR's builder works out arithmetic on constants, so a number whose indices are all known lowers to a constant.
// That is how the checker and the expander learn the value of a number too.
package formula

import (
	"context"
	"math"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/eval/vm"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A Scope gives an index its value, inside the scopes of the indices around it. The empty scope is nil.
type Scope struct {
	index *typed.Index
	value *ir.Value
	exact *diagram.Exact
	outer *Scope
	// picked has the filtered data that depend on no index inside this one.
	picked map[*typed.Data]view
}

// With returns s with one more index.
func (s *Scope) With(index *typed.Index, value *ir.Value) *Scope {
	return &Scope{index: index, value: value, outer: s}
}

// WithRounded is With for a known value to which some exact number rounds.
func (s *Scope) WithRounded(index *typed.Index, value tensor.Number, exact *diagram.Exact) *Scope {
	return &Scope{index: index, value: ir.Number(value), exact: exact, outer: s}
}

func (s *Scope) find(index *typed.Index) *Scope {
	for s != nil && s.index != index {
		s = s.outer
	}
	return s
}

// Of returns the value of an index, or 0 if s has none.
func (s *Scope) Of(index *typed.Index) *ir.Value {
	if s = s.find(index); s != nil {
		return s.value
	}
	return ir.Float(0)
}

// Replacing returns s with another value for each index that is no constant.
func (s *Scope) Replacing(replace func(*typed.Index) *ir.Value) *Scope {
	if s == nil {
		return nil
	}
	switch outer := s.outer.Replacing(replace); {
	case s.value.Op != ir.OpConst:
		return outer.With(s.index, replace(s.index))
	case outer != s.outer:
		return &Scope{index: s.index, value: s.value, exact: s.exact, outer: outer}
	}
	return s
}

// Where adds the known indices of s to an error.
func (s *Scope) Where(err error) error {
	for ; s != nil; s = s.outer {
		if value, known := s.value.Known(); known {
			err = Where(err, s.index, value)
		}
	}
	return err
}

// A Lowering emits numbers where its builder stands.
type Lowering struct {
	Builder *ir.Builder
	Scope   *Scope
	// Caller is the call of the def in which the numbers stand, if any.
	Caller *source.Site
	// Tables has the table of each diagram that the numbers read.
	Tables map[*typed.Expr]*ir.Value

	// Rows, if it is not nil, returns what is to stand for the rows that a known condition has picked.
	Rows func(*tensor.Table) *ir.Value

	// HasPowers is set once an exp or a power has been lowered, which may leave the range in one step.
	HasPowers bool

	// shared has the numbers that were lowered in the present Scope, since one may be used many times.
	shared map[*typed.Num]*ir.Value
	// unrolled are the indices that errors must name, although no loop of the IR has them.
	unrolled []*Scope
	// unknown is set once a number has needed what only running tells.
	unknown bool
}

// Evaluate returns the value of n, if that depends on nothing but the known indices of a scope.
func Evaluate(ctx context.Context, n *typed.Num, scope *Scope, caller *source.Site) (x tensor.Number, known bool, err error) {
	if n.Op == typed.Const {
		return n.Value, true, nil
	}
	l := Lowering{Builder: ir.NewBuilder("number"), Scope: scope, Caller: caller}
	v := l.Number(n)
	f := l.Builder.Finish(v)
	if x, known = v.Known(); l.unknown || known && f.Values == 0 {
		return x, !l.unknown, nil
	}
	result, err := run(ctx, f)
	if err != nil {
		return x, true, err
	}
	return result.At(0), true, nil
}

// run returns the output of a Func that has no inputs.
func run(ctx context.Context, f *ir.Func) (*tensor.Table, error) {
	results, err := vm.NewMachine(vm.Options{Memory: math.MaxInt64, Threads: 1}).NewFrame(vm.Compile(f)).Run(&ir.Env{Context: ctx})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// inScope lowers a number with more indices.
func (l *Lowering) inScope(scope *Scope, n *typed.Num) *ir.Value {
	outer, shared := l.Scope, l.shared
	l.Scope, l.shared = scope, nil
	v := l.Number(n)
	l.Scope, l.shared = outer, shared
	return v
}

// Number returns the scalar of n.
func (l *Lowering) Number(n *typed.Num) *ir.Value {
	if v := l.shared[n]; l.Builder.Sees(v) {
		return v
	}
	v := l.lower(n)
	if n.A != nil && (n.A.A != nil || n.B != nil && n.B.A != nil) {
		if l.shared == nil {
			l.shared = map[*typed.Num]*ir.Value{}
		}
		l.shared[n] = v
	}
	return v
}

func (l *Lowering) lower(n *typed.Num) *ir.Value {
	switch n.Op {
	case typed.Const:
		return ir.Number(n.Value)
	case typed.Current:
		return l.index(n.Index)
	case typed.Apply:
		return l.apply(n)
	case typed.Within:
		return l.Position(n.Wires, l.Number(n.A), n.Place)
	case typed.Choose:
		return l.choose(n)
	case typed.Total:
		return l.total(n)
	case typed.Entry:
		return l.entry(n)
	case typed.Datum:
		return l.datum(n.Data, l.Number(n.A), n.Place)
	case typed.Absent:
		return l.absent(n.Data, l.Number(n.A), n.Place)
	case typed.LengthOf:
		return l.view(n.Data, n.Place).length
	case typed.SizeOf:
		l.unknown = l.unknown || n.Wires.Abstract()
		return ir.Float(n.Wires.Entries())
	case typed.LabelOf:
		return l.label(n)
	}
	panic("a number of no kind")
}

// standIn takes the place of a value that Evaluate cannot have.
func (l *Lowering) standIn() *ir.Value {
	l.unknown = true
	return l.Builder.Input("unknown", 1)
}

func (l *Lowering) index(index *typed.Index) *ir.Value {
	if s := l.Scope.find(index); s != nil && l.Builder.Sees(s.value) {
		return s.value
	}
	return l.standIn()
}

func (l *Lowering) apply(n *typed.Num) *ir.Value {
	args := append(make([]*ir.Value, 0, 2), l.Number(n.A))
	if n.B != nil {
		args = append(args, l.Number(n.B))
	}
	l.HasPowers = l.HasPowers || n.Fn == ir.Exp || n.Fn == ir.Pow
	if alwaysDefined(n) {
		return l.Builder.Map(n.Fn, args...)
	}
	return l.Builder.CheckedMap(n.Fn, l.fault(n.Place, func(args []*tensor.Table) string {
		return whyUndefined(n.Fn, args[0].At(0), args[len(args)-1].At(0))
	}), args...)
}

func (l *Lowering) choose(n *typed.Num) *ir.Value {
	condition := l.Number(n.A)
	if x, known := condition.Known(); known && x.IsZero() {
		return l.Number(n.Rest[1])
	} else if known {
		return l.Number(n.Rest[0])
	}
	b := l.Builder
	chosen := b.Cell("chosen", 1)
	b.If(condition, func() { b.Store(chosen, l.Number(n.Rest[0])) }, func() { b.Store(chosen, l.Number(n.Rest[1])) })
	return b.Load(chosen)
}

// A Range is the values of a loop.
type Range struct {
	Count *ir.Value
	// First is the value in round 0 of a..b. It is nil for a list, which has Items.
	First *ir.Value
	Items []*ir.Value
}

// Range returns the values of a loop.
func (l *Lowering) Range(loop *typed.Loop) Range {
	b := l.Builder
	if loop.From == nil {
		r := Range{Count: ir.Float(float64(len(loop.List)))}
		for _, item := range loop.List {
			r.Items = append(r.Items, l.Number(item))
		}
		return r
	}
	first := l.Number(loop.From)
	count := b.Map(ir.Add, b.Map(ir.Sub, l.Number(loop.To), first), ir.Float(1))
	return Range{Count: b.Map(ir.Max, count, ir.Float(0)), First: first}
}

// At returns the value in a round, counted from 0.
func (r Range) At(b *ir.Builder, round *ir.Value) *ir.Value {
	if r.First != nil {
		return b.Map(ir.Add, r.First, round)
	}
	if i, known := round.Known(); known {
		return r.Items[int(i.Float())]
	}
	return b.Entry(b.Join(r.Items...), round)
}

// mostUnrolled is how many terms or entries are written out, in place of a loop.
const mostUnrolled = 32

func (l *Lowering) total(n *typed.Num) *ir.Value {
	b, values := l.Builder, l.Range(n.Loop)
	term := func(round *ir.Value) *ir.Value {
		return l.inScope(l.Scope.With(n.Loop.Index, values.At(b, round)), n.A)
	}
	undefined := l.fault(n.Place, func([]*tensor.Table) string { return "this sum is inf - inf, which has no value" })
	count, known := values.Count.Known()
	if !known || count.IsZero() {
		b.Assert(ir.NonZero, l.fault(n.Place, func([]*tensor.Table) string { return "this sum is empty" }), values.Count)
	}
	if known && count.Float() <= mostUnrolled && !nestsSums(n.A) {
		sum := ir.Float(0)
		for round := range int(count.Float()) {
			sum = b.CheckedMap(ir.Add, undefined, sum, term(ir.Float(float64(round))))
		}
		return sum
	}
	sum := b.Cell("sum", 1)
	b.For(ir.Loop{}, values.Count, func(round *ir.Value) { b.Store(sum, b.CheckedMap(ir.Add, undefined, b.Load(sum), term(round))) })
	return b.Load(sum)
}

// nestsSums reports whether n may hold a sum. Writing out sums inside sums would multiply their instructions.
func nestsSums(n *typed.Num) bool {
	left := 256 // a larger number is not worth writing out either
	var holds func(*typed.Num) bool
	holds = func(n *typed.Num) bool {
		if left--; left < 0 || n.Op == typed.Total {
			return true
		}
		for operand := range n.Operands {
			if holds(operand) {
				return true
			}
		}
		return false
	}
	return holds(n)
}
