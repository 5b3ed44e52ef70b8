// GeNIe's XDSL.

package formats

import (
	"slices"
	"strconv"

	"sdc/internal/source"
)

func readXDSL(file *source.File) *Network {
	root, b := parseXML(file, "smile"), newBuilder(file)
	b.Name = root.attribute("id").text
	nodes := root.one("nodes").children
	for _, node := range nodes {
		id := node.attribute("id")
		if node.name != "cpt" && node.name != "deterministic" && node.name != "noisymax" {
			b.refuse(id, node.name)
		}
		if node.attribute("dynamic").text != "" {
			b.refuse(id, "dynamic")
		}
		var states []word
		for _, state := range node.all("state") {
			states = append(states, state.attribute("id"))
		}
		b.addLabelled(id, states)
	}
	for _, node := range nodes {
		f, size := b.channel(node.attribute("id"), node.optional("parents").words())
		at := node.tag.Span
		switch node.name {
		case "cpt":
			table := node.one("probabilities")
			f.Table, at = table.weights(size), table.tag.Span
		case "deterministic":
			f.Table = deterministicTable(b, f, size, node.one("resultingstates"))
		case "noisymax":
			f.Table = noisyMaxTable(b, f, size, node)
		}
		b.addChannel(f, size, at)
	}
	return b.bayesian()
}

func deterministicTable(b *builder, f Factor, size int, results *element) []float64 {
	width, states := b.Variables[f.Output].Size, results.words()
	if len(states) != size/width {
		failf(results.tag, "%s has %s, but needs %d", b.nameOf(f), source.Count(len(states), "resulting state"), size/width)
	}
	table := make([]float64, size)
	for r, state := range states {
		table[r*width+b.state(f.Output, state)] = 1
	}
	return table
}

// noisyMaxTable builds the table of a noisy MAX. Each parent, and the leak, draws a state of the child from
// one row of the parameters, and the child takes the first state, in its own order, that any of them drew.
func noisyMaxTable(b *builder, f Factor, size int, node *element) []float64 {
	width, written := b.Variables[f.Output].Size, node.one("parameters")
	ranks := strengthRanks(b, f, node)
	needed := (len(ranks) + 1) * width
	parameters := written.weights(needed)
	if len(parameters) != needed {
		failf(written.tag, "%s has %s, but needs %d", b.nameOf(f), source.Count(len(parameters), "parameter"), needed)
	}
	if bad := normaliseRows(parameters, width); bad >= 0 {
		failf(written.tag, "row %d of the parameters of %s sums to %.6g, not 1", bad+1, b.nameOf(f), sum(parameters[bad*width:][:width]))
	}
	table := parameters[len(ranks)*width:] // the leak
	for _, parent := range f.Inputs {
		states := b.Variables[parent].Size
		if weakest := slices.Max(ranks[:states]); sum(parameters[weakest*width:][:width-1]) != 0 {
			failf(written.tag, "the weakest state of %s must leave %s in its last state", shown(b.Variables[parent].Name), b.nameOf(f))
		}
		grown := make([]float64, 0, min(len(table)*states, size))
		for row := range slices.Chunk(table, width) {
			for _, rank := range ranks[:states] {
				grown = appendFirstOf(grown, row, parameters[rank*width:][:width])
			}
		}
		table, ranks = grown, ranks[states:]
	}
	return table
}

// strengthRanks returns the row of the parameters for each state of each parent. The file lists each parent's
// states from the strongest down, and has their rows in that order.
func strengthRanks(b *builder, f Factor, node *element) (ranks []int) {
	strengths := node.optional("strengths").words()
	for _, parent := range f.Inputs {
		first, states := len(ranks), b.Variables[parent].Size
		ranks = append(ranks, slices.Repeat([]int{-1}, states)...)
		for rank := first; rank < min(len(ranks), len(strengths)); rank++ {
			if state, err := strconv.Atoi(strengths[rank].text); err == nil && state >= 0 && state < states {
				ranks[first+state] = rank
			}
		}
	}
	if len(strengths) != len(ranks) || slices.Contains(ranks, -1) {
		failf(node.tag, "the strengths of %s must give each position of each parent once", b.nameOf(f))
	}
	return ranks
}

// appendFirstOf appends the distribution of the lesser of two independent positions. It subtracts nothing,
// so that zeros and tiny entries stay exact.
func appendFirstOf(table, p, q []float64) []float64 {
	start := len(table)
	table = append(table, p...)
	var pLater, qLater float64
	for i := len(p) - 1; i >= 0; i-- {
		table[start+i] = p[i]*(q[i]+qLater) + q[i]*pLater
		pLater, qLater = pLater+p[i], qLater+q[i]
	}
	return table
}
