// Package scripttest lets tests write their diagrams in .sd.
package scripttest

import (
	"testing"

	"sdc/diagram"
	"sdc/internal/script"
	"sdc/internal/source"
)

// Try runs a script, and returns its results up to any error.
func Try(t testing.TB, file *source.File, options script.Options) ([]script.Result, *script.Session, error) {
	t.Helper()
	session := script.NewSession(options)
	program, err := session.Load(t.Context(), file)
	if err != nil {
		return nil, session, err
	}
	var results []script.Result
	err = session.Run(t.Context(), program, func(r script.Result) { results = append(results, r) })
	return results, session, err
}

// Run runs a script that must have no errors.
func Run(t testing.TB, text string) ([]script.Result, *script.Session) {
	t.Helper()
	results, session, err := Try(t, &source.File{Name: "test.sd", Text: text}, script.Options{})
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return results, session
}

// Diagram returns the diagram of an expression after some declarations.
func Diagram(t testing.TB, declarations, expr string) *diagram.Diagram {
	t.Helper()
	_, session := Run(t, declarations)
	diagrams, err := session.Diagrams(t.Context(), &source.File{Name: "expression", Text: expr})
	if err != nil {
		t.Fatalf("%v\nin: %s", err, expr)
	}
	return diagrams[0]
}
