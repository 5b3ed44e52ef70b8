package pipe

// The tests of the Python package cover the requests. These cover what no client sends.

import (
	"bytes"
	"encoding/binary"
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
