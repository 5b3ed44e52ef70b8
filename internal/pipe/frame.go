package pipe

// This file reads and writes frames. python/sdc/_process.py is the other end.
//
// A request is the byte 1, a prefix, a header in JSON, numbers, and the byte 1 again. Its prefix is the size of the
// header, how many of the numbers are ids to release, how many numbers there are in all, and the id for its result.
// A reply is the size of its header, how many numbers it has, the header and the numbers. Everything in a prefix is a
// uint64, numbers are float64, and both are in the machine's byte order.
//
// Zero bytes between requests mean nothing, and a request that ends in a zero byte is dropped. So a client that was
// interrupted while writing makes good by writing zeros, however far it had got.

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"runtime/metrics"
	"unsafe"

	"sdc/eval/tensor/kernel"
)

const mark, word = 1, 8

var errFrame = errors.New("this is no request: sdc pipe is for the Python package to talk to")

// A frame is a request as it was sent.
type frame struct {
	id uint64
	// header is good until the next frame is read.
	header            []byte
	released, numbers []float64
}

// read reads the next whole request, which may take so many bytes.
func (f *frame) read(r *bufio.Reader, room uint64) error {
	for {
		switch first, err := r.ReadByte(); {
		case err != nil:
			return err
		case first == 0:
			continue
		case first != mark:
			return errFrame
		}
		if err := f.readBody(r, room); err != nil {
			return err
		}
		if last, err := r.ReadByte(); err != nil || last == mark {
			return err
		}
	}
}

func (f *frame) readBody(r *bufio.Reader, room uint64) error {
	prefix, err := r.Peek(4 * word)
	if err != nil {
		return err
	}
	field := func(i int) uint64 { return binary.NativeEndian.Uint64(prefix[i*word:]) }
	size, released, count := field(0), field(1), field(2)
	if size > room || count > (room-size)/word {
		return errors.New("a request is larger than the memory that the process may use")
	}
	f.id = field(3)
	if _, err := r.Discard(len(prefix)); err != nil {
		return err
	}
	f.header = append(f.header[:0], make([]byte, size)...)
	if _, err := io.ReadFull(r, f.header); err != nil {
		return err
	}
	numbers := makeRoom(count)
	released = min(released, count)
	f.released, f.numbers = numbers[:released], numbers[released:]
	_, err = io.ReadFull(r, bytesOf(numbers))
	return err
}

// makeRoom returns some numbers. For many it first collects garbage, if that is quick, since memory that an earlier
// request has left is far cheaper to fill than new memory.
func makeRoom(count uint64) []float64 {
	const many = 1 << 20
	if count >= many {
		scanned := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}}
		if metrics.Read(scanned); scanned[0].Value.Uint64() < count*word/4 {
			runtime.GC()
		}
	}
	return kernel.Make(int(count))
}

// writeReply pads the header, so that the numbers are aligned where the client reads them.
func writeReply(w *bufio.Writer, header []byte, parts [][]float64) error {
	const spaces = "        "
	padding, count := spaces[:-len(header)&(word-1)], 0
	for _, part := range parts {
		count += len(part)
	}
	prefix := binary.NativeEndian.AppendUint64(w.AvailableBuffer(), uint64(len(header)+len(padding)))
	w.Write(binary.NativeEndian.AppendUint64(prefix, uint64(count)))
	w.Write(header)
	w.WriteString(padding)
	for _, part := range parts {
		w.Write(bytesOf(part))
	}
	return w.Flush()
}

func bytesOf(numbers []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), len(numbers)*word)
}
