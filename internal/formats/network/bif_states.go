// The states of a BIF variable. Some writers leave spaces and brackets in them unquoted, and rely on the commas.

package network

import (
	"slices"
	"strings"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// discrete = "discrete" "[" count "]" "{" { word } "}"
func (r *bifReader) discrete(name textio.Word) (states []textio.Word) {
	if !r.AcceptKeyword("discrete") {
		r.b.refuse(name, r.Word("discrete").Text)
	}
	r.Expect('[')
	size, sizeAt := r.Count("the number of states")
	r.Expect(']')
	r.Accept('=') // as DSC has it
	r.Expect('{')
	start := r.Offset
	for r.At('"') || r.Peek() != "" {
		states = append(states, r.Word("a state"))
	}
	if !r.At('}') || len(states) != size {
		if loose := r.looseStates(start, size); loose != nil {
			r.hasLooseStates, states = true, loose
		}
	}
	if !r.Accept('}') {
		r.Unexpected(`a state or "}"`)
	}
	if len(states) != size {
		source.Fail(r.File.At(sizeAt).Errorf("the variable %s should have %s, but lists %d",
			textio.Shown(name.Text), source.Count(size, "state"), len(states)).
			WithHint("a state with a comma in it needs quotes"))
	}
	return states
}

// looseStates reads so many states from an offset to the next "}", parted only by commas, or returns nil.
func (r *bifReader) looseStates(start, count int) []textio.Word {
	list, _, _ := strings.Cut(r.Text[start:], "}")
	if strings.ContainsAny(list, `"{`) || strings.Contains(list, "//") || strings.Contains(list, "/*") {
		return nil
	}
	// The comma of an interval, as in (1, 2], parts nothing.
	hasIntervals := strings.Count(list, ",") >= count
	var states []textio.Word
	first, depth := 0, 0
	for i, c := range list + "," {
		switch {
		case hasIntervals && (c == '(' || c == '['):
			depth++
		case hasIntervals && (c == ')' || c == ']'):
			depth--
		case c == ',' && depth <= 0:
			states, first = append(states, textio.Word{Text: strings.TrimSpace(list[first:i]), Span: textio.Span(start+first, start+i)}), i+1
		}
	}
	if len(states) != count || slices.ContainsFunc(states, func(state textio.Word) bool { return strings.Contains(state.Text, "\n") }) {
		return nil
	}
	r.MoveTo(start + len(list))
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
	for end, tries := r.Offset, 0; r.hasLooseStates && tries < mostEnds; end, tries = end+1, tries+1 {
		length := strings.IndexAny(r.Text[end:], ",)\n")
		if length < 0 {
			break
		}
		end += length
		if found, ok := r.b.declared[parent].states.Find(strings.TrimSpace(r.Text[r.Offset:end])); ok {
			position, stateEnd = found, end
		}
	}
	if position < 0 {
		return r.b.state(parent, r.Word("a state"))
	}
	r.MoveTo(stateEnd)
	return position
}
