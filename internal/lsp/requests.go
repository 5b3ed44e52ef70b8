package lsp

// This file answers hover, definition, completion and formatting.

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"sdc/internal/assist"
	"sdc/internal/formats"
	"sdc/internal/manual"
	"sdc/internal/source"
	"sdc/lang"
	"sdc/typecheck"
)

// factsAt returns the facts about the smallest expression at an offset, or else about a name that ends there.
func (d *document) factsAt(offset int32) (found []typecheck.Fact) {
	length := func(f typecheck.Fact) int32 { return f.Place.End - f.Place.Start }
	for _, f := range d.facts {
		switch {
		case offset < f.Place.Start || offset > f.Place.End || offset == f.Place.End && f.Name == "":
		case found == nil || length(f) < length(found[0]):
			found = []typecheck.Fact{f}
		case f.Place == found[0].Place:
			found = append(found, f)
		}
	}
	return found
}

func (s *server) Hover(ctx context.Context, p *protocol.HoverParams) (*protocol.Hover, error) {
	d, offset, err := s.checked(ctx, p.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	facts := d.factsAt(offset)
	description := assist.Describe(facts...)
	if description.Heading == "" {
		return nil, nil
	}
	contents := plainText(description)
	if s.hoverInMarkdown {
		contents = markdown(description)
	}
	return &protocol.Hover{Contents: contents, Range: new(linesOf(d.file).rangeOf(facts[0].Place.Span))}, nil
}

func plainText(d assist.Description) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.TrimSpace(d.Heading + "\n" + d.Doc)}
}

func markdown(d assist.Description) *protocol.MarkupContent {
	fence := "```"
	for strings.Contains(d.Heading, fence) {
		fence += "`"
	}
	text := fence + "sd\n" + d.Heading + "\n" + fence + "\n" + manual.Markdown(d.Doc)
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.TrimSpace(text)}
}

func (s *server) Definition(ctx context.Context, p *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	d, offset, err := s.checked(ctx, p.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	place := d.definitionAt(offset)
	if place.File == nil {
		if i := slices.IndexFunc(d.links, func(l link) bool { return l.from.Start <= offset && offset < l.from.End }); i >= 0 {
			return &protocol.Location{URI: uri.File(d.links[i].path)}, nil
		}
		return nil, nil
	}
	location := d.location(place, locator{})
	if place.File.Library {
		path, err := onDisk(place.File)
		if err != nil {
			return nil, err
		}
		location.URI = uri.File(path)
	}
	return &location, nil
}

// definitionAt returns where the name at an offset is declared. That of a label is its wire.
func (d *document) definitionAt(offset int32) source.Place {
	facts := d.factsAt(offset)
	if place := assist.Describe(facts...).Definition; place.File != nil || facts == nil {
		return place
	}
	if before := strings.TrimRightFunc(d.file.Text[:offset], source.ContinuesName); strings.HasSuffix(before, ".") {
		return assist.Describe(d.factsAt(int32(len(before) - 1))...).Definition
	}
	return source.Place{}
}

// onDisk returns the path of a copy of an embedded file, for an editor to open.
func onDisk(file *source.File) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, "sdc", fmt.Sprintf("stdlib-%08x", crc32.ChecksumIEEE([]byte(file.Text))), filepath.Base(file.Name))
	if present, _ := os.ReadFile(path); string(present) == file.Text {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, formats.WriteFile(context.Background(), path, func(w io.Writer) error {
		_, err := io.WriteString(w, file.Text)
		return err
	})
}

func (s *server) Completion(ctx context.Context, p *protocol.CompletionParams) (protocol.CompletionResult, error) {
	d, offset, err := s.checked(ctx, p.TextDocumentPositionParams)
	if err != nil || d.scope == nil {
		return nil, err
	}
	scope, start := d.scope.At(offset)
	site := assist.Site{Typed: d.file.Text[start:offset], Scope: scope}
	for _, f := range d.facts {
		if f.Name != "" && f.Place == f.Definition && start <= f.Place.Start && f.Place.End < offset {
			site.Locals = append(site.Locals, f)
		}
	}
	word, candidates, more := assist.Complete(site)
	replaced := linesOf(d.file).rangeOf(source.Span{Start: offset - int32(len(word)), End: offset})
	list := &protocol.CompletionList{IsIncomplete: more, Items: make([]protocol.CompletionItem, len(candidates))}
	for i, c := range candidates {
		item := protocol.CompletionItem{
			Label: c.Text, Kind: itemKind(c), SortText: protocol.NewOptional(fmt.Sprintf("%04d", i)),
			TextEdit: &protocol.TextEdit{Range: replaced, NewText: c.Text},
		}
		if !strings.HasPrefix(word, `"`) && strings.HasPrefix(c.Text, `"`) {
			item.FilterText = protocol.NewOptional(c.Text[1:])
		}
		if c.Fact != nil {
			description := assist.Describe(*c.Fact)
			if item.Detail = protocol.NewOptional(description.Heading); description.Doc != "" {
				item.Documentation = protocol.String(description.Doc)
			}
		}
		list.Items[i] = item
	}
	return list, nil
}

func itemKind(c assist.Candidate) protocol.CompletionItemKind {
	switch {
	case c.Keyword:
		return protocol.CompletionItemKindKeyword
	case c.Fact == nil:
		return protocol.CompletionItemKindText
	}
	return [...]protocol.CompletionItemKind{
		typecheck.Unknown:  protocol.CompletionItemKindText,
		typecheck.Diagram:  protocol.CompletionItemKindValue,
		typecheck.Type:     protocol.CompletionItemKindEnum,
		typecheck.Constant: protocol.CompletionItemKindConstant,
		typecheck.Function: protocol.CompletionItemKindFunction,
		typecheck.Label:    protocol.CompletionItemKindEnumMember,
		typecheck.Variable: protocol.CompletionItemKindVariable,
		typecheck.Module:   protocol.CompletionItemKindModule,
		typecheck.Law:      protocol.CompletionItemKindReference,
	}[c.Fact.Kind()]
}

// Formatting leaves a text with syntax errors as it is: the editor shows those already.
func (s *server) Formatting(_ context.Context, p *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	d, err := s.current(p.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	edits := []protocol.TextEdit{}
	if formatted, err := lang.Format(d.file); err == nil && formatted != d.file.Text {
		whole := source.Span{End: int32(len(d.file.Text))}
		edits = append(edits, protocol.TextEdit{Range: linesOf(d.file).rangeOf(whole), NewText: formatted})
	}
	return edits, nil
}
