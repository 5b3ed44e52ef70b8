package source

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sdc/internal/grow"
)

// maxFileSize limits an input file, also once unpacked.
const maxFileSize = 1 << 30

var errTooLarge = errors.New("it is larger than the limit of 1 GB")

// An Opener opens the files that a script names. A nil Opener opens any file.
type Opener func(path string) (fs.File, error)

// Bytes returns the contents of a file, unpacked if its name ends in .gz.
func (open Opener) Bytes(path string) ([]byte, error) {
	data, err := open.read(path)
	if err == nil && strings.EqualFold(filepath.Ext(path), ".gz") {
		data, err = unpack(data)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return data, nil
}

// Text returns a file as text.
func (open Opener) Text(path string) (*File, error) {
	data, err := open.Bytes(path)
	if err != nil {
		return nil, err
	}
	return decode(path, data)
}

// Read returns all of r as a text with the given name.
func Read(name string, r io.Reader) (*File, error) {
	data, err := readAll(r, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return decode(name, data)
}

// Extension returns the extension that decides the format of a file: in lower case, and before any .gz.
func Extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

func (open Opener) read(path string) ([]byte, error) {
	if open == nil {
		open = func(path string) (fs.File, error) { return os.Open(path) }
	}
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return readAll(file, info.Size())
}

func readAll(r io.Reader, expected int64) ([]byte, error) {
	if expected > maxFileSize {
		return nil, errTooLarge
	}
	if expected == 0 {
		data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
		if len(data) > maxFileSize {
			return nil, errTooLarge
		}
		return data, err
	}
	buffer := bytes.NewBuffer(grow.Make[byte](int(expected) + bytes.MinRead)[:0])
	_, err := buffer.ReadFrom(io.LimitReader(r, maxFileSize))
	return buffer.Bytes(), err
}

func unpack(packed []byte) ([]byte, error) {
	const greatestRatio = 1032 // of deflate
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	var size int64
	if len(packed) > maxFileSize/greatestRatio {
		// It might unpack to too much: measure it before any memory is spent.
		if size, err = io.Copy(io.Discard, io.LimitReader(r, maxFileSize+1)); err != nil {
			return nil, err
		}
		if err = r.Reset(bytes.NewReader(packed)); err != nil {
			return nil, err
		}
	}
	return readAll(r, size)
}

func decode(name string, data []byte) (_ *File, err error) {
	if len(data) > 0 && data[0] >= utf8.RuneSelf { // it may start with a byte-order mark
		if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", name, err)
		}
	}
	return &File{Name: name, Text: string(data)}, nil
}
