package eval_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/gauss"
	"sdc/eval/ir"
	"sdc/eval/ir/gradient"
	"sdc/eval/tensor"
	"sdc/eval/vm"
)

// A mechanism sets one real variable of a random network: flat, or normal given some parents and perhaps a switch.
type mechanism struct {
	dimension int
	parents   []int
	flat      bool
	// switched is the switch that picks a record, or -1.
	switched int
	form     diagram.Form
	// means has [A b] and spreads has L, for each record.
	means, spreads []*mat.Dense
	// seen is nil, or the data, in which NaN is missing.
	seen []float64
}

// A mixedNet has two switches with two values each, and real variables.
type mixedNet struct {
	prior      [4]float64
	mechanisms []mechanism
}

func randomMatrix(random *rand.Rand, rows, columns int) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(_, _ int, _ float64) float64 {
		if random.IntN(5) == 0 {
			return 0
		}
		return random.NormFloat64()
	}, m)
	return m
}

// randomSpread returns a square matrix, which is often singular.
func randomSpread(random *rand.Rand, n int) *mat.Dense {
	spread := randomMatrix(random, n, n)
	if rank := 1 + random.IntN(2*n); rank < n {
		spread.Mul(randomMatrix(random, n, rank), randomMatrix(random, rank, n))
	}
	return spread
}

func randomNet(random *rand.Rand) (net mixedNet) {
	for i := range net.prior {
		net.prior[i] = random.Float64()
	}
	for i := range 2 + random.IntN(5) {
		m := mechanism{dimension: 1 + random.IntN(3), flat: i < 2 && random.IntN(4) == 0, switched: max(-1, random.IntN(6)-4)}
		m.form = []diagram.Form{diagram.Affine, diagram.NormalSD, diagram.NormalSD, diagram.NormalCov, diagram.NormalCov}[random.IntN(5)]
		inputs := 0
		for range min(i, 1+random.IntN(3)) {
			parent := random.IntN(i)
			m.parents, inputs = append(m.parents, parent), inputs+net.mechanisms[parent].dimension
		}
		for range min(m.switched+2, 2) {
			m.means, m.spreads = append(m.means, randomMatrix(random, m.dimension, inputs+1)), append(m.spreads, randomSpread(random, m.dimension))
			if m.form == diagram.Affine {
				m.spreads[len(m.spreads)-1].Zero()
			}
		}
		if i > 0 && random.IntN(2) == 0 {
			for range m.dimension {
				m.seen = append(m.seen, []float64{random.NormFloat64(), math.NaN()}[random.IntN(5)/4])
			}
		}
		net.mechanisms = append(net.mechanisms, m)
	}
	return net
}

func realWire(dimension int) *diagram.Wire {
	return diagram.NewRealWire("X", &diagram.Wire{Name: "X.axis", Size: dimension})
}

func boxOf(in, out diagram.Type, kind diagram.Kind, form diagram.Form, entries []float64) *diagram.Diagram {
	return diagram.Of(&diagram.Box{In: in, Out: out, Kind: kind, Form: form, Table: tensor.New(nil, entries)})
}

func pointOf(w *diagram.Wire, components []float64) *diagram.Diagram {
	if slices.ContainsFunc(components, math.IsNaN) {
		return boxOf(nil, diagram.Type{w}, diagram.Plain, diagram.AsPoint, components)
	}
	return boxOf(nil, diagram.Type{w}, diagram.Function, diagram.AsPoint, components)
}

// record returns a record of m, with the components of its inputs and outputs in some units.
func (m *mechanism) record(k int, in, out []float64) (entries []float64) {
	for i := range m.dimension {
		for j, unit := range append(slices.Clip(in), 1) {
			entries = append(entries, m.means[k].At(i, j)*out[i]/unit)
		}
	}
	var covariance mat.Dense
	covariance.Mul(m.spreads[k], m.spreads[k].T())
	for i := 0; i < m.dimension && m.form != diagram.Affine; i++ {
		for j := range m.dimension {
			if m.form == diagram.NormalSD {
				entries = append(entries, m.spreads[k].At(i, j)*out[i])
			} else {
				entries = append(entries, covariance.At(i, j)*out[i]*out[j])
			}
		}
	}
	return entries
}

