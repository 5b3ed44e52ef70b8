// Cassandra's POMDP format: the preamble, the start, and the transitions and observations.

package formats

import (
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/internal/source"
)

// A POMDP is a partially observable Markov decision process. Its tables have their inputs first.
type POMDP struct {
	// S, U and O are the states, actions and observations.
	S, U, O Variable
	// D : 1 -> S is the start, B : S * U -> S the transitions, and A : S * U -> O what is seen in the new state.
	// R : S * U ~> 1 is the expected reward, with costs negated.
	D, B, A, R []float64
	Discount   float64
}

// ReadPOMDP reads a file in Cassandra's format.
func ReadPOMDP(open source.Opener, path string) (*POMDP, error) {
	return parseFile(open, path, readPOMDP)
}

// every stands for the * that matches all values.
const every = -1

type pomdpReader struct {
	*scanner
	states, actions, observations *values
	discount, sign                float64
	start                         []float64
	startFixed                    bool // once it is given, or used by reset
	rewards                       rewards
	written                       int // entries set so far, since one line with * may set many
}

// values are the states, the actions or the observations.
type values struct {
	key   word // in the preamble
	size  int
	named stateList
}

func (v *values) variable(name string) Variable {
	return Variable{Name: name, Size: v.size, States: v.named.names}
}

func (v *values) wire() *diagram.Wire {
	return &diagram.Wire{Name: v.key.text, Size: v.size, Labels: v.named.names}
}

// A pomdpChannel is the table of T or O, with where each row was last written.
type pomdpChannel struct {
	output *values
	table  []float64
	rowAt  []source.Span
}

// file = preamble [ start ] { "T" ":" entry | "O" ":" entry | "R" ":" reward }
func readPOMDP(file *source.File) *POMDP {
	r := &pomdpReader{scanner: newScanner(file, syntax{punctuation: ":*", lineComment: '#'}), rewards: rewards{}}
	r.preamble()
	transitions, observations := r.newChannel(r.states), r.newChannel(r.observations)
	r.start = uniformRow(r.states.size)
	for !r.atEnd() {
		at := r.here().Span
		switch {
		case r.acceptKeyword("T"):
			r.entry(transitions, at)
		case r.acceptKeyword("O"):
			r.entry(observations, at)
		case r.acceptKeyword("R"):
			r.reward()
		case r.acceptKeyword("start"):
			if r.startFixed {
				failf(file.At(at), "the start must be given once, and before any reset")
			}
			r.readStart(at)
			r.startFixed = true
		default:
			r.unexpected("T, O or R")
		}
	}
	r.normalise("T", transitions)
	r.normalise("O", observations)
	p := &POMDP{
		S: r.states.variable("S"), U: r.actions.variable("U"), O: r.observations.variable("O"),
		D: r.start, B: transitions.table, A: observations.table, Discount: r.discount,
	}
	p.R = r.rewards.expected(p)
	return p
}

// preamble = each of "discount", "values", "states", "actions" and "observations", with ":" and its value
func (r *pomdpReader) preamble() {
	for missing := []string{"discount", "values", "states", "actions", "observations"}; len(missing) > 0; {
		i := slices.Index(missing, strings.ToLower(r.peek()))
		if i < 0 {
			r.unexpected(strings.Join(missing, " or "))
		}
		key := word{missing[i], r.word("").Span}
		missing = slices.Delete(missing, i, i+1)
		r.expect(':')
		switch key.text {
		case "discount":
			at := r.here()
			var ok bool
			if r.discount, ok = r.number(); !ok || r.discount < 0 || r.discount > 1 {
				failf(at, "the discount must be a number from 0 to 1")
			}
		case "values":
			if r.sign = 1; r.acceptKeyword("cost") || r.acceptKeyword("costs") {
				r.sign = -1
			} else if !r.acceptKeyword("reward") && !r.acceptKeyword("rewards") {
				r.unexpected("reward or cost")
			}
		case "states":
			r.states = r.declare(key)
		case "actions":
			r.actions = r.declare(key)
		case "observations":
			r.observations = r.declare(key)
		}
	}
}

// words reads up to the next entry, which starts with a word and a colon.
func (r *pomdpReader) words() (words []word) {
	for !r.atEnd() {
		start := r.offset
		w := r.word("a name")
		if r.at(':') || w.text == "start" && (r.peek() == "include" || r.peek() == "exclude") {
			r.moveTo(start)
			break
		}
		words = append(words, w)
	}
	return words
}

// declare reads a count or a list of names.
func (r *pomdpReader) declare(key word) *values {
	names := r.words()
	if len(names) != 1 || !isDecimal(names[0].text) {
		return &values{key, len(names), listStates(r.file, key, names)}
	}
	size, err := strconv.Atoi(names[0].text)
	if err != nil || size < 1 || size > maxEntries {
		failf(r.file.At(names[0].Span), "the number of %s must be from 1 to %d", key.text, maxEntries)
	}
	return &values{key: key, size: size}
}

func (r *pomdpReader) newChannel(output *values) *pomdpChannel {
	rows := float64(r.states.size) * float64(r.actions.size)
	if size := rows * float64(r.states.size+r.observations.size); size > maxEntries {
		failf(r.file.At(r.states.key.Span), "the tables would have %.3g entries, which is past the limit of 1 GB", size)
	}
	return &pomdpChannel{output, make([]float64, int(rows)*output.size), make([]source.Span, int(rows))}
}

