package lsp

import (
	"context"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"sdc/internal/script"
	"sdc/internal/testfiles"
)

// An editor is a client of a server of its own, in a folder of its own.
type editor struct {
	protocol.UnimplementedClient
	t         *testing.T
	server    protocol.Server
	folder    string
	version   int32
	published chan *protocol.PublishDiagnosticsParams
}

func newEditor(t *testing.T) *editor {
	e := &editor{t: t, folder: t.TempDir(), published: make(chan *protocol.PublishDiagnosticsParams, 10_000)}
	ours, theirs := net.Pipe()
	served := make(chan error)
	go func() { served <- Serve(context.Background(), theirs, script.Options{}) }()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(ours), jsonrpc2.WithCodec(codec{}))
	conn.Go(context.Background(), protocol.ClientHandler(e, jsonrpc2.MethodNotFoundHandler))
	e.server = protocol.ServerDispatcher(conn)
	_, err := e.server.Initialize(t.Context(), &protocol.InitializeParams{Capabilities: protocol.ClientCapabilities{
		TextDocument: &protocol.TextDocumentClientCapabilities{
			Hover: &protocol.HoverClientCapabilities{ContentFormat: []protocol.MarkupKind{protocol.MarkupKindMarkdown}},
		},
	}})
	e.check(err)
	t.Cleanup(func() {
		e.check(e.server.Shutdown(context.Background()))
		e.check(e.server.Exit(context.Background()))
		e.check(<-served)
		ours.Close()
	})
	return e
}

func (e *editor) PublishDiagnostics(_ context.Context, p *protocol.PublishDiagnosticsParams) error {
	e.published <- p
	return nil
}

func (e *editor) check(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) document(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.folder, name))}
}

func (e *editor) save(name, text string) {
	e.check(os.WriteFile(filepath.Join(e.folder, name), []byte(text), 0o666))
}

// open gives a buffer a text, and returns the position of the ‸ in it.
func (e *editor) open(name, marked string) protocol.TextDocumentPositionParams {
	before, after, _ := strings.Cut(marked, "‸")
	e.version++
	e.check(e.server.DidOpen(e.t.Context(), &protocol.DidOpenTextDocumentParams{
		TextDocument: protocol.TextDocumentItem{URI: e.document(name).URI, LanguageID: "sd", Version: e.version, Text: before + after},
	}))
	lines := strings.Split(before, "\n")
	return protocol.TextDocumentPositionParams{
		TextDocument: e.document(name),
		Position:     protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(len(utf16.Encode([]rune(lines[len(lines)-1]))))},
	}
}

// errors waits for the next errors of a.sd.
func (e *editor) errors() []protocol.Diagnostic {
	for {
		if p := <-e.published; p.URI == e.document("a.sd").URI {
			return p.Diagnostics
		}
	}
}

func (e *editor) hover(at protocol.TextDocumentPositionParams) string {
	hover, err := e.server.Hover(e.t.Context(), &protocol.HoverParams{TextDocumentPositionParams: at})
	if e.check(err); hover == nil {
		return ""
	}
	return strings.NewReplacer("```sd\n", "", "\n```", "").Replace(hover.Contents.(*protocol.MarkupContent).Value)
}

func (e *editor) definition(at protocol.TextDocumentPositionParams) *protocol.Location {
	result, err := e.server.Definition(e.t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: at})
	e.check(err)
	location, _ := result.(*protocol.Location)
	return location
}

func (e *editor) completions(at protocol.TextDocumentPositionParams) (labels []string) {
	result, err := e.server.Completion(e.t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at})
	e.check(err)
	for _, item := range result.(*protocol.CompletionList).Items {
		labels = append(labels, item.Label)
	}
	return labels
}

func expect[T any](t *testing.T, about string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s:\n%s", about, diff)
	}
}

func span(line, from, to uint32) protocol.Range {
	return protocol.Range{Start: protocol.Position{Line: line, Character: from}, End: protocol.Position{Line: line, Character: to}}
}