// graph returns the net with no outputs. Its variables are the switches, and then the real ones, whose components are
// multiplied by their units.
func (net mixedNet) graph(units [][]float64) *diagram.Graph {
	g, two := &diagram.Graph{}, &diagram.Wire{Name: "S", Size: 2}
	switches := g.Add(diagram.Type{two, two})
	g.Edges = []diagram.Edge{{Of: boxOf(nil, g.Wires[:2:2], diagram.Plain, diagram.AsPoint, net.prior[:]), Out: switches}}
	for i, m := range net.mechanisms {
		out := g.Add(diagram.Type{realWire(m.dimension)})
		var in []diagram.Var
		var inputUnits, table []float64
		for _, parent := range m.parents {
			in, inputUnits = append(in, diagram.Var(2+parent)), append(inputUnits, units[parent]...)
		}
		if m.switched >= 0 {
			in = append(in, switches[m.switched])
		}
		for k := range m.means {
			table = append(table, m.record(k, inputUnits, units[i])...)
		}
		if !m.flat {
			g.Edges = append(g.Edges, diagram.Edge{Of: boxOf(g.TypeOf(in), g.TypeOf(out), diagram.Channel, m.form, table), In: in, Out: out})
		}
		if seen := slices.Clone(m.seen); seen != nil {
			for j := range seen {
				seen[j] *= units[i][j]
			}
			g.Edges = append(g.Edges, diagram.Edge{Of: pointOf(g.Wires[out[0]], seen), Out: out})
		}
	}
	return g
}

func (net mixedNet) units(unit func() float64) (units [][]float64) {
	for _, m := range net.mechanisms {
		units = append(units, make([]float64, m.dimension))
		for j := range m.dimension {
			units[len(units)-1][j] = unit()
		}
	}
	return units
}

func plainUnit() float64 { return 1 }

func withOutputs(g *diagram.Graph, out ...diagram.Var) *diagram.Diagram {
	made := *g
	made.Out = out
	return diagram.Net(&made)
}

func product(factors ...mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Product(factors...)
	return &m
}

func minus(a, b mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Sub(a, b)
	return &m
}

// inverse also reports whether a symmetric matrix is far from singular.
func inverse(a *mat.Dense) (*mat.Dense, bool) {
	var m mat.Dense
	return &m, m.Inverse(a) == nil && mat.Norm(&m, 2) < 1e3 && mat.Cond(a, 2) < 1e5
}

