package eval

// This file has tables of records, and the steps on them. Finite variables are their batch axes.

import (
	"slices"

	"sdc/eval/gauss"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// records is a table with a record of some length for each value of some finite variables, which may repeat.
type records struct {
	table  *step
	batch  []Var
	length int
}

func (r records) stride(sizes []int, v Var) int {
	return operand{vars: r.batch}.stride(sizes, v) * r.length
}

// batchOf returns the distinct finite variables of some tables.
func batchOf(tables ...records) (batch []Var) {
	for _, r := range tables {
		for _, v := range r.batch {
			if !slices.Contains(batch, v) {
				batch = append(batch, v)
			}
		}
	}
	return batch
}

// numbers returns one constant record.
func (c *compiler) numbers(entries []float64) records {
	return records{c.known(entries), nil, len(entries)}
}

// applying runs a kernel of package gauss.
type applying struct{ kernel *gauss.Kernel }

func (op applying) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.Gauss(op.kernel, slices.Clone(args)...)
}

// routine returns what a routine makes of the records of some tables.
func (c *compiler) routine(sizes []int, routine gauss.Routine, args ...records) records {
	k, batch, steps := &gauss.Kernel{Routine: routine}, batchOf(args...), make([]*step, len(args))
	count := entriesAt(sizes, batch)
	if c.checkMixture(count, routine.Length()); count == 1 {
		batch = nil
	}
	for _, v := range batch {
		axis := gauss.Axis{Size: sizes[v]}
		for _, arg := range args {
			axis.Strides = append(axis.Strides, arg.stride(sizes, v))
		}
		k.Axes = append(k.Axes, axis)
	}
	for i, arg := range args {
		steps[i] = arg.table
	}
	return records{c.step(applying{k}, count*float64(routine.Length()), count*routine.Work(), steps...), batch, routine.Length()}
}

// checkMixture refuses so many records of some length, if they do not fit in memory.
func (c *compiler) checkMixture(count float64, length int) {
	switch entries := count * float64(length); {
	case entries <= c.budget/16, count == 1 && entries <= c.budget: // each step on a mixture holds several copies of it
	case count > 1:
		c.refuseMixture(count)
	default:
		c.refuseMemory("a Gaussian that this needs", entries)
	}
}

// along returns the axes of a step from a and b to records on a batch, given its axes within a record, and their length.
// It sums over the other variables of a and b.
func along(sizes []int, a, b records, batch []Var, within []tensor.Axis) (axes []tensor.Axis, length int) {
	length = (&ir.Shape{Axes: within}).Entries()
	result := records{batch: batch, length: length}
	for _, v := range batchOf(result, a, b) {
		axes = append(axes, tensor.Axis{Size: sizes[v], A: a.stride(sizes, v), B: b.stride(sizes, v), C: result.stride(sizes, v)})
	}
	return slices.DeleteFunc(append(axes, within...), func(x tensor.Axis) bool { return x.Size == 1 }), length
}

// recordsBy returns the records on a batch that an operation with some shape gives.
func (c *compiler) recordsBy(op operation, shape *ir.Shape, batch []Var, length int, args ...*step) records {
	work := (&ir.Value{Shape: shape}).Work()
	return records{c.step(op, float64(shape.Entries()), work, args...), batch, length}
}

// productOn multiplies the records of a and b along some axes, and sums over the variables that a batch lacks.
// Without b it rearranges a.
func (c *compiler) productOn(sizes []int, batch []Var, a, b records, within ...tensor.Axis) records {
	axes, length := along(sizes, a, b, batch, within)
	c.checkMixture(entriesAt(sizes, batch), length)
	shape := c.shape(axes, tensor.Sum)
	return c.recordsBy(contraction{shape}, shape, batch, length, a.table, b.table)
}

// spreadOver returns the table of r on a batch that has all its variables.
func (c *compiler) spreadOver(sizes []int, batch []Var, r records) *step {
	if slices.Equal(batch, r.batch) {
		return r.table
	}
	return c.productOn(sizes, batch, r, records{}, run(r.length)).table
}

// addRecords returns a + times·b, whose records have one length.
func (c *compiler) addRecords(sizes []int, a, b records, times float64) records {
	batch := batchOf(a, b)
	axes, length := along(sizes, a, b, batch, []tensor.Axis{{Size: a.length, A: 1, B: 1, C: 1}})
	shape := c.shape(axes, tensor.Sum)
	return c.recordsBy(addition{shape, [2]tensor.Number{one, tensor.NumberOf(times)}}, shape, batch, length, a.table, b.table)
}

// part returns the entries of each record along some axes, from an offset on.
func (c *compiler) part(sizes []int, a records, offset int, within ...tensor.Axis) records {
	batch := batchOf(a)
	axes, length := along(sizes, a, records{}, batch, within)
	shape := c.shape(axes, tensor.Sum, 1)
	return c.recordsBy(selecting{shape}, shape, batch, length, a.table, c.integer(offset))
}

// run is the axis of so many entries in a row.
func run(length int) tensor.Axis { return tensor.Axis{Size: length, A: 1, C: 1} }

// chosen returns the records of a at the positions that some of its variables have.
func (c *compiler) chosen(sizes []int, a records, position func(Var) *step) records {
	free, args := a, []*step{a.table}
	var strides []int
	free.batch = slices.DeleteFunc(batchOf(a), func(v Var) bool {
		at := position(v)
		if at != nil {
			args, strides = append(args, at), append(strides, a.stride(sizes, v))
		}
		return at != nil
	})
	if strides == nil {
		return a
	}
	axes, _ := along(sizes, a, records{}, free.batch, []tensor.Axis{run(a.length)})
	shape := c.shape(slices.DeleteFunc(axes, func(x tensor.Axis) bool { return x.C == 0 }), tensor.Sum, strides...)
	return c.recordsBy(selecting{shape}, shape, free.batch, a.length, args...)
}

// sideBySide returns records on a batch that have those of the parts, one after another.
func (c *compiler) sideBySide(sizes []int, batch []Var, parts ...records) records {
	count, length, columns := int(entriesAt(sizes, batch)), 0, make([]*step, len(parts))
	for i, part := range parts {
		columns[i], length = c.transposed(c.spreadOver(sizes, batch, part), count, part.length), length+part.length
	}
	return records{c.transposed(c.joined(columns), length, count), batch, length}
}

func (c *compiler) transposed(matrix *step, rows, columns int) *step {
	if rows == 1 || columns == 1 {
		return matrix
	}
	within := []tensor.Axis{{Size: columns, A: 1, C: rows}, {Size: rows, A: columns, C: 1}}
	return c.productOn(nil, nil, records{table: matrix}, records{}, within...).table
}

// matrices are records that are matrices with so many columns.
type matrices struct {
	records
	columns int
}

func (m matrices) rows() int { return m.length / m.columns }

// matrixProduct returns a b.
func (c *compiler) matrixProduct(sizes []int, a, b matrices) matrices {
	return matrices{c.productOn(sizes, batchOf(a.records, b.records), a.records, b.records,
		tensor.Axis{Size: a.columns, A: 1, B: b.columns},
		tensor.Axis{Size: a.rows(), A: a.columns, C: b.columns},
		tensor.Axis{Size: b.columns, B: 1, C: 1}), b.columns}
}

// block returns some rows of m, from the first on, and some of their columns.
func (c *compiler) block(sizes []int, m matrices, rows, from, to int) matrices {
	return matrices{c.part(sizes, m.records, from, tensor.Axis{Size: rows, A: m.columns, C: to - from}, run(to-from)), to - from}
}
