package decide

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"sdc/internal/formats/network"
	"sdc/internal/script"
	"sdc/internal/testfiles"
)

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }

func TestPublishedDiagrams(t *testing.T) {
	paths := testfiles.Public(t, "../..", "decisions/*.answer")
	for _, path := range paths {
		var want struct {
			Utility float64 `json:"expected_utility"`
		}
		if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &want) != nil {
			t.Fatal("cannot read", path)
		}
		n, err := network.Read(nil, strings.TrimSuffix(path, ".answer"))
		if err != nil {
			t.Fatal(err)
		}
		got, err := Solve(t.Context(), n, nil, script.Options{})
		if err != nil || math.Abs(got.ExpectedUtility.Float()-want.Utility) > 1e-6 {
			t.Errorf("%s: got %v, %v, want %v", path, got, err, want.Utility)
		}
	}
}

// randomDiagram has its variables in an order in which each comes after its parents, and zeros in its tables.
func randomDiagram(random *rand.Rand) *network.Network {
	n := &network.Network{}
	some := func(below int) (vars []int, entries int) {
		vars, entries = random.Perm(below)[:min(below, random.IntN(4))], 1
		for _, v := range vars {
			entries *= n.Variables[v].Size
		}
		return vars, entries
	}
	for v := range 2 + random.IntN(7) {
		size := []int{1, 2, 2, 2, 3}[random.IntN(5)]
		n.Variables = append(n.Variables, network.Variable{Name: fmt.Sprint("v", v), Size: size})
		parents, rows := some(v)
		if random.IntN(3) == 0 {
			n.Inputs, n.Decisions = append(n.Inputs, v), append(n.Decisions, network.Decision{Variable: v, Parents: parents})
			continue
		}
		f := network.Factor{Inputs: parents, Output: v, Channel: true, Table: make([]float64, rows*size)}
		for row := range slices.Chunk(f.Table, size) {
			for range 4 {
				row[random.IntN(size)] += 0.25
			}
		}
		n.Factors = append(n.Factors, f)
	}
	for u := range 1 + random.IntN(3) {
		inputs, entries := some(len(n.Variables))
		utility := network.Utility{Name: fmt.Sprint("u", u), Inputs: inputs}
		for range entries {
			utility.Table = append(utility.Table, random.NormFloat64())
		}
		n.Utilities = append(n.Utilities, utility)
	}
	return n
}

// unfold sums over the whole decision tree, and returns its weight and its weighted utility. At each decision it takes
// the choice of the strategy or, if that is nil, the best one.
func unfold(n *network.Network, fixed map[int]int, strategy *Strategy) (weight, utility float64) {
	var order []int
	add := func(vars ...int) {
		for _, v := range vars {
			if !slices.Contains(order, v) {
				order = append(order, v)
			}
		}
	}
	for _, d := range n.Decisions {
		add(d.Parents...)
		add(d.Variable)
	}
	for v := range n.Variables {
		add(v)
	}
	at := make([]int, len(order))
	index := func(vars []int) (flat int) {
		for _, v := range vars {
			flat = flat*n.Variables[v].Size + at[v]
		}
		return flat
	}
	chosen := func(v int) int {
		for _, p := range strategy.Policies {
			if p.Decision.Name != n.Variables[v].Name {
				continue
			}
			var given []int
			for _, w := range p.Given {
				given = append(given, slices.IndexFunc(n.Variables, func(v network.Variable) bool { return v.Name == w.Name }))
			}
			if i := slices.IndexFunc(p.Cases, func(c Case) bool { return c.Given == index(given) }); i >= 0 {
				return p.Cases[i].Choice
			}
		}
		return -1 // so the case has no weight, which the caller's totals would show if it could happen
	}
	var from func(depth int) (float64, float64)
	from = func(depth int) (weight, utility float64) {
		if depth == len(order) {
			weight = 1
			for _, f := range n.Factors {
				weight *= f.Table[index(append(slices.Clip(f.Inputs), f.Output))]
			}
			for _, u := range n.Utilities {
				utility += weight * u.Table[index(u.Inputs)]
			}
			return weight, utility
		}
		v := order[depth]
		position, isFixed := fixed[v]
		isDecision := slices.Contains(n.Inputs, v)
		if isDecision && !isFixed && strategy != nil {
			position, isFixed = chosen(v), true
		}
		for at[v] = range n.Variables[v].Size {
			if isFixed && at[v] != position {
				continue
			}
			switch w, u := from(depth + 1); {
			case !isDecision:
				weight, utility = weight+w, utility+u
			case weight == 0 || u > utility:
				weight, utility = w, u
			}
		}
		return weight, utility
	}
	return from(0)
}

func TestRandomDiagramsAgreeWithTheirDecisionTrees(t *testing.T) {
	random, solved := rand.New(rand.NewPCG(5, 6)), 0
	for range 300 {
		n, fixed := randomDiagram(random), map[int]int{}
		var evidence []network.Observation
		for _, v := range random.Perm(len(n.Variables))[:random.IntN(3)] {
			fixed[v] = random.IntN(n.Variables[v].Size)
			evidence = append(evidence, network.Observation{Variable: n.Variables[v].Name, Value: fmt.Sprint(fixed[v])})
		}
		text := n.Strategy(fixed).Script
		strategy, err := Solve(t.Context(), n, evidence, script.Options{})
		weight, best := unfold(n, fixed, nil)
		switch {
		case err != nil && strings.Contains(err.Error(), "depends on the decision"):
		case err != nil && strings.Contains(err.Error(), "impossible") && weight == 0:
		case err != nil:
			t.Fatalf("%v\n%s", err, text)
		default:
			followedWeight, followed := unfold(n, fixed, strategy)
			if !near(strategy.ExpectedUtility.Float(), best/weight) || !near(followed, best) || !near(followedWeight, weight) {
				t.Fatalf("claims %v and gains %v, but the best is %v\n%s", strategy.ExpectedUtility, followed/weight, best/weight, text)
			}
			solved++
		}
	}
	if solved < 200 {
		t.Errorf("only %d were solved", solved)
	}
}
