package script_test

// These tests are scripts. The name of one in testdata/cases says what it must do, and errors.txt has the error that
// each of its lines must get.

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sdc/internal/claims"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
	"sdc/internal/testfiles"
)

func forEachFile(t *testing.T, patterns []string, test func(*testing.T, *source.File)) {
	t.Helper()
	for _, path := range testfiles.Glob(t, patterns...) {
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
	for _, r := range claimsOf(t, file) {
		if !r.Claim.Verdict.OK() {
			t.Errorf("%s: %s: %s", r.Place, r.Claim.Verdict, r.Claim.Reason)
		}
	}
}

func TestClaimsHold(t *testing.T) {
	forEachFile(t, []string{"testdata/*.sd"}, allHold)
}

func TestExamples(t *testing.T) {
	forEachFile(t, []string{"../../examples/*.sd", "../../examples/paper/*.sd"}, allHold)
}

func TestPlansMatchPymdp(t *testing.T) {
	forEachFile(t, testfiles.Public(t, "../..", "planning/*/plan.sd"), allHold)
}

func TestFitsMatchThePublishedOnes(t *testing.T) {
	forEachFile(t, testfiles.Public(t, "../..", "series/*.sd"), allHold)
}

func explanation(e *source.Error) string { return e.Message + "\n" + e.Detail + "\n" + e.Hint }

// TestCases runs each script in testdata/cases, whose README says what the names mean.
func TestCases(t *testing.T) {
	forEachFile(t, []string{"../../testdata/cases/*/*.sd"}, func(t *testing.T, file *source.File) {
		is := func(kind string) bool {
			return strings.HasPrefix(filepath.Base(file.Name), kind+"_") || filepath.Base(filepath.Dir(file.Name)) == kind
		}
		switch {
		case is("bad"):
			getsItsError(t, file)
		case is("false"):
			noneHolds(t, file)
		case is("never"):
			lastIsNotProved(t, file)
		case is("either"):
			neverContradicts(t, file)
		default:
			allHold(t, file)
		}
	})
}

func getsItsError(t *testing.T, file *source.File) {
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
}

// claimsOf returns the claims of a script that has some, and no error.
func claimsOf(t *testing.T, file *source.File) []script.Result {
	t.Helper()
	results, _, err := scripttest.Try(t, file, script.Options{})
	if err != nil {
		t.Fatal(err)
	}
	results = slices.DeleteFunc(results, func(r script.Result) bool { return r.Claim == nil })
	if len(results) == 0 {
		t.Fatal("the script makes no claim")
	}
	return results
}

func noneHolds(t *testing.T, file *source.File) {
	for _, r := range claimsOf(t, file) {
		if r.Claim.Verdict != claims.Fails && r.Claim.Verdict != claims.Refuted {
			t.Errorf("%s: %s", r.Place, r.Claim.Verdict)
		}
		if r.Claim.Counterexample == "" {
			continue
		}
		if last := claimsOf(t, &source.File{Name: "counterexample.sd", Text: r.Claim.Counterexample}); last[len(last)-1].Claim.Verdict != claims.Fails {
			t.Errorf("%s: the counterexample does not fail:\n%s", r.Place, r.Claim.Counterexample)
		}
	}
}

func lastIsNotProved(t *testing.T, file *source.File) {
	results, _, err := scripttest.Try(t, file, script.Options{})
	if err == nil && results[len(results)-1].Claim.Verdict == claims.Proved {
		t.Error("the last claim is proved")
	}
}

// neverContradicts requires, of true claims, that none is refuted, and that none fails once it is proved outright.
func neverContradicts(t *testing.T, file *source.File) {
	outright := false
	for _, r := range claimsOf(t, file) {
		if r.Claim.Verdict == claims.Refuted || outright && r.Claim.Verdict == claims.Fails {
			t.Errorf("%s: %s", r.Place, r.Claim.Verdict)
		}
		outright = r.Claim.Verdict == claims.Proved && len(r.Claim.Assumes) == 0
	}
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
