// Networks as plain data, and the choice of a file's format.

package network

import (
	"bufio"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// A Variable is one wire of a network.
type Variable struct {
	Name string
	// Size is 0 for an abstract variable.
	Size int
	// States is nil for a numbered or abstract variable.
	States []string
}

// A Factor is one box of a network.
type Factor struct {
	// Inputs and Output are indices of variables. Output is -1 for an effect.
	Inputs []int
	Output int
	// Table has the inputs first and the output fastest. It is nil for an abstract box, and for a chain.
	Table []float64
	// Channel is set if each row sums to 1. The tables of a UAI file are taken as written.
	Channel bool
	// Chain, if it is not nil, stands for the table of a channel, which may be too large to build. Chain[0] is a
	// distribution of the output's states, and Chain[i] a channel from the link before and Inputs[i-1] to them.
	Chain [][]float64
}

// A Network is an open DAG with a box for each variable that is no input, and perhaps effects.
// A variable that no factor sets and that is no input is free, as in a Markov network.
type Network struct {
	Name string
	// Variables are in the order of the file.
	Variables []Variable
	// Factors each come after those that set their inputs.
	Factors         []Factor
	Inputs, Outputs []int
	// Decisions are the inputs of an influence diagram, in the order in which they are made.
	Decisions []Decision
	Utilities []Utility
	// Notices say where the file was not read to the letter of its format.
	Notices []string
}

// IsFile reports whether Read reads files with the extension of path.
func IsFile(path string) bool { return networkReader(path) != nil }

func networkReader(path string) func(*source.File) *Network {
	switch source.Extension(path) {
	case ".bif":
		return readBIF
	case ".xml", ".xmlbif", ".bifxml":
		return readXMLBIF
	case ".net":
		return readHugin
	case ".xdsl":
		return readXDSL
	case ".uai":
		return readUAI
	case ".dne", ".dnet":
		return readNetica
	case ".dsc":
		return readDSC
	case ".dot", ".gv", ".dagitty":
		return readDOT
	}
	return nil
}

// Read reads a network in the format that path names. One without a name is named after its file.
func Read(open source.Opener, path string) (*Network, error) {
	read := networkReader(path)
	if read == nil {
		return nil, textio.Errorf(path, "a network is read from .bif, .xmlbif, .bifxml, .xml, .net, .xdsl, .dne, .dsc, .uai, .dot or .sd")
	}
	n, err := textio.ParseFile(open, path, read)
	if err == nil && (n.Name == "" || strings.EqualFold(n.Name, "unknown")) {
		n.Name, _, _ = strings.Cut(filepath.Base(path), ".")
	}
	return n, err
}

// Write writes n in the format that path names. If the format cannot hold n, nothing is written.
func Write(w io.Writer, path string, n *Network) error {
	var write func(*bufio.Writer, *Network) error
	needsTables := true
	switch source.Extension(path) {
	case ".bif":
		write = writeBIF
	case ".xml", ".xmlbif", ".bifxml":
		write = writeXMLBIF
	case ".net":
		write = writeHugin
	case ".uai":
		write = writeUAI
	case ".dot", ".gv":
		write, needsTables = writeDOT, false
	case ".sd":
		write, needsTables = writeScript, false
	default:
		return textio.Errorf(path, "a network is written as .bif, .xmlbif, .bifxml, .xml, .net, .uai, .dot or .sd")
	}
	if needsTables {
		n = n.withoutChains()
	}
	buffered := bufio.NewWriterSize(w, textio.WriteBuffer)
	if err := write(buffered, n); err != nil {
		return source.Place{}.Errorf("cannot write %s: %v", path, err).WithHint("a .sd script holds any network")
	}
	return buffered.Flush()
}

// Wire returns the wire of v.
func (v Variable) Wire() *diagram.Wire {
	if v.Size == 0 {
		return &diagram.Wire{Name: v.Name, Kind: diagram.AbstractWire}
	}
	return &diagram.Wire{Name: v.Name, Size: v.Size, Labels: v.States}
}

// labels returns the states of v, or their numbers.
func (v Variable) labels() []string {
	labels := slices.Clip(v.States)
	for position := len(labels); position < v.Size; position++ {
		labels = append(labels, strconv.Itoa(position))
	}
	return labels
}

// wires returns the type of some variables.
func (n *Network) wires(variables ...int) diagram.Type {
	t := make(diagram.Type, len(variables))
	for i, v := range variables {
		t[i] = n.Variables[v].Wire()
	}
	return t
}

// scope returns the variables of the axes of f.
func (f Factor) scope() []int {
	if f.Output < 0 {
		return f.Inputs
	}
	return append(slices.Clip(f.Inputs), f.Output)
}
