// Writing a network as a script: its wires, a labelled table for each box, and one model.

package network

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"sdc/internal/source"
	"sdc/lang"
)

type scriptWriter struct {
	*bufio.Writer
	*Network
	wireNames []string
	keys      [][]string // each variable's labels, as a table writes them
	taken     nameSet
	// boxes and utilityBoxes are the names of the factors and of the utilities.
	boxes, utilityBoxes []string
}

// declare starts a script with the wires and the tables of n.
func declare(w io.Writer, n *Network) *scriptWriter {
	s := &scriptWriter{Writer: bufio.NewWriter(w), Network: n, taken: namesTaken(n)}
	for _, builtIn := range strings.Fields("ones id copy cup cap discard argmax infer joint") { // the rest may need them
		s.taken[builtIn] = 1
	}
	for _, v := range n.Variables {
		s.wire(v)
	}
	for i, f := range n.Factors {
		if i == 0 || f.Table != nil || f.Chain != nil {
			s.WriteByte('\n')
		}
		name := fmt.Sprintf("f%d", i)
		if f.Output >= 0 {
			name = "p_" + nameCharacters(n.Variables[f.Output].Name)
		}
		if s.boxes = append(s.boxes, s.taken.fresh(name)); f.Chain != nil {
			s.chain(s.boxes[i], f)
		} else {
			s.box(s.boxes[i], f)
		}
	}
	for i, u := range n.Utilities {
		s.utilityBoxes = append(s.utilityBoxes, s.taken.fresh("u_"+nameCharacters(u.Name)))
		fmt.Fprintf(s, "\nbox %s : %s ~> 1", s.utilityBoxes[i], s.typeOf(u.Inputs))
		s.give(u.Inputs, u.Table)
	}
	return s
}

// chain writes a table for each link, and then the channel that they make.
func (s *scriptWriter) chain(name string, f Factor) {
	var steps []string
	for i, link := range f.Links(func() int { return f.Output }) {
		step := s.taken.fresh(name)
		if s.box(step, link); i < len(f.Inputs) {
			step += " * id[" + s.typeOf(f.Inputs[i:]) + "]"
		}
		steps = append(steps, step)
	}
	fmt.Fprintf(s, "let %s = %s\n", name, strings.Join(steps, "\n  ; "))
}

func writeScript(w *bufio.Writer, n *Network) error {
	text := &draft{to: w}
	s := declare(text, n)
	name := nameCharacters(n.title())
	switch {
	case !source.IsName(name):
		name = "network"
	case s.taken[name] > 0:
		name += "_network"
	}
	if len(n.Utilities) > 0 {
		s.strategy()
	}
	s.model(s.taken.fresh(name))
	if err := s.Flush(); err != nil || text.tooLong {
		return err
	}
	aligned, err := lang.Format(&source.File{Text: text.held.String()})
	w.WriteString(aligned)
	return err
}

// A draft holds a script back for the formatter. That needs many times the text's memory, so a long one passes through as it is.
type draft struct {
	to      *bufio.Writer
	held    strings.Builder
	tooLong bool
}

func (d *draft) Write(text []byte) (int, error) {
	const longest = 1 << 24
	if d.tooLong = d.tooLong || d.held.Len()+len(text) > longest; !d.tooLong {
		return d.held.Write(text)
	}
	d.to.WriteString(d.held.String())
	d.held.Reset()
	return d.to.Write(text)
}

// nameCharacters replaces what no name may have in it by _.
func nameCharacters(text string) string {
	return strings.Map(func(r rune) rune {
		if source.ContinuesName(r) {
			return r
		}
		return '_'
	}, text)
}

// wire declares the wire of v, named after it with a capital.
func (s *scriptWriter) wire(v Variable) {
	name := nameCharacters(v.Name)
	first, size := utf8.DecodeRuneInString(name)
	if unicode.IsLetter(first) {
		name = string(unicode.ToUpper(first)) + name[size:]
	} else {
		name = "X" + name
	}
	if s.taken[name] > 0 {
		name += "_states"
	}
	name = s.taken.fresh(name)
	var keys []string
	switch {
	case v.Size == 0:
		fmt.Fprintf(s, "wire %s\n", name)
	case v.States == nil:
		fmt.Fprintf(s, "wire %s = %d\n", name, v.Size)
	default:
		keys = spelt(v.States, source.Quote)
		fmt.Fprintf(s, "wire %s = {%s}\n", name, strings.Join(keys, ", "))
	}
	s.wireNames, s.keys = append(s.wireNames, name), append(s.keys, keys)
}

func (s *scriptWriter) typeOf(variables []int) string {
	if len(variables) == 0 {
		return "1"
	}
	names := make([]string, len(variables))
	for i, v := range variables {
		names[i] = s.wireNames[v]
	}
	return strings.Join(names, " * ")
}

