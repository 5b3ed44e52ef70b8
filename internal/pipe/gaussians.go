package pipe

// This file describes results on real wires. python/sdc/_gaussians.py unpacks their numbers.

import (
	"slices"

	"sdc"
)

func (out *reply) gaussians(g *sdc.Gaussians) result {
	r := result{Kind: "gaussians", Outputs: out.wires(g.Axes), Names: slices.Concat(g.Inputs, g.Outputs)}
	var packed []float64
	for _, q := range g.Quadratics {
		packed = append(packed, slices.Concat(q...)...)
	}
	for entry, terms := range g.Entries {
		for _, t := range terms {
			packed = append(packed, float64(entry), t.LogWeight)
			for _, matrix := range [...][][]float64{{t.Mean}, t.Cov, t.Slopes, t.Soft, t.Exact, t.Support, {t.Tilt}} {
				packed = appendMatrix(packed, matrix)
			}
		}
	}
	out.numbers(float64(len(g.Inputs)), truth(g.Quadratics != nil), float64(len(packed)))
	out.numbers(packed...)
	return r
}

// appendMatrix appends the shape of a matrix, and then its rows.
func appendMatrix(packed []float64, rows [][]float64) []float64 {
	if len(rows) == 0 {
		return append(packed, 0, 0)
	}
	packed = append(packed, float64(len(rows)), float64(len(rows[0])))
	for _, row := range rows {
		packed = append(packed, row...)
	}
	return packed
}

func (out *reply) realPoint(p *sdc.RealPoint) result {
	r := result{Kind: "real point", Outputs: out.wires(p.Axes)}
	out.numbers(slices.Concat(p.Values...)...)
	return r
}
