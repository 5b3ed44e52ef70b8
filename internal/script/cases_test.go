package script_test

// These tests are scripts. Those in hold/ and the examples check themselves; those in bad/ and errors.txt
// name the error that they must get.

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

func forEachFile(t *testing.T, patterns []string, test func(*testing.T, *source.File)) {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		paths = append(paths, matches...)
	}
	if len(paths) == 0 {
		t.Skipf("no file matches %v", patterns)
	}
	for _, path := range paths {
		t.Run(strings.TrimLeft(path, "./"), func(t *testing.T) {
			t.Parallel()
			file, err := source.Opener(nil).Text(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, file)
		})
	}
}

func allHold(t *testing.T, file *source.File) {
	results, _, err := scripttest.Try(t, file, script.Options{})
	if err != nil {
		t.Fatal(err)
	}
	results = slices.DeleteFunc(results, func(r script.Result) bool { return r.Claim == nil })
	if len(results) == 0 {
		t.Error("the script makes no claim")
	}
	for _, r := range results {
		if !r.Claim.Verdict.OK() {
			t.Errorf("%s: %s: %s", r.Place, r.Claim.Verdict, r.Claim.Reason)
		}
	}
}

func TestClaimsHold(t *testing.T) {
	forEachFile(t, []string{"../../testdata/cases/hold/*.sd", "testdata/*.sd"}, allHold)
}

func TestExamples(t *testing.T) {
	forEachFile(t, []string{"../../examples/*.sd", "../../examples/paper/*.sd"}, allHold)
}

func TestPlansMatchPymdp(t *testing.T) {
	forEachFile(t, []string{"../../../shared/data/planning/*/plan.sd"}, allHold)
}

func explanation(e *source.Error) string { return e.Message + "\n" + e.Detail + "\n" + e.Hint }

func TestBadCases(t *testing.T) {
	forEachFile(t, []string{"../../testdata/cases/bad/*.sd"}, func(t *testing.T, file *source.File) {
		want := regexp.MustCompile(`error at line (\d+), naming: (.*)`).FindStringSubmatch(file.Text)
		_, _, err := scripttest.Try(t, file, script.Options{})
		if err == nil {
			t.Fatal("no error")
		}
		got := source.List(err, source.Place{})[0]
		if strconv.Itoa(got.Line()) != want[1] {
			t.Errorf("the error should be at line %s: %v", want[1], got)
		}
		for word := range strings.FieldsSeq(want[2]) {
			if !strings.Contains(explanation(got), word) {
				t.Errorf("the error should name %q: %s", word, explanation(got))
			}
		}
	})
}

// TestErrors runs each part of errors.txt after the first. A line that ends in ### and a pattern must get
// an error that matches it, and no other line may get one.
func TestErrors(t *testing.T) {
	text, err := os.ReadFile("testdata/errors.txt")
	if err != nil {
		t.Fatal(err)
	}
	parts := strings.Split(string(text), "\n---\n")
	for _, part := range parts[1:] {
		file := &source.File{Name: "testdata/errors.sd", Text: parts[0] + "\n" + part}
		want := map[int]string{}
		for i, line := range strings.Split(file.Text, "\n") {
			if _, pattern, ok := strings.Cut(line, "### "); ok {
				want[i+1] = pattern
			}
		}
		_, _, err := scripttest.Try(t, file, script.Options{Memory: 1 << 30})
		for _, e := range source.List(err, source.Place{}) {
			pattern, ok := want[e.Line()]
			if delete(want, e.Line()); !ok || !regexp.MustCompile("(?s)"+pattern).MatchString(explanation(e)) {
				t.Errorf("in\n%s\ngot: %v\n%s\nwant: %s", part, e, explanation(e), pattern)
			}
		}
		for _, pattern := range want {
			t.Errorf("in\n%s\nno error matches: %s", part, pattern)
		}
	}
}

// What simplify prints must stand for the same boxes: a second sample, or a second table, is another box.
func TestSimplifyKeepsTheNamesOfLets(t *testing.T) {
	const declarations = "wire S = 2  let d : 1 -> S = [1, 3]  let s = sample(d)\n"
	const e = "d * s ; id * copy"
	results, _ := scripttest.Run(t, declarations+"simplify "+e)
	allHold(t, &source.File{Name: "simplified.sd", Text: declarations + "prove " + e + " == " + results[0].Simplified.Source})
}
