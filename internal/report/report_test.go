package report

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"sdc/internal/script"
	"sdc/internal/source"
)

func run(t *testing.T, text string) Page {
	t.Helper()
	page := Run(t.Context(), &source.File{Name: "test.sd", Text: text}, script.Options{}, nil)
	wellFormed(t, page)
	return page
}

// wellFormed relies on the body being XML too.
func wellFormed(t *testing.T, page Page) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(page.Body)); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			t.Fatalf("%v in:\n%s", err, page.Body)
		}
	}
}

// inOrder checks that the body has some parts, one after another.
func inOrder(t *testing.T, page Page, parts ...string) {
	t.Helper()
	rest := page.Body
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing, or out of order, in:\n%s", part, regexp.MustCompile(`(?s)<svg.*?</svg>`).ReplaceAllString(page.Body, "<svg/>"))
		}
	}
}

func TestNotebook(t *testing.T) {
	page := run(t, `# A title.
#
# Prose with `+"`code`"+`,
# on two lines.
wire S = {rain, sun}   # stays with the code
dist p : S = [0.25, 0.75]

# A heading
#
# More prose.
let q = p ; copy
print "joint:", q
check p == [0.25, 0.75]
check p <= [0.5, 0.5]
box f, g : S -> S
prove f == g
simplify f ; id
for t in 1..3 { record h = p }
print h
# The end.`)
	inOrder(t, page, "<h1>A title</h1>", "holds: 1", "fails: 1", "refuted: 1", "<p>Prose with <code>code</code>,\n on two lines.</p>",
		`data-line="5"`, "# stays with the code", "<svg", "<td>0.25</td>", "<h2>A heading</h2>", "<p>More prose.</p>",
		`data-line="11"`, "<svg", `data-line="12"`, "joint:", "<table>", "verdict holds", "≤", "verdict fails", "sun",
		"verdict refuted", "Counterexample", "simplify", "<svg", `<pre class="printed">f</pre>`, "Plot of h.round", "Numbers", "<p>The end.</p>")
	if len(page.Failures) != 2 || page.Err != nil {
		t.Errorf("got %d failures and the error %v", len(page.Failures), page.Err)
	}
	if outside := regexp.MustCompile(`<script|<link|<img|https?:|url\(|@import`).FindString(page.HTML()); outside != "" {
		t.Errorf("the page is not self-contained: %s", outside)
	}
}

func TestStepsOfAProof(t *testing.T) {
	page := run(t, "wire X\nbox f : X -> X\nrule idle : f ; f == f\nprove f ; f ; f == f by idle")
	inOrder(t, page, "verdict proved", "assuming idle", "<details><summary>Steps", "<svg", "idle", "<svg", "</details>")
}

func TestEachRelationOfAChainIsShown(t *testing.T) {
	page := run(t, "wire X\nbox f, g : X -> X\nrule less : f <= g\nprove f ; f <= f ; g == f ; g ; id by less")
	inOrder(t, page, `"relation">≤`, `"relation">=`, "verdict")
}

func TestAFitIsATable(t *testing.T) {
	page := run(t, "param x = 0\nminimise (x - 3) * (x - 3) / 8 over x as fit\nprint fit")
	inOrder(t, page, "standard error", ">x</th>", "<td>3</td>", "<td>2</td>", "converged")
}

func TestOnlyTheStepsAskedForAreDrawn(t *testing.T) {
	file := &source.File{Name: "test.sd", Text: "wire X\nbox f : X -> X\nrule idle : f ; f == f\n" + strings.Repeat("prove f ; f == f by idle\n", 3)}
	page := Run(t.Context(), file, script.Options{}, func(line int) bool { return line == 5 })
	inOrder(t, page, `data-line="4"`, "undrawn", `data-line="5"`, `class="chain"`, `data-line="6"`, "undrawn")
}

