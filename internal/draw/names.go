package draw

// This file finds the words on boxes and wires, and which named parts to open.

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sdc/diagram"
	"sdc/internal/draw/figure"
)

const longestLabel = 40

func (v *variable) label() figure.Label { return figure.Math(shorten(cmp.Or(v.name, v.wire.Name))) }

func boxLabel(d *diagram.Diagram) figure.Label {
	if d.Op == diagram.OpPoint {
		return figure.Plain(shorten(d.Out[0].Label(d.Count)))
	}
	return figure.Math(shorten(strings.Join(strings.Fields(describe(d)), " ")))
}

func number(x float64) string {
	text := strconv.FormatFloat(math.Abs(x), 'g', 4, 64)
	switch {
	case math.IsInf(x, 0):
		text = "∞"
	case x == math.Trunc(x) && math.Abs(x) < 1e9:
		text = strconv.Itoa(int(math.Abs(x)))
	}
	if x < 0 {
		return "−" + text
	}
	return text
}

func functionName(op diagram.Op) string {
	return [...]string{
		diagram.OpID: "id", diagram.OpSwap: "swap", diagram.OpCopy: "copy", diagram.OpDiscard: "discard",
		diagram.OpCap: "cap", diagram.OpFlip: "flip", diagram.OpRepeat: "repeat", diagram.OpNet: "model",
		diagram.OpLog: "log", diagram.OpNorm: "norm", diagram.OpSupport: "support", diagram.OpLogBox: "logbox",
		diagram.OpExp: "exp", diagram.OpArgmax: "argmax",
	}[op]
}

// describe writes d for a label: much as a script would, but with … for an argument that is long.
func describe(d *diagram.Diagram) string { return sketch(d, 3) }

func sketch(d *diagram.Diagram, levels int) string {
	const longestArgument, mostParts = 18, 8
	list := func(parts []*diagram.Diagram, separator string, loosest int) string {
		if levels == 0 || len(parts) > mostParts {
			return "…"
		}
		texts := make([]string, len(parts))
		for i, part := range parts {
			if texts[i] = sketch(part, levels-1); utf8.RuneCountInString(texts[i]) > longestArgument {
				texts[i] = "…"
			} else if looseness(part.Op) > loosest {
				texts[i] = "(" + texts[i] + ")"
			}
		}
		return strings.Join(texts, separator)
	}
	call := func(name string, args ...*diagram.Diagram) string {
		return name + "(" + list(args, ", ", looseness(diagram.OpSum)) + ")"
	}
	switch d.Op {
	case diagram.OpBox:
		// The box asia."P(smoke)" of an imported network is known by its last part.
		if _, last, ok := strings.Cut(d.Box.Name, `."`); ok {
			if name, err := strconv.Unquote(`"` + last); err == nil {
				return name
			}
		}
		return d.Box.Name
	case diagram.OpPoint:
		return d.Out[0].Label(d.Count)
	case diagram.OpNumber:
		return number(d.Value.Float())
	case diagram.OpNamed:
		if d.Name.Args == nil {
			return d.Name.Text
		}
		return call(d.Name.Text, d.Name.Args...)
	case diagram.OpSeq, diagram.OpPar, diagram.OpSum, diagram.OpQuotient:
		separators := map[diagram.Op]string{diagram.OpSeq: " ; ", diagram.OpPar: " * ", diagram.OpSum: " + ", diagram.OpQuotient: " / "}
		return list(d.Parts, separators[d.Op], looseness(d.Op))
	case diagram.OpRepeat:
		return call("repeat", diagram.Number(float64(d.Count)), d.Parts[0])
	case diagram.OpLog:
		return call("log", d.Parts[0].Parts[0])
	}
	if d.Parts == nil {
		return functionName(d.Op)
	}
	return call(functionName(d.Op), d.Parts...)
}

func looseness(op diagram.Op) int {
	switch op {
	case diagram.OpSum:
		return 3
	case diagram.OpSeq:
		return 2
	case diagram.OpPar, diagram.OpQuotient:
		return 1
	}
	return 0
}

// opens reports whether a named part is drawn in full, and how many levels are then left.
func (a *artist) opens(d *diagram.Diagram, depth int) (bool, int) {
	if a.Library && d.Name.Library {
		a.markInternal(d.Parts[0], d.Name.Args)
	}
	if a.Library && d.Name.Library || a.internal[d] {
		return true, depth
	}
	return depth > 0, depth - 1
}

// markInternal finds the names in the body of a library call that did not come in with its arguments.
func (a *artist) markInternal(d *diagram.Diagram, args []*diagram.Diagram) {
	if !a.spend(0, 10) || a.internal[d] || slices.Contains(args, d) {
		return
	}
	parts := d.Parts
	switch {
	case d.Op != diagram.OpNamed:
	case d.Name.Library:
		parts = d.Name.Args
	case a.internal == nil:
		a.internal = map[*diagram.Diagram]bool{d: true}
	default:
		a.internal[d] = true
	}
	for _, part := range parts {
		a.markInternal(part, args)
	}
}

func shorten(text string) string { return figure.Shorten(text, longestLabel) }
