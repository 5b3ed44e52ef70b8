// The states of a variable, as a file lists them.

package textio

import (
	"slices"
	"unicode/utf8"

	"sdc/internal/source"
)

// A StateList has the names of a variable's states, each once.
type StateList struct {
	Names     []string
	positions map[string]int // if there are many
}

// ListStates fails unless the variable with a name has states, and they differ.
func ListStates(file *source.File, name Word, states []Word) StateList {
	const few = 8
	if len(states) == 0 {
		Failf(file.At(name.Span), "the variable %s has no states", Shown(name.Text))
	}
	list := StateList{Names: make([]string, 0, len(states))}
	if len(states) > few {
		list.positions = make(map[string]int, len(states))
	}
	for i, state := range states {
		CheckSpelling(file, state)
		if _, taken := list.Find(state.Text); taken {
			Failf(file.At(state.Span), "the variable %s has the state %s twice", Shown(name.Text), Shown(state.Text))
		}
		if list.Names = append(list.Names, state.Text); list.positions != nil {
			list.positions[state.Text] = i
		}
	}
	return list
}

// Find returns the position of a state.
func (l StateList) Find(name string) (position int, ok bool) {
	if l.positions != nil {
		position, ok = l.positions[name]
		return position, ok
	}
	position = slices.Index(l.Names, name)
	return position, position >= 0
}

// CheckSpelling fails if a name is empty or is not UTF-8.
func CheckSpelling(file *source.File, name Word) {
	if name.Text == "" {
		Failf(file.At(name.Span), "this name is empty")
	}
	if !utf8.ValidString(name.Text) {
		source.Fail(file.At(name.Span).Errorf("the name %s is not UTF-8", Shown(name.Text)).WithHint(SaveAsUTF8))
	}
}
