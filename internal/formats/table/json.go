// Tables as JSON: the "value" object of --json.

package table

import (
	"bufio"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

type jsonWire struct {
	Wire   string   `json:"wire"`
	Labels []string `json:"labels"`
}

// WriteValueFields writes the fields "inputs", "outputs" and "values" of a JSON object. A fault in writing comes from Flush.
func WriteValueFields(w *bufio.Writer, in, out diagram.Type, t *tensor.Table) {
	writeWires(w, `"inputs":`, in)
	writeWires(w, `,"outputs":`, out)
	writeList(w, `,"values":`, t.Len(), func(buf []byte, i int) []byte {
		x := t.At(i)
		if math.IsNaN(x.Frac) { // a missing item of data
			return append(buf, "null"...)
		}
		if x.IsInf() {
			return append(x.Append(append(buf, '"'), -1), '"')
		}
		return x.Append(buf, -1)
	})
}

func writeWires(w *bufio.Writer, key string, t diagram.Type) {
	w.WriteString(key)
	w.WriteByte('[')
	for i, wire := range t {
		if i > 0 {
			w.WriteByte(',')
		}
		w.WriteString(`{"wire":`)
		w.Write(AppendJSONString(w.AvailableBuffer(), wire.Name))
		writeList(w, `,"labels":`, wire.Size, func(buf []byte, position int) []byte { return AppendJSONString(buf, wire.Label(position)) })
		w.WriteByte('}')
	}
	w.WriteByte(']')
}

// writeList writes a key and its n items, one at a time, since their text may not fit in memory.
func writeList(w *bufio.Writer, key string, n int, appendItem func(buf []byte, i int) []byte) {
	w.WriteString(key)
	w.WriteByte('[')
	for i := range n {
		if i > 0 {
			w.WriteByte(',')
		}
		if _, err := w.Write(appendItem(w.AvailableBuffer(), i)); err != nil {
			return
		}
	}
	w.WriteByte(']')
}

// AppendJSONString appends text in quotes.
func AppendJSONString(buf []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(buf, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(text) // a string always can be
	return append(buf, quoted...)
}

func loadJSON(open source.Opener, path string, in, out diagram.Type) (entries, error) {
	file, err := textio.ReadText(open, path)
	if err != nil {
		return entries{}, err
	}
	var saved struct {
		Inputs, Outputs []jsonWire
		Values          json.RawMessage
	}
	err = json.Unmarshal([]byte(file.Text), &saved)
	if fault := textio.SyntaxError(file, err); fault != nil {
		return entries{}, fault
	}
	list, isList := strings.CutPrefix(string(saved.Values), "[")
	if err != nil || !isList {
		return entries{}, textio.Errorf(path, `a JSON table is an object with "inputs", "outputs" and "values", as sdc eval -o writes it`)
	}
	if len(saved.Inputs) != len(in) || len(saved.Outputs) != len(out) {
		return entries{}, textio.Errorf(path, "the table has %s and %s, which does not fit %s",
			source.Count(len(saved.Inputs), "input"), source.Count(len(saved.Outputs), "output"), arrow(in, out))
	}
	wires := slices.Concat(in, out)
	orders, err := labelOrders(path, slices.Concat(saved.Inputs, saved.Outputs), wires)
	if err != nil {
		return entries{}, err
	}
	count := strings.Count(list, ",") + 1
	if float64(count) != wires.Entries() {
		return entries{}, textio.Errorf(path, "the table has %s, but %s needs %.0f",
			source.Count(count, "value"), arrow(in, out), wires.Entries())
	}
	read, i := entries{floats: make([]float64, count)}, 0
	for value := range strings.SplitSeq(strings.TrimSuffix(list, "]"), ",") {
		if value = strings.TrimSpace(value); !read.set(i, strings.Replace(value, `"-inf"`, "-inf", 1)) {
			return entries{}, textio.Errorf(path, "value %d is %.40s, and a table holds only finite numbers and -inf, in one flat list", i+1, value)
		}
		i++
	}
	if !slices.ContainsFunc(orders, func(order []int) bool { return !slices.IsSorted(order) }) {
		return read, nil
	}
	return read.moved(func(from int) (to int) {
		stride := 1
		for _, order := range slices.Backward(orders) {
			to += order[from%len(order)] * stride
			from /= len(order)
			stride *= len(order)
		}
		return to
	}), nil
}

func rankOfJSON(open source.Opener, path string) int {
	var saved struct{ Inputs, Outputs []jsonWire }
	if file, err := textio.ReadText(open, path); err != nil || json.Unmarshal([]byte(file.Text), &saved) != nil {
		return 0
	}
	return len(saved.Inputs) + len(saved.Outputs)
}

// labelOrders returns, for each axis, the position on its wire of each saved label.
func labelOrders(path string, saved []jsonWire, wires diagram.Type) ([][]int, error) {
	orders := make([][]int, len(wires))
	for axis, w := range wires {
		if len(saved[axis].Labels) != w.Size {
			return nil, textio.Errorf(path, "axis %d has %s, but %s has %d",
				axis+1, source.Count(len(saved[axis].Labels), "label"), w.Name, w.Size)
		}
		index, seen := indexLabels(w), make([]bool, w.Size)
		for _, label := range saved[axis].Labels {
			position := index.find(asText(label))
			if position < 0 {
				e := index.unknown(label, source.Place{})
				return nil, textio.Errorf(path, "%s", e.Message).WithHint(e.Hint)
			}
			if seen[position] {
				return nil, textio.Errorf(path, "axis %d has the label %s twice", axis+1, textio.Shown(label))
			}
			seen[position] = true
			orders[axis] = append(orders[axis], position)
		}
	}
	return orders, nil
}
