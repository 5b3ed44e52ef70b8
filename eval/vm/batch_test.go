package vm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A series builds a long loop forwards and one back, out of what batches can do.
type series struct {
	generator
	steps int
	// spread is how far apart the logs of entries are.
	spread float64
}

func (s *series) weights(count int) *ir.Value {
	x := make([]float64, count)
	for i := range x {
		x[i] = math.Exp(-s.spread*s.Float64()) * float64(min(s.IntN(9), 1)+(i+1)%2)
	}
	return ir.Const(tensor.New(nil, x))
}

// datum returns a position for each round. Now and then one is out of range, which is an error.
func (s *series) datum(step *ir.Value) *ir.Value {
	data := make([]float64, s.steps)
	for i := range data {
		data[i] = float64(s.IntN(s.n))
	}
	if s.IntN(12) == 0 {
		data[s.IntN(s.steps)] = float64(s.n)
	}
	at := s.Map(ir.Position, s.Entry(ir.Const(tensor.New(nil, data)), step), ir.Float(float64(s.n)))
	s.Assert(ir.Defined, s.fault(), at)
	return at
}

func (s *series) zip(a, b *ir.Value) *ir.Value {
	return s.Contract(&ir.Shape{Axes: []tensor.Axis{{Size: s.n, A: 1, B: 1, C: 1}}}, a, b)
}

// filtered returns what a cell holds, and stores that times a matrix for the datum.
func (s *series) filtered(cell, datum *ir.Value) *ir.Value {
	n, x := s.n, s.Load(cell)
	shape := &ir.Shape{Reduce: tensor.Reduce(s.IntN(2)), Axes: []tensor.Axis{{Size: n, A: n, B: 1}, {Size: n, A: 1, C: 1}}}
	if s.IntN(4) == 0 {
		shape.Axes[0].A, shape.Axes[1].A = 1, n
	}
	next := s.Contract(shape, s.Select(ir.Run(n*n, n*n), s.weights(n*n*n), datum), x)
	if s.IntN(4) == 0 {
		next = s.zip(next, s.Select(ir.Run(n, n), s.weights(n*n), datum))
	}
	if s.IntN(4) == 0 {
		next = s.Normalise(next, n)
		s.Assert(ir.NonZero, s.fault(), next)
	}
	s.Store(cell, next)
	return []*ir.Value{x, next}[s.IntN(2)]
}

func (s *series) start(n int) *ir.Value {
	cell := s.Cell("", n)
	s.Store(cell, s.weights(n))
	return cell
}

func (s *series) loop(body func(round *ir.Value)) {
	explain := func(err error, round int, _ []*tensor.Table) error { return fmt.Errorf("%w in round %d", err, round) }
	s.For(ir.Loop{Explain: explain}, ir.Float(float64(s.steps)), body)
}

