package pipe

// The tests of the Python package cover the requests. These cover what no client sends.

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestOtherInputIsRefused(t *testing.T) {
	huge := binary.NativeEndian.AppendUint64([]byte{mark}, 1<<62)
	for want, input := range map[string][]byte{"no request": []byte("print 1\n"), "larger than": append(huge, make([]byte, 3*word)...)} {
		if err := Serve(bytes.NewReader(input), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func frameOf(id uint64, header string, numbers ...float64) []byte {
	sent := []byte{mark}
	for _, field := range []uint64{uint64(len(header)), 0, uint64(len(numbers)), id} {
		sent = binary.NativeEndian.AppendUint64(sent, field)
	}
	return append(append(append(sent, header...), bytesOf(numbers)...), mark)
}

func FuzzFrames(f *testing.F) {
	f.Add(append(frameOf(1, `{"Op":"open"}`, 2, 3), 0, 0))
	f.Fuzz(func(t *testing.T, sent []byte) {
		var got frame
		for in := bufio.NewReader(bytes.NewReader(sent)); got.read(in, 1<<16) == nil; {
			if size := len(got.header) + word*(len(got.released)+len(got.numbers)); size > len(sent) {
				t.Fatalf("a frame of %d bytes came from %d", size, len(sent))
			}
		}
	})
}

// FuzzRequests sends one request to a server that has the session 1, its function 2 and the result 3.
func FuzzRequests(f *testing.F) {
	f.Add(`{"Op":"call","Of":2,"Arrays":[{"Count":2,"Shape":[2],"Levels":[{"Labels":["b","a"],"Axis":0,"Name":"S"}]}]}`, 0.5, 0.5)
	f.Add(`{"Op":"call","Of":2,"Arrays":[{"IsResult":true,"Count":1}]}`, 3.0, 0.0)
	f.Add(`{"Op":"call","Of":2,"Arrays":[{"IsResult":true}]}`, 3.0, 0.0)
	f.Add(`{"Op":"call","Of":2,"Arrays":[{"Shape":[0],"Levels":[{"Axis":0}]}]}`, 3.0, 0.0)
	f.Add(`{"Op":"call","Of":2,"Arrays":[{"Shape":[-1,-2],"Count":2}]}`, 3.0, 0.0)
	f.Add(`{"Op":"exec","Of":1,"Text":"data d : S","Arrays":[{"Name":"d","Count":2,"Shape":[2],"Labels":["a"]}]}`, 0.0, -1.0)
	f.Add(`{"Op":"compile","Of":2}`, 0.0, 0.0)
	f.Fuzz(func(t *testing.T, header string, x, y float64) {
		s, out := newServer(), bufio.NewWriter(io.Discard)
		send := func(id uint64, header string, numbers ...float64) error {
			return s.answer(t.Context(), frame{id: id, header: []byte(header), numbers: numbers}, out)
		}
		if err := errors.Join(
			send(1, `{"Op":"open","Memory":1000000,"Work":1e6}`),
			send(0, `{"Op":"exec","Of":1,"Text":"wire S = {a, b} def f(p : 1 -> S) = p"}`),
			send(2, `{"Op":"function","Of":1,"Text":"f"}`),
			send(3, `{"Op":"eval","Of":1,"Text":"uniform[S]"}`),
		); err != nil || s.functions[2] == nil || s.results[3] == nil {
			t.Fatal("the server was not set up", err)
		}
		if r, err := s.parse([]byte(header)); err == nil && r.Folder == "" && r.Op != "read" { // those reach the disk
			if err := send(4, header, x, y); err != nil {
				t.Error(err)
			}
		}
	})
}
