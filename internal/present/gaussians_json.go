package present

// This file writes results on real wires as JSON.

import (
	"bufio"
	"math"

	"sdc/diagram"
	"sdc/eval/gauss"
	"sdc/eval/tensor"
	"sdc/internal/script"
)

// float appends a number. A missing one is null, and an infinite one is text.
func (o object) float(x float64) object {
	switch {
	case math.IsNaN(x):
		return append(o, "null"...)
	case math.IsInf(x, 0):
		return o.quoted(float(x))
	}
	return tensor.NumberOf(x).Append(o, -1)
}

func (o object) floats(numbers []float64) object {
	o = append(o, '[')
	for i, x := range numbers {
		if i > 0 {
			o = append(o, ',')
		}
		o = o.float(x)
	}
	return append(o, ']')
}

// matrix adds a key, unless it has no rows.
func (o object) matrix(name string, rows [][]float64) object {
	if len(rows) == 0 {
		return o
	}
	return o.list(name, len(rows), func(o object, i int) object { return o.floats(rows[i]) })
}

func (o object) moments(mean []float64, cov [][]float64) object {
	return o.key("mean").floats(mean).matrix("cov", cov)
}

func jsonRealPoint(w *bufio.Writer, p *script.RealPoint, line int) object {
	o := append(newObject("point", line).key("values"), '[')
	for wire, numbers := range p.Each {
		if o[len(o)-1] != '[' {
			o = append(o, ',')
		}
		switch {
		case wire.Kind != diagram.RealWire:
			o = o.quoted(wire.Label(int(numbers[0])))
		case wire.Axis == nil:
			o = o.float(numbers[0])
		default:
			o = o.floats(numbers)
		}
		o = o.spilled(w)
	}
	return append(o, ']')
}

func jsonGaussians(w *bufio.Writer, v *script.Gaussians, line int) object {
	if v.Box.Signed() {
		return newObject("quadratic", line).wires("inputs", v.Box.In).wires("outputs", v.Box.Out).
			list("entries", v.Len(), func(o object, entry int) object {
				return append(append(o, '{').matrix("matrix", v.Quadratic(entry)), '}').spilled(w)
			})
	}
	return newObject("gaussians", line).wires("inputs", v.Box.In).wires("outputs", v.Box.Out).
		list("entries", v.Len(), func(o object, entry int) object {
			o = append(o, '[')
			for i, t := range v.Terms(entry) {
				if i > 0 {
					o = append(o, ',')
				}
				o = o.term(t)
			}
			return append(o, ']').spilled(w)
		})
}

func (o object) wires(name string, t diagram.Type) object {
	return o.list(name, len(t), func(o object, i int) object {
		o, key, of := append(o, '{').text("wire", t[i].Name), "labels", t[i]
		if t[i].Kind == diagram.RealWire {
			if key, of = "components", t[i].Axis; of == nil {
				of = &diagram.Wire{Size: 1}
			}
		}
		return append(o.list(key, of.Size, func(o object, i int) object { return o.quoted(of.Label(i)) }), '}')
	})
}

func (o object) term(t gauss.Term) object {
	o = append(o, '{').number("weight", t.Weight)
	if t.Normal && len(t.Mean) > 0 {
		mean, slopes := script.SplitMean(t)
		o = o.moments(mean, t.Cov).matrix("slopes", slopes)
	}
	o = o.matrix("soft", t.Soft).matrix("exact", t.Exact).matrix("support", t.Support)
	if t.Slope != nil {
		o = o.key("tilt").floats(t.Slope)
	}
	return append(o, '}')
}
