// The open DAG that a DOT file has described.

package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func (r *dotReader) openDAG() *Network {
	inputs, _ := r.marked(func(a dotAttributes) word { return a.input })
	outputs, anyMark := r.marked(func(a dotAttributes) word { return a.output })
	isInput := make([]bool, len(r.nodes))
	for _, v := range inputs {
		if isInput[v] = true; len(r.nodes[v].parents) > 0 {
			failf(r.file.At(r.nodes[v].edge), "%s is an input, and so cannot have a parent", shown(r.b.Variables[v].Name))
		}
	}
	lastChild := slices.Repeat([]int{-1}, len(r.nodes))
	for v, node := range r.nodes {
		f := Factor{Output: v, Channel: true}
		for _, parent := range node.parents {
			if lastChild[parent] != v { // an edge may be drawn twice
				f.Inputs, lastChild[parent] = append(f.Inputs, parent), v
			}
		}
		if !isInput[v] {
			r.b.addFactor(f, node.edge)
		}
	}
	var hidden []int
	if r.isDagitty {
		hidden, _ = r.marked(func(a dotAttributes) word { return a.latent })
		if selected, _ := r.marked(func(a dotAttributes) word { return a.selected }); selected != nil {
			r.b.noticef("the selection on %s is not applied", listed(r.b.names(selected)))
		}
	}
	n := r.b.network()
	if n.Inputs = inputs; anyMark {
		n.Outputs = outputs
	}
	n.Outputs = slices.DeleteFunc(n.Outputs, func(v int) bool {
		_, isHidden := slices.BinarySearch(hidden, v)
		return isHidden
	})
	return n
}

// marked returns the nodes whose mark is true or a number, in the order of the numbers and then of the file.
func (r *dotReader) marked(markOf func(dotAttributes) word) (nodes []int, anyMark bool) {
	ranks := make([]int, len(r.nodes))
	for v, node := range r.nodes {
		mark := markOf(node.dotAttributes)
		anyMark = anyMark || mark.text != ""
		switch rank, err := strconv.Atoi(mark.text); {
		case err == nil && rank > 0:
			nodes, ranks[v] = append(nodes, v), rank
		case strings.EqualFold(mark.text, "true"):
			nodes, ranks[v] = append(nodes, v), noLimit
		case mark.text != "" && !strings.EqualFold(mark.text, "false"):
			failf(r.file.At(mark.Span), "expected true, false or a position from 1, but found %s", shown(mark.text))
		}
	}
	slices.SortStableFunc(nodes, func(u, v int) int { return cmp.Compare(ranks[u], ranks[v]) })
	return nodes, anyMark
}
