// Writing the open DAG of a network as DOT.

package network

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sdc/internal/formats/internal/textio"
)

func writeDOT(w *bufio.Writer, n *Network) error {
	factors, err := n.directed()
	if err != nil {
		return err
	}
	for _, v := range n.Variables {
		if !dotHolds(v.Name) {
			return fmt.Errorf("the format cannot hold the name of the variable %q", v.Name)
		}
	}
	attributes := make([][]string, len(n.Variables))
	if err := n.mark(attributes, n.Inputs, "input", "shape=invhouse"); err != nil {
		return err
	}
	switch {
	case len(n.Outputs) == 0 && len(n.Variables) > 0:
		attributes[0] = append(attributes[0], "output=false")
	case len(n.Outputs) != len(n.Variables) || !slices.IsSorted(n.Outputs) || len(slices.Compact(slices.Clone(n.Outputs))) < len(n.Outputs):
		// The paper circles the outputs.
		if err := n.mark(attributes, n.Outputs, "output", "peripheries=2"); err != nil {
			return err
		}
	}
	title := n.title()
	if !dotHolds(title) {
		title = "unknown"
	}
	fmt.Fprintf(w, "digraph %s {\n", dotID(title))
	for i, v := range n.Variables {
		if w.WriteString("  " + dotID(v.Name)); attributes[i] != nil {
			w.WriteString(" [" + strings.Join(attributes[i], ", ") + "]")
		}
		w.WriteString(";\n")
	}
	for _, f := range factors {
		for _, parent := range f.Inputs {
			fmt.Fprintf(w, "  %s -> %s;\n", dotID(n.Variables[parent].Name), dotID(n.Variables[f.Output].Name))
		}
	}
	w.WriteString("}\n")
	return nil
}

// mark gives one side of the boundary its attribute and its look. Only a side that is out of order is numbered.
func (n *Network) mark(attributes [][]string, side []int, name, look string) error {
	inOrder := slices.IsSorted(side)
	for i, v := range side {
		if slices.Contains(attributes[v], look) {
			return fmt.Errorf("an open DAG cannot have %s as an %s twice", textio.Shown(n.Variables[v].Name), name)
		}
		value := "true"
		if !inOrder {
			value = strconv.Itoa(i + 1)
		}
		attributes[v] = append(attributes[v], name+"="+value, look)
	}
	return nil
}

// dotHolds reports whether DOT can quote a name. It has no way to escape a backslash.
func dotHolds(name string) bool {
	unpaired := strings.ReplaceAll(name, `\\`, "") + `"`
	return isText(name) && !strings.Contains(unpaired, `\"`) && !strings.Contains(unpaired, "\\\n") && !strings.Contains(unpaired, "\\\r")
}

func dotID(name string) string {
	keywords := []string{"node", "edge", "graph", "digraph", "subgraph", "strict"}
	if name == cIdentifier(name) && !slices.Contains(keywords, strings.ToLower(name)) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `\"`) + `"`
}
