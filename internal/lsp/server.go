// Package lsp serves editors by the Language Server Protocol: errors, types, definitions, completion and formatting.
//
// Messages are read in order. Each edit starts a check in the background, and cancels the one before it.
// A request waits for the check of the text that it was made about, while later messages are read.
package lsp

import (
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"sdc/internal/script"
)

type server struct {
	protocol.UnimplementedServer
	ctx     context.Context
	options script.Options
	client  protocol.Client
	exit    context.CancelFunc
	// These are set by the opening request, before any other message is handled.
	hoverInMarkdown, editorWatches bool

	mutex     sync.Mutex
	documents map[uri.URI]*document
	phase     phase
}

// Serve answers an editor until it says exit or closes the stream. Scripts are checked with the given options.
func Serve(ctx context.Context, stream io.ReadWriteCloser, options script.Options) error {
	ctx, exit := context.WithCancel(ctx)
	defer exit()
	conn := jsonrpc2.NewConn(tolerant(jsonrpc2.NewStream(stream)), jsonrpc2.WithCodec(codec{}))
	s := &server{ctx: ctx, options: options, client: protocol.ClientDispatcher(conn), exit: exit, documents: map[uri.URI]*document{}}
	// The connection recycles a request's context, so nothing may derive from it, as protocol.CancelHandler does.
	conn.Go(ctx, surviving(s.inOrder(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler))))
	select {
	case <-conn.Done():
	case <-ctx.Done():
	}
	if ctx.Err() == nil { // the stream has ended with no exit
		return conn.Err()
	}
	if s.presentPhase() != shutDown {
		return ErrNoShutdown
	}
	return nil
}

// codec is the protocol's own JSON. Its NewServer has it too, but handles edits in any order.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

var errInternal = errors.New("internal error: this is a fault in sdc, not in your input")

// surviving keeps a bad notification, or a fault in sdc, from ending the connection.
func surviving(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		defer func() {
			if recover() != nil {
				result, err = nil, errInternal
			}
			if !request.IsCall() {
				err = nil
			}
		}()
		return handle(ctx, request)
	}
}

func (s *server) DidOpen(_ context.Context, p *protocol.DidOpenTextDocumentParams) error {
	s.edit(p.TextDocument.URI, p.TextDocument.Version, p.TextDocument.Text)
	return nil
}

func (s *server) DidChange(_ context.Context, p *protocol.DidChangeTextDocumentParams) error {
	for _, change := range p.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			s.edit(p.TextDocument.URI, p.TextDocument.Version, whole.Text)
		}
	}
	return nil
}

// DidSave checks again whatever reads other files, since those may have changed on disk.
func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.recheck(func(d *document) bool { return len(d.reads) > 0 })
	return nil
}

// DidChangeWatchedFiles checks again whatever reads a changed file, or a file in a changed folder.
func (s *server) DidChangeWatchedFiles(_ context.Context, p *protocol.DidChangeWatchedFilesParams) error {
	changed := map[string]bool{}
	for _, change := range p.Changes {
		path := pathOf(change.URI)
		changed[path], changed[identityOf(path)] = true, true
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.recheck(func(d *document) bool { return d.readsAny(changed) })
	return nil
}

func (s *server) DidClose(_ context.Context, p *protocol.DidCloseTextDocumentParams) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	closed := s.documents[p.TextDocument.URI]
	if closed == nil {
		return nil
	}
	closed.cancel()
	delete(s.documents, closed.uri)
	s.recheck(closed.isReadBy)
	return s.client.PublishDiagnostics(s.ctx, &protocol.PublishDiagnosticsParams{URI: closed.uri, Diagnostics: []protocol.Diagnostic{}})
}
