package report

// This file shows the results of one cell of a notebook that another program keeps.

import (
	"context"
	"fmt"

	"sdc/diagram"
	"sdc/internal/claims"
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
	r := &reporter{file: file, verdicts: map[claims.Verdict]int{}, drawn: map[*diagram.Diagram]bool{}}
	r.divide(tree)
	err = session.Run(ctx, program, r.result)

	var outputs markup
	for _, c := range r.cells {
		if c.flush(); c.left > 0 {
			c.output.note(fmt.Sprintf("%d more results are left out.", c.left))
		}
		if c.output.Len() > 0 {
			outputs.raw(`<div class="output">`, c.output.String(), "</div>")
		}
	}
	if outputs.Len() == 0 {
		return "", err
	}
	// The notebook's own theme decides the colour of the text.
	const article = `<article class="sd-report" style="margin: 0; padding: 0; color-scheme: inherit; --ink: currentColor">`
	return "<style>" + Stylesheet + "</style>" + article + outputs.String() + "</article>", err
}
