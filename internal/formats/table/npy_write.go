// Saving as .npy.

package table

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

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
			if greatest < leastNormal && !math.IsInf(data[i], 0) {
				greatest, isZero = max(greatest, math.Abs(data[i])), isZero && t.At(i).IsZero()
			}
		}
		if greatest < leastNormal && !isZero {
			return outsideFloat64(path, "all of "+dense.RowName(in, start/width))
		}
	}
	return writeNpy(w, path, "<f8", slices.Concat(in, out).Sizes(), data)
}

// savePointAsArray writes a path as its positions: integers, or floats with NaN if one is missing. Another point is its table.
func savePointAsArray(w io.Writer, path string, wires diagram.Type, positions []int) error {
	const mostEntries = 1 << 24
	shape, hasGap := []int{len(positions)}, slices.Contains(positions, missingValue)
	switch {
	case isPath(wires) && !hasGap:
		return writeNpy(w, path, "<i8", shape, positions)
	case isPath(wires):
		floats := make([]float64, len(positions))
		for i, position := range positions {
			if floats[i] = float64(position); position == missingValue {
				floats[i] = math.NaN()
			}
		}
		return writeNpy(w, path, "<f8", shape, floats)
	case hasGap || wires.Entries() > mostEntries:
		return textio.Errorf(path, onlyAsText)
	}
	flat := 0
	for i, wire := range wires {
		flat = flat*wire.Size + positions[i]
	}
	entries := make([]float64, int(wires.Entries()))
	entries[flat] = 1
	return writeNpy(w, path, "<f8", wires.Sizes(), entries)
}

// writeNpy writes an array whose elements take 8 bytes each.
func writeNpy[T int | float64](to io.Writer, path, dtype string, shape []int, elements []T) error {
	const mostAxes, alignment, prefix = 64, 64, len(npyMagic) + 4
	if len(shape) > mostAxes {
		return textio.Errorf(path, "NumPy holds at most %d axes, and this table has %d", mostAxes, len(shape)).
			WithHint("save it as .csv or .json")
	}
	header := "{'descr': '" + dtype + "', 'fortran_order': False, 'shape': " + dense.Tuple(shape) + ", }"
	header += strings.Repeat(" ", alignment-1-(prefix+len(header))%alignment) + "\n"
	w := bufio.NewWriter(to)
	w.Write(binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(header))))
	w.WriteString(header)
	w.Write(littleEndian(elements))
	return w.Flush()
}

// littleEndian returns 8 bytes for each element. On most processors those are its own memory.
func littleEndian[T int | float64](elements []T) (encoded []byte) {
	if isLittleEndian() && bits.UintSize == 64 {
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(elements))), 8*len(elements))
	}
	for _, x := range elements {
		word := uint64(x)
		if float, ok := any(x).(float64); ok {
			word = math.Float64bits(float)
		}
		encoded = binary.LittleEndian.AppendUint64(encoded, word)
	}
	return encoded
}

func isLittleEndian() bool { return binary.NativeEndian.Uint16([]byte{1, 0}) == 1 }
