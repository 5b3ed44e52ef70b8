package unparse

// This file writes a table: a small one as nested lists, and a large one by label wherever that is shorter.

import (
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/source"
)

type tableWriter struct {
	axes   diagram.Type
	values Values
	small  bool
}

func newTableWriter(b *diagram.Box, values Values, entries int) tableWriter {
	const mostSmall = 64
	return tableWriter{slices.Concat(b.In, b.Out), values, entries <= mostSmall}
}

// text writes the entries that lie along the axes from one on.
func (t tableWriter) text(axis int, entries []float64) string {
	if axis == len(t.axes) {
		return numberText(entries[0])
	}
	// Among very many axes, those with one value share a key with the next, and so do not nest.
	first := axis
	for len(t.axes) > deepest && axis < len(t.axes)-1 && t.values.Size(t.axes[axis]) == 1 {
		axis++
	}
	var items []string
	for part := range slices.Chunk(entries, len(entries)/t.values.Size(t.axes[axis])) {
		items = append(items, t.text(axis+1, part))
	}
	if axis > first {
		return byLabel(t.axes[axis], items, "("+strings.Repeat("_, ", axis-first), ")")
	}
	list := "[" + strings.Join(items, ", ") + "]"
	if !t.small {
		if labelled := byLabel(t.axes[axis], items, "", ""); len(labelled) < len(list) {
			return labelled
		}
	}
	return list
}

// byLabel writes the items along w, with _ for the commonest. Each key stands between two texts.
func byLabel(w *diagram.Wire, items []string, before, after string) string {
	usual, counts := "", map[string]int{}
	for _, item := range items {
		if counts[item]++; counts[item] > counts[usual] {
			usual = item
		}
	}
	var entries []string
	for i, item := range items {
		if item == usual {
			continue
		}
		label := w.Label(i)
		if w.Labels != nil {
			label = source.Quote(label)
		}
		entries = append(entries, before+label+after+": "+item)
	}
	return "{" + strings.Join(append(entries, before+"_"+after+": "+usual), ", ") + "}"
}
