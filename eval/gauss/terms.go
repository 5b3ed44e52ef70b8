package gauss

// This file reads results: the terms of a mixture, to be shown or compared.

import (
	"cmp"
	"math"
	"slices"

	"sdc/eval/tensor"
)

// A Term is one Gaussian of a mixture on the real inputs x and the real outputs y.
type Term struct {
	Weight tensor.Number
	// Normal is set if y is normal given x. Mean then has the rows of [A b], for the mean A x + b.
	Normal    bool
	Mean, Cov [][]float64
	// The term is also multiplied by a factor with these rows and this slope, which is nil if it is 0.
	// They are on (x, 1) if it is Normal, and else on (x, y, 1).
	Soft, Exact, Support [][]float64
	Slope                []float64
}

// A weighted factor is in the one form that its density has: each row settles the first column that it can, soft
// rows start with a positive entry, and the log weight is 0.
type weighted struct {
	weight tensor.Number
	factor
	// key is near for factors that are near, so that sorting by it brings them together. Number is the place in the mixture.
	key    float64
	number int
}

// neighbours is how far from its place in that order a factor is looked for.
const neighbours = 32

func (f factor) sortKey() (sum float64) {
	for i, x := range f.data[:Length(f.rows, f.n)] {
		sum += math.Asinh(x) / math.Sqrt(float64(i)+math.Pi)
	}
	return sum
}

func byKey(a, b weighted) int { return cmp.Compare(a.key, b.key) }

// reordered returns f, with its numbers in some columns, once the first k columns are eliminated.
func reordered(f factor, columns []int, k int) (marginal, conditional factor, err error) {
	e := &Elimination{Factors: []Input{{f.rows, columns}}, Eliminated: k, Kept: f.n - k, Rows: f.n - k, Conditional: true}
	out := make([]float64, e.Length())
	err = e.run(&Workspace{system: system{inOrder: true}}, out, [][]float64{f.data})
	marginal, conditional = e.results(out)
	return marginal, conditional, err
}

// rotation returns the columns that put the first so many of n numbers last.
func rotation(first, n int) []int {
	columns := make([]int, n)
	for j := range columns {
		columns[j] = (j + n - first) % n
	}
	return columns
}

// takeWeight returns the weight of f, and leaves it with weight 1.
func (f factor) takeWeight() tensor.Number {
	log := f.slope()[f.n]
	f.slope()[f.n] = 0
	return tensor.NumberOf(log).Exponential()
}

// mixture returns the terms of a record on n numbers, but for those of weight 0. Equal ones are merged.
// They are in the order of their keys.
func mixture(record *tensor.Table, n int) (terms []weighted) {
	const rounding = 1e-12
	entries, _ := record.Floats()
	for start := 0; start < len(entries); start += 1 + Length(n, n) {
		f, _, err := reordered(factor{entries[start+1:], n, n}, rotation(0, n), 0)
		weight := record.At(start).Mul(f.takeWeight())
		if err != nil || weight.IsZero() {
			continue
		}
		for i := range n {
			if row := f.row(i); f.kind(i) == soft && row[leading(row)] < 0 {
				scale(row, -1)
			}
		}
		terms = append(terms, weighted{weight, f, f.sortKey(), len(terms)})
	}
	slices.SortFunc(terms, byKey)
	merged := terms[:0]
	for _, t := range terms {
		near := merged[max(0, len(merged)-neighbours):]
		if i := slices.IndexFunc(near, func(u weighted) bool { return u.distance(t.factor) <= rounding }); i >= 0 {
			near[i].weight, near[i].number = near[i].weight.Add(t.weight), min(near[i].number, t.number)
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}

func leading(row []float64) int {
	return slices.IndexFunc(row, func(x float64) bool { return x != 0 })
}

// distance returns the greatest relative difference between two factors in the form of a weighted one.
func (f factor) distance(g factor) (greatest float64) {
	// Entries of constraints and of the slope have nothing to be compared with. Below this they count as small.
	const small = 1e-3
	for i := range f.rows {
		if f.kind(i) != g.kind(i) || leading(f.row(i)) != leading(g.row(i)) {
			return math.Inf(1)
		}
	}
	for j := range f.n + 1 {
		column := 0.0
		if j == f.n {
			column = 1 // the constants of soft rows count standard deviations
		}
		for i := range f.rows {
			if f.kind(i) == soft {
				column = max(column, math.Abs(f.row(i)[j]), math.Abs(g.row(i)[j]))
			}
		}
		for i := range f.rows + 1 {
			x, y := f.row(i)[j], g.row(i)[j]
			size := max(math.Abs(x), math.Abs(y), small)
			if i < f.rows && f.kind(i) == soft {
				size = column
			}
			if x != y {
				greatest = max(greatest, math.Abs(x-y)/size)
			}
		}
	}
	return greatest
}

// Distance compares two records of mixtures on n numbers, Gaussian by Gaussian. It returns the greatest relative
// difference in a weight, a support or a coefficient, which is +∞ if the Gaussians do not pair up.
func Distance(a, b *tensor.Table, n int) (greatest float64) {
	left, right := mixture(a, n), mixture(b, n)
	if len(left) != len(right) {
		return math.Inf(1)
	}
	for _, t := range left {
		nearest, least := 0, math.Inf(1)
		for i, u := range right[:min(len(right), neighbours)] {
			ratio := t.weight.Div(u.weight).Float()
			if d := max(t.distance(u.factor), 1-min(ratio, 1/ratio)); d < least {
				nearest, least = i, d
			}
		}
		copy(right[1:], right[:nearest])
		greatest, right = max(greatest, least), right[1:]
	}
	return greatest
}

// Terms returns the terms of a record of a mixture, given the lengths of x and y. Those of weight 0 are left out, and
// equal ones are merged.
func Terms(record *tensor.Table, x, y int) (terms []Term) {
	all := mixture(record, x+y)
	slices.SortFunc(all, func(a, b weighted) int { return a.number - b.number })
	for _, t := range all {
		term, rest := Term{Weight: t.weight}, t.factor
		if marginal, conditional, err := reordered(t.factor, rotation(x, x+y), y); err == nil && !marginal.isZero() {
			term.Weight, term.Normal, rest = t.weight.Mul(marginal.takeWeight()), true, marginal
			term.Mean, term.Cov = conditional.moments()
		}
		for i := range rest.rows {
			switch rest.kind(i) {
			case soft:
				term.Soft = append(term.Soft, rest.row(i))
			case exact:
				term.Exact = append(term.Exact, rest.row(i))
			case support:
				term.Support = append(term.Support, rest.row(i))
			}
		}
		if leading(rest.slope()) >= 0 {
			term.Slope = rest.slope()
		}
		terms = append(terms, term)
	}
	return terms
}

// moments returns the rows of the mean of a conditional, and of its covariance.
func (f factor) moments() (mean, covariance [][]float64) {
	solution := new(Workspace).solve(f)
	f.dropExact(solution)
	for i := range f.rows {
		mean, covariance = append(mean, solution.row(i)[f.rows:]), append(covariance, make([]float64, f.rows))
		for j := range mean[i] {
			mean[i][j] += 0 // which turns -0 into 0
		}
		for j := range f.rows {
			covariance[i][j] = dot(solution.row(i)[:f.rows], solution.row(j))
		}
	}
	return mean, covariance
}
