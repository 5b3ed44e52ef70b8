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
	"sdc/internal/source"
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

// Four causes give an effect with a chance of 1/2 each. The first is a decision, and each other is present half the time.
func TestANoisyOrIsTakenLinkByLink(t *testing.T) {
	n := &network.Network{Inputs: []int{0}, Decisions: []network.Decision{{Variable: 0}}}
	effect := network.Factor{Output: 4, Channel: true, Chain: [][]float64{{1, 0}}}
	for v := range 5 {
		n.Variables = append(n.Variables, network.Variable{Name: fmt.Sprint("v", v), Size: 2})
	}
	for v := range 4 {
		effect.Inputs, effect.Chain = append(effect.Inputs, v), append(effect.Chain, []float64{1, 0, 0.5, 0.5, 0, 1, 0, 1})
		if v > 0 {
			n.Factors = append(n.Factors, network.Factor{Output: v, Channel: true, Table: []float64{0.5, 0.5}})
		}
	}
	n.Factors, n.Utilities = append(n.Factors, effect), []network.Utility{{Name: "u", Inputs: []int{4}, Table: []float64{64, 0}}}
	got, err := Solve(t.Context(), n, nil, script.Options{})
	if err != nil || !slices.Equal(got.Policies[0].Cases[0].Utilities, []float64{27, 13.5}) || got.ExpectedUtility.Float() != 27 {
		t.Errorf("got %v, %v", got, err)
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

func scriptOf(t *testing.T, n *network.Network) string {
	var text strings.Builder
	if err := network.Write(&text, "random.sd", n); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// lastPrinted runs a script, and returns the number that it prints last.
func lastPrinted(t *testing.T, text string) float64 {
	session := script.NewSession(script.Options{})
	var printed []script.Item
	program, err := session.Load(t.Context(), &source.File{Text: text})
	if err == nil {
		err = session.Run(t.Context(), program, func(r script.Result) { printed = append(printed, r.Printed...) })
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return printed[len(printed)-1].(*script.Value).Table.At(0).Float()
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
		text := scriptOf(t, n)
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
			if solved++; len(fixed) == 0 && !near(lastPrinted(t, text), best) {
				t.Fatalf("the script gives %v, but the best is %v\n%s", lastPrinted(t, text), best, text)
			}
		}
	}
	if solved < 200 {
		t.Errorf("only %d were solved", solved)
	}
}
