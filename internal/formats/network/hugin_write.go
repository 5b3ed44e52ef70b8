// Writing Hugin's NET language.

package network

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
)

type huginWriter struct {
	*bufio.Writer
	*Network
	escaper *strings.Replacer
	taken   nameSet
	nodes   []string // the name of each variable's node
}

func writeHugin(to *bufio.Writer, n *Network) error {
	channels, err := n.chanceTables()
	if err != nil {
		return err
	}
	if err := n.checkNames(isText); err != nil {
		return err
	}
	w := &huginWriter{Writer: to, Network: n, taken: namesTaken(n)}
	w.escaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", "")
	fmt.Fprintf(w, "net\n{\n  name = %s;\n}\n", w.quote(n.title()))
	for i, v := range n.Variables {
		kind := "node"
		if slices.Contains(n.Inputs, i) {
			kind = "decision"
		}
		w.nodes = append(w.nodes, w.declare(kind, v.Name))
		fmt.Fprintf(w, "  states = (%s);\n}\n", strings.Join(spelt(v.labels(), w.quote), " "))
	}
	var utilities []string
	for _, u := range n.Utilities {
		utilities = append(utilities, w.declare("utility", u.Name))
		w.WriteString("}\n")
	}
	for _, f := range channels {
		w.potential(w.nodes[f.Output], f.Inputs, f.Inputs, f.Table)
	}
	for _, d := range n.Decisions {
		w.potential(w.nodes[d.Variable], d.Parents, nil, nil)
	}
	for i, u := range n.Utilities {
		w.potential(utilities[i], u.Inputs, u.Inputs[:max(len(u.Inputs)-1, 0)], u.Table)
	}
	return nil
}

func (w *huginWriter) quote(text string) string { return `"` + w.escaper.Replace(text) + `"` }

// declare starts a node, and returns its name. That must be a C identifier, so the true name may go in an attribute.
func (w *huginWriter) declare(kind, name string) string {
	reserved := strings.Fields("net node potential class discrete continuous decision utility function instance temporal data states")
	node := cIdentifier(name)
	if node != name || slices.Contains(reserved, name) {
		node = w.taken.fresh(node)
	}
	fmt.Fprintf(w, "\n%s %s\n{\n  label = %s;\n", kind, node, w.quote(name))
	if node != name {
		fmt.Fprintf(w, "  %s = %s;\n", trueName, w.quote(name))
	}
	return node
}

// potential writes a table, if there is one, with a row for each value of some variables.
func (w *huginWriter) potential(node string, parents, rowVariables []int, table []float64) {
	w.WriteString("\npotential (" + node)
	for i, parent := range parents {
		if i == 0 {
			w.WriteString(" |")
		}
		w.WriteString(" " + w.nodes[parent])
	}
	if w.WriteString(")\n{\n"); table == nil {
		w.WriteString("}\n")
		return
	}
	w.WriteString("  data =")
	for positions, row := range w.rows(rowVariables, table) {
		opening, closing := 0, 0
		for opening < len(positions) && positions[len(positions)-1-opening] == 0 {
			opening++
		}
		for last := len(positions) - 1; closing <= last && positions[last-closing] == w.Variables[rowVariables[last-closing]].Size-1; {
			closing++
		}
		w.WriteString("\n    " + strings.Repeat(" ", len(positions)-opening) + strings.Repeat("(", opening+1))
		w.Write(append(appendFloats(w.AvailableBuffer(), row, " "), strings.Repeat(")", closing+1)...))
	}
	w.WriteString(";\n}\n")
}
