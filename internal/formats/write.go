// Writing a file so that it is whole or not there.

package formats

import (
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// WriteFile replaces the file at path with what write writes, packed if the name ends in .gz.
// If that fails or is cancelled, the file is as it was. An existing file keeps its mode, and a link is followed.
func WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	contents := write
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		contents = func(w io.Writer) error {
			packed := gzip.NewWriter(w)
			if err := write(packed); err != nil {
				return err
			}
			return packed.Close()
		}
	}
	err := replace(ctx, path, contents)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	// The system's errors name the temporary file.
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, cause.Err)
	}
	if cause, ok := errors.AsType[*os.LinkError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, cause.Err)
	}
	return err
}

func replace(ctx context.Context, path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o666)
	old, err := os.Stat(path)
	exists := err == nil
	if exists {
		mode = old.Mode().Perm()
		// Opening it refuses a folder or a read-only file, and a pipe or a device is never replaced.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if !old.Mode().IsRegular() {
			defer file.Close()
			return write(file)
		}
		file.Close()
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".sdc-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	// The process may end soon after a cancellation, so the temporary file goes at once. Further writes then fail.
	defer context.AfterFunc(ctx, func() {
		file.Close()
		os.Remove(file.Name())
	})()
	if exists {
		if err := file.Chmod(mode); err != nil {
			return err
		}
	}
	if err := write(file); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close(), ctx.Err()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
