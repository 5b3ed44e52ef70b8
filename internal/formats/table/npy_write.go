// Saving as .npy.

package table

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
)

func outsideFloat64(path, what string) error {
	return textio.Errorf(path, "%s is outside the range of the float64 that .npy holds", what).
		WithHint("save it as .csv or .json, or save its log")
}

// saveTableAsArray writes 0 for an entry that is too small for float64, so long as its row has one that is not.
// What is lost is then less than the rounding of that one.
func saveTableAsArray(w io.Writer, path string, in, out diagram.Type, t *tensor.Table) error {
	data, exact := t.Floats()
	for start, width := 0, int(out.Entries()); !exact && start < len(data); start += width {
		greatest, isZero := 0.0, true
		for i := start; i < start+width; i++ {
			if math.IsInf(data[i], 0) && !t.At(i).IsInf() {
				return outsideFloat64(path, "an entry")
			}
			if !math.IsInf(data[i], 0) {
				greatest, isZero = max(greatest, math.Abs(data[i])), isZero && t.At(i).IsZero()
			}
		}
		if greatest < leastNormal && !isZero {
			return outsideFloat64(path, "all of "+dense.RowName(in, start/width))
		}
	}
	return writeNpy(w, path, "<f8", slices.Concat(in, out).Sizes(), len(data), func(i int) uint64 { return math.Float64bits(data[i]) })
}

// savePointAsArray writes a path as its positions: integers, or floats with NaN if one is missing. Another point is its table.
func savePointAsArray(w io.Writer, path string, wires diagram.Type, positions []int) error {
	const mostEntries = 1 << 24
	shape, hasGap := []int{len(positions)}, slices.Contains(positions, missingValue)
	switch {
	case isPath(wires) && !hasGap:
		return writeNpy(w, path, "<i8", shape, len(positions), func(i int) uint64 { return uint64(positions[i]) })
	case isPath(wires):
		return writeNpy(w, path, "<f8", shape, len(positions), func(i int) uint64 {
			if positions[i] == missingValue {
				return math.Float64bits(math.NaN())
			}
			return math.Float64bits(float64(positions[i]))
		})
	case hasGap || wires.Entries() > mostEntries:
		return textio.Errorf(path, onlyAsText)
	}
	flat := 0
	for i, wire := range wires {
		flat = flat*wire.Size + positions[i]
	}
	return writeNpy(w, path, "<f8", wires.Sizes(), int(wires.Entries()), func(i int) uint64 {
		if i == flat {
			return math.Float64bits(1)
		}
		return 0
	})
}

// writeNpy writes an array of so many elements of 8 bytes.
func writeNpy(to io.Writer, path, dtype string, shape []int, count int, element func(i int) uint64) error {
	const mostAxes, alignment, prefix = 64, 64, len(npyMagic) + 4
	if len(shape) > mostAxes {
		return textio.Errorf(path, "NumPy holds at most %d axes, and this table has %d", mostAxes, len(shape)).
			WithHint("save it as .csv or .json")
	}
	header := "{'descr': '" + dtype + "', 'fortran_order': False, 'shape': " + tuple(shape) + ", }"
	header += strings.Repeat(" ", alignment-1-(prefix+len(header))%alignment) + "\n"
	w := bufio.NewWriter(to)
	w.Write(binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(header))))
	w.WriteString(header)
	var encoded []byte
	for start := 0; start < count; start += textio.WriteBuffer / 8 {
		encoded = encoded[:0]
		for i := start; i < min(start+textio.WriteBuffer/8, count); i++ {
			encoded = binary.LittleEndian.AppendUint64(encoded, element(i))
		}
		w.Write(encoded)
	}
	return w.Flush()
}