func (s *series) function() *ir.Func {
	n, twice := s.n, s.IntN(3) == 0
	tape, record := s.Cell("", ir.Dynamic), s.Cell("", ir.Dynamic)
	forward, backward, delayed, position, total := s.start(n), s.start(n), s.start(n), s.Cell("", 1), s.Cell("", 1)
	mean := s.start(1)
	stack, path, counts := s.Cell("", n*s.steps), s.Cell("", s.steps), s.Cell("", n*n*n)
	s.loop(func(round *ir.Value) {
		datum := s.datum(round)
		if s.Push(tape, s.filtered(forward, datum)); twice {
			s.Push(tape, datum)
		}
	})
	s.loop(func(round *ir.Value) {
		step := s.Map(ir.Sub, ir.Float(float64(s.steps-1)), round)
		datum := s.datum(step)
		if twice {
			datum = s.Pop(tape, 1)
		}
		x := s.Pop(tape, n)
		if s.IntN(2) == 0 {
			earlier := s.Load(delayed)
			s.Store(delayed, x)
			x = earlier
		}
		y := s.filtered(backward, datum)
		uses := []func(){
			func() { s.Put(ir.Run(n, n), stack, s.Normalise(s.zip(x, y), n), []*ir.Value{step, round}[s.IntN(2)]) },
			func() { s.Put(ir.Run(n, n), stack, y, datum) },
			func() { s.Push(record, s.Map(ir.Sqrt, s.Normalise(x, n))) },
			func() {
				logs := s.Map([]ir.Fn{ir.Log, ir.FiniteLog}[s.IntN(2)], s.Map(ir.Mul, s.Normalise(x, n), s.Normalise(s.weights(n), n)))
				s.Push(record, s.Map(ir.Exp, logs))
			},
			func() {
				s.Accumulate(ir.Run(1), total, s.Map(ir.Mul, s.Entry(y, datum), s.Map(ir.Mul, step, ir.Float(3))))
			},
			func() {
				outer := s.Contract(&ir.Shape{Axes: []tensor.Axis{{Size: n, A: 1, C: n}, {Size: n, B: 1, C: 1}}}, []*ir.Value{x, s.Normalise(x, n)}[s.IntN(2)], y)
				if s.IntN(2) == 0 {
					outer.Shape.Axes[0].C, outer.Shape.Axes[1].C = 1, n
				}
				s.Accumulate(ir.Run(n*n, n*n), counts, outer, []*ir.Value{datum, ir.Float(1)}[s.IntN(2)])
			},
			func() {
				s.Accumulate(&ir.Shape{Axes: []tensor.Axis{{Size: n, A: 1, C: n}}, Strides: []int{1}}, counts, s.zip(x, y), datum)
			},
			func() {
				// A running mean, whose weight may soon leave the range of float64.
				before, rate := s.Load(mean), ir.Float([]float64{0.5, 0.999}[s.IntN(2)])
				added := s.Map(ir.Mul, s.Map(ir.Equal, datum, ir.Float(float64(s.IntN(2*n)))), s.Entry(s.Normalise(y, n), datum))
				s.Store(mean, s.Map(ir.Add, s.Map(ir.Sub, before, s.Map(ir.Mul, rate, before)), s.Map(ir.Max, added, ir.Float(0))))
				s.Push(record, s.Map(ir.Neg, s.Map(ir.Recip, before)))
			},
			func() {
				column := s.Select(&ir.Shape{Axes: []tensor.Axis{{Size: n, A: n, C: 1}}, Strides: []int{1}}, ir.Const(s.constant(n*n)), datum)
				shape := &ir.Shape{Axes: []tensor.Axis{{Size: n, A: 1, B: 1, C: 1}}}
				sum := s.Emit(&ir.Value{Op: ir.OpAdd, Len: n, Shape: shape, Args: []*ir.Value{column, s.Normalise(x, n)}, Detail: s.coefficients()})
				s.Push(record, s.Emit(&ir.Value{Op: ir.OpScale, Len: n, Args: []*ir.Value{sum}, Detail: s.coefficients()}))
			},
			func() {
				from := s.Load(position)
				row := s.Select(ir.Run(n, n, n*n), s.weights(n*n*n), from, datum)
				to := s.Emit(&ir.Value{Op: ir.OpArgMax, Len: 1, Number: n, Args: []*ir.Value{s.zip(row, x)}})
				s.Store(position, to)
				s.Put(ir.Run(1, 1), path, to, step)
			},
			func() {
				s.If(s.Map(ir.Equal, s.Map(ir.Mod, step, ir.Float(150)), ir.Float(7)), func() { s.Push(record, y) }, nil)
			},
		}
		for _, i := range s.Perm(len(uses))[:1+s.IntN(3)] {
			uses[i]()
		}
	})
	var outputs []*ir.Value
	for _, cell := range []*ir.Value{forward, backward, delayed, position, total, mean, stack, path, counts, record, tape} {
		outputs = append(outputs, s.Load(cell))
	}
	return s.Finish(outputs...)
}

func TestBatches(t *testing.T) {
	machine, batched, failures := NewMachine(Options{Threads: 1}), 0, 0
	trials := *seeds / 4
	for seed := range trials {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		s := &series{
			generator: generator{Builder: ir.NewBuilder("series"), Rand: random, far: 0.3 * float64(seed%5/4), n: []int{2, 3, 4, 5, 9, 13}[seed%6]},
			steps:     1 + random.IntN(600), spread: []float64{1, 1, 10, 30, 200, 600}[random.IntN(6)],
		}
		f := s.function()
		program := Compile(f)
		batched += len(program.batchPlans)
		got, err := machine.NewFrame(program).Run(nil)
		want, wantErr := runNaively(f, seeded(), nil)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("seed %d: got error %v, want %v", seed, err, wantErr)
		}
		if err != nil {
			failures++
		}
		for k := range got {
			if !slices.EqualFunc(numbersOf(got[k]), want[k], closeTo) {
				t.Fatalf("seed %d: output %d is\n%v, want\n%v\n%v", seed, k, numbersOf(got[k]), want[k], program.f)
			}
		}
	}
	if batched < 3*trials/2 || failures == 0 || failures > trials/2 {
		t.Errorf("%d of %d loops run in batches and %d Funcs fail, which tests too little", batched, 2*trials, failures)
	}
}

// Halving passes through the least plain number exactly, which may be the last of a batch.
func TestBatchEndsAtTheEdgeOfTheRange(t *testing.T) {
	for rounds := 478; rounds < 484; rounds++ {
		b := ir.NewBuilder("halve")
		cell := b.Cell("", 1)
		b.Store(cell, ir.Float(1))
		b.For(ir.Loop{}, ir.Float(float64(rounds)), func(*ir.Value) { b.Store(cell, b.Map(ir.Mul, b.Load(cell), ir.Float(0.5))) })
		got, err := NewMachine(Options{}).NewFrame(Compile(b.Finish(b.Load(cell)))).Run(nil)
		if want := math.Ldexp(1, -rounds); err != nil || got[0].At(0).Float() != want {
			t.Errorf("%d rounds give %v and %v, want %v", rounds, got, err, want)
		}
	}
}
