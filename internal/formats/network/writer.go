// What the writers of networks share: what a format can hold, and walking through tables.

package network

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
)

// title returns a name for the network as a whole.
func (n *Network) title() string { return cmp.Or(strings.TrimSpace(n.Name), "unknown") }

// checkNoDecisions returns an error if n is an influence diagram.
func (n *Network) checkNoDecisions() error {
	if n.IsInfluenceDiagram() {
		return errors.New("decisions and utilities are written only as .net or .sd")
	}
	return nil
}

// checkTables returns an error unless n has all its tables, and no inputs but decisions.
func (n *Network) checkTables() error {
	if len(n.Inputs) > len(n.Decisions) {
		return fmt.Errorf("the format has no inputs, and %s is one", textio.Shown(n.Variables[n.Inputs[0]].Name))
	}
	for _, v := range n.Variables {
		if v.Size == 0 {
			return fmt.Errorf("the format needs states, and the variable %s is abstract", textio.Shown(v.Name))
		}
	}
	for _, f := range n.Factors {
		if f.Table == nil {
			return fmt.Errorf("the format needs tables, and the box on %s is abstract", textio.Listed(n.names(f.scope())))
		}
	}
	return nil
}

// directed returns the factors in the order of the variables that they set, or an error if n is no open DAG.
func (n *Network) directed() ([]Factor, error) {
	covered := make([]bool, len(n.Variables))
	for _, v := range n.Inputs {
		covered[v] = true
	}
	for _, f := range n.Factors {
		if f.Output < 0 {
			return nil, fmt.Errorf("the format holds a directed network, and the factor on (%s) has no direction",
				textio.Listed(n.names(f.Inputs)))
		}
		covered[f.Output] = true
	}
	if free := slices.Index(covered, false); free >= 0 {
		return nil, fmt.Errorf("the format holds a directed network, and nothing sets the variable %s", textio.Shown(n.Variables[free].Name))
	}
	return slices.SortedFunc(slices.Values(n.Factors), func(f, g Factor) int { return f.Output - g.Output }), nil
}

// channels returns the channel of each variable, or an error if n is no Bayesian network.
func (n *Network) channels() ([]Factor, error) {
	if err := n.checkNoDecisions(); err != nil {
		return nil, err
	}
	return n.chanceTables()
}

// chanceTables is channels for a network that may have decisions and utilities too.
func (n *Network) chanceTables() ([]Factor, error) {
	// Readers scale the rows, which must undo no more than the rounding of a file with six decimals.
	const rounding = 1e-5
	if err := n.checkTables(); err != nil {
		return nil, err
	}
	factors, err := n.directed()
	for _, f := range factors {
		width := n.Variables[f.Output].Size
		for start := 0; !f.Channel && start < len(f.Table); start += width {
			if total := dense.Sum(f.Table[start : start+width]); math.Abs(total-1) > rounding {
				return nil, fmt.Errorf("the format holds only channels, and for %s %s sums to %.6g",
					textio.Shown(n.Variables[f.Output].Name), dense.RowName(n.wires(f.Inputs...), start/width), total)
			}
		}
	}
	return factors, err
}

// checkNames returns an error for the first variable or state whose name a format cannot hold.
func (n *Network) checkNames(holds func(string) bool) error {
	for _, v := range n.Variables {
		if !isText(v.Name) || !holds(v.Name) {
			return fmt.Errorf("the format cannot hold the name of the variable %q", v.Name)
		}
		for _, state := range v.States {
			if !isText(state) || !holds(state) {
				return fmt.Errorf("the format cannot hold the name of the state %q of %s", state, textio.Shown(v.Name))
			}
		}
	}
	return nil
}

func isText(name string) bool {
	return name != "" && utf8.ValidString(name) && !strings.Contains(name, "\x00")
}

func (n *Network) names(variables []int) []string {
	names := make([]string, len(variables))
	for i, v := range variables {
		names[i] = n.Variables[v].Name
	}
	return names
}

// spelt returns each name as a format writes it.
func spelt(names []string, spell func(string) string) []string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = spell(name)
	}
	return words
}

// rows yields the positions of some variables, the last fastest, each time with the part of a table for them.
func (n *Network) rows(variables []int, table []float64) iter.Seq2[[]int, []float64] {
	return func(yield func([]int, []float64) bool) {
		positions := make([]int, len(variables))
		for row := range slices.Chunk(table, len(table)/int(n.wires(variables...).Entries())) {
			if !yield(positions, row) {
				return
			}
			for axis, v := range slices.Backward(variables) {
				if positions[axis]++; positions[axis] < n.Variables[v].Size {
					break
				}
				positions[axis] = 0
			}
		}
	}
}

// appendLabels appends the label at each of the positions of some variables, with commas.
func appendLabels(buf []byte, labels [][]string, variables, positions []int) []byte {
	for axis, v := range variables {
		if axis > 0 {
			buf = append(buf, ", "...)
		}
		buf = append(buf, labels[v][positions[axis]]...)
	}
	return buf
}

// appendFloats appends numbers with as many digits as read back exactly.
func appendFloats(buf []byte, numbers []float64, separator string) []byte {
	for i, x := range numbers {
		if i > 0 {
			buf = append(buf, separator...)
		}
		buf = strconv.AppendFloat(buf, x, 'g', -1, 64)
	}
	return buf
}

// A nameSet hands out names that differ from all others. It counts how often each was asked for.
type nameSet map[string]int

func namesTaken(n *Network) nameSet {
	taken := nameSet{}
	for _, v := range n.Variables {
		taken[v.Name] = 1
	}
	for _, u := range n.Utilities {
		taken[u.Name] = 1
	}
	return taken
}

// fresh takes a name, with a number after it if it is taken already.
func (taken nameSet) fresh(name string) string {
	candidate := name
	for taken[candidate] > 0 {
		taken[name]++
		candidate = name + "_" + strconv.Itoa(taken[name])
	}
	taken[candidate] = 1
	return candidate
}

// cIdentifier returns a name with only ASCII letters, digits and _, and no digit first.
func cIdentifier(name string) string {
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, name)
	if textio.IsDigit(name[0]) {
		return "n_" + name
	}
	return name
}
