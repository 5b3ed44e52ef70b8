package ir

// This file writes out each instruction on tiny tables as arithmetic on their entries.

import (
	"slices"

	"sdc/eval/tensor"
)

// along visits the offsets A, B and C of each place along some axes, counted from a start.
func along(axes []tensor.Axis, start tensor.Axis, visit func(at tensor.Axis)) {
	if len(axes) == 0 {
		visit(start)
		return
	}
	for i, x := 0, axes[0]; i < x.Size; i++ {
		along(axes[1:], tensor.Axis{A: start.A + i*x.A, B: start.B + i*x.B, C: start.C + i*x.C}, visit)
	}
}

// written returns the value of v as a join of scalars.
func (s *scalariser) written(v *Value) *Value {
	a, b, c := v.Args[0], v.Args[len(v.Args)-1], slices.Repeat([]*Value{Float(0)}, v.Len)
	switch v.Op {
	case OpContract:
		c = s.contraction(v, tensor.Axis{})
	case OpAdd:
		along(v.Shape.Axes, tensor.Axis{}, func(at tensor.Axis) {
			c[at.C] = s.apply(Add, s.times(v.Coefficients[0], s.entry(a, at.A)), s.times(v.Coefficients[1], s.entry(b, at.B)))
		})
	case OpScale:
		for i := range c {
			c[i] = s.times(v.Coefficients[0], s.entry(a, i))
		}
	case OpMap:
		x, y := s.entries(a), s.entries(b)
		if v.Number > 0 {
			s.shift(x, v.Number)
		}
		for i := range c {
			c[i] = s.apply(v.Fn, []*Value{x[i], y[i]}[:len(v.Args)]...)
		}
	case OpNormalise:
		return s.normalised(s.entries(a), v.Number)
	case OpXLogX:
		along(v.Shape.Over, tensor.Axis{}, func(start tensor.Axis) {
			for i, x := range s.contraction(v, start) {
				x = s.times(v.Coefficients[0], x)
				c[i] = s.apply(Add, c[i], s.apply(Mul, x, s.apply(FiniteLog, x)))
			}
		})
	case OpSelect:
		along(v.Shape.Axes, tensor.Axis{}, func(at tensor.Axis) { c[at.C] = s.apply(Add, c[at.C], s.selected(v, at.A)) })
	case OpScatter:
		for _, place := range placesOf(v, v.Len) {
			along(v.Shape.Axes, tensor.Axis{C: place}, func(at tensor.Axis) {
				c[at.C] = s.apply(Add, c[at.C], s.apply(Mul, s.isAt(v, place), s.entry(a, at.A)))
			})
		}
	default: // a join
		c = nil
		for _, part := range v.Args {
			c = append(c, s.entries(part)...)
		}
	}
	return s.Join(c...)
}

func (s *scalariser) times(n tensor.Number, x *Value) *Value { return s.apply(Mul, Number(n), x) }

func (s *scalariser) fold(fn Fn, entries []*Value) *Value {
	result := entries[0]
	for _, x := range entries[1:] {
		result = s.apply(fn, result, x)
	}
	return result
}

func (s *scalariser) contraction(v *Value, start tensor.Axis) []*Value {
	terms, reduce := make([][]*Value, v.Len), Add
	along(v.Shape.Axes, start, func(at tensor.Axis) {
		x := s.entry(v.Args[0], at.A)
		if len(v.Args) > 1 {
			x = s.apply(Mul, x, s.entry(v.Args[1], at.B))
		}
		terms[at.C] = append(terms[at.C], x)
	})
	if v.Shape.Reduce == tensor.Max {
		reduce = Max
	}
	c := make([]*Value, v.Len)
	for i := range c {
		c[i] = s.fold(reduce, terms[i])
	}
	return c
}

