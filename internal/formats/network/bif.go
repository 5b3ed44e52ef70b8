// The Bayesian Interchange Format, version 0.15, and the looser forms that tools write.

package network

import (
	"fmt"
	"slices"
	"strings"

	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

type bifReader struct {
	*textio.Scanner
	b                     *builder
	isDSC, hasLooseStates bool
	// findings are the variables that have saved evidence.
	findings []string
	// These are used again for each block.
	words     []textio.Word
	row       []float64
	rowStarts []int32 // one past the offset at which each row is written, or 0
}

// file = { network | variable | probability | a line of other text }
func readBIF(file *source.File) *Network {
	r := &bifReader{Scanner: textio.NewScanner(file, textio.Syntax{Punctuation: "{}()[];|", Separators: ",", CComments: true}), b: newBuilder(file)}
	var early []int // probability blocks that come before their variables
	for !r.AtEnd() {
		switch {
		case r.acceptBlock("variable"):
			r.variable()
		case r.acceptBlock("probability"):
			start := r.Offset
			if scope := r.scope(); slices.ContainsFunc(scope, r.undeclared) {
				early = append(early, start)
				r.skipBlock()
			} else {
				r.probability(scope)
			}
		case r.acceptBlock("network"):
			r.network()
		case !r.Accept(';'):
			r.skipProse()
		}
	}
	for _, start := range early {
		r.MoveTo(start)
		r.probability(r.scope())
	}
	r.b.noticeFindings(r.findings)
	return r.b.bayesian()
}

// acceptBlock passes over a keyword, unless it only starts a line of prose: one that has no bracket, and none after it.
func (r *bifReader) acceptBlock(keyword string) bool {
	if !strings.EqualFold(r.Peek(), keyword) {
		return false
	}
	rest := r.Text[r.Offset:]
	end := strings.IndexAny(rest, "{(\n")
	if end >= 0 && rest[end] == '\n' && len(strings.Fields(rest[:end])) > 2 && !strings.Contains(rest[:end], "/") &&
		!strings.HasPrefix(strings.TrimSpace(rest[end:]), "{") {
		return false
	}
	return r.AcceptKeyword(keyword)
}

// skipProse passes over a line of text between blocks, as JavaBayes does. One with a brace is a block that is misspelt.
func (r *bifReader) skipProse() {
	line, _, _ := strings.Cut(r.Text[r.Offset:], "\n")
	if strings.ContainsAny(line, "{}") {
		r.Unexpected("network, variable or probability")
	}
	r.MoveTo(r.Offset + len(line))
}

func (r *bifReader) undeclared(name textio.Word) bool {
	_, ok := r.b.byName[name.Text]
	return !ok
}

func (r *bifReader) skipBlock() {
	for !r.Accept('}') {
		if !r.property() {
			r.Skip(`"}"`)
		}
	}
}

// network = "network" { word } "{" { property } "}"
func (r *bifReader) network() {
	var name []string
	for !r.Accept('{') {
		name = append(name, r.Word(`"{"`).Text)
	}
	r.b.Name = strings.Join(name, " ")
	for !r.Accept('}') {
		if !r.property() {
			r.Unexpected(`property or "}"`)
		}
	}
}

// property = "property" any text ";"
func (r *bifReader) property() bool {
	if !strings.EqualFold(r.Peek(), "property") {
		return r.Accept(';')
	}
	for i := r.Offset; i < len(r.Text); i++ {
		switch r.Text[i] {
		case ';':
			r.MoveTo(i + 1)
			return true
		case '"':
			// A lone quote, as in 5" disk, opens no string.
			if length := strings.IndexAny(r.Text[i+1:], "\"\n"); length >= 0 && r.Text[i+1+length] == '"' {
				i += length + 1
			}
		}
	}
	textio.Failf(r.Here(), `this property has no ";" at its end`)
	return false
}

// variable = "variable" word "{" { property | "type" discrete } "}"
func (r *bifReader) variable() {
	name := r.Word("the name of a variable")
	var states []textio.Word
	for r.Expect('{'); !r.Accept('}'); {
		switch start := r.Offset; {
		case r.property():
			if words := strings.Fields(strings.ReplaceAll(r.Text[start:r.Offset], `"`, " ")); len(words) > 2 && words[1] == "observed" {
				r.findings = append(r.findings, name.Text)
			}
		case states != nil:
			r.Unexpected(`property or "}"`)
		case r.AcceptKeyword("type"):
			states = r.discrete(name)
		default:
			r.Unexpected(`type, property or "}"`)
		}
	}
	r.b.addLabelled(name, states)
}

// scope = "(" word [ "|" ] { word } ")"
func (r *bifReader) scope() []textio.Word {
	r.Expect('(')
	r.words = append(r.words[:0], r.Word("the name of a variable"))
	r.Accept('|')
	for !r.Accept(')') {
		r.words = append(r.words, r.Word(`a parent or ")"`))
	}
	return r.words
}

// probability = "probability" scope "{" { "(" { word } ")" entries | "default" entries | "table" entries | property } "}"
func (r *bifReader) probability(scope []textio.Word) {
	child := scope[0]
	f, size := r.b.channel(child, scope[1:])
	width := r.b.Variables[f.Output].Size
	f.Table = make([]float64, size)
	r.rowStarts = append(r.rowStarts[:0], make([]int32, size/width)...)
	var defaultRow []float64
	var defaultStart int
	r.Expect('{')
	for !r.Accept('}') {
		start := r.Offset
		switch {
		case r.Accept('('):
			index := r.rowIndex(f, start)
			r.claimRow(f, index, start)
			copy(f.Table[index*width:], r.entries(f, width, "row", start))
		case r.AcceptKeyword("table") || r.isDSC && len(f.Inputs) == 0 && textio.IsDecimal(r.Peek()):
			// Here the child is the slowest axis.
			f.Table = dense.ReverseAxes(slices.Clone(r.entries(f, size, "table", start)), []int{size / width, width})
			for index := range r.rowStarts {
				r.claimRow(f, index, start)
			}
		case defaultRow == nil && r.AcceptKeyword("default"):
			defaultRow, defaultStart = slices.Clone(r.entries(f, width, "default row", start)), start
		case !r.property():
			r.Unexpected(`a row, table, one default or "}"`)
		}
	}
	for index, start := range r.rowStarts {
		if start != 0 {
			continue
		}
		if defaultRow == nil {
			textio.Failf(r.File.At(child.Span), "in the probabilities of %s, %s is missing", r.b.nameOf(f), dense.RowName(r.b.wires(f.Inputs...), index))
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
		if r.At(')') {
			textio.Failf(r.File.At(textio.Span(start, r.Offset+1)), "a row of %s needs a state for each of its %s",
				r.b.nameOf(f), source.Count(len(f.Inputs), "parent"))
		}
		index = index*r.b.Variables[parent].Size + r.rowState(parent)
	}
	if !r.Accept(')') {
		r.Unexpected(fmt.Sprintf(`")", since %s has %s`, r.b.nameOf(f), source.Count(len(f.Inputs), "parent")))
	}
	return index
}

func (r *bifReader) claimRow(f Factor, index, start int) {
	if first := r.rowStarts[index]; first != 0 {
		source.Fail(r.File.At(textio.Span(start, start+1)).Errorf("in the probabilities of %s, %s is already given on line %d",
			r.b.nameOf(f), dense.RowName(r.b.wires(f.Inputs...), index), r.File.LineOf(first-1)))
	}
	r.rowStarts[index] = int32(start + 1)
}

// entries = { number } ";"
func (r *bifReader) entries(f Factor, count int, part string, start int) []float64 {
	r.Accept(':') // as DSC has it
	r.row = r.Weights(r.row[:0], textio.NoLimit)
	if !r.At('}') && !r.Accept(';') {
		r.Unexpected(`a number or ";"`)
	}
	if len(r.row) != count {
		textio.Failf(r.File.At(textio.Span(start, start+1)), "this %s of %s has %s, but needs %d",
			part, r.b.nameOf(f), source.Count(len(r.row), "number"), count)
	}
	return r.row
}
