package manual_test

import (
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/internal/manual"
	"sdc/internal/source"
	"sdc/typecheck"
)

var update = flag.Bool("update", false, "write docs/library.md")

func TestEveryPredeclaredNameIsDescribedOnce(t *testing.T) {
	var want []string
	for _, fact := range typecheck.Predeclared() {
		want = append(want, fact.Name)
	}
	slices.Sort(want)
	if diff := cmp.Diff(want, slices.Sorted(manual.Names)); diff != "" {
		t.Errorf("stdlib/builtins.txt is out of step with the checker:\n%s", diff)
	}
	for e := range manual.Entries {
		if e.Doc == "" {
			t.Errorf("%s: %s has no comment", e.Place, e.Name)
		}
	}
}

func TestPageIsCurrent(t *testing.T) {
	const path = "../../docs/library.md"
	if *update {
		if err := os.WriteFile(path, []byte(manual.Page()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(manual.Page(), string(page)); diff != "" {
		t.Errorf("run go test ./internal/manual -update\n%s", diff)
	}
}

func TestEntriesCiteThePaper(t *testing.T) {
	for name, want := range map[string][]string{"pearl": {"Definition 25"}, "norm": {"equation (7)"}, "abs": nil} {
		e, err := manual.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, e.Paper); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestUnknownNamesGetSuggestions(t *testing.T) {
	for name, want := range map[string]string{
		"entrpy":   "did you mean entropy?",
		"kullback": "these mention it: kl",
		"qqq":      "sdc doc lists all the names",
	} {
		_, err := manual.Lookup(name)
		if errs := source.List(err, source.Place{}); len(errs) != 1 || errs[0].Hint != want {
			t.Errorf("%s: got %#v, want the hint %q", name, errs, want)
		}
	}
}