// dense returns the weight of the data and the posterior of all components, at one value of the switches. It writes
// them as mean + noise·e + flat·u, and uses generalised least squares. It gives up where a matrix is near singular.
func (net mixedNet) dense(switches [2]int) (weight float64, mean, covariance *mat.Dense, ok bool) {
	starts, n := []int{}, 0
	for _, m := range net.mechanisms {
		starts, n = append(starts, n), n+m.dimension
	}
	// One more component, which is flat and then seen, keeps every matrix from being empty.
	links, offsets, own := mat.NewDense(n+2, n+2, nil), mat.NewDense(n+2, 1, nil), mat.NewDense(n+2, n+2, nil)
	flats, seen, data := []int{n}, []int{n + 1}, []float64{0}
	links.Set(n+1, n, -1)
	own.Set(n+1, n+1, 1)
	for i, m := range net.mechanisms {
		k := 0
		if m.switched >= 0 {
			k = switches[m.switched]
		}
		for j := range m.dimension {
			row, column := starts[i]+j, 0
			if m.seen != nil && !math.IsNaN(m.seen[j]) {
				seen, data = append(seen, row), append(data, m.seen[j])
			}
			if m.flat {
				flats = append(flats, row)
				continue
			}
			for _, parent := range m.parents {
				for l := range net.mechanisms[parent].dimension {
					links.Set(row, starts[parent]+l, links.At(row, starts[parent]+l)-m.means[k].At(j, column))
					column++
				}
			}
			offsets.Set(row, 0, m.means[k].At(j, column))
			copy(own.RawRowView(row)[starts[i]:], m.spreads[k].RawRowView(j))
		}
	}
	picking := func(rows []int) *mat.Dense {
		m := mat.NewDense(len(rows), n+2, nil)
		for i, row := range rows {
			m.Set(i, row, 1)
		}
		return m
	}
	for i := range n + 2 {
		links.Set(i, i, 1)
	}
	effects, _ := inverse(links)
	prior, flat, look := product(effects, own, own.T(), effects.T()), product(effects, picking(flats).T()), picking(seen)
	spread, seenFlat := product(look, prior, look.T()), product(look, flat)
	precision, regular := inverse(spread)
	if !regular {
		return 0, nil, nil, false
	}
	information := product(seenFlat.T(), precision, seenFlat)
	flatSpread, ok := inverse(information)
	if !ok {
		return 0, nil, nil, false
	}
	mean = product(effects, offsets)
	mean.Add(mean, product(flat, flatSpread, seenFlat.T(), precision, minus(mat.NewDense(len(seen), 1, data), product(look, mean))))
	residual, gain := minus(mat.NewDense(len(seen), 1, data), product(look, mean)), product(prior, look.T(), precision)
	mean.Add(mean, product(gain, residual))
	left := minus(flat, product(gain, seenFlat))
	covariance = minus(prior, product(gain, look, prior))
	covariance.Add(covariance, product(left, flatSpread, left.T()))
	weight = math.Exp(-product(residual.T(), precision, residual).At(0, 0)/2) /
		math.Sqrt(mat.Det(spread)*mat.Det(information)*math.Pow(2*math.Pi, float64(len(seen)-len(flats))))
	return weight * net.prior[2*switches[0]+switches[1]], mean, covariance, weight > 1e-30
}

