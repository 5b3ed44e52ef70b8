package serve

// This file shows the pages of the manual.

import (
	"bytes"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"sdc/docs"
	"sdc/examples"
)

const manualPage = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>sdc manual: %s</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/report.css">
<link rel="stylesheet" href="/manual.css">
<article class="sd-report">
<nav>%s</nav>
%s</article>
</html>
`

// example shows a file that the manual links to.
func example(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	http.ServeFileFS(w, r, examples.Files, path.Clean(r.PathValue("path")))
}

func manual(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("path")
	page, err := docs.Files.ReadFile(name)
	if err != nil || path.Ext(name) != ".md" {
		http.ServeFileFS(w, r, docs.Files, name)
		return
	}
	var links bytes.Buffer
	entries, _ := docs.Files.ReadDir(".") // the folder is embedded
	for _, entry := range entries {
		if title, isPage := strings.CutSuffix(entry.Name(), ".md"); isPage {
			fmt.Fprintf(&links, `<a href="%s">%s</a> `, entry.Name(), title)
		}
	}
	body, err := render(page)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = fmt.Fprintf(w, manualPage, html.EscapeString(name), links.Bytes(), body)
}

// render returns a page as HTML. A link to a file that only the checkout has becomes plain text.
func render(page []byte) ([]byte, error) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	document := markdown.Parser().Parse(text.NewReader(page))
	unlinkUnserved(document)
	var body bytes.Buffer
	err := markdown.Renderer().Render(&body, page, document)
	return body.Bytes(), err
}

func unlinkUnserved(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		unlinkUnserved(node)
		if link, ok := node.(*ast.Link); ok && !isServed(string(link.Destination)) {
			for link.HasChildren() {
				parent.InsertBefore(parent, link, link.FirstChild())
			}
			parent.RemoveChild(parent, link)
		}
		node = next
	}
}

// isServed reports whether a link from a page of the manual stays inside it, or leads to an example.
func isServed(target string) bool {
	if name, ok := strings.CutPrefix(target, "../examples/"); ok {
		_, err := fs.Stat(examples.Files, name)
		return err == nil
	}
	return !strings.HasPrefix(target, "../")
}
