// GeNIe's XDSL.

package network

import (
	"slices"
	"strconv"
	"strings"

	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

func readXDSL(file *source.File) *Network {
	root, b := parseXML(file, "smile"), newBuilder(file)
	b.Name = root.attribute("id").Text
	nodes := root.one("nodes").children
	for _, node := range nodes {
		declareXDSL(b, node)
	}
	byAgrum, reordered := isByAgrum(root), false
	for _, node := range nodes {
		id, parents := node.attribute("id"), node.optional("parents").words()
		switch node.name {
		case "cpt":
			f, size := b.channel(id, parents)
			table := node.one("probabilities")
			f.Table = table.weights(size)
			b.checkSize(f, size, table.tag.Span)
			reordered = byAgrum && b.fromAgrum(&f) || reordered
			b.addChannel(f, size, table.tag.Span)
		case "deterministic":
			f, size := b.channel(id, parents)
			results := node.one("resultingstates")
			f.Table = b.deterministic(f, size, results.words(), results.tag.Span, func(result textio.Word) int { return b.state(f.Output, result) })
			b.addFactor(f, id.Span)
		case "noisymax":
			f := Factor{Output: b.variable(id), Inputs: b.variables(parents), Channel: true}
			b.checkScope(f.scope(), id.Span)
			f.Chain = noisyMax(b, f, node)
			b.addFactor(f, id.Span)
		case "decision":
			b.inform(id, parents)
		case "utility":
			b.setUtility(id, parents, node.one("utilities").numbers(), id.Span)
		}
	}
	if reordered {
		b.noticef(agrumsOrder)
	}
	weighUtilities(b, nodes)
	return b.bayesian()
}

func declareXDSL(b *builder, node *element) {
	id := node.attribute("id")
	if node.attribute("dynamic").Text != "" {
		b.refuse(id, "dynamic")
	}
	var states []textio.Word
	for _, state := range node.all("state") {
		states = append(states, state.attribute("id"))
	}
	switch node.name {
	case "cpt", "deterministic", "noisymax":
		b.addLabelled(id, states)
	case "decision":
		b.addDecision(id, states)
	case "utility":
		b.addUtility(id)
	case "mau":
	default:
		b.refuse(id, node.name)
	}
}

// isByAgrum goes by the program that saved the file last, or else by the comment at its top.
func isByAgrum(root *element) bool {
	for _, extensions := range root.all("extensions") {
		for _, genie := range extensions.all("genie") {
			if app := genie.attribute("app").Text; app != "" {
				return strings.Contains(strings.ToLower(app), "agrum")
			}
		}
	}
	return strings.Contains(root.tag.File.Text[:root.tag.Start], "created by pyAgrum")
}

// weighUtilities applies the mau nodes, each a weighted sum of utilities and of mau nodes above it in the file.
// What no mau node reads has the weight 1.
func weighUtilities(b *builder, nodes []*element) {
	weights, done := map[string]float64{}, map[string]bool{}
	isMau := map[string]bool{}
	for _, node := range nodes {
		isMau[node.attribute("id").Text] = isMau[node.attribute("id").Text] || node.name == "mau"
	}
	for _, node := range slices.Backward(nodes) {
		if node.name != "mau" {
			continue
		}
		id, parents := node.attribute("id"), node.optional("parents").words()
		own, isRead := weights[id.Text]
		if done[id.Text] = true; !isRead {
			own = 1
		}
		var given []float64
		if written := node.optional("weights"); written != nil {
			given = written.numbers()
		}
		if len(given) != len(parents) || node.optional("expressions") != nil {
			textio.Failf(node.tag, "%s must have one weight for each parent, and no expression", textio.Shown(id.Text))
		}
		for i, parent := range parents {
			if !b.isUtility(parent) && (!isMau[parent.Text] || done[parent.Text]) {
				textio.Failf(node.tag, "%s adds up %s, which is neither a utility nor a mau node above it", textio.Shown(id.Text), textio.Shown(parent.Text))
			}
			weights[parent.Text] += own * given[i]
		}
	}
	for _, u := range b.Utilities {
		if weight, ok := weights[u.Name]; ok {
			for i := range u.Table {
				if u.Table[i] *= weight; u.Table[i]-u.Table[i] != 0 {
					textio.Failf(b.file.At(b.utilities[u.Name].name), "with its weight, the utility %s is outside the range of float64", textio.Shown(u.Name))
				}
			}
		}
	}
}

// noisyMax returns the chain of a noisy MAX. Each parent, and the leak, draws a state of the child from
// one row of the parameters, and the child takes the first state, in its own order, that any of them drew.
func noisyMax(b *builder, f Factor, node *element) [][]float64 {
	width, written := b.Variables[f.Output].Size, node.one("parameters")
	ranks := strengthRanks(b, f, node)
	needed := (len(ranks) + 1) * width
	b.spend(float64(needed)*float64(width), node.tag.Span)
	parameters := written.weights(needed)
	if len(parameters) != needed {
		textio.Failf(written.tag, "%s has %s, but needs %d", b.nameOf(f), source.Count(len(parameters), "parameter"), needed)
	}
	if bad := dense.NormaliseRows(parameters, width); bad >= 0 {
		textio.Failf(written.tag, "row %d of the parameters of %s sums to %.6g, not 1", bad+1, b.nameOf(f), dense.Sum(parameters[bad*width:][:width]))
	}
	chain := [][]float64{parameters[len(ranks)*width:]} // the leak
	for _, parent := range f.Inputs {
		states := b.Variables[parent].Size
		if weakest := slices.Max(ranks[:states]); dense.Sum(parameters[weakest*width:][:width-1]) != 0 {
			textio.Failf(written.tag, "the weakest state of %s must leave %s in its last state", textio.Shown(b.Variables[parent].Name), b.nameOf(f))
		}
		link := make([]float64, width*states*width)
		for soFar := range width {
			for state, rank := range ranks[:states] {
				for drawn, p := range parameters[rank*width:][:width] {
					link[(soFar*states+state)*width+min(soFar, drawn)] += p
				}
			}
		}
		chain, ranks = append(chain, link), ranks[states:]
	}
	return chain
}

// strengthRanks returns the row of the parameters for each state of each parent. The file lists each parent's
// states from the strongest down, and has their rows in that order.
func strengthRanks(b *builder, f Factor, node *element) (ranks []int) {
	strengths := node.optional("strengths").words()
	for _, parent := range f.Inputs {
		first, states := len(ranks), b.Variables[parent].Size
		ranks = append(ranks, slices.Repeat([]int{-1}, states)...)
		for rank := first; rank < min(len(ranks), len(strengths)); rank++ {
			if state, err := strconv.Atoi(strengths[rank].Text); err == nil && state >= 0 && state < states {
				ranks[first+state] = rank
			}
		}
	}
	if len(strengths) != len(ranks) || slices.Contains(ranks, -1) {
		textio.Failf(node.tag, "the strengths of %s must give each position of each parent once", b.nameOf(f))
	}
	return ranks
}
