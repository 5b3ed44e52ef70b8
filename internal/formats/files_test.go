package formats

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sdc/diagram"
	"sdc/internal/source"
)

// holding returns an Opener for which every file has the same contents.
func holding(contents string) source.Opener {
	return func(string) (fs.File, error) { return fstest.MapFS{"f": {Data: []byte(contents)}}.Open("f") }
}

func labelled(name string, labels ...string) *diagram.Wire {
	return &diagram.Wire{Name: name, Size: len(labels), Labels: labels}
}

func numbered(name string, size int) *diagram.Wire { return &diagram.Wire{Name: name, Size: size} }

func wires(list ...*diagram.Wire) diagram.Type { return list }

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func near[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	within(t, 1e-12, what, want, got)
}

func within[T any](t *testing.T, fraction float64, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateApprox(fraction, 0)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// fails checks that the place, message and hint of err, on one line, contain a text.
func fails(t *testing.T, what string, err error, want string) {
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

func writing(text string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, writeErr := io.WriteString(w, text)
		return errors.Join(writeErr, err)
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := source.Opener(nil).Bytes(path)
	must(t, err)
	return string(data)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteFileIsAllOrNothing(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.csv.gz")
	must(t, WriteFile(t.Context(), path, writing("old", nil)))
	fails(t, "a failing writer", WriteFile(t.Context(), path, writing("new", errors.New("no room"))), "no room")
	fails(t, "a failing writer", WriteFile(t.Context(), filepath.Join(folder, "b.csv"), writing("new", errors.New("no room"))), "no room")
	ctx, cancel := context.WithCancel(t.Context())
	fails(t, "cancelled while writing", WriteFile(ctx, path, func(w io.Writer) error {
		cancel()
		return writing("new", nil)(w)
	}), context.Canceled.Error())
	same(t, "contents", "old", contents(t, path))
	left, err := os.ReadDir(folder)
	must(t, err)
	same(t, "files left", 1, len(left))
	missing := filepath.Join(folder, "none", "a.csv")
	fails(t, "a missing folder", WriteFile(t.Context(), missing, writing("", nil)), "cannot write "+missing+": ")
	fails(t, "a folder", WriteFile(t.Context(), folder, writing("", nil)), "cannot write "+folder+": ")
}

func TestWriteFileKeepsModesAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs modes and links")
	}
	folder := t.TempDir()
	path, usual, link := filepath.Join(folder, "a"), filepath.Join(folder, "usual"), filepath.Join(folder, "link")
	mode := func(path string) fs.FileMode {
		info, err := os.Stat(path)
		must(t, err)
		return info.Mode()
	}
	must(t, os.WriteFile(usual, nil, 0o666))
	must(t, WriteFile(t.Context(), path, writing("old", nil)))
	same(t, "a new file's mode", mode(usual), mode(path))
	must(t, os.Chmod(path, 0o662))
	must(t, os.Symlink(path, link))
	must(t, WriteFile(t.Context(), link, writing("new", nil)))
	same(t, "an old file's mode", 0o662, mode(path))
	same(t, "the link's target", "new", contents(t, path))
}
