// Netica's DNET files.

package network

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

type neticaReader struct {
	*textio.Scanner
	b *builder
	// undefined are the nodes that lack some probabilities.
	undefined []string
}

// A neticaNode has the offset of each field's value. They are read once all the nodes are known.
type neticaNode struct {
	name   textio.Word
	fields map[string]int
}

// file = "bnet" name "{" { field | "node" name "{" { field } "}" } "}"
func readNetica(file *source.File) *Network {
	// Netica pays no heed to how the numbers of a table are bracketed, and so there are files whose brackets do not match.
	asWritten := func(text string) string { return text }
	r := &neticaReader{
		textio.NewScanner(file, textio.Syntax{Punctuation: "{};=", Separators: ",()", CComments: true, Unescape: asWritten}), newBuilder(file), nil,
	}
	if !r.AcceptKeyword("bnet") {
		r.Unexpected("bnet")
	}
	r.b.Name = r.Word("the name of the net").Text
	var nodes []neticaNode
	for r.Expect('{'); !r.Accept('}'); {
		if r.AcceptKeyword("node") {
			nodes = append(nodes, r.node())
		} else {
			r.skipField()
		}
	}
	if r.Accept(';'); !r.AtEnd() {
		r.Unexpected("only one net")
	}
	nodes = slices.DeleteFunc(nodes, func(node neticaNode) bool { return r.isConstant(node) })
	var findings []string
	for _, node := range nodes {
		if r.declare(node); r.moveToField(node, "evidence") || r.moveToField(node, "likelihood") || r.moveToField(node, "value") {
			findings = append(findings, node.name.Text)
		}
	}
	for _, node := range nodes {
		r.table(node)
	}
	if r.b.noticeFindings(findings); len(r.undefined) > 0 {
		r.b.noticef("probabilities that the file leaves undefined are uniform, as in Netica; they are those of %s", textio.Listed(r.undefined))
	}
	return r.b.bayesian()
}

// field = any text with matching braces ";"
func (r *neticaReader) skipField() {
	for depth := 0; depth > 0 || !r.Accept(';'); r.Skip(`";"`) {
		switch {
		case r.At('{'):
			depth++
		case depth == 0 && r.At('}'):
			r.Unexpected(`";"`)
		case r.At('}'):
			depth--
		}
	}
}

func (r *neticaReader) node() neticaNode {
	node := neticaNode{r.Word("the name of a node"), map[string]int{}}
	if !r.At('{') && !r.AtEnd() {
		r.b.refuse(node.name, "inheriting")
	}
	for r.Expect('{'); !r.Accept('}'); r.skipField() {
		if r.At(';') {
			continue
		}
		if field := r.Word(`a field or "}"`); r.Accept('=') {
			if _, given := node.fields[field.Text]; given {
				textio.Failf(r.File.At(field.Span), "%s has the field %s twice", textio.Shown(node.name.Text), textio.Shown(field.Text))
			}
			node.fields[field.Text] = r.Offset
		}
	}
	return node
}

func (r *neticaReader) moveToField(node neticaNode, field string) bool {
	offset, ok := node.fields[field]
	if ok {
		r.MoveTo(offset)
	}
	return ok
}

// words returns the words of a field.
func (r *neticaReader) words(node neticaNode, field string) (words []textio.Word) {
	for found := r.moveToField(node, field); found && !r.At(';'); {
		words = append(words, r.Word("a value"))
	}
	return words
}

func (r *neticaReader) text(node neticaNode, field string) string {
	if words := r.words(node, field); len(words) > 0 {
		return words[0].Text
	}
	return ""
}

// isConstant reports whether a node is a title, a note, or a number for equations. None is part of the network.
func (r *neticaReader) isConstant(node neticaNode) bool {
	kind := r.text(node, "kind")
	return kind == "CONSTANT" || kind == "ASSUME"
}

