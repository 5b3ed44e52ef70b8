package rewrite_test

// Evaluating the proofs that cite rules, on tables that satisfy those rules.
//
// A script gives a model as rules named model_NAME_BOX. Each has a box on its left, which gets the value of the right
// side, in order; all other tables are random. Every model is tried on every proof whose cited rules hold in it.

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

// A citation is a proof, with the names of the rules and lemmas that it cites.
type citation struct {
	statement string
	sides     []*diagram.Diagram
	names     []string
}

type theory struct {
	// laws has the sides of each rule and lemma, and models those of the rules that define each model.
	laws      map[string][]*diagram.Diagram
	models    map[string][][]*diagram.Diagram
	citations []citation
}

func readTheory(t *testing.T, path string) theory {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	results, _, err := scripttest.Try(t, &source.File{Name: path, Text: string(text)}, script.Options{Explain: true, Trace: true})
	if err != nil {
		t.Fatal(err)
	}
	lemmaName, cited := regexp.MustCompile(`^prove (\w+) :`), regexp.MustCompile(` by ([\w, ]+)$`)
	th := theory{laws: map[string][]*diagram.Diagram{}, models: map[string][][]*diagram.Diagram{}}
	for _, result := range results {
		switch rule, statement := result.Declared, result.Place.Text(); {
		case rule != nil && strings.HasPrefix(rule.Name, "model_"):
			name := strings.Split(rule.Name, "_")[1]
			th.models[name] = append(th.models[name], rule.Sides)
		case rule != nil:
			th.laws[rule.Name] = rule.Sides
		case result.Claim != nil:
			if name := lemmaName.FindStringSubmatch(statement); name != nil {
				th.laws[name[1]] = result.Claim.Sides
			}
			if names := cited.FindStringSubmatch(statement); names != nil {
				sides := slices.Clone(result.Claim.Sides)
				for _, step := range result.Claim.Steps {
					sides = append(sides, step.After)
				}
				th.citations = append(th.citations, citation{statement, sides, strings.Split(names[1], ", ")})
			}
		}
	}
	return th
}

// define gives a box the value of d, and reports whether that is a table of the box's kind.
func (r *trial) define(t *testing.T, b *diagram.Box, d *diagram.Diagram) bool {
	t.Helper()
	entries := r.value(t, d)
	if entries == nil || !b.Signed() && slices.Min(entries) < 0 {
		return false
	}
	dims, _ := r.dims(slices.Concat(b.In, b.Out))
	_, columns := r.dims(b.Out)
	for row := range slices.Chunk(entries, columns) {
		total := 0.0
		for _, x := range row {
			total += x
		}
		if b.IsChannel() && math.Abs(total-1) > 1e-12 || b.Kind == diagram.Function && slices.Max(row) != 1 {
			return false
		}
	}
	r.tables[b] = tensor.New(dims, entries)
	return true
}

// agree reports whether some diagrams all have one value.
func (r *trial) agree(t *testing.T, sides []*diagram.Diagram) bool {
	t.Helper()
	first := r.value(t, sides[0])
	return first != nil && !slices.ContainsFunc(sides[1:], func(d *diagram.Diagram) bool {
		other := r.value(t, d)
		return other == nil || !near(first, other)
	})
}

func TestProofsByRulesHoldInModels(t *testing.T) {
	for _, path := range []string{"testdata/rules.sd", "testdata/assumptions.sd"} {
		th, tested := readTheory(t, path), map[string]bool{}
		if len(th.citations) == 0 {
			t.Fatalf("no proof in %s cites a rule", path)
		}
		for model, definitions := range th.models {
			for seed := range uint64(8 * *effort) {
				r := newTrial(seed)
				r.size = 2
				if slices.ContainsFunc(definitions, func(d []*diagram.Diagram) bool { return !r.define(t, d[0].Unnamed().Box, d[1]) }) {
					continue
				}
				holds := map[string]bool{}
				fails := func(name string) bool {
					if _, ok := holds[name]; !ok {
						holds[name] = r.agree(t, th.laws[name])
					}
					return !holds[name]
				}
				for _, c := range th.citations {
					if slices.ContainsFunc(c.names, fails) {
						continue
					}
					if tested[c.statement] = true; !r.agree(t, c.sides) {
						t.Errorf("false in the model %s, trial %d: %s", model, seed, c.statement)
					}
				}
			}
		}
		for _, c := range th.citations {
			if !tested[c.statement] {
				t.Errorf("no model satisfies the rules of %s", c.statement)
			}
		}
	}
}