// shift takes from each row of scores what ExpRows does.
func (s *scalariser) shift(scores []*Value, columns int) {
	for row := range slices.Chunk(scores, columns) {
		by := s.apply(Shift, s.fold(Max, row))
		for i, x := range row {
			row[i] = s.apply(Sub, x, by)
		}
	}
}

func (s *scalariser) normalised(entries []*Value, columns int) *Value {
	var total *Value
	for row := range slices.Chunk(entries, columns) {
		total = s.fold(Add, row)
		share := s.apply(Recip, total)
		for i, x := range row {
			row[i] = s.apply(Mul, x, share)
		}
	}
	result := s.Join(entries...)
	if columns == len(entries) {
		s.totals[result] = total
	}
	return result
}

// placesOf returns the offsets that the positions of a selection or a scattering may give, in a table of n entries.
// It stops once they are more than a few.
func placesOf(v *Value, n int) (places []int) {
	known, step, last := 0, 0, 0
	for i, p := range v.Positions() {
		if x, ok := p.Known(); ok {
			known += int(x.Float()) * v.Shape.Strides[i]
			continue
		}
		for other := v.Shape.Strides[i]; other > 0; { // their greatest common divisor
			step, other = other, step%other
		}
	}
	for _, x := range v.Shape.Axes {
		if v.Op == OpSelect {
			x.C = x.A
		}
		last += (x.Size - 1) * x.C
	}
	for place := known; place >= 0 && place+last < n && len(places) <= fewPlaces; place += step {
		if places = append(places, place); step == 0 {
			break
		}
	}
	return places
}

func (s *scalariser) offset(v *Value) *Value {
	offset := Float(0)
	for i, p := range v.Positions() {
		offset = s.apply(Add, offset, s.apply(Mul, Float(float64(v.Shape.Strides[i])), p))
	}
	return offset
}

// isAt is 1 if the positions of v give an offset, and else 0.
func (s *scalariser) isAt(v *Value, place int) *Value {
	return s.apply(Equal, s.offset(v), Float(float64(place)))
}

// selected returns the entry that is some way past where a selection starts.
func (s *scalariser) selected(v *Value, past int) *Value {
	a := v.Args[0]
	places := placesOf(v, a.Len)
	if !a.JoinsScalars() && a.Len != 1 || len(places) == 0 || len(places) > fewPlaces {
		return s.Select(Run(1, 1, 1), a, s.offset(v), Float(float64(past)))
	}
	terms := make([]*Value, len(places))
	for i, place := range places {
		terms[i] = s.entry(a, place+past)
	}
	// The log of the chosen entry spares those of the others.
	logs := !slices.ContainsFunc(terms, func(x *Value) bool { return x.Op != OpMap || x.Fn != Log || x.Checked() })
	for i, x := range terms {
		if logs {
			x = x.Args[0]
		}
		terms[i] = s.apply(Mul, s.isAt(v, places[i]), x)
	}
	if logs {
		return s.apply(Log, s.fold(Add, terms))
	}
	return s.fold(Add, terms)
}

// assert tests entries in place of a table. The fault still gets the table.
func (s *scalariser) assert(v *Value) {
	a, test := v.Args[0], v.Test
	entries := s.entries(a)
	tested := entries
	switch {
	case test == NonZero && s.totals[a] != nil:
		tested = []*Value{s.totals[a]}
	case test == NonZero:
		zeros := make([]*Value, len(entries))
		for i, x := range entries {
			zeros[i] = s.apply(Equal, x, Float(0))
		}
		tested, test = []*Value{s.fold(Mul, zeros)}, AllZero
	}
	fault := func(args []*tensor.Table) error {
		numbers := make([]tensor.Number, len(entries))
		for i := range numbers {
			numbers[i] = args[1+i].At(0)
		}
		return v.Fault(slices.Concat([]*tensor.Table{tensor.FromNumbers(nil, numbers)}, args[1+len(numbers):]))
	}
	for _, x := range tested {
		s.Assert(test, fault, x, slices.Concat(entries, v.Args[1:])...)
	}
}
