package lsp

// This file holds the server to the protocol's order: its opening request, any other messages, shutdown, exit.

import (
	"context"
	"errors"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// ErrNoShutdown is what Serve returns if the editor says exit before shutdown. The process must then exit with 1.
var ErrNoShutdown = errors.New("the editor said exit before shutdown")

type phase uint8

const (
	starting phase = iota
	serving
	shutDown
)

// inOrder refuses a message that the present phase does not allow.
func (s *server) inOrder(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		switch method, phase := request.Method(), s.presentPhase(); {
		case method == protocol.MethodExit:
		case phase == starting && method != protocol.MethodInitialize:
			return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
		case phase == serving && method == protocol.MethodInitialize:
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "initialize may be sent only once")
		case phase == shutDown:
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "only exit may follow shutdown")
		}
		return handle(ctx, request)
	}
}

func (s *server) presentPhase() phase {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.phase
}

func (s *server) Initialize(_ context.Context, p *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.phase = serving
	if text := p.Capabilities.TextDocument; text != nil && text.Hover != nil {
		// The formats are in the editor's order of preference.
		formats := text.Hover.ContentFormat
		i := slices.IndexFunc(formats, func(k protocol.MarkupKind) bool {
			return k == protocol.MarkupKindMarkdown || k == protocol.MarkupKindPlainText
		})
		s.hoverInMarkdown = i >= 0 && formats[i] == protocol.MarkupKindMarkdown
	}
	if workspace := p.Capabilities.Workspace; workspace != nil && workspace.DidChangeWatchedFiles != nil {
		offered := workspace.DidChangeWatchedFiles.DynamicRegistration
		s.editorWatches = offered != nil && *offered
	}
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "sdc"},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes,
			},
			HoverProvider:              yes,
			DefinitionProvider:         yes,
			DocumentFormattingProvider: yes,
			CompletionProvider:         &protocol.CompletionOptions{TriggerCharacters: []string{"."}},
		},
	}, nil
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	if !s.editorWatches {
		return nil
	}
	// Ask the editor to report every change on disk, since a script may load a file of any name.
	options, err := protocol.Marshal(&protocol.DidChangeWatchedFilesRegistrationOptions{
		Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*")}},
	})
	if err != nil {
		return err
	}
	// The answer cannot be read until this handler returns. If it is no, files are still read at each edit and save.
	go func() {
		_ = s.client.RegisterCapability(s.ctx, &protocol.RegistrationParams{Registrations: []protocol.Registration{
			{ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: options},
		}})
	}()
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.phase = shutDown
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}
