package typecheck

// This file reads the entries of a list, or of a table by label. If all are known, it makes their table at once.

import (
	"math"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

type tableBuilder struct {
	*Checker
	box *diagram.Box
	// axes has the wires of each axis; a type parameter is one axis.
	axes   []diagram.Type
	inputs int
	// unknown is set once an entry or a key is no known float64.
	unknown bool
}

// fill writes the part of the table from an axis on.
func (b *tableBuilder) fill(e ast.Expr, axis int, block []float64) {
	if axis == len(b.axes) {
		if literal, ok := e.(*ast.Number); ok && !literal.OutOfRange {
			block[0] = literal.Value
		} else {
			block[0] = b.known(b.entry(e))
		}
		return
	}
	switch e := e.(type) {
	case *ast.List:
		b.checkLength(e, axis)
		step := len(block) / len(e.Items)
		for i, item := range e.Items {
			b.fill(item, axis+1, block[i*step:(i+1)*step])
		}
	case *ast.Map:
		b.fillByLabel(e, axis, block)
	default:
		flat := 0
		for i, position := range b.row(e, axis) {
			flat = flat*int(b.axes[axis+i].Entries()) + int(b.known(position))
		}
		block[flat] = 1
	}
}

// known returns the value of n, or 0 if the table needs a formula for it.
func (b *tableBuilder) known(n *number) float64 {
	if n.known() && tensor.NumberOf(n.float()) == n.Value {
		return n.float()
	}
	b.unknown = true
	return 0
}

func (b *tableBuilder) checkLength(e *ast.List, axis int) {
	size := int(b.axes[axis].Entries())
	if len(e.Items) == size {
		return
	}
	err := b.errorf(e, "%s", typed.List{Wires: b.axes[axis], Items: len(e.Items)}.Misfit())
	if last := b.axes[len(b.axes)-1]; axis == 0 && b.inputs > 0 && int(last.Entries()) == len(e.Items) {
		err.Hint = "a table has its inputs first, one row for each; this one may be transposed"
	}
	b.fail(err)
}

func (b *tableBuilder) entry(e ast.Expr) *number {
	switch e := e.(type) {
	case *ast.List, *ast.Map:
		if list, ok := e.(*ast.List); ok && len(b.axes) == 0 && len(list.Items) == 1 {
			return b.entry(list.Items[0])
		}
		b.failf(e, "a number is needed here: the table has %s, one for each wire", source.Count(len(b.axes), "level"))
	}
	n := b.number(e)
	if math.IsInf(n.Low, 1) {
		b.failf(e, "%s", infiniteRule)
	}
	if n.known() && n.Value.Frac < 0 && !b.box.Signed() {
		b.fail(b.errorf(e, "this entry is negative, but the table is non-negative").WithHint(signedHint))
	}
	return n
}

// position checks a label on an axis. Those of a record's rounds are known only when its loop has ended.
func (b *tableBuilder) position(e ast.Expr, axis int) *number {
	t := b.axes[axis]
	if _, isName := e.(*ast.Ident); !isName && len(t) == 1 && isLate(t) {
		if label, spelt := labelText(e); spelt {
			return b.lateLabel(e, t, label)
		}
	}
	return b.Checker.position(e, t)
}

// row checks a row that is given as the label of its one entry, or a tuple of labels.
func (b *tableBuilder) row(e ast.Expr, axis int) (positions []*number) {
	labels := tupleItems(e)
	_, isNumber := e.(*ast.Number)
	if axis < b.inputs || axis+len(labels) != len(b.axes) || isNumber && !b.isLabel(e, b.axes[axis]) && !b.box.IsPoint() {
		b.failf(e, "a list or a table by label is needed here, over the wire %s", b.axes[axis])
	}
	for i, label := range labels {
		positions = append(positions, b.position(label, axis+i))
	}
	return positions
}

// key checks a key, which has a position, or nil for _, on each of some axes.
func (b *tableBuilder) key(e ast.Expr, axis int) []*number {
	labels := tupleItems(e)
	if left := len(b.axes) - axis; len(labels) > left {
		b.failf(e, "this key has %s, but the table has only %s left", source.Count(len(labels), "label"), source.Count(left, "wire"))
	}
	key := make([]*number, len(labels))
	for i, label := range labels {
		if !isWildcard(label) {
			key[i] = b.position(label, axis+i)
		}
	}
	return key
}

// fillByLabel writes each entry of a block from the first key that matches it.
func (b *tableBuilder) fillByLabel(e *ast.Map, axis int, block []float64) {
	matched, spelt := make([]bool, len(block)), true
	for i, entry := range e.Entries {
		key := b.key(entry.Key, axis)
		value := make([]float64, int(slices.Concat(b.axes[axis+len(key):]...).Entries()))
		b.fill(entry.Value, axis+len(key), value)
		// Keys that are computed may meet for some values only, and then the first wins.
		spelt = spelt && b.isSpelt(entry.Key, axis)
		if !b.write(key, axis, block, matched, value) && spelt {
			b.refuseKey(entry.Key, e.Entries[:i])
		}
	}
}

// write copies a value to the entries that a key is the first to match, and reports whether there are any.
func (b *tableBuilder) write(key []*number, axis int, block []float64, matched []bool, value []float64) (wrote bool) {
	if len(key) == 0 {
		for i, x := range value {
			if !matched[i] {
				block[i], matched[i], wrote = x, true, true
			}
		}
		return wrote
	}
	from, to := 0, int(b.axes[axis].Entries())
	step := len(block) / to
	if key[0] != nil {
		from = int(b.known(key[0]))
		to = from + 1
	}
	for i := from * step; i < to*step; i += step {
		wrote = b.write(key[1:], axis+1, block[i:i+step], matched[i:i+step], value) || wrote
	}
	return wrote
}

// isSpelt reports whether a key has only labels and _.
func (b *tableBuilder) isSpelt(key ast.Expr, axis int) bool {
	for i, label := range tupleItems(key) {
		if !isWildcard(label) && !b.isLabel(label, b.axes[axis+i]) {
			return false
		}
	}
	return true
}

// refuseKey reports a key that matches nothing, unless it is a default that happens not to be needed.
func (b *tableBuilder) refuseKey(key ast.Expr, earlier []ast.Entry) {
	sameLabel := func(x, y ast.Expr) bool {
		first, _ := labelText(x)
		second, _ := labelText(y)
		return first == second
	}
	labels := tupleItems(key)
	if slices.ContainsFunc(earlier, func(e ast.Entry) bool { return slices.EqualFunc(tupleItems(e.Key), labels, sameLabel) }) {
		b.failf(key, "the key %s is written twice", b.source(key))
	}
	if slices.ContainsFunc(labels, func(label ast.Expr) bool { return !isWildcard(label) }) {
		b.fail(b.errorf(key, "the key %s can never match, since the keys before it cover it", b.source(key)).
			WithHint("the first match wins, so write the keys with _ last"))
	}
}

func isWildcard(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && name.Name == "_"
}
