// The companion to the paper is run here, and docs/paper.md is held to it.
// A claim stands for a result of the paper if the remark at the end of its first line names that result.
package paper_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/internal/scripttest"
	"sdc/internal/testfiles"
)

var update = flag.Bool("update", false, "rewrite the lines in docs/paper.md")

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func scripts(t *testing.T) []string {
	t.Helper()
	paths := testfiles.Glob(t, "*.sd")
	return paths
}

// links returns, for each remark on a claim, a link to its line.
func links(t *testing.T) map[string]string {
	t.Helper()
	remarked := regexp.MustCompile(`^(?:prove|check) .* # (.+)$`)
	found := map[string]string{}
	for _, path := range scripts(t) {
		for i, line := range strings.Split(read(t, path), "\n") {
			if match := remarked.FindStringSubmatch(line); match != nil {
				if found[match[1]] != "" {
					t.Errorf("%s:%d: %s is claimed twice", path, i+1, match[1])
				}
				found[match[1]] = fmt.Sprintf("[%s:%d](../examples/paper/%[1]s#L%[2]d)", path, i+1)
			}
		}
	}
	return found
}

func TestEveryClaimHolds(t *testing.T) {
	for _, path := range scripts(t) {
		t.Run(path, func(t *testing.T) {
			results, _ := scripttest.Run(t, read(t, path))
			for _, result := range results {
				if c := result.Claim; c != nil && !c.Verdict.OK() {
					t.Errorf("%v: %s: %s\n%s\n%s\n%s", result.Place, c.Verdict, c.Reason, c.Left, c.Right, c.Counterexample)
				}
			}
		})
	}
}

func TestEveryNumberedResultIsClaimed(t *testing.T) {
	var claimed []string
	for remark := range links(t) {
		claimed = append(claimed, strings.Split(remark, ", ")...)
	}
	results := []string{
		"Lemma 23", "Proposition 29", "Proposition 34", "Proposition 37", "Corollary 38",
		"Theorem 39", "Lemma 42", "Proposition 43", "Theorem 45", "Theorem 46",
	}
	for _, n := range []int{2, 7, 10, 12, 18, 21, 25, 30, 31, 32, 33, 36, 40, 44} {
		results = append(results, fmt.Sprint("Definition ", n))
	}
	for n := range 59 {
		results = append(results, fmt.Sprintf("(%d)", n+1))
	}
	for _, result := range results {
		if !slices.Contains(claimed, result) {
			t.Errorf("no claim stands for %s", result)
		}
	}
}

func TestPageGivesTheRightLines(t *testing.T) {
	const path = "../../docs/paper.md"
	page, unlisted := read(t, path), links(t)
	row := regexp.MustCompile(`(?m)^\| (.+?) \| (.+) \|[^|\n]*\|$`)
	want := row.ReplaceAllStringFunc(page, func(line string) string {
		cells := row.FindStringSubmatch(line)
		if cells[1] == "Result" {
			return line
		}
		link := unlisted[cells[1]]
		if link == "" {
			t.Errorf("the page lists %s, for which no claim stands", cells[1])
		}
		delete(unlisted, cells[1])
		return fmt.Sprintf("| %s | %s | %s |", cells[1], cells[2], link)
	})
	for remark := range unlisted {
		t.Errorf("the page does not list %s", remark)
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, page); diff != "" {
		t.Errorf("run go test ./examples/paper -update (-want +got):\n%s", diff)
	}
}
