// Microsoft's DSC, as bnlearn writes it. It is BIF with other words, and with rows that go by position.

package network

import (
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// file = "belief" "network" [ word ] { node | probability }
func readDSC(file *source.File) *Network {
	r := &bifReader{
		Scanner: textio.NewScanner(file, textio.Syntax{Punctuation: "{}()[];|:=", Separators: ",", CComments: true}), b: newBuilder(file), isDSC: true,
	}
	if !r.AcceptKeyword("belief") || !r.AcceptKeyword("network") {
		r.Unexpected("belief network")
	}
	if r.At('"') {
		r.b.Name = r.Word("a name").Text
	}
	for !r.AtEnd() {
		switch {
		case r.AcceptKeyword("node"):
			r.dscNode()
		case r.AcceptKeyword("probability"):
			r.probability(r.scope())
		default:
			r.Unexpected("node or probability")
		}
	}
	return r.b.bayesian()
}

// node = "node" word "{" { "type" ":" "discrete" "[" count "]" "=" "{" { word } "}" ";" | any text ";" } "}"
func (r *bifReader) dscNode() {
	name := r.Word("the name of a node")
	var states []textio.Word
	for r.Expect('{'); !r.Accept('}'); {
		if states == nil && r.AcceptKeyword("type") {
			r.Expect(':')
			states = r.discrete(name)
		}
		for !r.At('}') && !r.Accept(';') {
			r.Skip(`";"`)
		}
	}
	r.b.addLabelled(name, states)
}

// position reads a state of v, given by its number.
func (r *bifReader) position(v int) int {
	position, at := r.Count("the position of a state")
	if variable := r.b.Variables[v]; position >= variable.Size {
		textio.Failf(r.File.At(at), "the positions of %s are 0 to %d", textio.Shown(variable.Name), variable.Size-1)
	}
	return position
}
