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

	"sdc/internal/formats/internal/filetest"
)

func TestWriteFileIsAllOrNothing(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a.csv.gz")
	filetest.Must(t, WriteFile(t.Context(), path, writing("old", nil)))
	filetest.Fails(t, "a failing writer", WriteFile(t.Context(), path, writing("new", errors.New("no room"))), "no room")
	filetest.Fails(t, "a failing writer", WriteFile(t.Context(), filepath.Join(folder, "b.csv"), writing("new", errors.New("no room"))), "no room")
	ctx, cancel := context.WithCancel(t.Context())
	filetest.Fails(t, "cancelled while writing", WriteFile(ctx, path, func(w io.Writer) error {
		cancel()
		return writing("new", nil)(w)
	}), context.Canceled.Error())
	filetest.Same(t, "contents", "old", filetest.Contents(t, path))
	left, err := os.ReadDir(folder)
	filetest.Must(t, err)
	filetest.Same(t, "files left", 1, len(left))
	missing := filepath.Join(folder, "none", "a.csv")
	filetest.Fails(t, "a missing folder", WriteFile(t.Context(), missing, writing("", nil)), "cannot write "+missing+": ")
	filetest.Fails(t, "a folder", WriteFile(t.Context(), folder, writing("", nil)), "cannot write "+folder+": ")
}

func TestWriteFileKeepsModesAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs modes and links")
	}
	folder := t.TempDir()
	path, usual, link := filepath.Join(folder, "a"), filepath.Join(folder, "usual"), filepath.Join(folder, "link")
	mode := func(path string) fs.FileMode {
		info, err := os.Stat(path)
		filetest.Must(t, err)
		return info.Mode()
	}
	filetest.Must(t, os.WriteFile(usual, nil, 0o666))
	filetest.Must(t, WriteFile(t.Context(), path, writing("old", nil)))
	filetest.Same(t, "a new file's mode", mode(usual), mode(path))
	filetest.Must(t, os.Chmod(path, 0o662))
	filetest.Must(t, os.Symlink(path, link))
	filetest.Must(t, WriteFile(t.Context(), link, writing("new", nil)))
	filetest.Same(t, "an old file's mode", 0o662, mode(path))
	filetest.Same(t, "the link's target", "new", filetest.Contents(t, path))
}

func writing(text string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, writeErr := io.WriteString(w, text)
		return errors.Join(writeErr, err)
	}
}
