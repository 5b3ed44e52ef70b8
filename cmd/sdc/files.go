package main

// This file opens and saves a command's files, so that it never overwrites one that it has read.

import (
	"context"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"sdc/internal/formats"
	"sdc/internal/formats/network"
	"sdc/internal/source"
)

// inputs are the files that a command has read.
type inputs struct {
	mutex sync.Mutex
	files map[string]fs.FileInfo
}

func (in *inputs) note(name string, file *os.File) {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.files == nil {
		in.files = map[string]fs.FileInfo{}
	}
	in.files[name] = info
}

func (in *inputs) open(path string) (fs.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	in.note(path, file)
	return file, nil
}

// has reports whether a path leads to one of the files, by any link.
func (in *inputs) has(path string) bool {
	target, err := os.Stat(path)
	in.mutex.Lock()
	defer in.mutex.Unlock()
	for _, info := range in.files {
		if err == nil && os.SameFile(info, target) {
			return true
		}
	}
	return false
}

// read returns the text of a script; - is standard input.
func (a *app) read(path string) (*source.File, error) {
	switch {
	case path == "-":
		a.inputs.note(path, os.Stdin)
		return source.Read("<stdin>", os.Stdin)
	case network.IsFile(path):
		return nil, source.Place{}.Errorf("%s is a network, not a script", path).
			WithHint("give it to sdc infer, decide, draw or convert, or read it in a script with use")
	case slices.Contains([]string{".csv", ".tsv", ".xlsx", ".npy", ".npz", ".pomdp"}, source.Extension(path)):
		return nil, source.Place{}.Errorf("%s is not a script", path).WithHint("a script reads a table or a log with load, and a POMDP with use")
	}
	return source.Opener(a.inputs.open).Text(path)
}

func (a *app) readNetwork(path string) (*network.Network, error) {
	n, err := network.Read(a.inputs.open, path)
	if err != nil {
		return nil, err
	}
	for _, notice := range n.Notices {
		a.printer.Notice(notice)
	}
	return n, nil
}

// save writes the file that -o names.
func (a *app) save(ctx context.Context, path string, write func(io.Writer) error) error {
	if a.inputs.has(path) {
		return source.Place{}.Errorf("cannot write %s: this run reads that file, and would overwrite it", path).
			WithHint("give -o another name")
	}
	return formats.WriteFile(ctx, path, write)
}
