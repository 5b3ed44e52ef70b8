package lsp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"sdc/internal/script"
)

// A rawEditor writes its own JSON.
type rawEditor struct {
	t      *testing.T
	conn   net.Conn
	frames frameStream
	served chan error
}

func newRawEditor(t *testing.T) *rawEditor {
	ours, theirs := net.Pipe()
	e := &rawEditor{t, ours, jsonrpc2.NewStream(ours).(frameStream), make(chan error, 1)}
	go func() { e.served <- Serve(context.Background(), theirs, script.Options{}) }()
	t.Cleanup(func() { ours.Close() })
	return e
}

// send writes a message, and requires that the next one from the server holds each of want, if any are given.
func (e *rawEditor) send(message string, want ...string) {
	e.t.Helper()
	if _, err := fmt.Fprintf(e.conn, "Content-Length: %d\r\n\r\n%s", len(message), message); err != nil {
		e.t.Fatal(err)
	}
	if want == nil {
		return
	}
	answer, _, err := e.frames.ReadFrame(e.t.Context())
	for _, part := range want {
		if err != nil || !strings.Contains(string(answer), part) {
			e.t.Fatalf("%s\nwas answered by\n%s, %v\nwhich lacks %s", message, answer, err, part)
		}
	}
}

func (e *rawEditor) call(method, params string, want ...string) {
	e.t.Helper()
	e.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params), want...)
}

func (e *rawEditor) notify(method, params string, want ...string) {
	e.t.Helper()
	e.send(fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":%s}`, method, params), want...)
}

func (e *rawEditor) initialize(capabilities string) {
	e.t.Helper()
	e.call("initialize", `{"capabilities":`+capabilities+`}`, "hoverProvider")
}

func (e *rawEditor) open(address, text string, want ...string) {
	e.t.Helper()
	e.notify("textDocument/didOpen",
		fmt.Sprintf(`{"textDocument":{"uri":%q,"languageId":"sd","version":1,"text":%q}}`, address, text), want...)
}

const (
	hoverAt  = `{"textDocument":{"uri":"untitled:a"},"position":{"line":0,"character":5}}`
	noErrors = `"diagnostics":[]`
)

func TestMalformedMessagesAreAnswered(t *testing.T) {
	e := newRawEditor(t)
	e.send(`{"jsonrpc":`, "-32700", `"id":null`)
	e.send(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{oops}}`, "-32700")
	e.send(`42`, "-32600", `"id":null`)
	e.send(`{}`, "-32600")
	e.initialize(`{}`)
}

func TestMessagesOutOfOrderAreRefused(t *testing.T) {
	e := newRawEditor(t)
	e.open("untitled:a", "wire S = 2")
	e.call("textDocument/hover", hoverAt, "-32002")
	e.initialize(`{}`)
	e.call("textDocument/hover", hoverAt, "not open")
	e.call("initialize", `{"capabilities":{}}`, "-32600")
	e.call("shutdown", `null`, `"result":null`)
	e.call("textDocument/hover", hoverAt, "-32600")
	e.notify("exit", `null`)
	if err := <-e.served; err != nil {
		t.Error(err)
	}
}

func TestExitBeforeShutdown(t *testing.T) {
	e := newRawEditor(t)
	e.notify("exit", `null`)
	if err := <-e.served; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("got %v", err)
	}
}

func TestHoverHasTheEditorsFormat(t *testing.T) {
	for formats, want := range map[string]string{
		`"markdown","plaintext"`: "\"markdown\",\"value\":\"```sd",
		`"plaintext","markdown"`: `"plaintext","value":"type S`,
		``:                       `"plaintext","value":"type S`,
	} {
		e := newRawEditor(t)
		e.initialize(`{"textDocument":{"hover":{"contentFormat":[` + formats + `]}}}`)
		e.open("untitled:a", "wire S = 2", noErrors)
		e.call("textDocument/hover", hoverAt, want)
	}
}

func TestWatchedFilesOnLocalhost(t *testing.T) {
	folder := t.TempDir()
	address := "file://localhost/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")
	e := newRawEditor(t)
	e.initialize(`{"workspace":{"didChangeWatchedFiles":{"dynamicRegistration":true}}}`)
	e.notify("initialized", `{}`, "client/registerCapability", "workspace/didChangeWatchedFiles", "**/*")
	e.open(address+"/a.sd", `use "b.sd" print n`, "cannot read")
	if err := os.WriteFile(filepath.Join(folder, "b.sd"), []byte("const n = 1"), 0o666); err != nil {
		t.Fatal(err)
	}
	e.notify("workspace/didChangeWatchedFiles", `{"changes":[{"uri":"`+address+`/b.sd","type":1}]}`, noErrors)
}
