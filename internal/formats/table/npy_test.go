package table

import (
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"sdc/internal/formats/internal/filetest"
)

// npy returns a file of version 1, with a header that is not padded.
func npy[T any](dtype, fortran, shape string, data ...T) string {
	var order binary.ByteOrder = binary.LittleEndian
	if dtype[0] == '>' {
		order = binary.BigEndian
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", dtype, fortran, shape)
	file := append(binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(header))), header...)
	file, err := binary.Append(file, order, data)
	if err != nil {
		panic(err)
	}
	return string(file)
}

func TestNpyTypes(t *testing.T) {
	version3 := npy[float64]("<f8", "False", "(2,)", 1, 2)
	version3 = npyMagic + "\x03\x00" + version3[8:10] + "\x00\x00" + version3[10:]
	for file, want := range map[string][]float64{
		version3:                             {1, 2},
		npy(">f8", "False", "(2,)", 0.1, -2): {0.1, -2},
		npy[float32]("<f4", "True", "(2L,)", 0.5, 3):        {0.5, 3},
		npy[uint16](">f2", "False", "(2,)", 0x3e00, 1):      {1.5, 0x1p-24},
		npy[uint16]("<f2", "False", "(2,)", 0xfc00, 0xfbff): {math.Inf(-1), -65504},
		npy[int64]("<i8", "False", "(2,)", -1, 1<<40):       {-1, 1 << 40},
		npy[int32](">i4", "False", "(2,)", -1, 70000):       {-1, 70000},
		npy[int16]("<i2", "False", "(2,)", -1, 300):         {-1, 300},
		npy[int8]("|i1", "False", "(2,)", -1, 3):            {-1, 3},
		npy[uint64]("<u8", "False", "(2,)", 1<<63, 3):       {1 << 63, 3},
		npy[uint32]("<u4", "False", "(2,)", 1<<31, 3):       {1 << 31, 3},
		npy[uint16](">u2", "False", "(2,)", 1<<15, 3):       {1 << 15, 3},
		npy[uint8]("|u1", "False", "(2,)", 200, 3):          {200, 3},
		npy[bool]("|b1", "False", "(2,)", true, false):      {1, 0},
	} {
		got, err := loaded("a.npy", file, nil, wires(two), false)
		filetest.Must(t, err)
		filetest.Same(t, file, want, got)
	}
}

func TestNpyAxes(t *testing.T) {
	counting := []int8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	got, err := loaded("a.npy", npy("|i1", "True", "(2, 3, 2)", counting...), wires(two, three), wires(bit), false)
	filetest.Must(t, err)
	filetest.Same(t, "Fortran order", []float64{0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, got)
	got, err = loaded("a.npy", npy("|i1", "False", "(2, 2, 3)", counting...), wires(two, three), wires(bit), true)
	filetest.Must(t, err)
	filetest.Same(t, "outputs first", []float64{0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11}, got)
}

func TestNpyFaults(t *testing.T) {
	six := make([]float64, 6)
	for file, want := range map[string]string{
		npy("<f8", "False", "(3, 2)", six...):                     "shape (3, 2), but the wires Weather * Grass need (2, 3); it would fit transposed, with outputs_first",
		npy("<f8", "False", "(6,)", six...):                       "shape (6,), but",
		npy("<f8", "False", "(99999999999, 99999999999)", six...): "but the file holds 48",
		npy("<f8", "False", "(2, 3)", six[1:]...):                 "takes 48 bytes, but the file holds 40",
		npy("<f8", "False", "(2, 3)", 0, 0, 0, 0, math.NaN(), 0):  "the entry (sun, damp) is NaN",
		npy("<f8", "False", "(2, 3)", math.Inf(1), 0, 0, 0, 0, 0): "the entry (rain, wet) is +Inf",
		npy("|O", "False", "(2,)", six...):                        "pickled array of Python objects, which is never read (save each",
		npy("<c16", "False", "(3,)", six...):                      `its type is "<c16"`,
		npyMagic + "\x02\x00\xff\xff\xff\xff{":                    "header is damaged",
		"PK\x03\x04":                                              "not a .npy file",
	} {
		_, err := loaded("a.npy", file, wires(weather), wires(grass), false)
		filetest.Fails(t, file, err, want)
	}
	_, err := loaded("a.npy", npy("<f8", "False", "(2, 3)", six...), wires(weather), wires(grass), true)
	filetest.Fails(t, "outputs first", err, "without outputs_first")
}
