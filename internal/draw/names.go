package draw

// This file finds the words on boxes and wires.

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

// wireLabel returns the name of a variable, or else of its wire. The label of a family stands for it in each member.
func (a *artist) wireLabel(v *variable) figure.Label {
	if a.NoWireLabels && !a.DAG {
		return nil
	}
	name := cmp.Or(v.name, v.wire.Name)
	if label, given := a.Labels[name]; given {
		return label
	}
	if label, given := a.Labels[familyOf(name)]; given {
		return label.Indexed(name[len(familyOf(name)):])
	}
	return figure.Math(shorten(name))
}

func (a *artist) boxLabel(d *diagram.Diagram) figure.Label {
	if label, given := a.Labels[nameOf(d)]; given && d.Query == nil {
		return label
	}
	switch {
	case d.Op == diagram.OpPoint:
		return figure.Plain(shorten(d.Out[0].Label(d.Count)))
	case a.Shapes[nameOf(d)] == Dot:
		return nil
	}
	return figure.Math(shorten(strings.Join(strings.Fields(a.describe(d)), " ")))
}

// query writes infer(m, y | z, do x) as P(y | z, do(x)).
func (a *artist) query(d *diagram.Diagram) string {
	q, head := d.Query, "P"
	if rolled(d).Op != diagram.OpNorm {
		head = "joint"
	}
	if a.models[q.Model] = true; a.namesModels {
		head += "[" + q.Model + "]"
	}
	conditions := slices.Clone(q.Conditions)
	for i, condition := range conditions {
		if variable, intervenes := strings.CutPrefix(condition, "do "); intervenes {
			conditions[i] = "do(" + variable + ")"
		}
	}
	return head + "(" + strings.Trim(q.Targets+" | "+strings.Join(conditions, ", "), " |") + ")"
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
	return map[diagram.Op]string{
		diagram.OpID: "id", diagram.OpSwap: "swap", diagram.OpCopy: "copy", diagram.OpDiscard: "discard",
		diagram.OpCap: "cap", diagram.OpFlip: "flip", diagram.OpRepeat: "repeat", diagram.OpNet: "model",
		diagram.OpLog: "log", diagram.OpNorm: "norm", diagram.OpSupport: "support", diagram.OpLogBox: "logbox",
		diagram.OpExp: "exp", diagram.OpArgmax: "argmax", diagram.OpScan: "loop", diagram.OpSumOver: "sum",
		diagram.OpMean: "mean", diagram.OpCov: "cov", diagram.OpCollapse: "collapse",
	}[op]
}

// describe writes d for a label: much as a script would, but with … for an argument that is long.
func (a *artist) describe(d *diagram.Diagram) string { return a.sketch(d, 3) }

func (a *artist) sketch(d *diagram.Diagram, levels int) string {
	const longestArgument, mostParts = 18, 8
	list := func(parts []*diagram.Diagram, separator string, loosest int) string {
		if levels == 0 || len(parts) > mostParts {
			return "…"
		}
		texts := make([]string, len(parts))
		for i, part := range parts {
			for a.internal[part] {
				part = part.Parts[0]
			}
			if texts[i] = a.sketch(part, levels-1); utf8.RuneCountInString(texts[i]) > longestArgument {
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
	if d.Query != nil {
		return a.query(d)
	}
	switch d.Op {
	case diagram.OpSpread:
		return a.sketch(d.Parts[0], levels)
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
	default:
		if d.Parts == nil {
			return functionName(d.Op)
		}
		return call(functionName(d.Op), d.Parts...)
	}
}

func looseness(op diagram.Op) int {
	switch op {
	case diagram.OpSum:
		return 3
	case diagram.OpSeq:
		return 2
	case diagram.OpPar, diagram.OpQuotient:
		return 1
	default:
		return 0
	}
}

func shorten(text string) string { return figure.Shorten(text, longestLabel) }
