package filetest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sdc/internal/source"
)

// Holding returns an Opener for which every file has the same contents.
func Holding(contents string) source.Opener {
	return func(string) (fs.File, error) { return fstest.MapFS{"f": {Data: []byte(contents)}}.Open("f") }
}

// Same checks that two values are equal.
func Same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Near is Same up to rounding.
func Near[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	Within(t, 1e-12, what, want, got)
}

// Within is Same up to a relative error.
func Within[T any](t *testing.T, fraction float64, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateApprox(fraction, 0)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Fails checks that the place, message and hint of err, on one line, contain a text.
func Fails(t *testing.T, what string, err error, want string) {
	t.Helper()
	if err == nil {
		t.Errorf("%s: no error, want %q", what, want)
		return
	}
	got := err.Error()
	if e, ok := errors.AsType[*source.Error](err); ok && e.Hint != "" {
		got += " (" + e.Hint + ")"
	}
	if !strings.Contains(got, want) {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

// Contents returns a file, unpacked.
func Contents(t *testing.T, path string) string {
	t.Helper()
	data, err := source.Opener(nil).Bytes(path)
	Must(t, err)
	return string(data)
}

// Must ends a test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Seed adds a file of testdata to a fuzzer's inputs.
func Seed(f *testing.F, sample string) {
	text, err := os.ReadFile("testdata/" + sample)
	Must(f, err)
	f.Add(string(text))
}

// Refused reports whether err is an error, which must then be one that can be shown to a user.
func Refused(t *testing.T, err error) bool {
	if err == nil {
		return false
	}
	e, ok := errors.AsType[*source.Error](err)
	if !ok || e.Error() == "" || e.File != nil && (e.Start < 0 || e.Start > e.End || int(e.End) > len(e.File.Text)) {
		t.Fatalf("a malformed error: %#v", err)
	}
	return true
}

// BenchmarkFile measures writing a file and reading it back.
func BenchmarkFile(b *testing.B, name string, write func(io.Writer) error, read func(path string) error) {
	path := filepath.Join(b.TempDir(), name)
	var written bytes.Buffer
	Must(b, write(&written))
	Must(b, os.WriteFile(path, written.Bytes(), 0o666))
	b.Run("write "+name, func(b *testing.B) {
		b.SetBytes(int64(written.Len()))
		for b.Loop() {
			Must(b, write(io.Discard))
		}
	})
	b.Run("read "+name, func(b *testing.B) {
		b.SetBytes(int64(written.Len()))
		for b.Loop() {
			Must(b, read(path))
		}
	})
}
