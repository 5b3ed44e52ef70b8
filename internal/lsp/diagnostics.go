package lsp

// This file publishes errors.

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"sdc/internal/source"
)

func (s *server) publish(d *document, err error) {
	const mostErrors = 200
	errs := source.List(err, source.Place{})
	diagnostics, places := []protocol.Diagnostic{}, locator{d.file: linesOf(d.file)}
	for _, e := range errs[:min(len(errs), mostErrors)] {
		diagnostics = append(diagnostics, d.diagnostic(e, places))
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.documents[d.uri] == d {
		// If the editor has gone, the connection reports that.
		_ = s.client.PublishDiagnostics(s.ctx, &protocol.PublishDiagnosticsParams{
			URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: diagnostics,
		})
	}
}

// diagnostic shows an error at the innermost of its places that is in the document,
// or else at the path that led to its file.
func (d *document) diagnostic(e *source.Error, places locator) protocol.Diagnostic {
	message := []string{e.Message, strings.TrimRight(e.Detail, "\n")}
	if e.Hint != "" {
		message = append(message, "hint: "+e.Hint)
	}
	var shown source.Span
	var related []protocol.DiagnosticRelatedInformation
	if e.File != nil {
		trail := append([]source.Place{e.Place}, e.Calls...)
		own := slices.IndexFunc(trail, func(p source.Place) bool { return p.File == d.file })
		if own >= 0 {
			shown = trail[own].Span
		} else if i := slices.IndexFunc(d.links, func(l link) bool { return l.path == trail[len(trail)-1].File.Name }); i >= 0 {
			shown = d.links[i].from
		}
		for i, place := range trail {
			what := "in this call"
			if i == 0 {
				what = e.Message
			}
			if i != own {
				related = append(related, protocol.DiagnosticRelatedInformation{Location: d.location(place, places), Message: what})
			}
		}
		if own != 0 {
			line, column := e.File.Position(e.Start)
			message[0] = fmt.Sprintf("%s:%d:%d: %s", filepath.Base(e.File.Name), line, column, e.Message)
		}
	}
	return protocol.Diagnostic{
		Range: places[d.file].rangeOf(shown), Severity: protocol.DiagnosticSeverityError, Source: protocol.NewOptional("sdc"),
		Message:            protocol.String(strings.Join(slices.DeleteFunc(message, func(s string) bool { return s == "" }), "\n")),
		RelatedInformation: related,
	}
}
