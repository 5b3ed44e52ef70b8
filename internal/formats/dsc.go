// Microsoft's DSC, as bnlearn writes it. It is BIF with other words, and with rows that go by position.

package formats

import "sdc/internal/source"

// file = "belief" "network" [ word ] { node | probability }
func readDSC(file *source.File) *Network {
	r := &bifReader{
		scanner: newScanner(file, syntax{punctuation: "{}()[];|:=", separators: ",", cComments: true}), b: newBuilder(file), isDSC: true,
	}
	if !r.acceptKeyword("belief") || !r.acceptKeyword("network") {
		r.unexpected("belief network")
	}
	if r.at('"') {
		r.b.Name = r.word("a name").text
	}
	for !r.atEnd() {
		switch {
		case r.acceptKeyword("node"):
			r.dscNode()
		case r.acceptKeyword("probability"):
			r.probability(r.scope())
		default:
			r.unexpected("node or probability")
		}
	}
	return r.b.bayesian()
}

// node = "node" word "{" { "type" ":" "discrete" "[" count "]" "=" "{" { word } "}" ";" | any text ";" } "}"
func (r *bifReader) dscNode() {
	name := r.word("the name of a node")
	var states []word
	for r.expect('{'); !r.accept('}'); {
		if states == nil && r.acceptKeyword("type") {
			r.expect(':')
			states = r.discrete(name)
		}
		for !r.at('}') && !r.accept(';') {
			r.skip(`";"`)
		}
	}
	r.b.addLabelled(name, states)
}

// position reads a state of v, given by its number.
func (r *bifReader) position(v int) int {
	position, at := r.count("the position of a state")
	if variable := r.b.Variables[v]; position >= variable.Size {
		failf(r.file.At(at), "the positions of %s are 0 to %d", shown(variable.Name), variable.Size-1)
	}
	return position
}
