package lsp

// This file checks the open documents.

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"sdc/internal/script"
	"sdc/internal/source"
	"sdc/typecheck"
)

// A document is one version of an editor's buffer, and what one check of it has found.
type document struct {
	uri     uri.URI
	version int32
	file    *source.File
	// identity is its path without links.
	identity string
	cancel   context.CancelFunc
	// reads has the paths and the identities of the files that the check has opened. The server's mutex guards it.
	reads map[string]bool

	// The rest may be read once checked is closed.
	checked  chan struct{}
	complete bool
	scope    *typecheck.Scope
	facts    []typecheck.Fact
	links    []link
}

// A link is a file that was opened because of a path in the document, perhaps through other files.
type link struct {
	from source.Span
	path string
}

// pathOf returns the file at an address. A buffer without one reads from the working folder.
func pathOf(address uri.URI) string {
	if !address.IsFile() {
		path, _ := filepath.Abs("untitled.sd")
		return path
	}
	if parts := address.Components(); strings.EqualFold(parts.Authority, "localhost") {
		parts.Authority = "" // it means this machine, where FsPath would take it for a network share
		address, _ = uri.From(parts)
	}
	return address.FsPath()
}

func identityOf(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func (d *document) isReadBy(other *document) bool { return other.reads[d.identity] }

// readsAny reports whether d has opened one of paths, or a file below one.
func (d *document) readsAny(paths map[string]bool) bool {
	for path := range d.reads {
		for ; path != filepath.Dir(path); path = filepath.Dir(path) {
			if paths[path] {
				return true
			}
		}
	}
	return false
}

// edit takes a new text for a buffer.
func (s *server) edit(address uri.URI, version int32, text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.recheck(s.start(address, version, text).isReadBy)
}

func (s *server) recheck(stale func(*document) bool) {
	for _, d := range slices.Collect(maps.Values(s.documents)) {
		if stale(d) {
			s.start(d.uri, d.version, d.file.Text)
		}
	}
}

// start begins to check a text. Its caller holds the mutex.
func (s *server) start(address uri.URI, version int32, text string) *document {
	if old := s.documents[address]; old != nil {
		old.cancel()
	}
	path := pathOf(address)
	ctx, cancel := context.WithCancel(s.ctx)
	d := &document{
		uri: address, version: version, file: &source.File{Name: path, Text: text}, identity: identityOf(path),
		cancel: cancel, reads: map[string]bool{}, checked: make(chan struct{}),
	}
	s.documents[address] = d
	go func() {
		defer cancel()
		err := s.check(ctx, d)
		d.complete = ctx.Err() == nil
		close(d.checked)
		if d.complete {
			s.publish(d, err)
		}
	}()
	return d
}

func (s *server) check(ctx context.Context, d *document) (err error) {
	defer func() {
		if recover() != nil {
			err = errInternal
		}
	}()
	const bytesPerFact, mostExpected = 4, 1 << 16
	d.facts = make([]typecheck.Fact, 0, min(len(d.file.Text)/bytesPerFact, mostExpected))
	options := s.options
	options.Observe = func(f typecheck.Fact) {
		if f.Place.File == d.file {
			d.facts = append(d.facts, f)
		}
	}
	options.Open = func(path string) (fs.File, error) {
		if n := len(d.facts); n > 0 { // a path is the last thing checked before its file is opened
			d.links = append(d.links, link{d.facts[n-1].Place.Span, path})
		}
		return s.open(d, path)
	}
	program, err := script.NewSession(options).Load(ctx, d.file)
	d.scope = program.Scope
	return err
}

// open prefers an editor's buffer to the file on disk.
func (s *server) open(reader *document, path string) (fs.File, error) {
	if buffer := s.buffer(reader, path); buffer != nil {
		return fstest.MapFS{"buffer": {Data: []byte(buffer.Text)}}.Open("buffer")
	}
	// A pipe or a device might never end, or might be the editor's own stream.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	return os.Open(path)
}

func (s *server) buffer(reader *document, path string) *source.File {
	identity := identityOf(path)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	reader.reads[path], reader.reads[identity] = true, true
	for _, d := range s.documents {
		if d.identity == identity {
			return d.file
		}
	}
	return nil
}

var errNotOpen = jsonrpc2.NewError(jsonrpc2.InvalidParams, "this document is not open")

func (s *server) current(address uri.URI) (*document, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if d := s.documents[address]; d != nil {
		return d, nil
	}
	return nil, errNotOpen
}

// checked waits for the check of a buffer's present text, and returns the offset of a position in it.
func (s *server) checked(ctx context.Context, at protocol.TextDocumentPositionParams) (*document, int32, error) {
	d, err := s.current(at.TextDocument.URI)
	if err != nil {
		return nil, 0, err
	}
	jsonrpc2.Async(ctx)
	if <-d.checked; !d.complete {
		return nil, 0, protocol.ErrContentModified
	}
	return d, linesOf(d.file).offset(at.Position), nil
}
