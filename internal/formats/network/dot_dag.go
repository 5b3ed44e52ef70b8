// The open DAG that a DOT file has described.

package network

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sdc/internal/formats/internal/textio"
)

func (r *dotReader) openDAG() *Network {
	inputs, _ := r.marked(func(a dotAttributes) textio.Word { return a.input })
	outputs, anyMark := r.marked(func(a dotAttributes) textio.Word { return a.output })
	isInput := make([]bool, len(r.nodes))
	for _, v := range inputs {
		if isInput[v] = true; len(r.nodes[v].parents) > 0 {
			textio.Failf(r.File.At(r.nodes[v].edge), "%s is an input, and so cannot have a parent", textio.Shown(r.b.Variables[v].Name))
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
		hidden, _ = r.marked(func(a dotAttributes) textio.Word { return a.latent })
		if selected, _ := r.marked(func(a dotAttributes) textio.Word { return a.selected }); selected != nil {
			r.b.noticef("the selection on %s is not applied", textio.Listed(r.b.names(selected)))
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
func (r *dotReader) marked(markOf func(dotAttributes) textio.Word) (nodes []int, anyMark bool) {
	ranks := make([]int, len(r.nodes))
	for v, node := range r.nodes {
		mark := markOf(node.dotAttributes)
		anyMark = anyMark || mark.Text != ""
		switch rank, err := strconv.Atoi(mark.Text); {
		case err == nil && rank > 0:
			nodes, ranks[v] = append(nodes, v), rank
		case strings.EqualFold(mark.Text, "true"):
			nodes, ranks[v] = append(nodes, v), textio.NoLimit
		case mark.Text != "" && !strings.EqualFold(mark.Text, "false"):
			textio.Failf(r.File.At(mark.Span), "expected true, false or a position from 1, but found %s", textio.Shown(mark.Text))
		}
	}
	slices.SortStableFunc(nodes, func(u, v int) int { return cmp.Compare(ranks[u], ranks[v]) })
	return nodes, anyMark
}
