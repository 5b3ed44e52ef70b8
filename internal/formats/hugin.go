// Hugin's NET language.

package formats

import (
	"math"
	"slices"
	"strings"

	"sdc/internal/source"
)

// trueName is the attribute that keeps a variable's name when that cannot be the name of a node.
const trueName = "sdc_name"

type huginReader struct {
	*scanner
	b            *builder
	renamed      map[int]word
	utilityNames map[int]string
}

// A potential is a table that waits for all the nodes to be declared.
type potential struct {
	child   word
	parents []word
	data    int // the offset of its numbers, or 0
}

// file = ( "net" attributes { element } ) | "class" name "{" { attribute | element } "}"
func readHugin(file *source.File) *Network {
	unescaper := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
	r := &huginReader{
		newScanner(file, syntax{punctuation: "{}();|=", separators: ",", lineComment: '%', unescape: unescaper.Replace}),
		newBuilder(file), map[int]word{}, map[int]string{},
	}
	inClass := r.acceptKeyword("class")
	if inClass {
		r.b.Name = r.word("the name of the class").text
		r.expect('{')
	}
	var potentials []potential
	for !r.atEnd() && (!inClass || !r.at('}')) {
		const expected = "net, node or potential"
		start := r.offset
		keyword := strings.ToLower(r.word(expected).text)
		switch {
		case inClass && r.accept('='):
			r.skipValue()
		case keyword == "net":
			r.net()
		case keyword == "potential":
			potentials = append(potentials, r.potential())
		case keyword == "node" || keyword == "discrete" && r.acceptKeyword("node"):
			r.node()
		case keyword == "decision" || keyword == "discrete" && r.acceptKeyword("decision"):
			r.node()
			r.b.markDecision()
		case keyword == "utility":
			r.utility()
		case keyword == "discrete":
			kind := r.word("node").text
			r.b.refuse(r.word("the name of a node"), kind)
		case slices.Contains([]string{"continuous", "function", "instance", "temporal"}, keyword):
			r.acceptKeyword("node")
			r.b.refuse(r.word("the name of a node"), keyword)
		default:
			r.moveTo(start)
			r.unexpected(expected)
		}
	}
	if inClass {
		if r.expect('}'); !r.atEnd() {
			r.unexpected("only one class")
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
	r.expect('{')
	for !r.accept('}') {
		name := r.word(`an attribute or "}"`)
		r.expect('=')
		start := r.offset
		if read(name.text); r.offset == start {
			r.skipValue()
		} else {
			r.expect(';')
		}
	}
}

func (r *huginReader) skipValue() {
	for !r.accept(';') {
		if r.at('{') || r.at('}') {
			r.unexpected(`";"`)
		}
		r.skip(`";"`)
	}
}

func (r *huginReader) net() {
	r.attributes(func(name string) {
		if name == "name" && r.at('"') {
			r.b.Name = r.word("a name").text
		}
	})
}

// list = "(" { word } ")"
func (r *huginReader) list() (words []word) {
	r.expect('(')
	for !r.accept(')') {
		words = append(words, r.word(`a state or ")"`))
	}
	return words
}

// node = [ "discrete" ] ( "node" | "decision" ) name attributes
func (r *huginReader) node() {
	name := r.word("the name of a node")
	var states, values []word
	r.attributes(func(attribute string) {
		switch attribute {
		case "states":
			if states != nil {
				failf(r.here(), "the states of %s are given twice", shown(name.text))
			}
			states = r.list()
		case "state_values":
			values = r.list()
		case trueName:
			r.renamed[len(r.b.Variables)] = r.word("a name")
		}
	})
	// Numbered and interval nodes may leave their labels empty.
	switch {
	case len(states) == 0 || slices.ContainsFunc(states, func(state word) bool { return state.text != "" }):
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
	r.b.addUtility(r.word("the name of a utility"))
	r.attributes(func(attribute string) {
		if attribute == trueName {
			r.utilityNames[len(r.b.Utilities)-1] = r.word("a name").text
		}
	})
}

// potential = "potential" "(" name [ "|" { name } ] ")" attributes
func (r *huginReader) potential() (p potential) {
	r.expect('(')
	p.child = r.word("the name of a node")
	if !r.accept('|') && !r.at(')') {
		r.unexpected(`"|" or ")"`)
	}
	for !r.accept(')') {
		p.parents = append(p.parents, r.word(`a parent or ")"`))
	}
	r.attributes(func(name string) {
		if name != "data" {
			return
		}
		if p.data != 0 {
			failf(r.here(), "the data of %s are given twice", shown(p.child.text))
		}
		p.data = r.offset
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
		source.Fail(r.file.At(p.child.Span).Errorf("the potential of %s has no data", shown(p.child.text)).
			WithHint("if it is given by expressions, have Hugin generate its table and save that"))
	}
	if r.moveTo(p.data); r.b.isUtility(p.child) {
		r.b.setUtility(p.child, p.parents, r.nestedNumbers(nil, r.numbers), p.child.Span)
	} else {
		r.channel(p)
	}
}

// channel reads rows that may be counts, since Hugin scales each. A row of no counts is uniform.
func (r *huginReader) channel(p potential) {
	f, size := r.b.channel(p.child, p.parents)
	width := r.b.Variables[f.Output].Size
	f.Table = r.nestedNumbers(make([]float64, 0, min(size, len(r.text))), func(list []float64) []float64 {
		start, before := r.offset, len(list)
		if list = r.counts(list); (len(list)-before)%width != 0 && (r.at(')') || r.at(';')) {
			failf(r.file.At(span(start, start+1)), "these are %s, but a row of %s has %d",
				source.Count(len(list)-before, "number"), r.b.nameOf(f), width)
		}
		return list
	})
	r.b.checkSize(f, size, p.child.Span)
	for start := 0; start < size; start += width {
		row := f.Table[start : start+width]
		switch total := sum(row); {
		case math.IsInf(total, 1):
			source.Fail(r.file.At(p.child.Span).Errorf("in the potential of %s, %s sums to more than float64 holds",
				r.b.nameOf(f), rowName(r.b.wires(f.Inputs...), start/width)))
		case total == 0:
			copy(row, uniformRow(width))
		case normaliseRows(row, width) >= 0:
			scaleToOne(row)
		}
	}
	r.b.addFactor(f, p.child.Span)
}

// counts is weights, but with 0 for what is left of 1 - p - q in single precision, such as -1.2e-7.
func (r *huginReader) counts(list []float64) []float64 {
	const rounding = 1e-6
	for {
		start := r.offset
		x, ok := r.number()
		if !ok || x < -rounding {
			r.offset = start
			return r.weights(list, noLimit) // which reports a negative number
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
	names := newBuilder(r.file) // refuses a name that is used twice
	for v, variable := range n.Variables {
		name, ok := r.renamed[v]
		if !ok {
			name = word{variable.Name, r.b.declared[v].name}
		}
		n.Variables[names.add(name, 0)].Name = name.text
	}
	return n
}
