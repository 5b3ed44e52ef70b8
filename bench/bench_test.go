package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReportMarksTargetsAndWrongResults(t *testing.T) {
	against := func(name string, peerSeconds, value float64) benchmark {
		return benchmark{name, func(t *trial) measurement {
			return t.compare(0.001, []float64{value}, answer{Seconds: peerSeconds, Values: []float64{1}}, 1e-9)
		}}
	}
	var out strings.Builder
	err := table{title: "T", peer: "P", mean: 3, least: 1, cases: []benchmark{
		against("even", 0.001, 1), against("fast", 0.004, 1), against("wrong", 1, 1.5),
	}}.report(&out, tools{}, t.TempDir())
	want := `
### T

| case | sdc | P | ratio | results differ by |
|---|--:|--:|--:|--:|
| even | 1 ms | 1 ms | 1x | 0 |
| fast | 1 ms | 4 ms | 4x | 0 |
| wrong | **failed** | | | |

Geometric mean 2x (target 3x: **missed**); least 1x (target 1x: met).
`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
	if err == nil || !strings.HasPrefix(err.Error(), "wrong: ") {
		t.Errorf("got the error %v", err)
	}
}

func TestChoosePicksCasesByName(t *testing.T) {
	chosen, err := choose(suites(t.TempDir(), ""), []string{"contractions/ring", "networks"})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, s := range chosen {
		for _, c := range s.tables[0].cases {
			names = append(names, c.name)
		}
	}
	if diff := cmp.Diff([]string{"ring-7-of-700", "ring-24-of-250", "networks"}, names); diff != "" {
		t.Error(diff)
	}
	if _, err := choose(suites("", ""), []string{"contractions/none"}); err == nil {
		t.Error("an unknown case was accepted")
	}
}