// posterior returns the weight of the data, the marginal of the first switch, and the moments of each real variable.
func (net mixedNet) posterior() (total float64, marginals [][]float64, ok bool) {
	marginals = [][]float64{{0, 0}}
	for _, m := range net.mechanisms {
		marginals = append(marginals, make([]float64, m.dimension*(m.dimension+1)))
	}
	for s := range 4 {
		weight, mean, covariance, ok := net.dense([2]int{s / 2, s % 2})
		if !ok {
			return 0, nil, false
		}
		total, marginals[0][s/2] = total+weight, marginals[0][s/2]+weight
		start := 0
		for v, m := range net.mechanisms {
			for i := range m.dimension {
				marginals[1+v][i] += weight * mean.At(start+i, 0)
				for j := range m.dimension {
					marginals[1+v][(i+1)*m.dimension+j] += weight * (covariance.At(start+i, start+j) + mean.At(start+i, 0)*mean.At(start+j, 0))
				}
			}
			start += m.dimension
		}
	}
	for v, entries := range marginals {
		for i := range entries {
			if entries[i] /= total; v > 0 && i >= net.mechanisms[v-1].dimension {
				n := net.mechanisms[v-1].dimension
				entries[i] -= entries[i/n-1] * entries[i%n]
			}
		}
	}
	return total, marginals, true
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	size := 1.0
	for _, x := range want {
		size = max(size, math.Abs(x))
	}
	if !slices.EqualFunc(got, want, func(x, y float64) bool { return math.Abs(x-y) <= tolerance*size }) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func floatsOf(tables ...*tensor.Table) (all []float64) {
	for _, table := range tables {
		entries, _ := table.Floats()
		all = append(all, entries...)
	}
	return all
}

// forNets tests a property on the random nets for which dense algebra has an answer.
func forNets(t *testing.T, count uint64, property func(t *testing.T, net mixedNet, random *rand.Rand, total float64, marginals [][]float64)) {
	judged := uint64(0)
	for seed := range count {
		random := rand.New(rand.NewPCG(seed, 14))
		net := randomNet(random)
		if total, marginals, ok := net.posterior(); ok {
			judged++
			t.Run(fmt.Sprint(seed), func(t *testing.T) { property(t, net, random, total, marginals) })
		}
	}
	if judged < count/5 {
		t.Fatalf("only %d of %d nets were judged", judged, count)
	}
}

func (net mixedNet) targets() []diagram.Var {
	targets := []diagram.Var{0}
	for i := range net.mechanisms {
		targets = append(targets, diagram.Var(2+i))
	}
	return targets
}

func marginalsOf(t *testing.T, d *diagram.Diagram) ([]*tensor.Table, tensor.Number) {
	t.Helper()
	each, total, err := must(eval.New(nil, roomy).Marginals(t.Context(), d))(t).Run(t.Context())
	if err != nil || total.IsZero() {
		t.Fatal(total, err)
	}
	return each, total
}

func TestMixedNetsMatchDenseAlgebra(t *testing.T) {
	forNets(t, *seeds, func(t *testing.T, net mixedNet, random *rand.Rand, total float64, want [][]float64) {
		g, e := net.graph(net.units(plainUnit)), eval.New(nil, roomy)
		near(t, "the log weight", []float64{valueOf(t, e, withOutputs(g)).At(0).Log()}, []float64{math.Log(total)}, 1e-8)
		each, sum := marginalsOf(t, withOutputs(g, net.targets()...))
		near(t, "the log sum", []float64{sum.Log()}, []float64{math.Log(total)}, 1e-8)
		near(t, "the marginals", floatsOf(each...), slices.Concat(want...), 1e-8)

		v := random.IntN(len(net.mechanisms))
		state := withOutputs(g, diagram.Var(2+v))
		// The same state by way of the stored table of its joint with all the other variables.
		joint := diagram.Norm(nil, withOutputs(g, slices.Concat([]diagram.Var{diagram.Var(2 + v)}, net.targets())...))
		table := valueOf(t, e, joint)
		stored := diagram.Holding("", joint, table.Len())
		stored.Table = table
		again := diagram.Seq(diagram.Of(stored), diagram.Par(diagram.ID(state.Out), diagram.Discard(joint.Out[1:])))
		for _, d := range []*diagram.Diagram{state, again, diagram.Collapse(nil, state), diagram.Sum(nil, state, state)} {
			got := floatsOf(valueOf(t, e, diagram.Moment(nil, diagram.OpMean, d)), valueOf(t, e, diagram.Moment(nil, diagram.OpCov, d)))
			near(t, "the moments", got, want[1+v], 1e-8)
		}
		if distance := gauss.Distance(valueOf(t, e, diagram.Norm(nil, state)), valueOf(t, e, again), state.Out.Dimension()); distance > 1e-7 {
			t.Fatalf("a state is %v from itself", distance)
		}
	})
}

func TestUnitsChangeNoPosterior(t *testing.T) {
	forNets(t, *seeds, func(t *testing.T, net mixedNet, random *rand.Rand, _ float64, want [][]float64) {
		units := net.units(func() float64 { return []float64{1e-9, 1, 1e9}[random.IntN(3)] })
		each, _ := marginalsOf(t, withOutputs(net.graph(units), net.targets()...))
		got := floatsOf(each[0])
		for v, unit := range units {
			for i, x := range floatsOf(each[1+v]) {
				if n := len(unit); i >= n {
					x /= unit[i/n-1]
				}
				got = append(got, x/unit[i%len(unit)])
			}
		}
		near(t, "the marginals", got, slices.Concat(want...), 1e-8)
	})
}

// checkGradient holds the derivative of a scalar, along a random change of all its boxes, to a finite difference.
// The change keeps the rank of each spread, and moves a mean also where it is 0.
func checkGradient(t *testing.T, random *rand.Rand, emit func(*eval.Emitter, *ir.Builder) *ir.Value) {
	t.Helper()
	options, b := roomy, ir.NewBuilder("objective")
	options.AllVary = true
	var boxes []*diagram.Box
	var by []int
	f := b.Finish(emit(eval.New(nil, options).Into(b, func(box *diagram.Box) *ir.Value {
		boxes, by = append(boxes, box), append(by, len(boxes))
		return b.Input("", box.Length())
	}), b))
	changes := map[*diagram.Box][]float64{}
	for _, box := range boxes {
		changes[box] = changeOf(random, box)
	}
	at := func(f *ir.Func, step float64) []*tensor.Table {
		var inputs []*tensor.Table
		for _, box := range boxes {
			entries := floatsOf(box.Table)
			for i := range entries {
				entries[i] += step * changes[box][i]
			}
			inputs = append(inputs, tensor.New(nil, entries))
		}
		return must(vm.NewMachine(vm.Options{}).NewFrame(vm.Compile(f)).Run(&ir.Env{}, inputs...))(t)
	}
	derivative, slope := must(gradient.Of(f, by, gradient.Options{}))(t), 0.0
	if err := ir.Verify(derivative); err != nil {
		t.Fatal(err)
	}
	for i, adjoint := range at(derivative, 0)[1:] {
		for j, x := range floatsOf(adjoint) {
			slope += x * changes[boxes[i]][j]
		}
	}
	const step = 1e-5
	near(t, "the slope", []float64{slope}, []float64{(at(f, step)[0].At(0).Float() - at(f, -step)[0].At(0).Float()) / (2 * step)}, 1e-4)
}

func changeOf(random *rand.Rand, box *diagram.Box) (change []float64) {
	x, y := box.In.Dimension(), box.Out.Dimension()
	for record := range slices.Chunk(floatsOf(box.Table), box.Form.RecordLength(x, max(y, 1))) {
		if box.Form == diagram.AsPoint {
			for _, entry := range record {
				change = append(change, random.NormFloat64()*min(math.Abs(entry), 1))
				if math.IsNaN(entry) {
					change[len(change)-1] = 0
				}
			}
			continue
		}
		for range y * (x + 1) {
			change = append(change, random.NormFloat64())
		}
		if box.Form != diagram.Affine {
			spread := mat.NewDense(y, y, record[y*(x+1):])
			moved := product(spread, randomMatrix(random, y, y))
			if box.Form == diagram.NormalCov {
				moved = product(moved, spread)
				moved.Add(mat.DenseCopyOf(moved.T()), moved)
			}
			change = append(change, moved.RawMatrix().Data...)
		}
	}
	return change
}

// sumOf returns the entries of some tables added up, with weights that differ.
func sumOf(b *ir.Builder, tables ...*ir.Value) *ir.Value {
	all := b.Join(tables...)
	weights := make([]float64, all.Len)
	for i := range weights {
		weights[i] = math.Cos(float64(i))
	}
	return b.Contract(&ir.Shape{Axes: []tensor.Axis{{Size: all.Len, A: 1, B: 1}}}, all, ir.Const(tensor.New(nil, weights)))
}

func standardNormal(w *diagram.Wire) *diagram.Diagram {
	n := w.Dimension()
	entries := make([]float64, n*(n+1))
	for i := range n {
		entries[i], entries[n+i*n+i] = 0.5, 1
	}
	return boxOf(nil, diagram.Type{w}, diagram.Channel, diagram.NormalSD, entries)
}

func TestGradientsOfMixedNets(t *testing.T) {
	forNets(t, *seeds/2, func(t *testing.T, net mixedNet, random *rand.Rand, _ float64, _ [][]float64) {
		g := net.graph(net.units(plainUnit))
		state := withOutputs(g, diagram.Var(2+random.IntN(len(net.mechanisms))))
		surprise := diagram.Seq(diagram.Norm(nil, state), diagram.LogBox(standardNormal(state.Out[0])))
		checkGradient(t, random, func(em *eval.Emitter, b *ir.Builder) *ir.Value {
			return b.Map(ir.Log, must(em.Table(t.Context(), withOutputs(g), eval.ZeroIsError))(t))
		})
		checkGradient(t, random, func(em *eval.Emitter, b *ir.Builder) *ir.Value {
			each, _, err := em.Marginals(t.Context(), withOutputs(g, net.targets()...))
			return sumOf(b, must(each, err)(t)...)
		})
		checkGradient(t, random, func(em *eval.Emitter, b *ir.Builder) *ir.Value {
			return sumOf(b, must(em.Table(t.Context(), surprise, eval.ZeroIsError))(t),
				must(em.Table(t.Context(), diagram.Moment(nil, diagram.OpCov, state), eval.ZeroIsError))(t))
		})
	})
}

func randomChannel(random *rand.Rand, in diagram.Type, out *diagram.Wire, regular bool) *diagram.Diagram {
	var entries []float64
	for n := out.Dimension(); len(entries) < int(in.Entries())*diagram.NormalSD.RecordLength(in.Dimension(), n); {
		mean, spread := randomMatrix(random, n, in.Dimension()+1), randomSpread(random, n)
		mean.Scale(0.4, mean)
		for i := 0; regular && i < n; i++ {
			spread.Set(i, i, 4)
		}
		entries = slices.Concat(entries, mean.RawMatrix().Data, spread.RawMatrix().Data)
	}
	return boxOf(in, diagram.Type{out}, diagram.Channel, diagram.NormalSD, entries)
}

func TestGradientsThroughExpOfExpectedLogs(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 15))
		x, y := diagram.Type{realWire(1 + random.IntN(3))}, realWire(1+random.IntN(3))
		cost := diagram.Seq(randomChannel(random, x, y, false), diagram.LogBox(randomChannel(random, nil, y, true)))
		tilted := diagram.Exp(nil, diagram.Sum(nil, diagram.Log(randomChannel(random, nil, x[0], true)), diagram.Negate(diagram.Flip(cost))))
		checkGradient(t, random, func(em *eval.Emitter, b *ir.Builder) *ir.Value {
			table := func(d *diagram.Diagram) *ir.Value { return must(em.Table(t.Context(), d, eval.ZeroIsError))(t) }
			return sumOf(b, b.Map(ir.Log, table(diagram.Seq(tilted, diagram.Discard(x)))), table(cost),
				table(diagram.Moment(nil, diagram.OpMean, tilted)), table(diagram.Moment(nil, diagram.OpCov, tilted)))
		})
	}
}

