// The tables of a network, as they are read.

package network

import (
	"slices"

	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// channel starts the factor of a child, and returns it with the size that its table must have.
func (b *builder) channel(child textio.Word, parents []textio.Word) (f Factor, size int) {
	f = Factor{Output: b.variable(child), Inputs: b.variables(parents), Channel: true}
	return f, b.reserve(f, child.Span)
}

func (b *builder) checkScope(scope []int, at source.Span) {
	scope = slices.Sorted(slices.Values(scope))
	for i := 1; i < len(scope); i++ {
		if scope[i] == scope[i-1] {
			textio.Failf(b.file.At(at), "this table has the variable %s twice", textio.Shown(b.Variables[scope[i]].Name))
		}
	}
}

// reserve checks the scope of a factor, and returns the size of its table, which counts towards the limit.
func (b *builder) reserve(f Factor, at source.Span) int {
	b.checkScope(f.scope(), at)
	size := 1.0
	for _, v := range f.scope() {
		size *= float64(b.Variables[v].Size)
	}
	return b.spend(size, at)
}

// spend counts entries towards the limit.
func (b *builder) spend(size float64, at source.Span) int {
	if size > float64(dense.MaxEntries-b.entries) {
		textio.Failf(b.file.At(at), "with the %.3g entries of this table, the network is past the limit of 1 GB", size)
	}
	b.entries += int(size)
	return int(size)
}

func (b *builder) nameOf(f Factor) string { return textio.Shown(b.Variables[f.Output].Name) }

// checkSize fails unless the table of a channel has the right number of entries.
func (b *builder) checkSize(f Factor, size int, at source.Span) {
	if len(f.Table) != size {
		textio.Failf(b.file.At(at), "the table of %s has %s, but needs %d", b.nameOf(f), source.Count(len(f.Table), "number"), size)
	}
}

// normalise applies the rule for a channel's rows. A fault is reported where rowAt says that its row is.
func (b *builder) normalise(f Factor, rowAt func(row int) source.Span) {
	if bad := dense.NormaliseRows(f.Table, b.Variables[f.Output].Size); bad >= 0 {
		e := dense.RowError(b.wires(f.Inputs...), b.wires(f.Output), f.Table, bad)
		textio.Failf(b.file.At(rowAt(bad)), "in the probabilities of %s, %s", b.nameOf(f), e.Message)
	}
}

// addChannel adds a factor whose whole table is written at one place.
func (b *builder) addChannel(f Factor, size int, at source.Span) {
	b.checkSize(f, size, at)
	b.normalise(f, func(int) source.Span { return at })
	b.addFactor(f, at)
}

// deterministic returns the table of a function, given its result for each row.
func (b *builder) deterministic(f Factor, size int, results []textio.Word, at source.Span, position func(textio.Word) int) []float64 {
	width := b.Variables[f.Output].Size
	if len(results) != size/width {
		textio.Failf(b.file.At(at), "%s has %s, but needs %d", b.nameOf(f), source.Count(len(results), "resulting state"), size/width)
	}
	table := make([]float64, size)
	for row, result := range results {
		table[row*width+position(result)] = 1
	}
	return table
}

// fromAgrum reorders a table as aGrUM writes it, with the child fastest and then the first parent. It reports
// whether that is another order than usual.
func (b *builder) fromAgrum(f *Factor) bool {
	parents, width := b.wires(f.Inputs...).Sizes(), b.Variables[f.Output].Size
	if len(dense.LongAxes(parents)) < 2 {
		return false
	}
	childSlowest := dense.ReverseAxes(f.Table, append([]int{width}, parents...))
	f.Table = dense.ReverseAxes(childSlowest, []int{len(f.Table) / width, width})
	return true
}

const agrumsOrder = "pyAgrum wrote this file, so its tables are read in pyAgrum's order of axes, which is not the format's"
