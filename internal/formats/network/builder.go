// Putting a network together from a file, with the checks that every format needs.

package network

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// A builder holds a network as it is read, and where its parts were written.
type builder struct {
	Network
	file      *source.File
	byName    map[string]int
	declared  []declaration // for each variable
	utilities map[string]utilityDeclaration
	entries   int // in all tables
}

type declaration struct {
	name, table source.Span
	factor      int // the one that sets the variable, or -1
	states      textio.StateList
	isDecision  bool
}

func newBuilder(file *source.File) *builder {
	return &builder{file: file, byName: map[string]int{}, utilities: map[string]utilityDeclaration{}}
}

// noticef notes where the file is not read to the letter of its format.
func (b *builder) noticef(format string, args ...any) {
	b.Notices = append(b.Notices, b.file.Name+": "+fmt.Sprintf(format, args...))
}

// noticeFindings notes that the file has evidence on some variables.
func (b *builder) noticeFindings(names []string) {
	if len(names) > 0 {
		b.noticef("the evidence that is saved in the file is not applied; it is on %s", textio.Listed(names))
	}
}

func (b *builder) checkUnused(name textio.Word) {
	textio.CheckSpelling(b.file, name)
	if first, taken := b.byName[name.Text]; taken {
		textio.Failf(b.file.At(name.Span), "the variable %s is already declared on line %d",
			textio.Shown(name.Text), b.file.LineOf(b.declared[first].name.Start))
	}
	if first, taken := b.utilities[name.Text]; taken {
		textio.Failf(b.file.At(name.Span), "the utility %s is already declared on line %d", textio.Shown(name.Text), b.file.LineOf(first.name.Start))
	}
}

// add declares a variable, and returns its index.
func (b *builder) add(name textio.Word, size int) int {
	b.checkUnused(name)
	b.byName[name.Text] = len(b.Variables)
	b.Variables = append(b.Variables, Variable{Name: name.Text, Size: size})
	b.declared = append(b.declared, declaration{name: name.Span, factor: -1})
	return len(b.Variables) - 1
}

// addLabelled declares a variable with its states.
func (b *builder) addLabelled(name textio.Word, states []textio.Word) {
	v := b.add(name, len(states))
	b.declared[v].states = textio.ListStates(b.file, name, states)
	b.Variables[v].States = b.declared[v].states.Names
}

// refuse fails at a node of a kind that cannot be read.
func (b *builder) refuse(name textio.Word, kind string) {
	textio.Failf(b.file.At(name.Span), "%s is a node of the kind %s, and only discrete chance, decision and utility nodes can be read", textio.Shown(name.Text), textio.Shown(kind))
}

func (b *builder) variable(name textio.Word) int {
	v, ok := b.byName[name.Text]
	if !ok && b.isUtility(name) {
		textio.Failf(b.file.At(name.Span), "%s is a utility, and so cannot be a parent", textio.Shown(name.Text))
	}
	if !ok {
		source.Fail(b.file.At(name.Span).Errorf("there is no variable %s", textio.Shown(name.Text)).
			WithHint(source.Suggest(name.Text, maps.Keys(b.byName))))
	}
	return v
}

func (b *builder) variables(names []textio.Word) []int {
	indices := make([]int, len(names))
	for i, name := range names {
		indices[i] = b.variable(name)
	}
	return indices
}

// intervals returns a state for each two neighbouring bounds.
func intervals(bounds []textio.Word, between string) []textio.Word {
	states := make([]textio.Word, len(bounds)-1)
	for i := range states {
		states[i] = textio.Word{Text: bounds[i].Text + between + bounds[i+1].Text, Span: bounds[i].Span}
	}
	return states
}

func (b *builder) state(v int, label textio.Word) int {
	position, ok := b.declared[v].states.Find(label.Text)
	if !ok {
		source.Fail(b.file.At(label.Span).Errorf("%s is not a state of %s", textio.Shown(label.Text), textio.Shown(b.Variables[v].Name)).
			WithHint(source.Choices(label.Text, b.Variables[v].States, "its states")))
	}
	return position
}

func (b *builder) addFactor(f Factor, at source.Span) {
	if f.Output >= 0 {
		d := &b.declared[f.Output]
		if d.factor >= 0 {
			textio.Failf(b.file.At(at), "%s already has a table on line %d", b.nameOf(f), b.file.LineOf(d.table.Start))
		}
		d.factor, d.table = len(b.Factors), at
	}
	b.Factors = append(b.Factors, f)
}

// bayesian returns the network, in which everything but a decision must have a table.
func (b *builder) bayesian() *Network {
	hasDecisions := false
	for v, d := range b.declared {
		switch hasDecisions = hasDecisions || d.isDecision; {
		case d.factor >= 0:
		case d.isDecision:
			b.addFactor(Factor{Output: v}, d.name)
		default:
			textio.Failf(b.file.At(d.name), "the variable %s has no table", textio.Shown(b.Variables[v].Name))
		}
	}
	for _, u := range b.Utilities {
		if u.Table == nil {
			textio.Failf(b.file.At(b.utilities[u.Name].name), "the utility %s has no table", textio.Shown(u.Name))
		}
	}
	n := b.network()
	if hasDecisions {
		b.separateDecisions(n)
	}
	return n
}

// network returns the network, with its factors in order and every variable an output.
func (b *builder) network() *Network {
	if len(b.Variables) == 0 {
		textio.Failf(b.file.At(source.Span{}), "the file has no variables")
	}
	n := b.Network
	var cycle []int
	if n.Factors, cycle = parentsFirst(b.Factors, func(v int) int { return b.declared[v].factor }); cycle != nil {
		b.failCycle(cycle)
	}
	n.Outputs = make([]int, len(n.Variables))
	for v := range n.Outputs {
		n.Outputs[v] = v
	}
	return &n
}

// parentsFirst orders the factors by depth-first search, so a file that is in order stays so.
// If they have a cycle, it returns that instead.
func parentsFirst(factors []Factor, setBy func(v int) int) (ordered []Factor, cycle []int) {
	const unseen, done = 0, -1
	// visited counts, for a factor on the path, one more than the inputs that have been looked at.
	visited := make([]int, len(factors))
	ordered = make([]Factor, 0, len(factors))
	var path []int
	for root := range factors {
		if visited[root] == unseen {
			path, visited[root] = append(path, root), 1
		}
		for len(path) > 0 {
			last := path[len(path)-1]
			f := factors[last]
			if visited[last] > len(f.Inputs) {
				ordered, path, visited[last] = append(ordered, f), path[:len(path)-1], done
				continue
			}
			parent := setBy(f.Inputs[visited[last]-1])
			visited[last]++
			switch {
			case parent < 0 || visited[parent] == done:
			case visited[parent] == unseen:
				path, visited[parent] = append(path, parent), 1
			default:
				return nil, path[slices.Index(path, parent):]
			}
		}
	}
	return ordered, nil
}

// failCycle reports factors of which each is a child of the next, and the last a child of the first.
func (b *builder) failCycle(cycle []int) {
	const most = 12
	first := b.Factors[cycle[0]]
	names := []string{b.nameOf(first)}
	for _, factor := range slices.Backward(cycle) {
		names = append(names, b.nameOf(b.Factors[factor]))
	}
	if len(names) > most {
		names = append(names[:most], "...")
	}
	textio.Failf(b.file.At(b.declared[first.Output].table), "the network has a cycle: %s", strings.Join(names, " -> "))
}