func (s *scriptWriter) box(name string, f Factor) {
	switch {
	case f.Output < 0:
		fmt.Fprintf(s, "effect %s : %s", name, s.typeOf(f.Inputs))
	case len(f.Inputs) == 0 && f.Channel:
		fmt.Fprintf(s, "dist %s : %s", name, s.wireNames[f.Output])
	case len(f.Inputs) == 0:
		fmt.Fprintf(s, "state %s : %s", name, s.wireNames[f.Output])
	case f.Channel:
		fmt.Fprintf(s, "channel %s : %s -> %s", name, s.typeOf(f.Inputs), s.wireNames[f.Output])
	default:
		fmt.Fprintf(s, "box %s : %s -> %s", name, s.typeOf(f.Inputs), s.wireNames[f.Output])
	}
	s.give(f.scope(), f.Table)
}

// give ends the declaration of a box with its table, if it has one.
func (s *scriptWriter) give(scope []int, table []float64) {
	if table != nil {
		s.WriteString(" = ")
		s.table(scope, table)
	}
	s.WriteByte('\n')
}

// table writes a line for each row, after its labels. The last variable runs along the row.
func (s *scriptWriter) table(scope []int, table []float64) {
	if len(scope) == 0 {
		s.Write(appendFloats(nil, table, ""))
		return
	}
	inputs, last := scope[:len(scope)-1], scope[len(scope)-1]
	if len(inputs) == 0 {
		s.Write(s.appendRow(nil, last, table))
		return
	}
	for _, v := range inputs {
		if s.keys[v] == nil {
			s.keys[v] = s.Variables[v].labels()
		}
	}
	opening, closing := "(", "): "
	if len(inputs) == 1 {
		opening, closing = "", ": "
	}
	s.WriteString("{\n")
	for positions, row := range s.rows(inputs, table) {
		line := appendLabels(append(s.AvailableBuffer(), opening...), s.keys, inputs, positions)
		s.Write(append(s.appendRow(append(line, closing...), last, row), ",\n"...))
	}
	s.WriteByte('}')
}

// appendRow labels the entries of a short row, and those of a long one that has few besides its zeros.
func (s *scriptWriter) appendRow(buf []byte, v int, row []float64) []byte {
	const few = 4
	var kept []int
	for i, x := range row {
		if x != 0 || len(row) <= few {
			kept = append(kept, i)
		}
	}
	if len(kept) == 0 || len(kept) > few || s.Variables[v].States == nil {
		return append(appendFloats(append(buf, '['), row, ", "), ']')
	}
	separator := "{"
	for _, i := range kept {
		buf = appendFloats(append(buf, separator+s.keys[v][i]+": "...), row[i:i+1], "")
		separator = ", "
	}
	return append(buf, '}')
}

func (s *scriptWriter) variables(indices []int) []string {
	return spelt(s.names(indices), source.Quote)
}

func (s *scriptWriter) model(name string) {
	isSet, inputs := make([]bool, len(s.Variables)), s.variables(s.Inputs)
	for i, v := range s.Inputs {
		isSet[v] = true
		inputs[i] += " : " + s.wireNames[v]
	}
	for _, f := range s.Factors {
		if f.Output >= 0 {
			isSet[f.Output] = true
		}
	}
	fmt.Fprintf(s, "\nmodel %s(%s) -> (%s) {\n", name, wrapped(inputs), wrapped(s.variables(s.Outputs)))
	for v, variable := range s.Variables {
		if !isSet[v] {
			fmt.Fprintf(s, "%s <- ones[%s]\n", source.Quote(variable.Name), s.wireNames[v])
		}
	}
	for i := range s.Factors {
		s.mechanism(i)
	}
	s.WriteString("}\n")
}

// mechanism writes the line of a model that uses a factor.
func (s *scriptWriter) mechanism(factor int) {
	f, call := s.Factors[factor], s.boxes[factor]
	if len(f.Inputs) > 0 {
		call += "(" + strings.Join(s.variables(f.Inputs), ", ") + ")"
	}
	if f.Output < 0 {
		fmt.Fprintf(s, "factor %s\n", call)
	} else {
		fmt.Fprintf(s, "%s <- %s\n", source.Quote(s.Variables[f.Output].Name), call)
	}
}

// wrapped joins the items of a list, on lines of their own if they are many.
func wrapped(items []string) string {
	const width = 80
	if line := strings.Join(items, ", "); len(line) <= width {
		return line
	}
	var text strings.Builder
	lineStart := -width
	for i, item := range items {
		if i > 0 {
			text.WriteByte(',')
		}
		if text.Len()-lineStart+len(item) >= width {
			lineStart = text.Len()
			text.WriteString("\n ")
		}
		text.WriteString(" " + item)
	}
	return text.String() + "\n"
}
