// XMLBIF, version 0.3, and for reading also 0.2.

package network

import (
	"bufio"
	"encoding/xml"
	"slices"
	"strings"

	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

func readXMLBIF(file *source.File) *Network {
	network, b := parseXML(file, "BIF").one("NETWORK"), newBuilder(file)
	if name := network.optional("NAME"); name != nil {
		b.Name = name.word().Text
	}
	// Version 0.2 has <VALUE> for <OUTCOME>, and the child as the slowest axis.
	variables, stateTag := network.all("VARIABLE"), "OUTCOME"
	isOld := len(network.all("DEFINITION")) == 0 &&
		!slices.ContainsFunc(variables, func(variable *element) bool { return len(variable.all(stateTag)) > 0 })
	if isOld {
		stateTag = "VALUE"
	}
	for _, variable := range variables {
		name := variable.one("NAME").word()
		switch kind := kindOf(variable); kind {
		case "chance":
			b.addLabelled(name, textsOf(variable.all(stateTag)))
		case "decision":
			b.addDecision(name, textsOf(variable.all(stateTag)))
		case "utility":
			b.addUtility(name)
		default:
			b.refuse(name, kind)
		}
	}
	for _, definition := range append(network.all("DEFINITION"), network.all("PROBABILITY")...) {
		name, parents := definition.one("FOR").word(), textsOf(definition.all("GIVEN"))
		if b.isDecision(name) {
			b.inform(name, parents)
			continue
		}
		if b.isUtility(name) {
			b.setUtility(name, parents, definition.one("TABLE").numbers(), definition.tag.Span)
			continue
		}
		f, size := b.channel(name, parents)
		if rows := append(definition.all("ENTRY"), definition.all("DEFAULT")...); len(rows) > 0 {
			textio.Failf(rows[0].tag, "the probabilities of %s must be in one <TABLE>, with no <ENTRY> or <DEFAULT>", b.nameOf(f))
		}
		table := definition.one("TABLE")
		f.Table = table.weights(size)
		if width := b.Variables[f.Output].Size; isOld && len(f.Table) == size {
			f.Table = dense.ReverseAxes(f.Table, []int{size / width, width})
		}
		b.addChannel(f, size, table.tag.Span)
	}
	return b.bayesian()
}

func kindOf(variable *element) string {
	for _, kind := range append(variable.optional("TYPE").words(), variable.attribute("TYPE")) {
		if kind := strings.ToLower(kind.Text); !slices.Contains([]string{"", "nature", "chance", "discrete"}, kind) {
			return kind
		}
	}
	return "chance"
}

func textsOf(elements []*element) []textio.Word {
	words := make([]textio.Word, len(elements))
	for i, e := range elements {
		words[i] = e.word()
	}
	return words
}

func writeXMLBIF(w *bufio.Writer, n *Network) error {
	channels, err := n.channels()
	if err != nil {
		return err
	}
	// Readers trim a name, and XML has no way to write most control characters.
	outsideXML := func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF }
	holds := func(name string) bool {
		return name == strings.TrimSpace(name) && !strings.ContainsFunc(name, outsideXML)
	}
	if err := n.checkNames(holds); err != nil {
		return err
	}
	leaves := func(tag string, texts ...string) {
		for _, text := range texts {
			w.WriteString("  <" + tag + ">")
			_ = xml.EscapeText(w, []byte(text)) // w keeps its error
			w.WriteString("</" + tag + ">\n")
		}
	}
	w.WriteString(xml.Header + "<BIF VERSION=\"0.3\">\n<NETWORK>\n")
	leaves("NAME", n.title())
	for _, v := range n.Variables {
		w.WriteString("<VARIABLE TYPE=\"nature\">\n")
		leaves("NAME", v.Name)
		leaves("OUTCOME", v.labels()...)
		w.WriteString("</VARIABLE>\n")
	}
	for _, f := range channels {
		w.WriteString("<DEFINITION>\n")
		leaves("FOR", n.Variables[f.Output].Name)
		leaves("GIVEN", n.names(f.Inputs)...)
		w.WriteString("  <TABLE>\n")
		for _, row := range n.rows(f.Inputs, f.Table) {
			w.Write(append(appendFloats(append(w.AvailableBuffer(), "    "...), row, " "), '\n'))
		}
		w.WriteString("  </TABLE>\n</DEFINITION>\n")
	}
	w.WriteString("</NETWORK>\n</BIF>\n")
	return nil
}