func (r *neticaReader) declare(node neticaNode) {
	kind := r.text(node, "kind")
	switch {
	case r.moveToField(node, "delays"):
		r.b.refuse(node.name, "dynamic")
	case kind == "UTILITY":
		r.b.addUtility(node.name)
		return
	case kind != "" && kind != "NATURE" && kind != "DECISION":
		r.b.refuse(node.name, strings.ToLower(kind))
	}
	states, levels := r.words(node, "states"), r.words(node, "levels")
	count, _ := strconv.Atoi(r.text(node, "numstates"))
	count = max(count, len(r.words(node, "statetitles")))
	switch isContinuous := r.text(node, "discrete") == "FALSE"; {
	case len(states) > 0:
		r.b.addLabelled(node.name, states)
	case isContinuous && len(levels) > 1:
		r.b.addLabelled(node.name, intervals(levels, " to "))
	case isContinuous:
		r.b.refuse(node.name, "continuous")
	case len(levels) > 0 || count < 1 || count > dense.MaxEntries:
		r.b.addLabelled(node.name, levels)
	default:
		r.b.add(node.name, count)
	}
	if kind == "DECISION" {
		r.b.markDecision()
	}
}

func (r *neticaReader) table(node neticaNode) {
	parents := r.words(node, "parents")
	switch {
	case r.b.isDecision(node.name):
		r.b.inform(node.name, parents)
	case r.b.isUtility(node.name):
		if r.moveToField(node, "functable") {
			r.b.setUtility(node.name, parents, r.NestedNumbers(nil, r.Numbers), node.name.Span)
		}
	case r.moveToField(node, "probs"):
		f, size := r.b.channel(node.name, parents)
		f.Table = r.probabilities(node, r.b.Variables[f.Output].Size)
		r.b.addChannel(f, size, node.name.Span)
	case r.moveToField(node, "functable"):
		f, size := r.b.channel(node.name, parents)
		results, levels, isContinuous := r.words(node, "functable"), r.words(node, "levels"), r.text(node, "discrete") == "FALSE"
		f.Table = r.b.deterministic(f, size, results, node.name.Span, func(result textio.Word) int {
			return r.stateOf(f.Output, result, levels, isContinuous)
		})
		r.b.addFactor(f, node.name.Span)
	case r.moveToField(node, "equation"):
		source.Fail(r.File.At(node.name.Span).Errorf("%s has an equation, but no table", textio.Shown(node.name.Text)).
			WithHint("in Netica, choose Table, Equation to Table, and save the net again"))
	default:
		f, size := r.b.channel(node.name, parents)
		width := r.b.Variables[f.Output].Size
		f.Table, r.undefined = slices.Repeat(dense.UniformRow(width), size/width), append(r.undefined, node.name.Text)
		r.b.addFactor(f, node.name.Span)
	}
}

// probabilities reads a table. A row may be marked as undefined, or as one whose condition is impossible, and is then uniform.
func (r *neticaReader) probabilities(node neticaNode, width int) (table []float64) {
	isUndefined := false
	for table = r.Weights(table, textio.NoLimit); !r.At(';'); table = r.Weights(table, textio.NoLimit) {
		switch {
		case r.AcceptKeyword("@undef") || r.AcceptKeyword("*"):
			isUndefined = true
		case !r.AcceptKeyword("@imposs"):
			r.Unexpected("a probability")
		}
		table = append(table, 1/float64(width))
	}
	if isUndefined {
		r.undefined = append(r.undefined, node.name.Text)
	}
	return table
}

// stateOf returns the state that a name, a position such as #2, or a number stands for.
func (r *neticaReader) stateOf(v int, result textio.Word, levels []textio.Word, isContinuous bool) int {
	size := r.b.Variables[v].Size
	if digits, ok := strings.CutPrefix(result.Text, "#"); ok {
		if position, err := strconv.Atoi(digits); err == nil && position >= 0 && position < size {
			return position
		}
	}
	if x, err := strconv.ParseFloat(result.Text, 64); err == nil && textio.IsDecimal(result.Text) {
		level := func(i int) float64 {
			if i < len(levels) {
				if x, err := strconv.ParseFloat(levels[i].Text, 64); err == nil {
					return x
				}
			}
			return math.NaN()
		}
		for i := range min(size, len(levels)) {
			// An interval holds its lower end, and the highest its upper end too.
			if low, high := min(level(i), level(i+1)), max(level(i), level(i+1)); !isContinuous && x == level(i) ||
				isContinuous && low <= x && (x < high || x == high && (low == high || high == max(level(0), level(size)))) {
				return i
			}
		}
	}
	return r.b.state(v, result)
}
