package tensor_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"sdc/eval/tensor"
)

// plainProduct is a contraction by the arithmetic of Numbers alone.
func plainProduct(axes []tensor.Axis, reduce tensor.Reduce, c []tensor.Number, a, b *tensor.Table, i, j, k int) {
	if len(axes) == 0 {
		if term := a.At(i).Mul(b.At(j)); reduce == tensor.Sum {
			c[k] = c[k].Add(term)
		} else if term.Cmp(c[k]) > 0 {
			c[k] = term
		}
		return
	}
	for n, x := 0, axes[0]; n < x.Size; n++ {
		plainProduct(axes[1:], reduce, c, a, b, i+n*x.A, j+n*x.B, k+n*x.C)
	}
}

func expectClose(t *testing.T, want []tensor.Number, got *tensor.Table) {
	t.Helper()
	const tolerance = 1e-14
	for i, n := range want {
		isFar := n.Sub(got.At(i)).Abs().Cmp(n.Abs().Mul(tensor.NumberOf(tolerance))) > 0
		if n != got.At(i) && (isFar || n.IsInf() || math.IsNaN(got.At(i).Frac)) {
			t.Fatalf("entry %d is %v, not %v", i, got.At(i), n)
		}
	}
}

func exp(x float64) tensor.Number { return tensor.NumberOf(x).Exponential() }

// landscape returns rows of bumps, with some roughness, holes and spikes.
func landscape(r *rand.Rand, rows, columns int) *tensor.Table {
	pick := func(xs ...float64) float64 { return xs[r.IntN(len(xs))] }
	steepness, slope, centre := pick(0, 0.01, 0.5, 40), pick(0, 1, -1, 0.3), r.Float64()*float64(columns)
	roughness, holes, spikes := pick(1, 1, 50, 1e4), pick(0, 0, 0.3, 0.97), pick(0, 0, 0.01)
	numbers := make([]tensor.Number, rows*columns)
	for i := range numbers {
		distance := float64(i%columns) - slope*float64(i/columns) - centre
		switch {
		case r.Float64() < holes:
		case r.Float64() < spikes:
			numbers[i] = exp(r.Float64())
		default:
			numbers[i] = exp(roughness*r.Float64() - steepness*distance*distance)
		}
	}
	return tensor.FromNumbers(nil, numbers)
}

func TestWideProductsLoseNothing(t *testing.T) {
	r, w := rand.New(rand.NewPCG(5, 0)), tensor.NewWorkspace(1, 1<<20)
	for round := range 200 {
		rows, columns, vectors, matrices := 2*(1+r.IntN(35)), 1+r.IntN(70), 1+r.IntN(2)*r.IntN(7), 1+r.IntN(2)
		down, across := columns, 1
		if r.IntN(2) == 0 {
			down, across = 1, rows
		}
		axes := []tensor.Axis{
			{Size: 2, A: down * rows / 2, B: rows / 2},
			{Size: rows / 2, A: down, B: 1},
			{Size: columns, A: across, C: 1},
			{Size: vectors, B: rows, C: columns},
			{Size: matrices, A: rows * columns, B: rows * vectors, C: columns * vectors},
		}
		// The matrices lie one after another, with one to spare, so that a product may start at either of two.
		a, reduce := landscape(r, (matrices+1)*rows, columns), []tensor.Reduce{tensor.Sum, tensor.Max}[round%2]
		exchange := round%4 < 2
		if exchange {
			for i, x := range axes {
				axes[i].A, axes[i].B = x.B, x.A
			}
		}
		for p, again := tensor.NewProduct(axes, reduce), 0; again < 6; again++ {
			left, right, i, j := a, landscape(r, matrices*vectors, rows), r.IntN(2)*rows*columns, 0
			if exchange {
				left, right, i, j = right, left, j, i
			}
			want := make([]tensor.Number, matrices*vectors*columns)
			plainProduct(axes, reduce, want, left, right, i, j, 0)
			got := w.ContractFrom(p, left, i, right, j)
			expectClose(t, want, got)
			w.Free(got)
		}
	}
}

func TestWideRowsAndLogs(t *testing.T) {
	r, w := rand.New(rand.NewPCG(6, 0)), tensor.NewWorkspace(1, 1<<20)
	for range 100 {
		columns := 1 + r.IntN(60)
		a := landscape(r, 3, columns)
		shares, logs := make([]tensor.Number, a.Len()), make([]tensor.Number, a.Len())
		for i := range shares {
			var total tensor.Number
			for k := range columns {
				total = total.Add(a.At(i - i%columns + k))
			}
			if n := a.At(i); !n.IsZero() {
				shares[i], logs[i] = n.Div(total), tensor.NumberOf(n.Log())
			}
		}
		expectClose(t, shares, w.Normalise(a, columns))
		expectClose(t, logs, w.FiniteLog(a))
	}
}