func TestUsersTextStaysText(t *testing.T) {
	page := run(t, `# <b>title
#
# <b>prose `+"`<b>`"+`
wire S = {"<b>&_%$\\", other} # <b>
channel c : S -> S = [[1, 0], [0, 1]]
model m() -> ("<b>") { "<b>" <- S[0] }
print "<b>", S[0] ; c, sample(m), marginals(m)
check m == S[1]
print norm(S[0] ; flip(S."other") * S."<b>&_%$\\")`)
	if strings.Contains(page.HTML(), "<b>") || !strings.Contains(page.Body, `&lt;b&gt;&amp;_%$\</t`) || page.Err == nil {
		t.Errorf("error %v in:\n%s", page.Err, page.HTML())
	}
}

func TestErrorsStandUnderTheirStatements(t *testing.T) {
	inOrder(t, run(t, "print 1\nprint nothing\nprint (\nprint 4"), `data-line="2"`, "unknown name nothing", `data-line="3"`, `class="error"`, `data-line="4"`)
	inOrder(t, run(t, "wire S = 2\nprint 41 + 1\nprint norm(0 * S[0])\nprint 3"), ">42<", `data-line="3"`, "impossible", `data-line="4"`)
	for _, text := range []string{"", "#", "\n\n# only prose\n", "}", "print 1 print 2", "\"", "print 1\r\n# é\r\nprint 2\r\n"} {
		inOrder(t, run(t, text), "<h1>", "</article>")
	}
}

func TestLongLoopsAreCutShort(t *testing.T) {
	page := run(t, "for t in 1..5000 {\n print t\n check t < 5000\n}")
	inOrder(t, page, "holds: 4999", "verdict fails", "9898 more results are left out")
	if len(page.Body) > 100_000 {
		t.Errorf("the body has %d bytes", len(page.Body))
	}
}

func TestTimeLimit(t *testing.T) {
	ctx, cancel := context.WithDeadlineCause(t.Context(), time.Time{}, errors.New("time limit"))
	defer cancel()
	inOrder(t, Run(ctx, &source.File{Name: "test.sd", Text: "print 1"}, script.Options{}, nil), "time limit", `data-line="1"`)
}

func example(t testing.TB, name string) *source.File {
	t.Helper()
	file, err := source.Opener(nil).Text(filepath.Join("..", "..", "examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestExamples(t *testing.T) {
	for _, name := range []string{"weather.sd", "hmm.sd", "paper/9_compositionality.sd"} {
		page := Run(t.Context(), example(t, name), script.Options{}, nil)
		if page.Err != nil {
			t.Error(page.Err)
		}
		wellFormed(t, page)
		if diff := cmp.Diff(page.Body, Run(t.Context(), example(t, name), script.Options{}, nil).Body); diff != "" {
			t.Errorf("%s gives two different pages:\n%s", name, diff)
		}
	}
}

func BenchmarkExamples(b *testing.B) {
	for _, name := range []string{"weather.sd", "hmm.sd", "tmaze.sd", "paper/2_categories.sd", "paper/7_free_energy.sd"} {
		file := example(b, name)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Run(b.Context(), file, script.Options{}, nil)
			}
		})
	}
}

func TestParamsAndFitsAreSetLikeTheRest(t *testing.T) {
	page := run(t, "wire S = 2\nparam a = 1\nparam dist over : S = [0.5, 0.5]\nminimise (a - 2)^2 over a")
	inOrder(t, page, `"keyword">param</span> a = 1`+"\n", `"keyword">dist</span> over`, `"keyword">minimise`, `"keyword">over`)
}

func TestAClaimThatHoldsInEachRoundIsShownOnce(t *testing.T) {
	page := run(t, "wire S = 2\nvar p = uniform[S]\nfor t in 1..5 { check p == p }")
	inOrder(t, page, "holds: 5", "4 more results are left out.")
}

func TestAStateOnAGridIsAMatrix(t *testing.T) {
	inOrder(t, run(t, "wire R = 3\nwire C = 5\nprint uniform[R * C]"), `class="matrix"`, `across" colspan="1">C`)
}
