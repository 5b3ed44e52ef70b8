// Hugin's NET language.

package network

import (
	"math"
	"slices"
	"strings"

	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// trueName is the attribute that keeps a variable's name when that cannot be the name of a node.
const trueName = "sdc_name"

type huginReader struct {
	*textio.Scanner
	b            *builder
	renamed      map[int]textio.Word
	utilityNames map[int]string
}

// A potential is a table that waits for all the nodes to be declared.
type potential struct {
	child   textio.Word
	parents []textio.Word
	data    int // the offset of its numbers, or 0
}

// file = ( "net" attributes { element } ) | "class" name "{" { attribute | element } "}"
func readHugin(file *source.File) *Network {
	unescaper := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
	r := &huginReader{
		textio.NewScanner(file, textio.Syntax{Punctuation: "{}();|=", Separators: ",", LineComment: '%', Unescape: unescaper.Replace}),
		newBuilder(file), map[int]textio.Word{}, map[int]string{},
	}
	inClass := r.AcceptKeyword("class")
	if inClass {
		r.b.Name = r.Word("the name of the class").Text
		r.Expect('{')
	}
	var potentials []potential
	for !r.AtEnd() && (!inClass || !r.At('}')) {
		const expected = "net, node or potential"
		start := r.Offset
		keyword := strings.ToLower(r.Word(expected).Text)
		switch {
		case inClass && r.Accept('='):
			r.skipValue()
		case keyword == "net":
			r.net()
		case keyword == "potential":
			potentials = append(potentials, r.potential())
		case keyword == "node" || keyword == "discrete" && r.AcceptKeyword("node"):
			r.node()
		case keyword == "decision" || keyword == "discrete" && r.AcceptKeyword("decision"):
			r.node()
			r.b.markDecision()
		case keyword == "utility":
			r.utility()
		case keyword == "discrete":
			kind := r.Word("node").Text
			r.b.refuse(r.Word("the name of a node"), kind)
		case slices.Contains([]string{"continuous", "function", "instance", "temporal"}, keyword):
			r.AcceptKeyword("node")
			r.b.refuse(r.Word("the name of a node"), keyword)
		default:
			r.MoveTo(start)
			r.Unexpected(expected)
		}
	}
	if inClass {
		if r.Expect('}'); !r.AtEnd() {
			r.Unexpected("only one class")
		}
	}
	for _, p := range potentials {
		r.table(p)
	}
	return r.rename(r.b.bayesian())
}

// attributes = "{" { name "=" value ";" } "}"
//
// It passes over a value unless read, which is given the attribute's name, reads it.
func (r *huginReader) attributes(read func(name string)) {
	r.Expect('{')
	for !r.Accept('}') {
		name := r.Word(`an attribute or "}"`)
		r.Expect('=')
		start := r.Offset
		if read(name.Text); r.Offset == start {
			r.skipValue()
		} else {
			r.Expect(';')
		}
	}
}

func (r *huginReader) skipValue() {
	for !r.Accept(';') {
		if r.At('{') || r.At('}') {
			r.Unexpected(`";"`)
		}
		r.Skip(`";"`)
	}
}

func (r *huginReader) net() {
	r.attributes(func(name string) {
		if name == "name" && r.At('"') {
			r.b.Name = r.Word("a name").Text
		}
	})
}

// list = "(" { word } ")"
func (r *huginReader) list() (words []textio.Word) {
	r.Expect('(')
	for !r.Accept(')') {
		words = append(words, r.Word(`a state or ")"`))
	}
	return words
}

// node = [ "discrete" ] ( "node" | "decision" ) name attributes
func (r *huginReader) node() {
	name := r.Word("the name of a node")
	var states, values []textio.Word
	r.attributes(func(attribute string) {
		switch attribute {
		case "states":
			if states != nil {
				textio.Failf(r.Here(), "the states of %s are given twice", textio.Shown(name.Text))
			}
			states = r.list()
		case "state_values":
			values = r.list()
		case trueName:
			r.renamed[len(r.b.Variables)] = r.Word("a name")
		}
	})
	// Numbered and interval nodes may leave their labels empty.
	switch {
	case len(states) == 0 || slices.ContainsFunc(states, func(state textio.Word) bool { return state.Text != "" }):
	case len(values) == len(states):
		states = values
	case len(values) == len(states)+1:
		states = intervals(values, " - ")
	default:
		r.b.add(name, len(states))
		return
	}
	r.b.addLabelled(name, states)
}

// utility = "utility" name attributes
func (r *huginReader) utility() {
	r.b.addUtility(r.Word("the name of a utility"))
	r.attributes(func(attribute string) {
		if attribute == trueName {
			r.utilityNames[len(r.b.Utilities)-1] = r.Word("a name").Text
		}
	})
}

// potential = "potential" "(" name [ "|" { name } ] ")" attributes
func (r *huginReader) potential() (p potential) {
	r.Expect('(')
	p.child = r.Word("the name of a node")
	if !r.Accept('|') && !r.At(')') {
		r.Unexpected(`"|" or ")"`)
	}
	for !r.Accept(')') {
		p.parents = append(p.parents, r.Word(`a parent or ")"`))
	}
	r.attributes(func(name string) {
		if name != "data" {
			return
		}
		if p.data != 0 {
			textio.Failf(r.Here(), "the data of %s are given twice", textio.Shown(p.child.Text))
		}
		p.data = r.Offset
	})
	return p
}

// table reads the numbers of a potential. Those of a decision are only a policy to start from.
func (r *huginReader) table(p potential) {
	if r.b.isDecision(p.child) {
		r.b.inform(p.child, p.parents)
		return
	}
	if p.data == 0 {
		source.Fail(r.File.At(p.child.Span).Errorf("the potential of %s has no data", textio.Shown(p.child.Text)).
			WithHint("if it is given by expressions, have Hugin generate its table and save that"))
	}
	if r.MoveTo(p.data); r.b.isUtility(p.child) {
		r.b.setUtility(p.child, p.parents, r.NestedNumbers(nil, r.Numbers), p.child.Span)
	} else {
		r.channel(p)
	}
}

// channel reads rows that may be counts, since Hugin scales each. A row of no counts is uniform.
func (r *huginReader) channel(p potential) {
	f, size := r.b.channel(p.child, p.parents)
	width := r.b.Variables[f.Output].Size
	f.Table = r.NestedNumbers(make([]float64, 0, min(size, len(r.Text))), func(list []float64) []float64 {
		start, before := r.Offset, len(list)
		if list = r.counts(list); (len(list)-before)%width != 0 && (r.At(')') || r.At(';')) {
			textio.Failf(r.File.At(textio.Span(start, start+1)), "these are %s, but a row of %s has %d",
				source.Count(len(list)-before, "number"), r.b.nameOf(f), width)
		}
		return list
	})
	r.b.checkSize(f, size, p.child.Span)
	for start := 0; start < size; start += width {
		row := f.Table[start : start+width]
		switch total := dense.Sum(row); {
		case math.IsInf(total, 1):
			source.Fail(r.File.At(p.child.Span).Errorf("in the potential of %s, %s sums to more than float64 holds",
				r.b.nameOf(f), dense.RowName(r.b.wires(f.Inputs...), start/width)))
		case total == 0:
			copy(row, dense.UniformRow(width))
		case dense.NormaliseRows(row, width) >= 0:
			dense.ScaleToOne(row)
		}
	}
	r.b.addFactor(f, p.child.Span)
}

// counts is weights, but with 0 for what is left of 1 - p - q in single precision, such as -1.2e-7.
func (r *huginReader) counts(list []float64) []float64 {
	const rounding = 1e-6
	for {
		start := r.Offset
		x, ok := r.Number()
		if !ok || x < -rounding {
			r.Offset = start
			return r.Weights(list, textio.NoLimit) // which reports a negative number
		}
		list = append(list, max(x, 0))
	}
}

// rename gives the variables their true names.
func (r *huginReader) rename(n *Network) *Network {
	for i, name := range r.utilityNames {
		n.Utilities[i].Name = name
	}
	if len(r.renamed) == 0 {
		return n
	}
	names := newBuilder(r.File) // refuses a name that is used twice
	for v, variable := range n.Variables {
		name, ok := r.renamed[v]
		if !ok {
			name = textio.Word{Text: variable.Name, Span: r.b.declared[v].name}
		}
		n.Variables[names.add(name, 0)].Name = name.Text
	}
	return n
}