// randomRealScan returns a scan on some inputs, of which the first few are carried. Each step has data, and may hold a scan itself.
func randomRealScan(random *rand.Rand, in diagram.Type, carried, depth int) *diagram.Diagram {
	loop, g := &diagram.Loop{Steps: 1 + random.IntN(4), Carried: carried}, diagram.Boundary(in, nil)
	reals := slices.DeleteFunc(slices.Clone(g.In), func(v diagram.Var) bool { return in[v].Dimension() == 0 })
	set := func(w *diagram.Wire, regular bool) diagram.Var {
		parents, out := slices.DeleteFunc(slices.Concat(g.In, reals), func(diagram.Var) bool { return random.IntN(2) == 0 }), g.Add(diagram.Type{w})
		g.Edges = append(g.Edges, diagram.Edge{Of: randomChannel(random, g.TypeOf(parents), w, regular), In: parents, Out: out})
		return out[0]
	}
	for i, w := range in[:carried] {
		if previous := slices.Index(in[:i], w); previous >= 0 && random.IntN(2) == 0 { // a delay
			g.Out = append(g.Out, g.In[previous])
		} else {
			g.Out = append(g.Out, set(w, false))
		}
	}
	reals = append(reals, g.Out...)
	given := []diagram.Var{set(realWire(1), false)}
	if carried > 0 {
		given = append(given, g.Out[0])
	}
	if depth > 0 && random.IntN(3) == 0 {
		inner := randomRealScan(random, g.TypeOf(given), 1, depth-1)
		out := g.Add(inner.Out)
		g.Edges, given = append(g.Edges, diagram.Edge{Of: inner, In: given, Out: out}), append(slices.Clip(given), out[1:]...)
	}
	seen := set(realWire(1+random.IntN(2)), true)
	read := diagram.Read{Box: &diagram.Box{Out: g.Wires[seen:][:1:1], Kind: diagram.Function}, Stride: 1}
	data := randomMatrix(random, loop.Steps, g.Wires[seen].Dimension()).RawMatrix().Data
	if read.Gaps = random.IntN(2) == 0; read.Gaps {
		read.Box.Kind, data[random.IntN(len(data))] = diagram.Plain, math.NaN()
	}
	read.Series = &diagram.Box{Table: tensor.New(nil, data)}
	loop.Reads = []diagram.Read{read}
	g.Edges, g.Out = append(g.Edges, diagram.Edge{Of: diagram.Of(read.Box), Out: []diagram.Var{seen}}), append(g.Out, given...)
	return diagram.Scan(loop, diagram.Net(g), len(given))
}