const declarations = `wire Sky = {rain, sun, "<5"}
wire 𝕆 = 2
# What is *believed* at first.
dist σ : Sky
channel looks : Sky -> 𝕆
model world() -> (seen) { weather <- σ  seen <- looks(weather) }
`

func TestErrorsAreAtTheirPlaces(t *testing.T) {
	for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
		e := newEditor(t)
		e.open("a.sd", strings.ReplaceAll(declarations+"print id[𝕆] ⊗ σ ⊗ loks\n", "\n", lineBreak))
		errs := e.errors()
		if len(errs) != 1 {
			t.Fatalf("got %v", errs)
		}
		expect(t, "range", span(6, 19, 23), errs[0].Range)
		expect[protocol.InlayHintTooltip](t, "message", protocol.String("unknown name loks\nhint: did you mean looks?"), errs[0].Message)

		e.check(e.server.DidChange(t.Context(), &protocol.DidChangeTextDocumentParams{
			TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.document("a.sd"), Version: 9},
			ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: declarations}},
		}))
		expect(t, "errors once mended", 0, len(e.errors()))
	}
}

func TestUsedFilesAndTheirBuffers(t *testing.T) {
	e := newEditor(t)
	e.save("lib.sd", `use "deep.sd"`)
	e.save("deep.sd", "\nlet x = oops")
	e.open("a.sd", "const n = 1\nuse \"lib.sd\"\nprint x")
	errs := e.errors()
	if len(errs) != 1 {
		t.Fatalf("got %v", errs)
	}
	expect(t, "range", span(1, 4, 12), errs[0].Range)
	expect(t, "cause", protocol.Location{URI: e.document("deep.sd").URI, Range: span(1, 8, 12)}, errs[0].RelatedInformation[0].Location)

	e.open("deep.sd", "let x = 1")
	expect(t, "errors with the unsaved buffer", 0, len(e.errors()))
	e.check(e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.document("deep.sd")}))
	expect(t, "errors once it is closed", 1, len(e.errors()))
}

func TestHover(t *testing.T) {
	e := newEditor(t)
	for text, want := range map[string]string{
		"print id[𝕆] ⊗ ‸σ":                        "σ : 1 -> Sky\nWhat is \\*believed\\* at first.",
		"print σ‸":                                "σ : 1 -> Sky\nWhat is \\*believed\\* at first.",
		"print σ ‸; looks":                        "1 -> 𝕆",
		"print σ ⊗ σ ; looks ‸⊗ id":               "Sky * Sky -> 𝕆 * Sky",
		"print σ ; co‸py":                         "copy[X] : X -> X * X\nhere : Sky -> Sky * Sky\nGives its input twice.\nIn the paper: equation (2).",
		"print S‸ky.rain":                         `type Sky = {rain, sun, "<5"}`,
		"print Sky.ra‸in":                         "1 -> Sky",
		"print ent‸ropy(σ)":                       "entropy[I, X](p : I -> X) : I ~> 1\nThe surprise that p expects of itself.\nIn the paper: Definition 30.",
		"# Twice.\ndef d[X](f : X -> X) = ‸f ; f": "f : X -> X",
		"print infer(world, wea‸ther)":            `variable Sky = {rain, sun, "<5"}`,
		"print lo‸oks ; σ ; oops":                 "looks : Sky -> 𝕆",
		"pri‸nt 1":                                "",
	} {
		expect(t, text, want, e.hover(e.open("a.sd", declarations+text)))
	}
}

func TestDefinition(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	e := newEditor(t)
	e.save("lib.sd", "wire 𝕏, Y")
	for text, want := range map[string]protocol.Location{
		"print σ ; lo‸oks":                 {URI: e.document("a.sd").URI, Range: span(4, 8, 13)},
		"print Sky.su‸n":                   {URI: e.document("a.sd").URI, Range: span(0, 5, 8)},
		"print infer(world, wea‸ther)":     {URI: e.document("a.sd").URI, Range: span(5, 26, 33)},
		`use "lib.sd" as l print id[l.‸Y]`: {URI: e.document("lib.sd").URI, Range: span(0, 9, 10)},
		`use "li‸b.sd"`:                    {URI: e.document("lib.sd").URI},
	} {
		expect(t, text, &want, e.definition(e.open("a.sd", declarations+text)))
	}
	for _, name := range []string{"entropy", "norm"} {
		at := e.definition(e.open("a.sd", declarations+"print ‸"+name+"(σ)"))
		text, err := os.ReadFile(at.URI.FsPath())
		e.check(err)
		expect(t, "the library's file", name, strings.Split(string(text), "\n")[at.Range.Start.Line][at.Range.Start.Character:at.Range.End.Character])
	}
}

