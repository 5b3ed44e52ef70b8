// The decisions and utilities of an influence diagram, as a file declares them.

package network

import (
	"fmt"
	"slices"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// A Decision is a variable that someone chooses, knowing the values of its parents.
type Decision struct {
	Variable int
	Parents  []int
}

// A Utility is a table of gains, of either sign, with the last input fastest. Those of a network add up.
type Utility struct {
	Name   string
	Inputs []int
	Table  []float64
}

// IsInfluenceDiagram reports whether n has a decision or a utility.
func (n *Network) IsInfluenceDiagram() bool { return len(n.Decisions)+len(n.Utilities) > 0 }

// UtilityScope returns the variables of the total utility: the decisions, and then the others that it reads.
func (n *Network) UtilityScope() []int {
	var read []int
	for _, u := range n.Utilities {
		read = append(read, u.Inputs...)
	}
	slices.Sort(read)
	return slices.Concat(n.Inputs, slices.DeleteFunc(slices.Compact(read), func(v int) bool { return slices.Contains(n.Inputs, v) }))
}

// addDecision declares a decision with its options.
func (b *builder) addDecision(name textio.Word, options []textio.Word) {
	b.addLabelled(name, options)
	b.markDecision()
}

// markDecision makes a decision of the variable that was declared last.
func (b *builder) markDecision() { b.declared[len(b.declared)-1].isDecision = true }

func (b *builder) isDecision(name textio.Word) bool {
	v, ok := b.byName[name.Text]
	return ok && b.declared[v].isDecision
}

// inform gives a decision its parents. Until the network is complete it is a factor without a table, so that cycles are found.
func (b *builder) inform(decision textio.Word, parents []textio.Word) {
	f := Factor{Inputs: b.variables(parents), Output: b.variable(decision)}
	b.checkScope(f.scope(), decision.Span)
	b.addFactor(f, decision.Span)
}

// addUtility declares a utility, whose table comes later.
func (b *builder) addUtility(name textio.Word) {
	b.checkUnused(name)
	b.utilities[name.Text] = utilityDeclaration{len(b.Utilities), name.Span}
	b.Utilities = append(b.Utilities, Utility{Name: name.Text})
}

type utilityDeclaration struct {
	index int
	name  source.Span
}

func (b *builder) isUtility(name textio.Word) bool {
	_, ok := b.utilities[name.Text]
	return ok
}

// setUtility gives a utility its table.
func (b *builder) setUtility(name textio.Word, parents []textio.Word, table []float64, at source.Span) {
	u := &b.Utilities[b.utilities[name.Text].index]
	if u.Table != nil {
		textio.Failf(b.file.At(at), "the utility %s already has a table", textio.Shown(u.Name))
	}
	u.Inputs, u.Table = b.variables(parents), table
	if size := b.reserve(Factor{Inputs: u.Inputs, Output: -1}, at); len(table) != size {
		textio.Failf(b.file.At(at), "the utility %s has %s, but needs %d", textio.Shown(u.Name), source.Count(len(table), "number"), size)
	}
}

// separateDecisions takes the decisions out of the factors of n, and makes them its inputs. Each comes after those
// that it depends on, and otherwise in the order of the file.
func (b *builder) separateDecisions(n *Network) {
	children, waiting := make([][]int, len(n.Variables)), make([]int, len(n.Variables))
	var chances, decisions []int // whose parents are all placed
	release := func(v int) {
		if b.declared[v].isDecision {
			place, _ := slices.BinarySearch(decisions, v)
			decisions = slices.Insert(decisions, place, v)
		} else {
			chances = append(chances, v)
		}
	}
	for _, f := range n.Factors {
		for _, parent := range f.Inputs {
			children[parent] = append(children[parent], f.Output)
		}
		if waiting[f.Output] = len(f.Inputs); len(f.Inputs) == 0 {
			release(f.Output)
		}
	}
	var open []string
	for len(chances)+len(decisions) > 0 {
		var v int
		if len(chances) > 0 {
			v, chances = chances[0], chances[1:]
		} else {
			if len(decisions) > 1 && open == nil {
				open = n.names(decisions[:2])
			}
			v, decisions = decisions[0], decisions[1:]
			n.Inputs, n.Decisions = append(n.Inputs, v), append(n.Decisions, Decision{v, b.Factors[b.declared[v].factor].Inputs})
		}
		for _, child := range children[v] {
			if waiting[child]--; waiting[child] == 0 {
				release(child)
			}
		}
	}
	if open != nil {
		n.Notices = append(n.Notices, fmt.Sprintf("%s: no arcs settle whether %s or %s is decided first, so the file's order holds",
			b.file.Name, textio.Shown(open[0]), textio.Shown(open[1])))
	}
	n.Factors = slices.DeleteFunc(n.Factors, func(f Factor) bool { return b.declared[f.Output].isDecision })
}