// randomRealLoops returns a net with one or two scans, its variables that are no bundles, and its bundles.
func randomRealLoops(random *rand.Rand) (g *diagram.Graph, vars, bundles []diagram.Var) {
	g = &diagram.Graph{}
	two, wires := &diagram.Wire{Name: "S", Size: 2}, []*diagram.Wire{realWire(1), realWire(2)}
	for range 3 {
		out := g.Add(diagram.Type{wires[random.IntN(2)]})
		g.Edges = append(g.Edges, diagram.Edge{Of: randomChannel(random, g.TypeOf(vars), g.Wires[out[0]], false), In: slices.Clip(vars), Out: out})
		vars = append(vars, out...)
	}
	finite := g.Add(diagram.Type{two})
	for range 1 + random.IntN(2) {
		carried, in := random.IntN(3), []diagram.Var(nil)
		for range carried + random.IntN(2) {
			in = append(in, vars[random.IntN(len(vars))])
		}
		if random.IntN(4) == 0 {
			in = append(in, finite...)
		}
		scan := randomRealScan(random, g.TypeOf(in), carried, 1)
		out := g.Add(scan.Out)
		g.Edges, vars, bundles = append(g.Edges, diagram.Edge{Of: scan, In: in, Out: out}), append(vars, out[:carried]...), append(bundles, out[carried:]...)
	}
	return g, append(vars, finite...), bundles
}

