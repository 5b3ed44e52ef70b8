package kernel

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// walk is the oracle's loop: every index of the axes, in the plainest way.
func walk(axes []Axis, at offset, visit func(offset)) {
	if len(axes) == 0 {
		visit(at)
		return
	}
	for i := range axes[0].Size {
		walk(axes[1:], at.plus(axes[0], i), visit)
	}
}

func naive(axes []Axis, reduce Reduce, a, b []float64) []float64 {
	c := make([]float64, lastOffset(axes).c+1)
	walk(axes, offset{}, func(o offset) {
		if reduce == Max {
			c[o.c] = max(c[o.c], a[o.a]*b[o.b])
		} else {
			c[o.c] += a[o.a] * b[o.b]
		}
	})
	return c
}

// randomAxes draws axes of about that much work, in layouts that are alike, shuffled or sliced.
func randomAxes(r *rand.Rand, work int) []Axis {
	var axes []Axis
	longest := []int{2, 4, 20, 70, 700, 9000}[r.IntN(6)]
	for len(axes) < 20 && work >= 2 {
		size := min(1+r.IntN(longest), work)
		axes, work = append(axes, Axis{Size: size}), work/size
	}
	lay := func(field func(*Axis) *int, gaps bool) {
		order, share, stride := r.Perm(len(axes)), []float64{0.2, 0.6, 0.6, 0.8, 1}[r.IntN(5)], 1
		if r.IntN(2) == 0 {
			slices.Sort(order)
		}
		for _, i := range order {
			if r.Float64() < share {
				if gaps && r.IntN(30) == 0 {
					stride *= 2
				}
				*field(&axes[i]), stride = stride, stride*axes[i].Size
			}
		}
	}
	lay(func(x *Axis) *int { return &x.A }, true)
	lay(func(x *Axis) *int { return &x.C }, false)
	if r.IntN(8) != 0 {
		lay(func(x *Axis) *int { return &x.B }, true)
	}
	return axes
}

// randomTable holds small whole numbers, so that sums are exact in any order.
func randomTable(r *rand.Rand, n int, density float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		if r.Float64() < density {
			x[i] = float64(1 + r.IntN(1000))
		}
	}
	return x
}

// result runs f on a table full of NaN, and checks that nothing around it is written.
func result(t *testing.T, n int, f func(c []float64)) []float64 {
	t.Helper()
	const margin = 40
	space := slices.Repeat([]float64{math.NaN()}, n+2*margin)
	f(space[margin : margin+n])
	if slices.ContainsFunc(slices.Concat(space[:margin], space[margin+n:]), func(x float64) bool { return !math.IsNaN(x) }) {
		t.Fatal("wrote outside the result")
	}
	return space[margin : margin+n]
}

func TestContractionsEqualPlainLoops(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		r, w, sparse := rand.New(rand.NewPCG(1, 2)), NewWorkers(2), 0
		for range 700 {
			axes, reduce := randomAxes(r, 1<<r.IntN(18)), Reduce(r.IntN(2))
			last := lastOffset(axes)
			a, b := randomTable(r, last.a+1, []float64{0.9, 0.02}[r.IntN(2)]), randomTable(r, last.b+1, 0.9)
			k, want := Prepare(axes, reduce), naive(axes, reduce, a, b)
			if got := result(t, len(want), func(c []float64) { k.Run(w, c, a, b) }); !slices.Equal(got, want) {
				t.Fatalf("axes %v, reduce %d: wrong result", axes, reduce)
			}
			if s := k.SparseFrom(FindNonZeros(a), 1000); s != nil {
				sparse++
				if got := result(t, len(want), func(c []float64) { s.Run(w, c, b) }); !slices.Equal(got, want) {
					t.Fatalf("axes %v, reduce %d: wrong sparse result", axes, reduce)
				}
			}
		}
		if sparse < 20 {
			t.Errorf("only %d cases were sparse", sparse)
		}
	})
}

// matrixProduct returns the axes of an m×k by k×n product. Bits 0 to 2 of transposed turn a, b and c.
func matrixProduct(m, k, n, transposed int) []Axis {
	axes := []Axis{{m, k, 0, n}, {k, 1, n, 0}, {n, 0, 1, 1}}
	if transposed&1 != 0 {
		axes[0].A, axes[1].A = 1, m
	}
	if transposed&2 != 0 {
		axes[1].B, axes[2].B = 1, k
	}
	if transposed&4 != 0 {
		axes[0].C, axes[2].C = 1, m
	}
	return axes
}

func TestMatrixProductsEqualGonums(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	matrix := func(rows, cols int, data []float64, transposed bool) mat.Matrix {
		if transposed {
			return mat.NewDense(cols, rows, data).T()
		}
		return mat.NewDense(rows, cols, data)
	}
	for _, s := range [][3]int{{131, 401, 139}, {1100, 17, 35}, {3, 900, 401}, {1, 800, 801}, {50, 2, 1300}} {
		m, k, n := s[0], s[1], s[2]
		a, b := randomTable(r, m*k, 1), randomTable(r, k*n, 1)
		for transposed := range 8 {
			var want mat.Dense
			want.Mul(matrix(m, k, a, transposed&1 != 0), matrix(k, n, b, transposed&2 != 0))
			eachPath(t, func(t *testing.T) {
				c := result(t, m*n, func(c []float64) { Prepare(matrixProduct(m, k, n, transposed), Sum).Run(NewWorkers(2), c, a, b) })
				if !mat.Equal(&want, matrix(m, n, c, transposed&4 != 0)) {
					t.Errorf("%v, transposed %03b: wrong result", s, transposed)
				}
			})
		}
	}
}

