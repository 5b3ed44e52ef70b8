package source

import (
	"bytes"
	"compress/gzip"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestPlaces(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		f := &File{Name: "f", Text: "one" + end + "σ ⊗ x" + end}
		at := int32(strings.Index(f.Text, "x"))
		if got := f.At(Span{at, at + 1}).String(); got != "f:2:5" {
			t.Errorf("with %q: x is at %s, want f:2:5", end, got)
		}
		if got := f.At(f.LineSpan(2)).Text(); got != "σ ⊗ x" {
			t.Errorf("with %q: line 2 is %q", end, got)
		}
	}
}

func TestSuggest(t *testing.T) {
	candidates := slices.Values([]string{"rain", "sun", "uniform", "<5"})
	for word, want := range map[string]string{
		"rian": "did you mean rain?", "SUN": "did you mean sun?", "<6": `did you mean "<5"?`, "x": "", "weather": "",
	} {
		if got := Suggest(word, candidates); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestErrorsLeaveOutTheLibrary(t *testing.T) {
	user, library := &File{Name: "user", Text: "f(x)"}, &File{Name: "library", Text: "norm", Library: true}
	err := (&Site{Place: library.At(Span{0, 4}), Caller: &Site{Place: user.At(Span{2, 3}), Caller: &Site{Place: user.At(Span{0, 4})}}}).Errorf("zero")
	if err.Error() != "user:1:3: zero" || len(err.Calls) != 1 {
		t.Errorf("got %v, called from %v", err, err.Calls)
	}
}

func packed(t *testing.T, data []byte) []byte {
	t.Helper()
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	if _, err := w.Write(data); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func TestReading(t *testing.T) {
	open := Opener(fstest.MapFS{
		"marked":    {Data: []byte("\xef\xbb\xbfσ")},
		"utf16":     {Data: []byte("\xff\xfe\xc3\x03")},
		"packed.GZ": {Data: packed(t, []byte("σ"))},
		"bomb.gz":   {Data: bytes.Repeat(packed(t, make([]byte, 1<<24)), 70)},
	}.Open)
	for _, path := range []string{"marked", "utf16", "packed.GZ"} {
		if file, err := open.Text(path); err != nil || file.Text != "σ" {
			t.Errorf("%s: got %v, %v", path, file, err)
		}
	}
	if _, err := open.Bytes("bomb.gz"); !errors.Is(err, errTooLarge) {
		t.Errorf("a file that unpacks to over 1 GB gave %v", err)
	}
}
