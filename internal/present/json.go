package present

// This file writes results as JSON, one object a line.

import (
	"bufio"
	"io"
	"strconv"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/table"
	"sdc/internal/script"
	"sdc/internal/source"
	"sdc/internal/unparse"
)

// An object is JSON that is being written, by hand, since a number keeps its true exponent.
type object []byte

func newObject(kind string, line int) object {
	o := object(`{"kind":"` + kind + `"`)
	if line > 0 {
		o = o.integer("line", line)
	}
	return o
}

func (o object) key(name string) object {
	if o[len(o)-1] != '{' {
		o = append(o, ',')
	}
	return append(o.quoted(name), ':')
}

func (o object) quoted(text string) object { return table.AppendJSONString(o, text) }

// spilled writes out a long object so far, but for its last byte, which tells whether a comma is due.
func (o object) spilled(w *bufio.Writer) object {
	const longest = 1 << 12
	if len(o) < longest {
		return o
	}
	w.Write(o[:len(o)-1])
	return append(o[:0], o[len(o)-1])
}

// text adds a key, unless its text is empty.
func (o object) text(name, text string) object {
	if text == "" {
		return o
	}
	return o.key(name).quoted(text)
}

func (o object) integer(name string, n int) object {
	return strconv.AppendInt(o.key(name), int64(n), 10)
}

func (o object) number(name string, x tensor.Number) object { return x.Append(o.key(name), -1) }

func (o object) list(name string, n int, item func(o object, i int) object) object {
	o = append(o.key(name), '[')
	for i := range n {
		if i > 0 {
			o = append(o, ',')
		}
		o = item(o, i)
	}
	return append(o, ']')
}

func (p *Printer) emit(o object) {
	p.out.Write(o)
	p.out.WriteString("}\n")
}

func (p *Printer) jsonResult(r script.Result) {
	line := r.Place.Line()
	for _, item := range r.Printed {
		p.emit(jsonItem(p.out.Writer, item, line))
	}
	if r.Simplified != nil {
		p.emit(newObject("simplify", line).text("result", r.Simplified.Source).text("formula", r.Simplified.Formula).assumes(r.Simplified.Assumes))
	}
	if c := r.Claim; c != nil {
		o := newObject(c.Keyword, line).text("verdict", string(c.Verdict)).text("reason", c.Reason).
			text("counterexample", c.Counterexample).text("left", c.Left).text("right", c.Right)
		o = o.assumes(c.Assumes)
		if c.Trials > 0 {
			o = o.integer("trials", c.Trials)
		}
		if len(c.Steps) > 0 {
			o = o.list("steps", len(c.Steps), func(o object, i int) object {
				step := c.Steps[i]
				return append(append(o, '{').text("law", step.Law).text("equation", step.Equation).
					text("on", step.On()).text("relation", step.Relation).text("diagram", unparse.AsWritten(step.After)), '}')
			})
		}
		p.emit(o)
	}
}

func (o object) assumes(names []string) object {
	if len(names) == 0 {
		return o
	}
	return o.list("assumes", len(names), func(o object, i int) object { return o.quoted(names[i]) })
}

// WriteJSON writes an item as --json does.
func WriteJSON(w io.Writer, item script.Item) error {
	p := New(w, io.Discard, true)
	p.Item(item)
	return p.Err()
}

// jsonItem returns the object of an item. Of one that may be long, it writes the start to w and returns the rest.
func jsonItem(w *bufio.Writer, item script.Item, line int) object {
	switch item := item.(type) {
	case *script.Value:
		w.Write(append(newObject("value", line), ','))
		table.WriteValueFields(w, item.In, item.Out, item.Table)
		return nil
	case *script.Gaussians:
		return jsonGaussians(w, item, line)
	case *script.RealPoint:
		return jsonRealPoint(w, item, line)
	case *script.Fit:
		return jsonFit(item, line)
	case *script.Point:
		return newObject("point", line).labels(item.Wires, item.Positions)
	case *script.Explanation:
		o := newObject("point", line).labels(item.Wires, item.Positions)
		o = o.list("variables", len(item.Names), func(o object, i int) object { return o.quoted(item.Names[i]) })
		if item.Approximation != nil {
			o = o.number("log_weight", tensor.NumberOf(item.Weight.Log())).number("log_bound", tensor.NumberOf(item.Bound.Log()))
		}
		return o.number("probability", item.Probability).logEvidence(item.Evidence).approximation(item.Approximation)
	case *script.Marginals:
		o := append(newObject("marginals", line).logEvidence(item.Evidence).approximation(item.Approximation).key("marginals"), '{')
		for m := range item.All {
			if o = append(o.key(m.Name), '{'); m.Wire.Kind == diagram.RealWire {
				o = append(o.moments(m.Moments()), '}').spilled(w)
				continue
			}
			for i := range m.Table.Len() {
				o = o.number(m.Wire.Label(i), m.Table.At(i)).spilled(w)
			}
			o = append(o, '}')
		}
		return append(o, '}')
	}
	return newObject("text", line).key("text").quoted(string(item.(script.Text)))
}

func (o object) logEvidence(evidence tensor.Number) object {
	return o.number("log_evidence", tensor.NumberOf(evidence.Log()))
}

func (o object) labels(wires diagram.Type, positions []int) object {
	return o.list("labels", len(wires), func(o object, i int) object {
		if positions[i] < 0 {
			return append(o, "null"...)
		}
		return o.quoted(wires[i].Label(positions[i]))
	})
}

func (p *Printer) jsonError(e *source.Error) {
	o := newObject("error", 0)
	if e.File != nil {
		line, column := e.File.Position(e.Start)
		o = o.text("file", e.File.Name).integer("line", line).integer("column", column)
	}
	o = o.text("message", e.Message).text("detail", e.Detail).text("hint", e.Hint)
	if len(e.Calls) > 0 {
		o = o.list("calls", len(e.Calls), func(o object, i int) object { return o.quoted(e.Calls[i].String()) })
	}
	p.emit(o)
}