// position returns the value of v that has a name or a number.
func (r *pomdpReader) position(v *values, w word) int {
	if position, ok := v.named.find(w.text); ok {
		return position
	}
	position, err := strconv.Atoi(w.text)
	if err != nil || position < 0 || position >= v.size {
		source.Fail(r.file.At(w.Span).Errorf("%s is not one of the %d %s", shown(w.text), v.size, v.key.text).
			WithHint(v.wire().Hint(w.text)))
	}
	return position
}

// pattern = ":" ( "*" | name | number )
func (r *pomdpReader) pattern(v *values) int {
	if r.expect(':'); r.accept('*') {
		return every
	}
	return r.position(v, r.word("one of the "+v.key.text))
}

// matching returns the range of the values of v that a pattern matches.
func (v *values) matching(pattern int) (from, to int) {
	if pattern == every {
		return 0, v.size
	}
	return pattern, pattern + 1
}

// probabilities reads exactly so many numbers.
func (r *pomdpReader) probabilities(count int) []float64 {
	at := r.here()
	list := r.weights(nil, noLimit)
	if len(list) == 0 {
		r.unexpected(source.Count(count, "number"))
	}
	if len(list) != count {
		failf(at, "expected %s, but found %d", source.Count(count, "number"), len(list))
	}
	return list
}

// start = "start" ( ":" ( "uniform" | state | probabilities ) | ( "include" | "exclude" ) ":" { state } )
func (r *pomdpReader) readStart(at source.Span) {
	size := r.states.size
	exclude := r.acceptKeyword("exclude")
	isList := exclude || r.acceptKeyword("include")
	r.expect(':')
	first := r.offset
	words := r.words()
	switch {
	case !isList && len(words) == 1 && words[0].text == "uniform":
		r.start = uniformRow(size)
	case !isList && len(words) > 0 && isDecimal(words[0].text) && (len(words) > 1 || size == 1 && words[0].text != "0"):
		r.moveTo(first)
		r.start = r.probabilities(size)
		if normaliseRows(r.start, size) >= 0 {
			failf(r.file.At(at), "in the start, %s", rowError(nil, diagram.Type{r.states.wire()}, r.start, 0).Message)
		}
	default:
		r.start = make([]float64, size)
		for _, w := range words {
			r.start[r.position(r.states, w)] = 1
		}
		for s := 0; exclude && s < size; s++ {
			r.start[s] = 1 - r.start[s]
		}
		if sum(r.start) == 0 {
			failf(r.file.At(at), "no state is left to start in")
		}
		scaleToOne(r.start)
	}
}

// entry = action ( matrix | state ( row | value probability ) )
func (r *pomdpReader) entry(c *pomdpChannel, at source.Span) {
	width, states := c.output.size, r.states.size
	action, state, value := r.pattern(r.actions), every, every
	var fill func(s int, row []float64)
	whole := !r.at(':')
	if !whole {
		state = r.pattern(r.states)
	}
	switch {
	case r.at(':'):
		value = r.pattern(c.output)
		from, to := c.output.matching(value)
		r.accept(':') // some writers put one before the number
		p := r.probabilities(1)[0]
		fill = func(_ int, row []float64) {
			for i := from; i < to; i++ {
				row[i] = p
			}
		}
	case r.acceptKeyword("uniform"):
		fill = sameRow(uniformRow(width))
	case c.output == r.states && r.acceptKeyword("reset"):
		fill, r.startFixed = sameRow(r.start), true
	case width == states && r.acceptKeyword("identity"):
		fill = func(s int, row []float64) {
			clear(row)
			row[s] = 1
		}
	case whole:
		matrix := r.probabilities(states * width)
		fill = func(s int, row []float64) { copy(row, matrix[s*width:]) }
	default:
		fill = sameRow(r.probabilities(width))
	}
	firstState, endState := r.states.matching(state)
	firstAction, endAction := r.actions.matching(action)
	firstValue, endValue := c.output.matching(value)
	const mostWritten = 8 * maxEntries
	if r.written += (endState - firstState) * (endAction - firstAction) * (endValue - firstValue); r.written > mostWritten {
		failf(r.file.At(at), "the entries up to here set more than the limit of %d numbers", mostWritten)
	}
	for s := firstState; s < endState; s++ {
		for a := firstAction; a < endAction; a++ {
			index := s*r.actions.size + a
			fill(s, c.table[index*width:][:width])
			c.rowAt[index] = at
		}
	}
}

func sameRow(values []float64) func(int, []float64) {
	return func(_ int, row []float64) { copy(row, values) }
}

func (r *pomdpReader) normalise(name string, c *pomdpChannel) {
	width := c.output.size
	bad := normaliseRows(c.table, width)
	if bad < 0 {
		return
	}
	labels := diagram.Type{r.states.wire(), r.actions.wire()}.Labels(bad)
	if c.rowAt[bad] == (source.Span{}) {
		failf(r.here(), "%s has no entry for the action %s and the state %s", name, shown(labels[1]), shown(labels[0]))
	}
	source.Fail(r.file.At(c.rowAt[bad]).Errorf("the row of %s for the action %s and the state %s sums to %.6g, not 1",
		name, shown(labels[1]), shown(labels[0]), sum(c.table[bad*width:][:width])))
}