func TestCompletion(t *testing.T) {
	e := newEditor(t)
	e.save("lib.sd", "wire Side = {left, right} const n = 2")
	for text, want := range map[string][]string{
		"print Sky.‸":                                 {"rain", "sun", `"<5"`},
		"print norm(Sky.s‸":                           {"sun"},
		`print Sky."‸`:                                {"rain", "sun", `"<5"`},
		"print id[𝕆] ⊗ loo‸\nlet look = 1":            {"looks"},
		"print jef‸":                                  {"jeffrey"},
		"simp‸":                                       {"simplify"},
		"dist d : Sky = {rai‸":                        {"rain"},
		"print infer(world, wea‸":                     {"weather"},
		"def f(second : 1 -> Sky) = norm(seco‸":       {"second"},
		"for t in 1..2 { let later = σ print late‸ }": {"later"},
		"for t in 1..2 { record h = σ }\nprint h.‸":   {"round", "t"},
		`use "lib.sd" as lib print lib.‸`:             {"Side", "n"},
		`use "lib.sd" as lib print lib.Side.‸`:        {"left", "right"},
		"# loo‸":                                      nil,
		`print "loo‸"`:                                nil,
		"print 0.‸":                                   nil,
	} {
		expect(t, text, want, e.completions(e.open("a.sd", declarations+text)))
	}
	if all := e.completions(e.open("a.sd", "‸")); !slices.Contains(all, "wire") {
		t.Errorf("an empty file offers %v", all)
	}
}

func TestFormatting(t *testing.T) {
	e := newEditor(t)
	for text, want := range map[string][]protocol.TextEdit{
		"wire   𝕆=2":   {{Range: span(0, 0, 11), NewText: "wire 𝕆 = 2\n"}},
		"wire 𝕆 = 2\n": {},
		"wire = ":      {},
	} {
		edits, err := e.server.Formatting(t.Context(), &protocol.DocumentFormattingParams{TextDocument: e.open("a.sd", text).TextDocument})
		e.check(err)
		expect(t, text, want, edits)
	}
}

func TestAnEditStopsALongCheck(t *testing.T) {
	e := newEditor(t)
	e.open("a.sd", strings.Repeat("print model () -> () { for i in 1..1e6 { for j in 1..1e6 { } } }\n", 100))
	expect(t, "hover", "number 7", e.hover(e.open("a.sd", "print ‸7")))
}

// TestAnyText asks about damaged examples. A fault inside the server would come back as an error.
func TestAnyText(t *testing.T) {
	paths := testfiles.Glob(t, "../../testdata/cases/hold/*.sd")
	random, e := rand.New(rand.NewPCG(1, 1)), newEditor(t)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	noise := []string{"", ".", "(", "[", "{", "}", `"`, "\r", "\x00", "😀", " in ", "|", `use "." `, "\ufeff"}
	for range 200 {
		data, err := os.ReadFile(paths[random.IntN(len(paths))])
		e.check(err)
		text := []rune(string(data))
		from := random.IntN(len(text))
		to := min(from+random.IntN(1<<random.IntN(10)), len(text))
		at := e.open("a.sd", string(text[:from])+noise[random.IntN(len(noise))]+"‸"+string(text[to:]))
		e.completions(at)
		for _, d := range e.errors() {
			if strings.Contains(string(d.Message.(protocol.String)), "internal error") {
				t.Fatalf("%s, with runes %d to %d replaced", d.Message, from, to)
			}
		}
		at.Position.Line += uint32(random.IntN(3) * random.IntN(100))
		e.hover(at)
		e.definition(at)
	}
}