func TestRolledRealLoopsMatchTheUnrolledOnes(t *testing.T) {
	for seed := range *seeds / 12 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, e := rand.New(rand.NewPCG(seed, 16)), eval.New(nil, roomy)
			g, vars, bundles := randomRealLoops(random)
			for _, d := range []*diagram.Diagram{withOutputs(g, vars...), withOutputs(g, slices.Concat(vars, bundles)...)} {
				got, gotTotal := marginalsOf(t, d)
				want, total := marginalsOf(t, unroll(t, d))
				near(t, "the log sum", []float64{gotTotal.Log(), valueOf(t, e, withOutputs(g)).At(0).Log()}, []float64{total.Log(), total.Log()}, 1e-9)
				near(t, "the marginals", floatsOf(got...), floatsOf(want...), 1e-8)
			}
			mean := diagram.Moment(nil, diagram.OpMean, withOutputs(g, vars[random.IntN(len(vars)-1)]))
			near(t, "a mean", floatsOf(valueOf(t, e, mean)), floatsOf(valueOf(t, e, unroll(t, mean))), 1e-8)
			checkGradient(t, random, func(em *eval.Emitter, b *ir.Builder) *ir.Value {
				each, total, err := em.Marginals(t.Context(), withOutputs(g, bundles...))
				return sumOf(b, append(must(each, err)(t), b.Map(ir.Log, total))...)
			})
		})
	}
}

