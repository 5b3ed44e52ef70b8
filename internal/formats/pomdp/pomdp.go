// Package pomdp reads Cassandra's format for partially observable Markov decision processes.
package pomdp

import (
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/formats/network"
	"sdc/internal/source"
)

// A POMDP is a partially observable Markov decision process. Its tables have their inputs first.
type POMDP struct {
	// S, U and O are the states, actions and observations.
	S, U, O network.Variable
	// D : 1 -> S is the start, B : S * U -> S the transitions, and A : S * U -> O what is seen in the new state.
	// R : S * U ~> 1 is the expected reward, with costs negated.
	D, B, A, R []float64
	Discount   float64
}

// Read reads a file in Cassandra's format.
func Read(open source.Opener, path string) (*POMDP, error) {
	return textio.ParseFile(open, path, readPOMDP)
}

// every stands for the * that matches all values.
const every = -1

type pomdpReader struct {
	*textio.Scanner
	states, actions, observations *values
	discount, sign                float64
	start                         []float64
	startFixed                    bool // once it is given, or used by reset
	rewards                       rewards
	written                       int // entries set so far, since one line with * may set many
}

// values are the states, the actions or the observations.
type values struct {
	key   textio.Word // in the preamble
	size  int
	named textio.StateList
}

func (v *values) variable(name string) network.Variable {
	return network.Variable{Name: name, Size: v.size, States: v.named.Names}
}

func (v *values) wire() *diagram.Wire {
	return &diagram.Wire{Name: v.key.Text, Size: v.size, Labels: v.named.Names}
}

// A pomdpChannel is the table of T or O, with where each row was last written.
type pomdpChannel struct {
	output *values
	table  []float64
	rowAt  []source.Span
}

