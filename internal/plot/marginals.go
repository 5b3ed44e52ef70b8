package plot

// This file charts the marginals of a model.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/script"
)

// ofMarginals has a chart over time for each family, and bars for each other variable.
func ofMarginals(m *script.Marginals, kind Kind) (*Plot, error) {
	type key struct {
		name string
		wire *diagram.Wire
	}
	var families [][]int
	places := map[key]int{}
	for v := range m.Len() {
		k := key{m.Name(v), m.Wire(v)}
		if name, _, ok := splitIndex(k.name); ok && kind != Bars {
			k.name = name
		}
		if _, ok := places[k]; !ok {
			places[k], families = len(families), append(families, nil)
		}
		families[places[k]] = append(families[places[k]], v)
	}
	if len(families) == 0 {
		return nil, errors.New("there is no variable to plot")
	}
	var groups [][]int
	for _, family := range families {
		if kind == Auto && len(family) < 3 { // two steps show no course
			groups = slices.AppendSeq(groups, slices.Chunk(family, 1))
		} else {
			groups = append(groups, family)
		}
	}
	p, families := &Plot{}, groups
	if len(families) > mostCharts {
		p.note = fmt.Sprintf("the first %d of %d variables", mostCharts, len(families))
		families = families[:mostCharts]
	}
	for _, family := range families {
		if m.Wire(family[0]).Kind == diagram.RealWire {
			p.charts = append(p.charts, ofRealFamily(m, family)...)
			continue
		}
		c, err := ofFamily(m, family, kind)
		if err != nil {
			return nil, err
		}
		p.charts = append(p.charts, c)
	}
	return p, nil
}

// splitIndex takes the first index out of a name: low[2].s gives low[].s and 2.
func splitIndex(name string) (family, index string, ok bool) {
	before, rest, _ := strings.Cut(name, "[")
	index, after, ok := strings.Cut(rest, "]")
	return before + "[]" + after, index, ok
}

// timeOf returns the axis of the first index of a family, and the name of the family at t.
func timeOf(m *script.Marginals, family []int) (time axis, name string) {
	name, _, _ = splitIndex(m.Name(family[0]))
	return axis{"t", len(family), func(i int) string {
		_, index, _ := splitIndex(m.Name(family[i]))
		return tidy(index, longestLabel)
	}}, strings.Replace(name, "[]", "[t]", 1)
}

func ofFamily(m *script.Marginals, family []int, kind Kind) (chart, error) {
	first := m.At(family[0])
	values := axisOf(diagram.Type{first.Wire})
	if len(family) == 1 {
		values.title = first.Name
		return bars(values, first.Table), nil
	}
	time, name := timeOf(m, family)
	values.title = name + " : " + values.title
	return chart{
		x:     time,
		y:     values,
		value: func(x, y int) float64 { return m.Entry(family[x], y).Float() },
	}.overTime(kind)
}
