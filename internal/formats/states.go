// The states of a variable, as a file lists them.

package formats

import (
	"slices"
	"unicode/utf8"

	"sdc/internal/source"
)

// A stateList has the names of a variable's states, each once.
type stateList struct {
	names     []string
	positions map[string]int // if there are many
}

// listStates fails unless the variable with a name has states, and they differ.
func listStates(file *source.File, name word, states []word) stateList {
	const few = 8
	if len(states) == 0 {
		failf(file.At(name.Span), "the variable %s has no states", shown(name.text))
	}
	list := stateList{names: make([]string, 0, len(states))}
	if len(states) > few {
		list.positions = make(map[string]int, len(states))
	}
	for i, state := range states {
		checkSpelling(file, state)
		if _, taken := list.find(state.text); taken {
			failf(file.At(state.Span), "the variable %s has the state %s twice", shown(name.text), shown(state.text))
		}
		if list.names = append(list.names, state.text); list.positions != nil {
			list.positions[state.text] = i
		}
	}
	return list
}

// find returns the position of a state.
func (l stateList) find(name string) (position int, ok bool) {
	if l.positions != nil {
		position, ok = l.positions[name]
		return position, ok
	}
	position = slices.Index(l.names, name)
	return position, position >= 0
}

// checkSpelling fails if a name is empty or is not UTF-8.
func checkSpelling(file *source.File, name word) {
	if name.text == "" {
		failf(file.At(name.Span), "this name is empty")
	}
	if !utf8.ValidString(name.text) {
		source.Fail(file.At(name.Span).Errorf("the name %s is not UTF-8", shown(name.text)).WithHint(saveAsUTF8))
	}
}
