package report

// This file shows the results of one cell of a notebook that another program keeps.

import (
	"context"

	"sdc/internal/script"
	"sdc/internal/source"
	"sdc/lang"
)

// Entry runs some statements in a session that traces, and returns what they showed, as HTML with its own styles.
// That is "" if they showed nothing. It has neither their code nor the error.
func Entry(ctx context.Context, session *script.Session, file *source.File) (string, error) {
	program, err := session.LoadEntry(ctx, file)
	if err != nil {
		return "", err
	}
	tree, _ := lang.ParseEntry(file)
	r := newReporter(file, tree)
	err = session.Run(ctx, program, r.result)

	var outputs markup
	for _, c := range r.cells {
		outputs.raw(c.finish())
	}
	if outputs.Len() == 0 {
		return "", err
	}
	// The notebook's own theme decides the colour of the text.
	const article = `<article class="sd-report" style="margin: 0; padding: 0; color-scheme: inherit; --ink: currentColor">`
	return "<style>" + Stylesheet + "</style>" + article + outputs.String() + "</article>", err
}
