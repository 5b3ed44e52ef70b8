package serve

// This file shows the pages of the manual.

import (
	"bytes"
	"fmt"
	"html"
	"net/http"
	"path"

	"github.com/russross/blackfriday/v2"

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
	text, err := docs.Files.ReadFile(name)
	if err != nil || path.Ext(name) != ".md" {
		http.ServeFileFS(w, r, docs.Files, name)
		return
	}
	var links bytes.Buffer
	entries, _ := docs.Files.ReadDir(".") // the folder is embedded
	for _, entry := range entries {
		if page := entry.Name(); path.Ext(page) == ".md" {
			fmt.Fprintf(&links, `<a href="%s">%s</a> `, page, page[:len(page)-len(".md")])
		}
	}
	body := blackfriday.Run(text, blackfriday.WithExtensions(blackfriday.CommonExtensions|blackfriday.AutoHeadingIDs))
	body = bytes.ReplaceAll(body, []byte(`\|`), []byte("|")) // a bar in the code of a table keeps its escape
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = fmt.Fprintf(w, manualPage, html.EscapeString(name), links.Bytes(), body)
}