// file = preamble [ start ] { "T" ":" entry | "O" ":" entry | "R" ":" reward }
func readPOMDP(file *source.File) *POMDP {
	r := &pomdpReader{Scanner: textio.NewScanner(file, textio.Syntax{Punctuation: ":*", LineComment: '#'}), rewards: rewards{}}
	r.preamble()
	transitions, observations := r.newChannel(r.states), r.newChannel(r.observations)
	r.start = dense.UniformRow(r.states.size)
	for !r.AtEnd() {
		at := r.Here().Span
		switch {
		case r.AcceptKeyword("T"):
			r.entry(transitions, at)
		case r.AcceptKeyword("O"):
			r.entry(observations, at)
		case r.AcceptKeyword("R"):
			r.reward()
		case r.AcceptKeyword("start"):
			if r.startFixed {
				textio.Failf(file.At(at), "the start must be given once, and before any reset")
			}
			r.readStart(at)
			r.startFixed = true
		default:
			r.Unexpected("T, O or R")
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
		i := slices.Index(missing, strings.ToLower(r.Peek()))
		if i < 0 {
			r.Unexpected(strings.Join(missing, " or "))
		}
		key := textio.Word{Text: missing[i], Span: r.Word("").Span}
		missing = slices.Delete(missing, i, i+1)
		r.Expect(':')
		switch key.Text {
		case "discount":
			at := r.Here()
			var ok bool
			if r.discount, ok = r.Number(); !ok || r.discount < 0 || r.discount > 1 {
				textio.Failf(at, "the discount must be a number from 0 to 1")
			}
		case "values":
			if r.sign = 1; r.AcceptKeyword("cost") || r.AcceptKeyword("costs") {
				r.sign = -1
			} else if !r.AcceptKeyword("reward") && !r.AcceptKeyword("rewards") {
				r.Unexpected("reward or cost")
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
func (r *pomdpReader) words() (words []textio.Word) {
	for !r.AtEnd() {
		start := r.Offset
		w := r.Word("a name")
		if r.At(':') || w.Text == "start" && (r.Peek() == "include" || r.Peek() == "exclude") {
			r.MoveTo(start)
			break
		}
		words = append(words, w)
	}
	return words
}

// declare reads a count or a list of names.
func (r *pomdpReader) declare(key textio.Word) *values {
	names := r.words()
	if len(names) != 1 || !textio.IsDecimal(names[0].Text) {
		return &values{key, len(names), textio.ListStates(r.File, key, names)}
	}
	size, err := strconv.Atoi(names[0].Text)
	if err != nil || size < 1 || size > dense.MaxEntries {
		textio.Failf(r.File.At(names[0].Span), "the number of %s must be from 1 to %d", key.Text, dense.MaxEntries)
	}
	return &values{key: key, size: size}
}

func (r *pomdpReader) newChannel(output *values) *pomdpChannel {
	rows := float64(r.states.size) * float64(r.actions.size)
	if size := rows * float64(r.states.size+r.observations.size); size > dense.MaxEntries {
		textio.Failf(r.File.At(r.states.key.Span), "the tables would have %.3g entries, which is past the limit of 1 GB", size)
	}
	return &pomdpChannel{output, make([]float64, int(rows)*output.size), make([]source.Span, int(rows))}
}

// position returns the value of v that has a name or a number.
func (r *pomdpReader) position(v *values, w textio.Word) int {
	if position, ok := v.named.Find(w.Text); ok {
		return position
	}
	position, err := strconv.Atoi(w.Text)
	if err != nil || position < 0 || position >= v.size {
		source.Fail(r.File.At(w.Span).Errorf("%s is not one of the %d %s", textio.Shown(w.Text), v.size, v.key.Text).
			WithHint(v.wire().Hint(w.Text)))
	}
	return position
}

// pattern = ":" ( "*" | name | number )
func (r *pomdpReader) pattern(v *values) int {
	if r.Expect(':'); r.Accept('*') {
		return every
	}
	return r.position(v, r.Word("one of the "+v.key.Text))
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
	at := r.Here()
	list := r.Weights(nil, textio.NoLimit)
	if len(list) == 0 {
		r.Unexpected(source.Count(count, "number"))
	}
	if len(list) != count {
		textio.Failf(at, "expected %s, but found %d", source.Count(count, "number"), len(list))
	}
	return list
}

// start = "start" ( ":" ( "uniform" | state | probabilities ) | ( "include" | "exclude" ) ":" { state } )
func (r *pomdpReader) readStart(at source.Span) {
	size := r.states.size
	exclude := r.AcceptKeyword("exclude")
	isList := exclude || r.AcceptKeyword("include")
	r.Expect(':')
	first := r.Offset
	words := r.words()
	switch {
	case !isList && len(words) == 1 && words[0].Text == "uniform":
		r.start = dense.UniformRow(size)
	case !isList && len(words) > 0 && textio.IsDecimal(words[0].Text) && (len(words) > 1 || size == 1 && words[0].Text != "0"):
		r.MoveTo(first)
		r.start = r.probabilities(size)
		if dense.NormaliseRows(r.start, size) >= 0 {
			textio.Failf(r.File.At(at), "in the start, %s", dense.RowError(nil, diagram.Type{r.states.wire()}, r.start, 0).Message)
		}
	default:
		r.start = make([]float64, size)
		for _, w := range words {
			r.start[r.position(r.states, w)] = 1
		}
		for s := 0; exclude && s < size; s++ {
			r.start[s] = 1 - r.start[s]
		}
		if dense.Sum(r.start) == 0 {
			textio.Failf(r.File.At(at), "no state is left to start in")
		}
		dense.ScaleToOne(r.start)
	}
}

// entry = action ( matrix | state ( row | value probability ) )
func (r *pomdpReader) entry(c *pomdpChannel, at source.Span) {
	width, states := c.output.size, r.states.size
	action, state, value := r.pattern(r.actions), every, every
	var fill func(s int, row []float64)
	whole := !r.At(':')
	if !whole {
		state = r.pattern(r.states)
	}
	switch {
	case r.At(':'):
		value = r.pattern(c.output)
		from, to := c.output.matching(value)
		r.Accept(':') // some writers put one before the number
		p := r.probabilities(1)[0]
		fill = func(_ int, row []float64) {
			for i := from; i < to; i++ {
				row[i] = p
			}
		}
	case r.AcceptKeyword("uniform"):
		fill = sameRow(dense.UniformRow(width))
	case c.output == r.states && r.AcceptKeyword("reset"):
		fill, r.startFixed = sameRow(r.start), true
	case width == states && r.AcceptKeyword("identity"):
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
	const mostWritten = 8 * dense.MaxEntries
	if r.written += (endState - firstState) * (endAction - firstAction) * (endValue - firstValue); r.written > mostWritten {
		textio.Failf(r.File.At(at), "the entries up to here set more than the limit of %d numbers", mostWritten)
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
	bad := dense.NormaliseRows(c.table, width)
	if bad < 0 {
		return
	}
	labels := diagram.Type{r.states.wire(), r.actions.wire()}.Labels(bad)
	if c.rowAt[bad] == (source.Span{}) {
		textio.Failf(r.Here(), "%s has no entry for the action %s and the state %s", name, textio.Shown(labels[1]), textio.Shown(labels[0]))
	}
	source.Fail(r.File.At(c.rowAt[bad]).Errorf("the row of %s for the action %s and the state %s sums to %.6g, not 1",
		name, textio.Shown(labels[1]), textio.Shown(labels[0]), dense.Sum(c.table[bad*width:][:width])))
}
