// Package report runs a script and writes it as a notebook: a web page that needs no script and no other file.
package report

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/claims"
	"sdc/internal/present"
	"sdc/internal/script"
	"sdc/internal/source"
	"sdc/lang"
)

// Stylesheet styles the Body of a page, in light and dark, and nothing outside it.
//
//go:embed report.css
var Stylesheet string

// A Page is the report of one run.
type Page struct {
	Title string
	// Body is one article element. Each cell of it has the number of its first line as data-line.
	Body string
	// Err is what stopped the script, if anything did. Body shows it, after all that ran before.
	Err error
	// Failures are the claims in Body that were not shown to hold, without their grounds.
	Failures []script.Result
}

// HTML returns p as a whole document.
func (p Page) HTML() string {
	return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>` + html.EscapeString(p.Title) + "</title>\n<style>\nbody { margin: 0; }\n" +
		"@media screen { body { background: light-dark(#fff, #16181d); } }\n" +
		Stylesheet + "</style>\n</head>\n<body>\n" + p.Body + "</body>\n</html>\n"
}

// Run runs a script and returns its report. The steps of proofs take most of its time, so it draws only those of
// the cells whose first lines drawsSteps accepts, or all if that is nil. If ctx ends, the error is its cause.
func Run(ctx context.Context, file *source.File, options script.Options, drawsSteps func(line int) bool) Page {
	// Load reports the errors of syntax. The tree has the statements around them.
	tree, _ := lang.Parse(file)
	r := newReporter(file, tree)
	for _, c := range r.cells {
		c.drawsSteps = drawsSteps == nil || drawsSteps(file.LineOf(c.code.Start))
	}

	var running source.Place
	starting, notice := options.Starting, options.Notice
	options.Starting = func(statement source.Place) {
		if running = statement; starting != nil {
			starting(statement)
		}
	}
	options.Notice = func(message string) {
		if r.outputAt(running).note(message); notice != nil {
			notice(message)
		}
	}
	options.Trace, options.Explain, options.Quiet = true, true, false
	session := script.NewSession(options)
	program, err := session.Load(ctx, file)
	if err == nil {
		err = session.Run(ctx, program, r.result)
	}
	if err != nil && ctx.Err() != nil {
		err = source.List(context.Cause(ctx), running)
	}
	r.errors(err)

	title := cmp.Or(r.title, filepath.Base(file.Name))
	return Page{Title: title, Body: r.body(title), Err: err, Failures: r.failures}
}

// A cell is some statements that belong together, the comments before them, and what they showed.
type cell struct {
	prose []string
	code  source.Span
	// closed is set once it has a statement that is no declaration.
	closed     bool
	drawsSteps bool

	output markup
	// lines are printed lines that have yet to go into the output.
	lines []string
	// lastClaim is the HTML of the latest claim that held.
	lastClaim string
	// These count the results of each kind, and those that were left out.
	blocks, texts, failures, left int
}

// finish returns the HTML of what a cell has shown, or "" if that is nothing.
func (c *cell) finish() string {
	if c.flush(); c.left > 0 {
		c.output.note(fmt.Sprintf("%d more results are left out.", c.left))
	}
	if c.output.Len() == 0 {
		return ""
	}
	return `<div class="output">` + c.output.String() + "</div>"
}

type reporter struct {
	file     *source.File
	title    string
	cells    []*cell
	banner   markup
	verdicts map[claims.Verdict]int
	failures []script.Result
	drawn    map[*diagram.Diagram]bool
	pictures int
}

func newReporter(file *source.File, tree *ast.File) *reporter {
	r := &reporter{file: file, verdicts: map[claims.Verdict]int{}, drawn: map[*diagram.Diagram]bool{}}
	r.divide(tree)
	return r
}

// divide makes the cells. Declarations on adjacent lines share one.
func (r *reporter) divide(tree *ast.File) {
	comments := tree.Comments
	current := &cell{}
	lastLine := 0
	// readProse takes the comments before an offset. One on a line of code stays with the code.
	readProse := func(before int32) {
		for ; len(comments) > 0 && comments[0].Start < before; comments = comments[1:] {
			line := r.file.LineOf(comments[0].Start)
			if current.code.End > 0 && line <= lastLine {
				current.code.End = max(current.code.End, comments[0].End)
				continue
			}
			if current.code.End > 0 {
				r.cells, current = append(r.cells, current), &cell{}
			}
			if line > lastLine+1 && current.prose != nil {
				current.prose = append(current.prose, "")
			}
			current.prose, lastLine = append(current.prose, r.file.At(comments[0]).Text()[1:]), line
		}
	}
	for _, stmt := range tree.Stmts {
		span := stmt.Range()
		readProse(span.Start)
		line := r.file.LineOf(span.Start)
		if current.code.End > 0 && line > lastLine && (line > lastLine+1 || current.closed || !isDeclaration(stmt)) {
			r.cells, current = append(r.cells, current), &cell{}
		}
		if current.code.End == 0 {
			current.code.Start = span.Start
		}
		current.code.End, current.closed, lastLine = span.End, !isDeclaration(stmt), r.file.LineOf(span.End)
	}
	readProse(int32(len(r.file.Text)))
	r.cells = append(r.cells, current)
	if first := r.cells[0]; len(first.prose) == 1 || len(first.prose) > 1 && strings.TrimSpace(first.prose[1]) == "" {
		r.title, first.prose = strings.TrimSuffix(strings.TrimSpace(first.prose[0]), "."), first.prose[1:]
	}
}

func isDeclaration(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.Wire, *ast.Box, *ast.ScalarParam, *ast.BoxParam, *ast.Const, *ast.Let, *ast.Def, *ast.Var, *ast.Data, *ast.Use:
		return true
	}
	return false
}

// cellAt returns the cell that holds a place, or nil.
func (r *reporter) cellAt(place source.Place) *cell {
	if place.File != r.file {
		return nil
	}
	next, _ := slices.BinarySearchFunc(r.cells, place.Start, func(c *cell, offset int32) int {
		if c.code.End > 0 && c.code.Start <= offset {
			return -1
		}
		return 1
	})
	if next == 0 {
		return nil
	}
	return r.cells[next-1]
}

// outputAt returns the output of the cell that holds the last of some places to be in one, or else the top of the page.
func (r *reporter) outputAt(places ...source.Place) *markup {
	for _, place := range slices.Backward(places) {
		if c := r.cellAt(place); c != nil {
			c.flush()
			return &c.output
		}
	}
	return &r.banner
}

// errors puts each error under its statement, or at the top if it has none.
func (r *reporter) errors(err error) {
	const mostErrors = 20
	errs := source.List(err, source.Place{})
	for _, e := range errs[:min(len(errs), mostErrors)] {
		target := r.outputAt(append([]source.Place{e.Place}, e.Calls...)...)
		var text strings.Builder
		present.New(&text, &text, false).Error(e)
		target.element(`pre class="error" role="alert"`, strings.TrimSpace(text.String()))
	}
}

func (r *reporter) body(title string) string {
	var m markup
	m.raw(`<article class="sd-report">`, "\n")
	m.element("h1", title)
	r.summary(&m)
	m.raw(r.banner.String())
	for _, c := range r.cells {
		m.prose(c.prose)
		if c.code.End == 0 {
			continue
		}
		m.raw(fmt.Sprintf(`<section class="cell" data-line="%d">`, r.file.LineOf(c.code.Start)))
		m.code(r.file.At(c.code).Text())
		m.raw(c.finish(), "</section>\n")
	}
	m.raw("</article>\n")
	return m.String()
}

func (r *reporter) summary(m *markup) {
	m.raw(`<p class="summary">`)
	m.element("span", filepath.Base(r.file.Name))
	for _, verdict := range []claims.Verdict{claims.Proved, claims.Holds, claims.Fails, claims.Refuted, claims.Unknown} {
		if n := r.verdicts[verdict]; n > 0 {
			m.badge(verdict, fmt.Sprintf("%s: %d", verdict, n))
		}
	}
	m.raw("</p>\n")
}
