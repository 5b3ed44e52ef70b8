package formats

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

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

func writing(text string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, writeErr := io.WriteString(w, text)
		return errors.Join(writeErr, err)
	}
}
