// The Bayesian Interchange Format, version 0.15, and the looser forms that tools write.

package formats

import (
	"fmt"
	"slices"
	"strings"

	"sdc/internal/source"
)

type bifReader struct {
	*scanner
	b                     *builder
	isDSC, hasLooseStates bool
	// findings are the variables that have saved evidence.
	findings []string
	// These are used again for each block.
	words     []word
	row       []float64
	rowStarts []int32 // one past the offset at which each row is written, or 0
}

// file = { network | variable | probability | a line of other text }
func readBIF(file *source.File) *Network {
	r := &bifReader{scanner: newScanner(file, syntax{punctuation: "{}()[];|", separators: ",", cComments: true}), b: newBuilder(file)}
	var early []int // probability blocks that come before their variables
	for !r.atEnd() {
		switch {
		case r.acceptBlock("variable"):
			r.variable()
		case r.acceptBlock("probability"):
			start := r.offset
			if scope := r.scope(); slices.ContainsFunc(scope, r.undeclared) {
				early = append(early, start)
				r.skipBlock()
			} else {
				r.probability(scope)
			}
		case r.acceptBlock("network"):
			r.network()
		case !r.accept(';'):
			r.skipProse()
		}
	}
	for _, start := range early {
		r.moveTo(start)
		r.probability(r.scope())
	}
	r.b.noticeFindings(r.findings)
	return r.b.bayesian()
}

// acceptBlock passes over a keyword, unless it only starts a line of prose: one that has no bracket, and none after it.
func (r *bifReader) acceptBlock(keyword string) bool {
	if !strings.EqualFold(r.peek(), keyword) {
		return false
	}
	rest := r.text[r.offset:]
	end := strings.IndexAny(rest, "{(\n")
	if end >= 0 && rest[end] == '\n' && len(strings.Fields(rest[:end])) > 2 && !strings.Contains(rest[:end], "/") &&
		!strings.HasPrefix(strings.TrimSpace(rest[end:]), "{") {
		return false
	}
	return r.acceptKeyword(keyword)
}

// skipProse passes over a line of text between blocks, as JavaBayes does. One with a brace is a block that is misspelt.
func (r *bifReader) skipProse() {
	line, _, _ := strings.Cut(r.text[r.offset:], "\n")
	if strings.ContainsAny(line, "{}") {
		r.unexpected("network, variable or probability")
	}
	r.moveTo(r.offset + len(line))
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

// variable = "variable" word "{" { property | "type" discrete } "}"
func (r *bifReader) variable() {
	name := r.word("the name of a variable")
	var states []word
	for r.expect('{'); !r.accept('}'); {
		switch start := r.offset; {
		case r.property():
			if words := strings.Fields(strings.ReplaceAll(r.text[start:r.offset], `"`, " ")); len(words) > 2 && words[1] == "observed" {
				r.findings = append(r.findings, name.text)
			}
		case states != nil:
			r.unexpected(`property or "}"`)
		case r.acceptKeyword("type"):
			states = r.discrete(name)
		default:
			r.unexpected(`type, property or "}"`)
		}
	}
	r.b.addLabelled(name, states)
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

// probability = "probability" scope "{" { "(" { word } ")" entries | "default" entries | "table" entries | property } "}"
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
			copy(f.Table[index*width:], r.entries(f, width, "row", start))
		case r.acceptKeyword("table") || r.isDSC && len(f.Inputs) == 0 && isDecimal(r.peek()):
			// Here the child is the slowest axis.
			f.Table = reverseAxes(slices.Clone(r.entries(f, size, "table", start)), []int{size / width, width})
			for index := range r.rowStarts {
				r.claimRow(f, index, start)
			}
		case defaultRow == nil && r.acceptKeyword("default"):
			defaultRow, defaultStart = slices.Clone(r.entries(f, width, "default row", start)), start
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
		index = index*r.b.Variables[parent].Size + r.rowState(parent)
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

// entries = { number } ";"
func (r *bifReader) entries(f Factor, count int, part string, start int) []float64 {
	r.accept(':') // as DSC has it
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
