package serve

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"sdc/docs"
)

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	routes, fetched := (&server{}).routes(), map[string]*httptest.ResponseRecorder{}
	fetch := func(path string) *httptest.ResponseRecorder {
		if fetched[path] == nil {
			fetched[path] = httptest.NewRecorder()
			routes.ServeHTTP(fetched[path], httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
		}
		return fetched[path]
	}
	pages, err := fs.Glob(docs.Files, "*.md")
	if len(pages) == 0 {
		t.Fatal("there are no pages", err)
	}
	links := regexp.MustCompile(`(?:href|src)="([^":]*)"`)
	for _, page := range pages {
		from := &url.URL{Path: "/manual/" + page}
		for _, link := range links.FindAllStringSubmatch(fetch(from.Path).Body.String(), -1) {
			to, err := from.Parse(link[1])
			if err != nil {
				t.Fatal(err)
			}
			got := fetch(to.Path)
			if got.Code >= http.StatusBadRequest || to.Fragment != "" && !strings.Contains(got.Body.String(), `id="`+to.Fragment+`"`) {
				t.Errorf("%s has a dead link to %s", page, link[1])
			}
		}
	}
	if !strings.Contains(fetch("/manual/library.md").Body.String(), "in stdlib/.") {
		t.Error("a link that is not served has lost its text")
	}
}
