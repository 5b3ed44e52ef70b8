// The states of a BIF variable. Some writers leave spaces and brackets in them unquoted, and rely on the commas.

package formats

import (
	"slices"
	"strings"

	"sdc/internal/source"
)

// discrete = "discrete" "[" count "]" "{" { word } "}"
func (r *bifReader) discrete(name word) (states []word) {
	if !r.acceptKeyword("discrete") {
		r.b.refuse(name, r.word("discrete").text)
	}
	r.expect('[')
	size, sizeAt := r.count("the number of states")
	r.expect(']')
	r.accept('=') // as DSC has it
	r.expect('{')
	start := r.offset
	for r.at('"') || r.peek() != "" {
		states = append(states, r.word("a state"))
	}
	if !r.at('}') || len(states) != size {
		if loose := r.looseStates(start, size); loose != nil {
			r.hasLooseStates, states = true, loose
		}
	}
	if !r.accept('}') {
		r.unexpected(`a state or "}"`)
	}
	if len(states) != size {
		source.Fail(r.file.At(sizeAt).Errorf("the variable %s should have %s, but lists %d",
			shown(name.text), source.Count(size, "state"), len(states)).
			WithHint("a state with a comma in it needs quotes"))
	}
	return states
}

// looseStates reads so many states from an offset to the next "}", parted only by commas, or returns nil.
func (r *bifReader) looseStates(start, count int) []word {
	list, _, _ := strings.Cut(r.text[start:], "}")
	if strings.ContainsAny(list, `"{`) || strings.Contains(list, "//") || strings.Contains(list, "/*") {
		return nil
	}
	// The comma of an interval, as in (1, 2], parts nothing.
	hasIntervals := strings.Count(list, ",") >= count
	var states []word
	first, depth := 0, 0
	for i, c := range list + "," {
		switch {
		case hasIntervals && (c == '(' || c == '['):
			depth++
		case hasIntervals && (c == ')' || c == ']'):
			depth--
		case c == ',' && depth <= 0:
			states, first = append(states, word{strings.TrimSpace(list[first:i]), span(start+first, start+i)}), i+1
		}
	}
	if len(states) != count || slices.ContainsFunc(states, func(state word) bool { return strings.Contains(state.text, "\n") }) {
		return nil
	}
	r.moveTo(start + len(list))
	return states
}

// rowState reads the state of a parent in the label of a row.
func (r *bifReader) rowState(parent int) int {
	if r.isDSC {
		return r.position(parent)
	}
	// A loose state ends at one of the next commas or brackets: the last at which the text is a state.
	const mostEnds = 4
	position, stateEnd := -1, 0
	for end, tries := r.offset, 0; r.hasLooseStates && tries < mostEnds; end, tries = end+1, tries+1 {
		length := strings.IndexAny(r.text[end:], ",)\n")
		if length < 0 {
			break
		}
		end += length
		if found, ok := r.b.declared[parent].states.find(strings.TrimSpace(r.text[r.offset:end])); ok {
			position, stateEnd = found, end
		}
	}
	if position < 0 {
		return r.b.state(parent, r.word("a state"))
	}
	r.moveTo(stateEnd)
	return position
}
