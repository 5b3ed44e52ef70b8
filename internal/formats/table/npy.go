// NumPy's .npy files.

package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"sdc/eval/tensor/kernel"
	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
)

const npyMagic = "\x93NUMPY"

// npyField matches a key and its value in the header, which is a Python dictionary.
var npyField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`['"](\w+)['"]\s*:\s*('[^']*'|"[^"]*"|\w+|\([\d\s,L]*\)|\[[^\]]*\])`)
})

// An array is the contents of a .npy file, last axis fastest.
type array struct {
	shape       []int
	data        []float64
	elementSize int // in the file, in bytes
}

// parseNpy uses the contents up.
func parseNpy(path string, contents []byte) (array, error) {
	header, body, ok := splitNpy(contents)
	fields := map[string]string{}
	for _, match := range npyField().FindAllStringSubmatch(header, -1) {
		fields[match[1]] = match[2]
	}
	dtype, fortran, sizes := strings.Trim(fields["descr"], `'"`), fields["fortran_order"] == "True", fields["shape"]
	if !ok || dtype == "" || !fortran && fields["fortran_order"] != "False" || !strings.HasPrefix(sizes, "(") {
		return array{}, textio.Errorf(path, "this is not a .npy file, or its header is damaged").WithHint("write it with numpy.save")
	}
	width, decode := npyDecoder(dtype)
	switch {
	case strings.HasPrefix(dtype, "|O"):
		return array{}, textio.Errorf(path, "this is a pickled array of Python objects, which is never read").
			WithHint(`save each of its arrays by itself: numpy.save("A0.npy", numpy.asarray(A[0], dtype=float))`)
	case decode == nil:
		return array{}, textio.Errorf(path, "the array does not hold plain real numbers: its type is %s", textio.Shown(dtype)).
			WithHint("save an array of floats, integers or booleans; labels go in a CSV file")
	}
	a := array{elementSize: width}
	needed := float64(width)
	for _, digits := range strings.FieldsFunc(sizes, func(r rune) bool { return r < '0' || r > '9' }) {
		size, _ := strconv.Atoi(digits) // the greatest int if it is too long
		a.shape = append(a.shape, size)
		needed *= float64(size)
	}
	if needed != float64(len(body)) {
		return array{}, textio.Errorf(path, "the header claims shape %s, which takes %.0f bytes, but the file holds %d",
			dense.Tuple(a.shape), needed, len(body))
	}
	if len(body)/width > dense.MaxEntries {
		return array{}, textio.Errorf(path, "the array has shape %s, and as float64 it is past the limit of 1 GB", dense.Tuple(a.shape))
	}
	a.data = decodeAll(dtype, body, width, decode)
	if fortran {
		a.data = dense.ReverseAxes(a.data, a.shape)
	}
	return a, nil
}

// splitNpy cuts a file after its magic string, version, header length and header.
func splitNpy(contents []byte) (header string, body []byte, ok bool) {
	rest, ok := bytes.CutPrefix(contents, []byte(npyMagic))
	if !ok || len(rest) < 6 {
		return "", nil, false
	}
	start, length := 4, int64(binary.LittleEndian.Uint16(rest[2:]))
	if rest[0] > 1 {
		start, length = 6, int64(binary.LittleEndian.Uint32(rest[2:]))
	}
	if rest = rest[start:]; length > int64(len(rest)) {
		return "", nil, false
	}
	return string(rest[:length]), rest[length:], true
}

// npyDecoder returns the size of an element and a function that reads one, or nil for a type that is no real number.
func npyDecoder(dtype string) (width int, decode func([]byte) float64) {
	var order binary.ByteOrder = binary.LittleEndian
	if strings.HasPrefix(dtype, ">") {
		order = binary.BigEndian
	}
	switch strings.TrimLeft(dtype, "<>|=") {
	case "f8":
		return 8, func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) }
	case "f4":
		return 4, func(b []byte) float64 { return float64(math.Float32frombits(order.Uint32(b))) }
	case "f2":
		return 2, func(b []byte) float64 { return halfPrecision(order.Uint16(b)) }
	case "i8":
		return 8, func(b []byte) float64 { return float64(int64(order.Uint64(b))) }
	case "i4":
		return 4, func(b []byte) float64 { return float64(int32(order.Uint32(b))) }
	case "i2":
		return 2, func(b []byte) float64 { return float64(int16(order.Uint16(b))) }
	case "i1":
		return 1, func(b []byte) float64 { return float64(int8(b[0])) }
	case "u8":
		return 8, func(b []byte) float64 { return float64(order.Uint64(b)) }
	case "u4":
		return 4, func(b []byte) float64 { return float64(order.Uint32(b)) }
	case "u2":
		return 2, func(b []byte) float64 { return float64(order.Uint16(b)) }
	case "u1":
		return 1, func(b []byte) float64 { return float64(b[0]) }
	case "b1":
		return 1, func(b []byte) float64 { return float64(min(b[0], 1)) }
	}
	return 0, nil
}

// halfPrecision returns the value of an IEEE 754 float of 16 bits: a sign, 5 bits of exponent and 10 of fraction.
func halfPrecision(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return sign * math.Inf(1)
	}
	return math.NaN()
}

// decodeAll returns the elements of an array as floats. Those of 8 bytes take the place of body.
func decodeAll(dtype string, body []byte, width int, decode func([]byte) float64) []float64 {
	start, n := unsafe.Pointer(unsafe.SliceData(body)), len(body)/width
	inPlace := width == 8 && n > 0 && uintptr(start)%8 == 0
	var floats []float64
	if inPlace {
		floats = unsafe.Slice((*float64)(start), n)
	} else {
		floats = kernel.Make(n)
	}
	switch {
	case inPlace && isLittleEndian() && dtype == "<f8":
	case inPlace && isLittleEndian() && dtype == "<i8": // NumPy's usual integers
		for i, x := range unsafe.Slice((*int64)(start), n) {
			floats[i] = float64(x)
		}
	default:
		for i := range floats {
			floats[i] = decode(body[i*width:])
		}
	}
	return floats
}
