package script

// This file reads what the variables of its loops were in each round of a record.

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// eachRound yields the indices of the loops around each round, and their values, which are good until the next.
func eachRound(record *typed.Record, lists []*tensor.Table) iter.Seq2[[]*typed.Index, []tensor.Number] {
	return func(yield func([]*typed.Index, []tensor.Number) bool) {
		var values []tensor.Number
		for _, list := range lists {
			for i := 0; i < list.Len(); i += 1 + len(values) {
				nest := record.Nests[int(list.At(i).Float())]
				values = values[:0]
				for k := range nest {
					values = append(values, list.At(i+1+k))
				}
				if !yield(nest, values) {
					return
				}
			}
		}
	}
}

// roundLabels returns the label of each round, such as 3 or 2,0.5.
func roundLabels(record *typed.Record, lists []*tensor.Table) (labels []string) {
	var parts []string
	for nest, values := range eachRound(record, lists) {
		parts = parts[:0]
		for k, index := range nest {
			parts = append(parts, index.Show(values[k]))
		}
		labels = append(labels, strings.Join(parts, ","))
	}
	return labels
}

// loopVariables returns those that every round had, outermost first. One that ran over no wire gets its values, in order, as a wire.
func loopVariables(record *typed.Record, lists []*tensor.Table) (loops []*diagram.LoopVariable) {
	var first []*typed.Index
	had, rounds := map[string][]tensor.Number{}, 0
	for nest, values := range eachRound(record, lists) {
		if rounds++; first == nil {
			first = nest
		}
		for k, index := range slices.Backward(nest) { // of two with one name, the inner hides the outer
			if w := record.Variables[index.Name]; len(had[index.Name]) == rounds-1 && (len(index.Over) != 1 || index.Over[0] == w) {
				had[index.Name] = append(had[index.Name], values[k])
			}
		}
	}
	for _, index := range first {
		if values := had[index.Name]; len(values) == rounds && index.Name != "round" && index.Name != "_" {
			delete(had, index.Name)
			loops = append(loops, loopVariable(index, record.Variables[index.Name], values))
		}
	}
	return loops
}

func loopVariable(index *typed.Index, w *diagram.Wire, values []tensor.Number) *diagram.LoopVariable {
	loop := &diagram.LoopVariable{Name: index.Name, Wire: w, Positions: make([]int, len(values))}
	positions := map[tensor.Number]int{}
	for _, value := range values {
		positions[value] = int(value.Float())
	}
	if len(index.Over) != 1 {
		w.Size, w.Labels = len(positions), nil
		for position, value := range slices.SortedFunc(maps.Keys(positions), tensor.Number.Cmp) {
			positions[value], w.Labels = position, append(w.Labels, index.Show(value))
		}
	}
	for round, value := range values {
		loop.Positions[round] = positions[value]
	}
	return loop
}
