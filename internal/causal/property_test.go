package causal_test

// Random graphs with hidden variables: each effect against the true one, and each refusal against a search for a hedge.

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sdc/internal/causal"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

var rounds = flag.Int("rounds", 200, "how many random graphs to try")

// A mask is a set of variables.
type mask uint32

func (m mask) has(v int) bool { return m>>v&1 == 1 }

// subsets yields every subset of m.
func (m mask) subsets(yield func(mask) bool) {
	for sub := m; yield(sub) && sub != 0; {
		sub = (sub - 1) & m
	}
}

func (m mask) names(prefix string) (names []string) {
	for v := 0; m>>v > 0; v++ {
		if m.has(v) {
			names = append(names, fmt.Sprint(prefix, "v", v))
		}
	}
	return names
}

// A dag has binary variables, each after its parents.
type dag struct {
	parents  []mask
	observed mask
}

func randomDAG(random *rand.Rand) (g dag) {
	roots, others := 1+random.IntN(5), 3+random.IntN(5)
	g.parents = make([]mask, roots+others)
	for v := roots; v < len(g.parents); v++ {
		if v < roots+2 || random.IntN(8) > 0 {
			g.observed |= 1 << v
		}
		for parent := roots; parent < v; parent++ {
			if random.IntN(v-parent+1) == 0 || parent == v-1 && random.IntN(2) == 0 {
				g.parents[v] |= 1 << parent
			}
		}
	}
	for root := range roots {
		for range 2 {
			g.parents[roots+random.IntN(others)] |= 1 << root
		}
	}
	return g
}

// ancestors returns s and what leads to it by a path that starts and stays among some variables.
func (g dag) ancestors(s, among mask) mask {
	for v := range slices.Backward(g.parents) {
		if s.has(v) {
			s |= g.parents[v] & among
		}
	}
	return s
}

// connected returns the variables that from reaches by steps between those that share a group.
func connected(from mask, groups []mask) mask {
	for range groups {
		for _, group := range groups {
			if group&from != 0 {
				from |= group
			}
		}
	}
	return from
}

// isConfounded reports whether hidden common causes join all of s.
func (g dag) isConfounded(s mask) bool {
	var groups []mask
	for v := range g.parents {
		if s.has(v) {
			groups = append(groups, g.ancestors(1<<v, ^g.observed))
		}
	}
	return connected(s&-s, groups)&s == s
}

// hasHedge tries every pair of sets against Shpitser and Pearl's criterion.
func (g dag) hasHedge(of, do mask) bool {
	for inner := range (g.ancestors(of, ^do) & g.observed).subsets {
		if inner == 0 || !g.isConfounded(inner) {
			continue
		}
		for more := range (g.observed &^ inner).subsets {
			if outer := inner | more; more&do != 0 && g.isConfounded(outer) && g.ancestors(inner, outer|^g.observed)&outer == outer {
				return true
			}
		}
	}
	return false
}

// canExchange tests rule 2 of the do-calculus in the moral graph.
func (g dag) canExchange(of, do, moved, kept mask) bool {
	cut := dag{parents: slices.Clone(g.parents)}
	for v := range cut.parents {
		if cut.parents[v] &^= moved; do.has(v) {
			cut.parents[v] = 0
		}
	}
	var families []mask
	for v, parents := range cut.parents {
		if cut.ancestors(of|do|moved|kept, ^mask(0)).has(v) {
			families = append(families, (parents|1<<v)&^(do|kept))
		}
	}
	return connected(of, families)&moved == 0
}

func (g dag) isIdentifiable(of, do, given mask) bool {
	for moved := range given.subsets {
		if kept := given &^ moved; g.canExchange(of, do, moved, kept) && !g.hasHedge(of|kept, do|moved) {
			return true
		}
	}
	return false
}

