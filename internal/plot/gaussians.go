package plot

// This file charts results on real wires: a density, an ellipse for two components, or a series with a band.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/plotter"

	"sdc/diagram"
	"sdc/eval/gauss"
	"sdc/internal/script"
)

// A normal is one Gaussian of a mixture.
type normal struct {
	weight float64
	mean   []float64
	cov    [][]float64
}

// A mixture is a sum of normals, which has a name if it is one of several in a chart.
type mixture struct {
	name    string
	normals []normal
}

// moments returns the mean and the standard deviation of a component. They are NaN if there is no weight.
func (m mixture) moments(component int) (mean, sd float64) {
	var total, variance float64
	for _, n := range m.normals {
		total, mean = total+n.weight, mean+n.weight*n.mean[component]
	}
	mean /= total
	for _, n := range m.normals {
		offset := n.mean[component] - mean
		variance += n.weight / total * (n.cov[component][component] + offset*offset)
	}
	return mean, math.Sqrt(variance)
}

// heaviest returns at most so many normals, without those that weigh too little to be seen.
func (m mixture) heaviest(most int) []normal {
	const leastShare = 1e-4
	sorted := slices.Clone(m.normals)
	slices.SortStableFunc(sorted, func(a, b normal) int { return cmp.Compare(b.weight, a.weight) })
	count := 0
	for count < min(len(sorted), most) && sorted[count].weight > leastShare*sorted[0].weight {
		count++
	}
	return sorted[:count]
}

var errOnlyCurves = errors.New("what is on real wires has no bars and no heat map; leave the kind of chart out")

func ofGaussians(v *script.Gaussians, kind Kind) (*Plot, error) {
	entries, ok := v.Plain()
	switch {
	case kind == Bars || kind == Heat:
		return nil, errOnlyCurves
	case !ok:
		return nil, errors.New("on real wires, only a sum of normal distributions can be plotted; feed its real inputs, or print it")
	}
	names, finite := script.ComponentNames(v.Box.Out), v.Finite()
	mixtures, unit := mixturesOf(entries)
	if v.Rounds() {
		others := axisOf(finite[1:])
		if others.size > mostLines {
			return nil, fmt.Errorf("%d lines are too many to tell apart (the limit is %d)", others.size, mostLines)
		}
		return limited(seriesCharts(axisOf(finite[:1]), others, names, func(x, y, component int) (mean, sd float64) {
			return mixtures[x*others.size+y].moments(component)
		})), nil
	}
	if out := v.Box.Out; len(finite) == 0 && len(out) > 2 && !slices.ContainsFunc(out, func(w *diagram.Wire) bool { return w != out[0] }) {
		width := out[0].Dimension()
		return limited(seriesCharts(steps(len(out)), axisOf(nil), script.Components(out[0].Name, out[0]), func(x, _, component int) (mean, sd float64) {
			return mixtures[0].moments(x*width + component)
		})), nil
	}
	if len(mixtures) > mostLines {
		return nil, fmt.Errorf("%d distributions are too many to tell apart (the limit is %d)", len(mixtures), mostLines)
	}
	key := axisOf(finite)
	for i := range mixtures {
		mixtures[i].name = key.label(i)
	}
	p := limited(stateCharts(mixtures, names, key.title))
	for i := range p.charts {
		p.charts[i].unit = unit
	}
	return p, nil
}

// mixturesOf returns some sums of Gaussians in a unit that brings the greatest weight near 1, if it is far from it.
func mixturesOf(entries [][]gauss.Term) (mixtures []mixture, unit string) {
	weight, unit := scaled(script.Weights(entries))
	next := 0
	for _, terms := range entries {
		var m mixture
		for _, t := range terms {
			m.normals, next = append(m.normals, normal{weight(next), slices.Concat(t.Mean...), t.Cov}), next+1
		}
		mixtures = append(mixtures, m)
	}
	return mixtures, unit
}

func limited(charts []chart) *Plot {
	if len(charts) > mostCharts {
		return &Plot{charts: charts[:mostCharts], note: fmt.Sprintf("the first %d of %d components", mostCharts, len(charts))}
	}
	return &Plot{charts: charts}
}

func steps(n int) axis { return axis{"step", n, func(i int) string { return strconv.Itoa(i + 1) }} }

func ofRealPoint(p *script.RealPoint, kind Kind) (*Plot, error) {
	switch {
	case kind == Bars || kind == Heat:
		return nil, errOnlyCurves
	case !p.IsPath():
		return nil, errNoPath
	}
	w := p.Wires[0]
	return limited(seriesCharts(steps(len(p.Wires)), axisOf(nil), script.Components(w.Name, w), func(x, _, component int) (mean, sd float64) {
		return p.Numbers[x*w.Dimension()+component], 0
	})), nil
}