// A filter is a belief on a line, which a Gaussian bump moves and another observes.
type filter struct {
	w                  *tensor.Workspace
	predict, observe   *tensor.Product
	bump, belief       *tensor.Table
	positions, elapsed int
}

func newFilter(n int) *filter {
	f := &filter{
		w: tensor.NewWorkspace(1, 1<<20), positions: n,
		predict: tensor.NewProduct([]tensor.Axis{{Size: n, A: n, B: 1}, {Size: n, A: 1, C: 1}}, tensor.Sum),
		observe: tensor.NewProduct([]tensor.Axis{{Size: n, A: n, B: 1, C: 1}}, tensor.Sum),
	}
	bump := make([]tensor.Number, n*n)
	for i := range bump {
		bump[i] = exp(-math.Pow(float64(i/n-i%n), 2) / 2)
	}
	f.bump, f.belief = tensor.FromNumbers(nil, bump), tensor.FromNumbers(nil, bump[:n])
	return f
}

func (f *filter) step() {
	f.elapsed++
	seen := int(float64(f.positions) * (0.5 + 0.4*math.Sin(float64(f.elapsed)/200)))
	predicted := f.w.Contract(f.predict, f.bump, f.belief)
	joint := f.w.ContractFrom(f.observe, f.bump, seen, predicted, 0)
	f.w.Free(f.belief)
	f.belief = f.w.Normalise(joint, f.positions)
	f.w.Free(predicted)
	f.w.Free(joint)
}

func TestAWideLoopAllocatesNothing(t *testing.T) {
	f := newFilter(100)
	round := func() {
		f.step()
		logs := f.w.Log(f.belief)
		f.w.Free(f.w.Exp(logs))
		f.w.Free(logs)
	}
	for range 10 {
		round()
	}
	if allocations := testing.AllocsPerRun(20, round); allocations > 0 {
		t.Errorf("a round makes %v allocations", allocations)
	}
}

func BenchmarkWideFilter(b *testing.B) {
	for f := newFilter(300); b.Loop(); {
		f.step()
	}
}

// Tables of many small axes, as in a network, with entries in a few clusters or spread over some thousands of bits.
func TestWideProductsInBands(t *testing.T) {
	r, w := rand.New(rand.NewPCG(9, 0)), tensor.NewWorkspace(1, 1<<20)
	table := func(entries int, signed bool) *tensor.Table {
		spread, apart := []int64{1, 900, 1500, 2100, 5000}[r.IntN(5)], []int64{0, 0, 1e4, 1 << 58}[r.IntN(4)]
		numbers, infinities := make([]tensor.Number, entries), r.IntN(4) == 0
		for i := range numbers {
			if r.IntN(3) > 0 {
				numbers[i] = tensor.Number{Frac: 0.5 + r.Float64()/2, Exp: r.Int64N(spread) - apart*r.Int64N(2)}
			}
			if infinities && r.IntN(200) == 0 {
				numbers[i] = tensor.NumberOf(math.Inf(1))
			}
			if signed {
				numbers[i] = numbers[i].Neg()
			}
		}
		return tensor.FromNumbers(nil, numbers)
	}
	for round := range 60 {
		axes, lengths := make([]tensor.Axis, 12), [3]int{1, 1, 1}
		for i := range axes {
			x, has := &axes[i], 1+r.IntN(7)
			if x.Size = 2; round%5 == 0 { // so that some products have one term
				has |= 4
			}
			for k, stride := range []*int{&x.A, &x.B, &x.C} {
				if has>>k&1 == 1 {
					*stride, lengths[k] = lengths[k], 2*lengths[k]
				}
			}
		}
		reduce := []tensor.Reduce{tensor.Sum, tensor.Max}[round%2]
		a, b := table(lengths[0], round%4 == 0), table(lengths[1], false)
		want := make([]tensor.Number, lengths[2])
		plainProduct(axes, reduce, want, a, b, 0, 0, 0)
		for p, again := tensor.NewProduct(axes, reduce), 0; again < 3; again++ {
			got := w.Contract(p, a, b)
			expectClose(t, want, got)
			w.Free(got)
		}
	}
}