// script declares g as the model m, with some share of rows that have a 0.
func (g dag) script(random *rand.Rand, zeros float64) string {
	boxes, body := "wire B = 2\n", ""
	for v, parents := range g.parents {
		names := parents.names("")
		var table func(depth int) string
		table = func(depth int) string {
			if depth > 0 {
				return "[" + table(depth-1) + ", " + table(depth-1) + "]"
			}
			p := 1 + random.IntN(19)
			if random.Float64() < zeros {
				p = 20 * random.IntN(2)
			}
			return fmt.Sprintf("[%d/20, %d/20]", p, 20-p)
		}
		boxes += fmt.Sprintf("channel c%d : B^%d -> B = %s\n", v, len(names), table(len(names)))
		body += strings.TrimSuffix(fmt.Sprintf("\nv%d <- c%[1]d(%s)", v, strings.Join(names, ", ")), "()")
	}
	return fmt.Sprintf("%smodel m() -> (%s) {%s\n}\n", boxes, strings.Join(g.observed.names(""), ", "), body)
}

// randomQuery sets early variables and asks about the last, since most other effects are trivial.
func (g dag) randomQuery(random *rand.Rand) (of, do, given mask) {
	for v := range slices.Backward(g.parents) {
		switch choice := random.IntN(10); {
		case !g.observed.has(v):
		case of == 0 || choice == 0:
			of |= 1 << v
		case choice < 4:
			do |= 1 << v
		case choice == 4:
			given |= 1 << v
		}
	}
	return of, do, given
}

func (m mask) set() (s causal.Set) {
	for v := 0; m>>v > 0; v++ {
		if m.has(v) {
			s = append(s, v)
		}
	}
	return s
}

// needsQuotient picks out the rare graphs on which the algorithm goes deep.
func (g dag) needsQuotient(of, do mask) bool {
	graph := make(causal.Graph, len(g.parents))
	for v, parents := range g.parents {
		graph[v] = causal.Variable{Name: fmt.Sprint(v), Hidden: !g.observed.has(v), Parents: parents.set()}
	}
	effect, err := causal.Identify(graph, causal.Query{Of: of.set(), Do: do.set()})
	return err == nil && strings.Contains(effect.String(), "/")
}

func TestEffectsOnRandomGraphs(t *testing.T) {
	random, outcomes := rand.New(rand.NewPCG(15, 3)), map[string]int{}
	for round := range *rounds {
		g := randomDAG(random)
		of, do, given := g.randomQuery(random)
		for round%4 == 0 && !g.needsQuotient(of, do) {
			g = randomDAG(random)
			of, do, given = g.randomQuery(random)
		}
		conditions := slices.Concat(do.names("do "), given.names(""))
		// With zeros a condition may be impossible, and so is given a value, which makes that an error of infer.
		zeros := float64(round%3/2) / 8
		for i := range conditions {
			if zeros > 0 || random.IntN(3) == 0 {
				conditions[i] += fmt.Sprint(" = ", random.IntN(2))
			}
		}
		query := strings.TrimSuffix(strings.Join(of.names(""), ", ")+" | "+strings.Join(conditions, ", "), " | ")
		text := g.script(random, zeros) + fmt.Sprintf("print infer(m, %s)\ncheck identify(m, m, %[1]s) == infer(m, %[1]s)\n", query)
		results, _, err := scripttest.Try(t, &source.File{Name: "random.sd", Text: text}, script.Options{})
		outcome, says := "equal", func(words string) bool { return err != nil && strings.Contains(err.Error(), words) }
		switch {
		case zeros > 0 && len(results) == 0 && says("impossible"):
			continue
		case says("not identifiable"):
			outcome = "refused"
		case zeros > 0 && says("leaves empty"):
			outcome = "empty"
		case err != nil || !results[1].Claim.Verdict.OK():
			t.Fatalf("%v, in\n%s", err, text)
		}
		if outcomes[outcome]++; (outcome != "refused") != g.isIdentifiable(of, do, given) {
			t.Fatalf("%s, against the search for a hedge, in\n%s", outcome, text)
		}
	}
	if t.Log(outcomes); len(outcomes) < 3 {
		t.Errorf("some outcome never came: %v", outcomes)
	}
}