func TestIntegralsWithNoValue(t *testing.T) {
	w := realWire(1)
	at := func(x float64) *diagram.Diagram { return pointOf(w, []float64{x}) }
	for want, d := range map[error]*diagram.Diagram{
		gauss.ErrDiverges:   diagram.Seq(diagram.Flip(diagram.Discard(diagram.Type{w})), diagram.Discard(diagram.Type{w})),
		gauss.ErrDensity:    diagram.Seq(at(1), diagram.Flip(at(1))),
		gauss.ErrNotConcave: diagram.Exp(nil, diagram.LogBox(standardNormal(w))),
		gauss.ErrCovariance: boxOf(nil, diagram.Type{w}, diagram.Channel, diagram.NormalCov, []float64{0, -1}),
	} {
		_, err := must(eval.New(nil, roomy).Table(t.Context(), d, eval.ZeroIsError))(t).Run(t.Context())
		if !errors.Is(err, want) || !errors.Is(err, eval.ErrNoValue) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	twice := diagram.Seq(standardNormal(w), diagram.Copy(diagram.Type{w}))
	for _, d := range []*diagram.Diagram{twice, diagram.Norm(nil, twice)} {
		job := must(eval.New(nil, roomy).Table(t.Context(), diagram.Seq(d, diagram.Cap(diagram.Type{w})), eval.ZeroIsError))(t)
		if _, err := job.Run(t.Context()); !errors.Is(err, gauss.ErrDensity) {
			t.Errorf("a cap on two copies gives the error %v", err)
		}
	}
	if got := valueOf(t, eval.New(nil, roomy), diagram.Seq(at(1), diagram.Flip(at(2)))); !got.IsZero() {
		t.Errorf("one point has the density %v at another", got.At(0))
	}
}

// movingAverage returns the joint of the last three shocks at each step, given a weighted sum of them with no noise,
// and the shocks that made the data. The longer it runs, the more exactly the shocks are known.
func movingAverage(random *rand.Rand, steps int) (g *diagram.Graph, shocks []float64) {
	x, y := diagram.Type{realWire(3)}, diagram.Type{realWire(1)}
	shocks = randomMatrix(random, 1, steps+2).RawMatrix().Data
	data := make([]float64, steps)
	for i := range data {
		data[i] = shocks[i+2] + 0.5*shocks[i+1] + 0.06*shocks[i]
	}
	shift := boxOf(x, x, diagram.Channel, diagram.NormalSD, []float64{0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0})
	seen := &diagram.Box{Out: y, Kind: diagram.Function}
	look := diagram.Seq(boxOf(x, y, diagram.Function, diagram.Affine, []float64{1, 0.5, 0.06, 0}), diagram.Flip(diagram.Of(seen)))
	body := diagram.Seq(shift, diagram.Copy(x), diagram.Par(diagram.Copy(x), look))
	loop := &diagram.Loop{Steps: steps, Carried: 1, Reads: []diagram.Read{{Box: seen, Series: &diagram.Box{Table: tensor.New(nil, data)}, Stride: 1}}}
	whole := diagram.Seq(standardNormal(x[0]), diagram.Scan(loop, body, 1))
	g = diagram.Boundary(nil, whole.Out)
	g.Edges, g.Out = []diagram.Edge{{Of: whole, Out: g.Out}}, g.Out[1:]
	return g, shocks
}

func TestASeriesWithoutNoiseLosesNoDigits(t *testing.T) {
	const steps, at = 400, 100
	random := rand.New(rand.NewPCG(1, 17))
	g, shocks := movingAverage(random, steps)
	want := []float64{shocks[at+2], shocks[at+1], shocks[at]}
	each, _ := marginalsOf(t, diagram.Net(g))
	near(t, "a mean", floatsOf(each[0])[at*12:][:3], want, 1e-9)
	best := diagram.Spread(diagram.Argmax(nil, diagram.Norm(nil, diagram.Net(g))))
	wire := best.Out[:1]
	one := diagram.Seq(best, diagram.Par(diagram.Discard(best.Out[:at]), diagram.ID(wire), diagram.Discard(best.Out[at+1:])))
	near(t, "the best path", floatsOf(valueOf(t, eval.New(nil, roomy), diagram.Moment(nil, diagram.OpMean, one))), want, 1e-9)
	checkGradient(t, random, func(em *eval.Emitter, b *ir.Builder) *ir.Value {
		return b.Map(ir.Log, must(em.Table(t.Context(), withOutputs(g), eval.ZeroIsError))(t))
	})
}
