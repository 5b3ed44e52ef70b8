package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/examples"
)

// A playground is a running sdc serve.
type playground struct {
	*testing.T
	address string
	stop    func()
}

func (p playground) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func startPlayground(t *testing.T, args ...string) playground {
	t.Helper()
	t.Parallel()
	return serveOn(t, "0", args...)
}

func serveOn(t *testing.T, port string, args ...string) playground {
	t.Helper()
	p, command := playground{T: t}, inFolder(t, t.TempDir(), "sdc", append([]string{"serve", "--port", port}, args...)...)
	out, err := command.StdoutPipe()
	p.check(err)
	p.check(command.Start())
	p.stop = func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
	t.Cleanup(p.stop)
	line, err := bufio.NewReader(out).ReadString('\n')
	p.check(err)
	if p.address = strings.Fields(line)[4]; !strings.HasPrefix(p.address, "http://127.0.0.1:") {
		t.Fatal(line)
	}
	return p
}

// ask posts a body or, without one, gets a path.
func (p playground) ask(path, body string, adjust func(*http.Request)) (status int, answer string) {
	p.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(p.Context(), method, p.address+path, strings.NewReader(body))
	if p.check(err); adjust != nil {
		adjust(request)
	}
	response, err := http.DefaultClient.Do(request)
	p.check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	p.check(err)
	return response.StatusCode, string(text)
}

type draft struct {
	Path, Text string
	Example    bool
}

// run returns the report of a script, and its first problem after its line.
func (p playground) run(d draft) (report, problem string) {
	p.Helper()
	body, err := json.Marshal(d)
	p.check(err)
	_, answer := p.ask("run", string(body), nil)
	var outcome struct {
		Report   string
		Problems []struct {
			Line    int
			Message string
		}
	}
	if p.check(json.Unmarshal([]byte(answer), &outcome)); outcome.Problems != nil {
		problem = fmt.Sprintf("%d: %s", outcome.Problems[0].Line, outcome.Problems[0].Message)
	}
	return outcome.Report, problem
}

func (p playground) expectProblem(text, want string) {
	p.Helper()
	if _, got := p.run(draft{Path: "a.sd", Text: text}); !strings.Contains(got, want) || (want == "") != (got == "") {
		p.Errorf("%s: got the problem %q, want %q", text, got, want)
	}
}

func TestServeAnswersOnlyItsOwnPage(t *testing.T) {
	p := startPlayground(t)
	own := strings.TrimSuffix(p.address, "/")
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"", own, http.StatusOK},
		{"localhost:9000", "http://localhost:9000", http.StatusOK},
		{"other.example", "", http.StatusForbidden},
		{"localhost.other.example", "http://localhost.other.example", http.StatusForbidden},
		{"", "http://other.example", http.StatusForbidden},
		{"", "http://127.0.0.1:1", http.StatusForbidden},
		{"", "null", http.StatusForbidden},
	} {
		for path, body := range map[string]string{"": "", "menu": "", "run": "{}"} {
			got, _ := p.ask(path, body, func(r *http.Request) {
				r.Host = c.host
				r.Header.Set("Origin", c.origin)
			})
			if got != c.want {
				t.Errorf("/%s with %+v: status %d", path, c, got)
			}
		}
	}
	p.expectProblem(`use "lib.sd"`, "only if it is started with a folder")
}

func TestServeStaysInItsFolder(t *testing.T) {
	outer := t.TempDir()
	saveIn(t, outer, "outside.sd", "const n = 1")
	saveIn(t, outer, "given/parts/lib.sd", "const n = 2")
	if err := os.Symlink("../outside.sd", filepath.Join(outer, "given/link.sd")); err != nil {
		t.Skip(err)
	}
	p := startPlayground(t, filepath.Join(outer, "given"))
	p.expectProblem(`use "parts/lib.sd" check n == 2`, "")
	for _, path := range []string{"../outside.sd", "parts/../../outside.sd", "link.sd", filepath.Join(outer, "outside.sd")} {
		p.expectProblem("use `"+path+"`", "cannot read")
		if status, text := p.ask("text?path="+url.QueryEscape(path), "", nil); status != http.StatusNotFound {
			t.Errorf("%s gave %s", path, text)
		}
	}
	if _, problem := p.run(draft{Path: "../a.sd", Text: `use "outside.sd"`}); !strings.Contains(problem, "cannot read") {
		t.Errorf("a draft from outside got %q", problem)
	}
}

func TestServeOutlivesARunAtItsTimeLimit(t *testing.T) {
	p := startPlayground(t, "--timeout", "500ms")
	p.expectProblem("var n = 0\nfor t in 1..1e12 { set n = n + 1 }", "2: the script was stopped at its time limit of 500ms")
	p.expectProblem("print 1", "")
}

func TestServeOutlivesARunAtItsMemoryLimit(t *testing.T) {
	p := startPlayground(t, "--memory", "30MB", "--timeout", "50s")
	p.expectProblem("wire S = 2 channel f : S -> S model m() -> () { s[0] <- S[0] for t in 1..9e6 { s[t] <- f(s[t - 1]) } } prove m == 1", "memory limit of 30 MB")
	p.expectProblem("print 1", "")
}

func TestServeHasTheExamplesAndTheirFiles(t *testing.T) {
	p := startPlayground(t, "--timeout", "50s")
	var menu struct{ Examples, Paper []string }
	_, answer := p.ask("menu", "", nil)
	p.check(json.Unmarshal([]byte(answer), &menu))
	onDisk := os.DirFS(filepath.Join(checkout(t), "examples"))
	top, _ := fs.Glob(onDisk, "*.sd")
	below, _ := fs.Glob(onDisk, "*/*.sd")
	paths := slices.Concat(menu.Examples, menu.Paper)
	if diff := cmp.Diff(slices.Concat(top, below), paths); diff != "" {
		t.Errorf("examples/embed.go is out of step with its folder:\n%s", diff)
	}
	for _, path := range paths {
		text, err := examples.Files.ReadFile(path)
		if p.check(err); !regexp.MustCompile(`(?m)^use |load\(`).Match(text) {
			continue
		}
		if report, problem := p.run(draft{path, string(text), true}); problem != "" || report == "" {
			t.Errorf("%s: %s", path, problem)
		}
	}
}

func TestServeHasTheManual(t *testing.T) {
	p := startPlayground(t)
	for path, want := range map[string]string{
		"manual/playground.md":    "<h1 id=\"the-playground\">",
		"manual/gallery/copy.svg": "<svg",
		"manual/tour.md":          `href="../examples/tour.sd"`,
		"examples/tour.sd":        "wire Side",
	} {
		if status, page := p.ask(path, "", nil); status != http.StatusOK || !strings.Contains(page, want) {
			t.Errorf("%s has the status %d, or lacks %s", path, status, want)
		}
	}
}
