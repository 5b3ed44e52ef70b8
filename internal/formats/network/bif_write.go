// Writing BIF.

package network

import (
	"bufio"
	"fmt"
	"strings"

	"sdc/internal/formats/internal/textio"
)

func writeBIF(w *bufio.Writer, n *Network) error {
	channels, err := n.channels()
	if err != nil {
		return err
	}
	if err := n.checkNames(func(name string) bool { return !strings.ContainsAny(name, "\"\r\n") }); err != nil {
		return err
	}
	title := n.title()
	if title != cIdentifier(title) {
		title = `"` + strings.Join(strings.Fields(strings.ReplaceAll(title, `"`, "'")), " ") + `"`
	}
	fmt.Fprintf(w, "network %s {\n}\n", title)
	states := make([][]string, len(n.Variables))
	for i, v := range n.Variables {
		states[i] = spelt(v.labels(), bifWord)
		fmt.Fprintf(w, "variable %s {\n  type discrete [ %d ] { %s };\n}\n", bifWord(v.Name), v.Size, strings.Join(states[i], ", "))
	}
	for _, f := range channels {
		child := n.Variables[f.Output]
		if len(f.Inputs) == 0 {
			fmt.Fprintf(w, "probability ( %s ) {\n  table %s;\n}\n", bifWord(child.Name), appendFloats(nil, f.Table, ", "))
			continue
		}
		fmt.Fprintf(w, "probability ( %s | %s ) {\n", bifWord(child.Name), strings.Join(spelt(n.names(f.Inputs), bifWord), ", "))
		for positions, row := range n.rows(f.Inputs, f.Table) {
			line := appendLabels(append(w.AvailableBuffer(), "  ("...), states, f.Inputs, positions)
			w.Write(append(appendFloats(append(line, ") "...), row, ", "), ";\n"...))
		}
		w.WriteString("}\n")
	}
	return nil
}

// bifWord quotes a name only if it must, since few programs read quotes everywhere.
func bifWord(name string) string {
	if strings.ContainsAny(name, "{}()[];|, \t\f\v\x1a"+textio.NoBreakSpace) || strings.Contains(name, "//") || strings.Contains(name, "/*") {
		return `"` + name + `"`
	}
	return name
}
