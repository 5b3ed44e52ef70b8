// The Bayesian Interchange Format, version 0.15, and the looser forms that tools write.

package formats

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"sdc/internal/source"
)

type bifReader struct {
	*scanner
	b *builder
	// These are used again for each block.
	words     []word
	row       []float64
	rowStarts []int32 // one past the offset at which each row is written, or 0
}

// file = { network | variable | probability }
func readBIF(file *source.File) *Network {
	r := &bifReader{scanner: newScanner(file, syntax{punctuation: "{}()[];|", separators: ",", cComments: true}), b: newBuilder(file)}
	var early []int // probability blocks that come before their variables
	for !r.atEnd() {
		switch {
		case r.acceptKeyword("variable"):
			r.variable()
		case r.acceptKeyword("probability"):
			start := r.offset
			if scope := r.scope(); slices.ContainsFunc(scope, r.undeclared) {
				early = append(early, start)
				r.skipBlock()
			} else {
				r.probability(scope)
			}
		case r.acceptKeyword("network"):
			r.network()
		case !r.accept(';'):
			r.unexpected("network, variable or probability")
		}
	}
	for _, start := range early {
		r.moveTo(start)
		r.probability(r.scope())
	}
	return r.b.bayesian()
}

func (r *bifReader) undeclared(name word) bool {
	_, ok := r.b.byName[name.text]
	return !ok
}

func (r *bifReader) skipBlock() {
	for !r.accept('}') {
		if !r.property() {
			r.skip(`"}"`)
		}
	}
}

// network = "network" { word } "{" { property } "}"
func (r *bifReader) network() {
	var name []string
	for !r.accept('{') {
		name = append(name, r.word(`"{"`).text)
	}
	r.b.Name = strings.Join(name, " ")
	for !r.accept('}') {
		if !r.property() {
			r.unexpected(`property or "}"`)
		}
	}
}

// property = "property" any text ";"
func (r *bifReader) property() bool {
	if !strings.EqualFold(r.peek(), "property") {
		return r.accept(';')
	}
	for i := r.offset; i < len(r.text); i++ {
		switch r.text[i] {
		case ';':
			r.moveTo(i + 1)
			return true
		case '"':
			// A lone quote, as in 5" disk, opens no string.
			if length := strings.IndexAny(r.text[i+1:], "\"\n"); length >= 0 && r.text[i+1+length] == '"' {
				i += length + 1
			}
		}
	}
	failf(r.here(), `this property has no ";" at its end`)
	return false
}

// variable = "variable" word "{" { property | "type" "discrete" "[" count "]" "{" { word } "}" } "}"
func (r *bifReader) variable() {
	name, states := r.word("the name of a variable"), r.words[:0]
	r.expect('{')
	for !r.accept('}') {
		if r.property() {
			continue
		}
		if len(states) > 0 {
			r.unexpected(`property or "}"`)
		}
		if !r.acceptKeyword("type") {
			r.unexpected(`type, property or "}"`)
		}
		if !r.acceptKeyword("discrete") {
			r.b.refuse(name, r.word("discrete").text)
		}
		r.expect('[')
		size, sizeAt := r.count("the number of states")
		r.expect(']')
		r.expect('{')
		for !r.accept('}') {
			states = append(states, r.word(`a state or "}"`))
		}
		if len(states) != size {
			source.Fail(r.file.At(sizeAt).Errorf("the variable %s should have %s, but lists %d",
				shown(name.text), source.Count(size, "state"), len(states)).
				WithHint("a state with a space or a comma in it needs quotes"))
		}
	}
	r.b.addLabelled(name, states)
	r.words = states
}

// scope = "(" word [ "|" ] { word } ")"
func (r *bifReader) scope() []word {
	r.expect('(')
	r.words = append(r.words[:0], r.word("the name of a variable"))
	r.accept('|')
	for !r.accept(')') {
		r.words = append(r.words, r.word(`a parent or ")"`))
	}
	return r.words
}

// probability = "probability" scope "{" { "(" { word } ")" numbers | "default" numbers | "table" numbers | property } "}"
func (r *bifReader) probability(scope []word) {
	child := scope[0]
	f, size := r.b.channel(child, scope[1:])
	width := r.b.Variables[f.Output].Size
	f.Table = make([]float64, size)
	r.rowStarts = append(r.rowStarts[:0], make([]int32, size/width)...)
	var defaultRow []float64
	var defaultStart int
	r.expect('{')
	for !r.accept('}') {
		start := r.offset
		switch {
		case r.accept('('):
			index := r.rowIndex(f, start)
			r.claimRow(f, index, start)
			copy(f.Table[index*width:], r.numbers(f, width, "row", start))
		case r.acceptKeyword("table"):
			// Here the child is the slowest axis.
			f.Table = reverseAxes(slices.Clone(r.numbers(f, size, "table", start)), []int{size / width, width})
			for index := range r.rowStarts {
				r.claimRow(f, index, start)
			}
		case defaultRow == nil && r.acceptKeyword("default"):
			defaultRow, defaultStart = slices.Clone(r.numbers(f, width, "default row", start)), start
		case !r.property():
			r.unexpected(`a row, table, one default or "}"`)
		}
	}
	for index, start := range r.rowStarts {
		if start != 0 {
			continue
		}
		if defaultRow == nil {
			failf(r.file.At(child.Span), "in the probabilities of %s, %s is missing", r.b.nameOf(f), rowName(r.b.wires(f.Inputs...), index))
		}
		copy(f.Table[index*width:], defaultRow)
		r.claimRow(f, index, defaultStart)
	}
	r.b.normalise(f, func(index int) source.Span {
		return source.Span{Start: r.rowStarts[index] - 1, End: r.rowStarts[index]}
	})
	r.b.addFactor(f, child.Span)
}

func (r *bifReader) rowIndex(f Factor, start int) (index int) {
	for _, parent := range f.Inputs {
		if r.at(')') {
			failf(r.file.At(span(start, r.offset+1)), "a row of %s needs a state for each of its %s",
				r.b.nameOf(f), source.Count(len(f.Inputs), "parent"))
		}
		index = index*r.b.Variables[parent].Size + r.b.state(parent, r.word("a state"))
	}
	if !r.accept(')') {
		r.unexpected(fmt.Sprintf(`")", since %s has %s`, r.b.nameOf(f), source.Count(len(f.Inputs), "parent")))
	}
	return index
}

func (r *bifReader) claimRow(f Factor, index, start int) {
	if first := r.rowStarts[index]; first != 0 {
		source.Fail(r.file.At(span(start, start+1)).Errorf("in the probabilities of %s, %s is already given on line %d",
			r.b.nameOf(f), rowName(r.b.wires(f.Inputs...), index), r.file.LineOf(first-1)))
	}
	r.rowStarts[index] = int32(start + 1)
}

// numbers = { number } ";"
func (r *bifReader) numbers(f Factor, count int, part string, start int) []float64 {
	r.row = r.weights(r.row[:0], noLimit)
	if !r.at('}') && !r.accept(';') {
		r.unexpected(`a number or ";"`)
	}
	if len(r.row) != count {
		failf(r.file.At(span(start, start+1)), "this %s of %s has %s, but needs %d",
			part, r.b.nameOf(f), source.Count(len(r.row), "number"), count)
	}
	return r.row
}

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
	if strings.ContainsAny(name, "{}()[];|, \t\f\v\x1a"+noBreakSpace) || strings.Contains(name, "//") || strings.Contains(name, "/*") {
		return `"` + name + `"`
	}
	return name
}