func TestXLogXEqualsPlainLoops(t *testing.T) {
	// Outcomes, actions, states and policies: dense, sparse, and with more actions than a block holds.
	plans := [][]Axis{
		{{30, 1, 0, 1}, {3, 30, 0, 30}, {20, 90, 1, 0}, {201, 0, 20, 90}},
		{{30, 1, 0, 1}, {3, 30, 0, 30}, {20, 90, 1, 0}, {500, 0, 20, 90}},
		{{300, 1, 0, 1}, {30, 300, 0, 300}, {33, 0, 1, 9000}},
	}
	eachPath(t, func(t *testing.T) {
		r, w := rand.New(rand.NewPCG(5, 6)), NewWorkers(2)
		for i := range 120 {
			all := randomAxes(r, 1<<r.IntN(18))
			if i < len(plans) {
				all = plans[i]
			}
			last := lastOffset(all)
			a, b := randomTable(r, last.a+1, []float64{0.9, 0.03}[i%2]), randomTable(r, last.b+1, 0.9)

			// Some axes of the product are summed over; fold takes it to the result.
			var axes, over, fold []Axis
			size := 1
			for j, x := range all {
				switch {
				case x.C == 0:
					axes = append(axes, x)
				case j == 0 || i >= len(plans) && r.IntN(3) == 0:
					over, fold = append(over, Axis{x.Size, x.A, x.B, 0}), append(fold, Axis{x.Size, x.C, 0, 0})
				default:
					axes, fold = append(axes, Axis{x.Size, x.A, x.B, size}), append(fold, Axis{x.Size, x.C, 0, size})
					size *= x.Size
				}
			}
			x := naive(all, Sum, a, b)
			for j, v := range x {
				x[j] = xLogY(v, v, 0.25)
			}
			want := naive(fold, Sum, x, one[:])
			known := [][2]*NonZeros{{}, {FindNonZeros(a), FindNonZeros(b)}}[i%2]
			got := result(t, size, func(c []float64) { PrepareXLogX(axes, over).Run(w, c, a, b, 0.25, known) })
			if !slices.EqualFunc(got, want, func(x, y float64) bool { return math.Abs(x-y) <= 1e-11*y }) {
				t.Fatalf("axes %v over %v: wrong result", axes, over)
			}
		}
	})
}

func TestSparseTablesOfEachLayout(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	a, b := randomTable(r, 200*200, 0.01), randomTable(r, 200*45, 1)
	eachPath(t, func(t *testing.T) {
		for _, n := range []int{1, 45} {
			for i := range 16 {
				axes, reduce := matrixProduct(200, 200, n, i%8), Reduce(i/8)
				s := Prepare(axes, reduce).SparseFrom(FindNonZeros(a), 1000)
				if s == nil {
					t.Fatalf("axes %v: not sparse", axes)
				}
				if got := result(t, 200*n, func(c []float64) { s.Run(NewWorkers(2), c, b) }); !slices.Equal(got, denseResult(axes, reduce, a, b)) {
					t.Errorf("axes %v, reduce %d: wrong result", axes, reduce)
				}
			}
		}
	})
	if FindNonZeros(b) != nil {
		t.Error("a table without zeros was taken as sparse")
	}
}

func denseResult(axes []Axis, reduce Reduce, a, b []float64) []float64 {
	c := Make(lastOffset(axes).c + 1)
	Prepare(axes, reduce).Run(NewWorkers(1), c, a, b)
	return c
}

func TestThreadsDoNotChangeBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 25 {
		axes := randomAxes(r, 1<<19)
		last := lastOffset(axes)
		a, b := randomTable(r, last.a+1, 1), randomTable(r, last.b+1, 1)
		Log(a, a)
		run := func(threads int) []float64 {
			return result(t, last.c+1, func(c []float64) { Prepare(axes, Sum).Run(NewWorkers(threads), c, a, b) })
		}
		if !slices.Equal(run(1), run(4)) {
			t.Fatalf("axes %v: the result depends on the threads", axes)
		}
	}
}

func TestRunDoesNotAllocate(t *testing.T) {
	w, x, c := NewWorkers(2), make([]float64, 2500), make([]float64, 2500)
	for _, n := range []int{2, 10, 50} {
		k := Prepare(matrixProduct(n, n, n, 2), Sum)
		if allocations := testing.AllocsPerRun(5, func() { k.Run(w, c, x, x) }); allocations != 0 {
			t.Errorf("size %d: %v allocations", n, allocations)
		}
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, threads := range []int{1, 2} {
		w, c := NewWorkers(threads), []float64{0}
		w.Watch(ctx)
		Prepare([]Axis{{Size: 1 << 30}}, Sum).Run(w, c, []float64{1}, nil)
		if c[0] > 1<<20 {
			t.Errorf("%d threads: went on for %v terms", threads, c[0])
		}
	}
}
