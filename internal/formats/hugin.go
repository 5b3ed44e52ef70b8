// Hugin's NET language.

package formats

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strings"

	"sdc/internal/source"
)

// trueName is the attribute that keeps a variable's name when that cannot be the name of a node.
const trueName = "sdc_name"

type huginReader struct {
	*scanner
	b       *builder
	renamed map[int]word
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
		newBuilder(file), map[int]word{},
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
		case keyword == "discrete":
			kind := r.word("node").text
			r.b.refuse(r.word("the name of a node"), kind)
		case slices.Contains([]string{"continuous", "decision", "utility", "function", "instance", "temporal"}, keyword):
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

// node = [ "discrete" ] "node" name attributes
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
		for i := range states {
			states[i].text = values[i].text + " - " + values[i+1].text
		}
	default:
		r.b.add(name, len(states))
		return
	}
	r.b.addLabelled(name, states)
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

// table reads the numbers of a potential. They may be counts, since Hugin scales each row.
func (r *huginReader) table(p potential) {
	f, size := r.b.channel(p.child, p.parents)
	if p.data == 0 {
		source.Fail(r.file.At(p.child.Span).Errorf("the potential of %s has no data", r.b.nameOf(f)).
			WithHint("if it is given by expressions, have Hugin generate its table and save that"))
	}
	width, depth := r.b.Variables[f.Output].Size, 0
	f.Table = make([]float64, 0, min(size, len(r.text)))
	for r.moveTo(p.data); depth > 0 || !r.at(';'); {
		start, before := r.offset, len(f.Table)
		switch f.Table = r.weights(f.Table, noLimit); {
		case (len(f.Table)-before)%width != 0 && (r.at(')') || r.at(';')):
			failf(r.file.At(span(start, start+1)), "these are %s, but a row of %s has %d",
				source.Count(len(f.Table)-before, "number"), r.b.nameOf(f), width)
		case len(f.Table) > before:
		case r.accept('('):
			depth++
		case depth > 0 && r.accept(')'):
			depth--
		default:
			r.unexpected("a number or a matching bracket")
		}
	}
	r.b.checkSize(f, size, p.child.Span)
	for start := 0; start < size; start += width {
		row := f.Table[start : start+width]
		if total := sum(row); total == 0 || math.IsInf(total, 1) {
			source.Fail(r.file.At(p.child.Span).Errorf("in the potential of %s, %s sums to %v, and so cannot be scaled to 1",
				r.b.nameOf(f), rowName(r.b.wires(f.Inputs...), start/width), total))
		}
		if normaliseRows(row, width) >= 0 {
			scaleToOne(row)
		}
	}
	r.b.addFactor(f, p.child.Span)
}

// rename gives the variables their true names.
func (r *huginReader) rename(n *Network) *Network {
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

func writeHugin(w *bufio.Writer, n *Network) error {
	channels, err := n.channels()
	if err != nil {
		return err
	}
	if err := n.checkNames(isText); err != nil {
		return err
	}
	escaper := strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", "")
	quote := func(text string) string { return `"` + escaper.Replace(text) + `"` }
	nodes := huginNames(n)
	fmt.Fprintf(w, "net\n{\n  name = %s;\n}\n", quote(n.title()))
	for i, v := range n.Variables {
		fmt.Fprintf(w, "\nnode %s\n{\n  label = %s;\n", nodes[i], quote(v.Name))
		if nodes[i] != v.Name {
			fmt.Fprintf(w, "  %s = %s;\n", trueName, quote(v.Name))
		}
		fmt.Fprintf(w, "  states = (%s);\n}\n", strings.Join(spelt(v.labels(), quote), " "))
	}
	for _, f := range channels {
		w.WriteString("\npotential (" + nodes[f.Output])
		for i, parent := range f.Inputs {
			if i == 0 {
				w.WriteString(" |")
			}
			w.WriteString(" " + nodes[parent])
		}
		w.WriteString(")\n{\n  data =")
		for positions, row := range n.rows(f.Inputs, f.Table) {
			opening, closing := 0, 0
			for opening < len(positions) && positions[len(positions)-1-opening] == 0 {
				opening++
			}
			for last := len(positions) - 1; closing <= last && positions[last-closing] == n.Variables[f.Inputs[last-closing]].Size-1; {
				closing++
			}
			w.WriteString("\n    " + strings.Repeat(" ", len(positions)-opening) + strings.Repeat("(", opening+1))
			w.Write(append(appendFloats(w.AvailableBuffer(), row, " "), strings.Repeat(")", closing+1)...))
		}
		w.WriteString(";\n}\n")
	}
	return nil
}

// huginNames returns a C identifier for each variable: its name, if that will do.
func huginNames(n *Network) []string {
	reserved := strings.Fields("net node potential class discrete continuous decision utility function instance temporal data states")
	taken := namesTaken(n)
	nodes := make([]string, len(n.Variables))
	for i, v := range n.Variables {
		if nodes[i] = cIdentifier(v.Name); nodes[i] != v.Name || slices.Contains(reserved, v.Name) {
			nodes[i] = taken.fresh(nodes[i])
		}
	}
	return nodes
}