// ofRealFamily charts the marginals of one variable on a real wire, or of a family of them over time.
func ofRealFamily(m *script.Marginals, family []int) []chart {
	first := m.At(family[0])
	if len(family) == 1 {
		mean, cov := first.Moments()
		return stateCharts([]mixture{{normals: []normal{{1, mean, cov}}}}, script.Components(first.Name, first.Wire), "")
	}
	time, name := timeOf(m, family)
	n := first.Wire.Dimension()
	return limited(seriesCharts(time, axisOf(nil), script.Components(name, first.Wire), func(x, _, component int) (mean, sd float64) {
		return m.Entry(family[x], component).Float(), math.Sqrt(m.Entry(family[x], n+component*(n+1)).Float())
	})).charts
}

func titled(title string) axis {
	a := axisOf(nil)
	a.title = title
	return a
}

// stateCharts has ellipses for two components, and else a density for each.
func stateCharts(mixtures []mixture, names []string, key string) (charts []chart) {
	if len(names) == 2 {
		c := chart{kind: curves, x: titled(names[0]), y: titled(names[1]), key: key, note: "1 and 2 standard deviations"}
		for _, m := range mixtures {
			c.curves = append(c.curves, ellipses(m))
		}
		return []chart{c}
	}
	for component, name := range names {
		c := chart{kind: curves, x: titled(name), y: titled("density"), key: key}
		places := placesFor(mixtures, component)
		for _, m := range mixtures {
			c.curves = append(c.curves, density(m, component, places))
		}
		charts = append(charts, c)
	}
	return charts
}

// placesFor returns where to work out some densities: closely around each Gaussian that has weight enough to be seen.
func placesFor(mixtures []mixture, component int) (places []float64) {
	const reach, each, mostNormals = 4.0, 100, 12
	for _, m := range mixtures {
		for _, n := range m.heaviest(mostNormals) {
			for i := range each + 1 {
				places = append(places, n.mean[component]+math.Sqrt(n.cov[component][component])*reach*(2*float64(i)/each-1))
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// density draws a component of a mixture. One that is exact stands as a spike, as high as its weight.
func density(m mixture, component int, places []float64) curve {
	c, line := curve{name: m.name}, make(plotter.XYs, len(places))
	for i, x := range places {
		line[i].X = x
	}
	for _, n := range m.normals {
		mean, sd := n.mean[component], math.Sqrt(n.cov[component][component])
		if sd == 0 {
			c.strokes, c.dots = append(c.strokes, plotter.XYs{{X: mean}, {X: mean, Y: n.weight}}), append(c.dots, plotter.XY{X: mean, Y: n.weight})
			continue
		}
		for i, x := range places {
			z := (x - mean) / sd
			line[i].Y += n.weight * math.Exp(-z*z/2) / (sd * math.Sqrt(2*math.Pi))
		}
	}
	if len(line) > 1 {
		c.strokes = append(c.strokes, line)
		c.areas = []plotter.XYs{slices.Concat(line, plotter.XYs{{X: places[len(places)-1]}, {X: places[0]}})}
	}
	return c
}

func ellipses(m mixture) curve {
	const corners, mostNormals = 72, 40
	c := curve{name: m.name}
	for _, n := range m.heaviest(mostNormals) {
		// The covariance is L Lᵀ, where L has the rows (a, 0) and (b, d).
		a, b := math.Sqrt(n.cov[0][0]), 0.0
		if a > 0 {
			b = n.cov[1][0] / a
		}
		d := math.Sqrt(max(n.cov[1][1]-b*b, 0))
		for _, radius := range []float64{1, 2} {
			ring := make(plotter.XYs, corners+1)
			for i := range ring {
				sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
				ring[i] = plotter.XY{X: n.mean[0] + radius*a*cos, Y: n.mean[1] + radius*(b*cos+d*sin)}
			}
			if c.strokes = append(c.strokes, ring); radius == 2 {
				c.areas = append(c.areas, ring)
			}
		}
		c.dots = append(c.dots, plotter.XY{X: n.mean[0], Y: n.mean[1]})
	}
	return c
}

// seriesCharts has a chart over time for each component, with a line for each place on some other axis.
func seriesCharts(time, lines axis, names []string, at func(x, y, component int) (mean, sd float64)) (charts []chart) {
	for component, name := range names {
		c := chart{kind: curves, x: time, y: titled(name), key: lines.title, overSteps: true}
		for y := 0; y < lines.size && component < mostCharts; y++ {
			line := series(time.size, func(x int) (mean, sd float64) { return at(x, y, component) })
			if line.name = lines.label(y); line.areas != nil {
				c.note = "mean ± 2 standard deviations"
			}
			c.curves = append(c.curves, line)
		}
		charts = append(charts, c)
	}
	return charts
}
