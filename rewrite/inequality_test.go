package rewrite_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/claims"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
	"sdc/internal/unparse"
	"sdc/rewrite"
)

// exceeds reports whether some entry of low is above that of high by more than a margin, where both have a value.
func exceeds(low, high []float64, margin float64) bool {
	for i := range min(len(low), len(high)) {
		if low[i] > high[i] && (math.IsInf(low[i]-high[i], 0) || low[i]-high[i] > margin*max(1, math.Abs(low[i]))) {
			return true
		}
	}
	return false
}

// refuted reports whether some tables satisfy the inequalities that are given, and put low above high.
func refuted(t *testing.T, low, high *diagram.Diagram, given []rewrite.Rule, trials int) bool {
	t.Helper()
	for seed := range uint64(trials) {
		r := newTrial(seed)
		breaks := func(rule rewrite.Rule) bool { return exceeds(r.value(t, rule.Left), r.value(t, rule.Right), 0) }
		if !slices.ContainsFunc(given, breaks) && exceeds(r.value(t, low), r.value(t, high), 1e-6) {
			return true
		}
	}
	return false
}

func isAtMost(t *testing.T, low, high *diagram.Diagram, given ...rewrite.Rule) bool {
	t.Helper()
	proof, err := rewrite.ProveAtMost(t.Context(), low, high, nil, given, false)
	if err != nil {
		t.Fatal(err)
	}
	return proof.Proved
}

// expressions returns a function that reads expressions after some declarations.
func expressions(t *testing.T, declarations string) func(string) *diagram.Diagram {
	_, session := scripttest.Run(t, declarations)
	return func(text string) *diagram.Diagram {
		diagrams, err := session.Diagrams(t.Context(), &source.File{Name: "expression", Text: text})
		if err != nil {
			t.Fatalf("%v\nin: %s", err, text)
		}
		return diagrams[0]
	}
}

func TestInequalitiesAreProvedAndTheirStepsHoldOnTables(t *testing.T) {
	eachProof(t, func(t *testing.T, statement string, claim *script.Claim) {
		if claim.Verdict != claims.Proved {
			t.Errorf("%s: %s", claim.Verdict, statement)
		}
		if strings.Contains(statement, " by ") {
			return
		}
		before := claim.Sides[0]
		for _, step := range claim.Steps {
			low, high := before, step.After
			if slices.Contains(claim.Relations, ast.GreaterEqual) {
				low, high = high, low
			}
			// A step may leave out the entries at which a term is infinite, so these tables have no zeros.
			r := newTrial(4)
			if before = step.After; exceeds(r.value(t, low), r.value(t, high), 1e-6) {
				t.Errorf("%s is wrong in %s", step.Law, statement)
			}
		}
	}, "testdata/inequalities/*.sd")
}

// A shannonSum is a combination of the entropies of sets of variables, each set a bit mask.
type shannonSum []int

func randomShannonSum(random *rand.Rand, variables int) shannonSum {
	sum := make(shannonSum, 1<<variables)
	for range 1 + random.IntN(6) {
		a, b, times := random.IntN(len(sum)), random.IntN(len(sum)), 1+random.IntN(4)
		sum[a] += times
		if sum[a&b] -= times; random.IntN(4) > 0 { // H(a | a∩b), less H(a | b) three times in four
			sum[a|b] -= times
			sum[b] += times
		}
	}
	return sum
}

// side writes the terms whose coefficients have a sign.
func (sum shannonSum) side(sign int) string {
	terms := []string{"0"}
	for set, times := range sum {
		var names []string
		for v := 0; set>>v > 0; v++ {
			if set>>v&1 == 1 {
				names = append(names, fmt.Sprint("x", v))
			}
		}
		if times*sign > 0 && set > 0 {
			terms = append(terms, fmt.Sprintf("%d * entropy(joint(m, %s))", times*sign, strings.Join(names, ", ")))
		}
	}
	return strings.Join(terms, " + ")
}

// randomModel declares a model of some variables: one joint state, or else a random network. It takes from sum some
// informations that the network makes 0.
func randomModel(random *rand.Rand, variables int, sum shannonSum) string {
	var names []string
	for v := range variables {
		names = append(names, fmt.Sprint("x", v))
	}
	boxes, body := fmt.Sprintf("dist J : X^%d\n", variables), strings.Join(names, ", ")+" <- J"
	if random.IntN(3) == 0 {
		boxes, body = "", ""
		for v, name := range names {
			var parents []string
			given := random.IntN(1 << v)
			for parent, name := range names[:v] {
				if given>>parent&1 == 1 {
					parents = append(parents, name)
				}
			}
			earlier := given | random.IntN(1<<v)
			sum[given|1<<v]--
			sum[earlier]--
			sum[earlier|1<<v]++
			sum[given]++
			boxes += fmt.Sprintf("channel c%d : X^%d -> X\n", v, len(parents))
			body += strings.TrimSuffix(fmt.Sprintf("\n%s <- c%d(%s)", name, v, strings.Join(parents, ", ")), "()")
		}
	}
	return fmt.Sprintf("wire X\n%smodel m() -> (%s) { %s }\n", boxes, strings.Join(names, ", "), body)
}

func TestCombinationsOfShannonsInequalities(t *testing.T) {
	random, falsified := rand.New(rand.NewPCG(15, 1)), 0
	for round := range 30 * *effort {
		variables := 2 + round%5
		sum := randomShannonSum(random, variables)
		declared := randomModel(random, variables, sum)
		read := expressions(t, declared)
		if !isAtMost(t, read(sum.side(-1)), read(sum.side(1))) {
			t.Fatalf("not proved: %s <= %s\nin\n%s", sum.side(-1), sum.side(1), declared)
		}
		sum[1+random.IntN(len(sum)-1)] -= 1 + random.IntN(3)
		if low, high := read(sum.side(-1)), read(sum.side(1)); refuted(t, low, high, nil, 8) {
			if falsified++; isAtMost(t, low, high) {
				t.Fatalf("proved, but false: %s <= %s\nin\n%s", sum.side(-1), sum.side(1), declared)
			}
		}
	}
	if falsified < 5 {
		t.Errorf("only %d of the altered inequalities were false", falsified)
	}
}

const mixedDeclarations = `
wire X
dist p, q : X
positive dist r : X
state u : X
point x : X
channel c, d : X -> X
function h : X -> X
box f : X -> X
box a : X ~> 1
wire two = 2
dist t : two
let yes = t ; flip(two[0])
let no = t ; flip(two[1])
`

// grammar gives the ways to write a state S, a box B, a cost C of each value, and a scalar N.
var grammar = map[byte][]string{
	'S': {"p", "p", "q", "q", "r", "u", "x", "ones[X]", "(S ; B)", "(S ; B)", "(S + S)", "(0.5 * S + 0.5 * S)", "(yes * S + no * S)", "norm(S)", "times(S, S)", "support(S)", "flip(exp(-C))"},
	'B': {"c", "c", "d", "h", "f", "id[X]", "norm(B)", "flip(B)", "inverse(B, S)", "(B + B)"},
	'C': {"a", "logbox(S)", "entropy(B)", "kl(B, B)", "(B ; C)", "flip(S)", "(C - C)"},
	'N': {
		"0", "1", "yes", "log(2)", "kl(S, S)", "kl(S, S)", "entropy(S)", "surprise(S, S)", "(S ; C)", "(S ; discard)", "log(S ; flip(S))",
		"mutual_information(S ; graph(B))", "exp(-N)", "(N + N)", "(N - N)", "(2 * N)", "(N * N)",
	},
}

// A derivation is an expression as a tree, so that a part of it can be changed.
type derivation struct {
	symbol byte
	rule   string
	parts  []derivation
}

func holes(rule string) (at []int) {
	for i := range len(rule) {
		if grammar[rule[i]] != nil {
			at = append(at, i)
		}
	}
	return at
}

func derive(random *rand.Rand, symbol byte, depth int) derivation {
	d := derivation{symbol: symbol}
	for d.rule == "" || depth <= 0 && len(holes(d.rule)) > 0 {
		d.rule = grammar[symbol][random.IntN(len(grammar[symbol]))]
	}
	for _, i := range holes(d.rule) {
		d.parts = append(d.parts, derive(random, d.rule[i], depth-1))
	}
	return d
}

// altered returns d with one part derived afresh, and that part before and after.
func (d derivation) altered(random *rand.Rand) (whole, before, after derivation) {
	if len(d.parts) == 0 || random.IntN(3) == 0 {
		after = derive(random, d.symbol, 1+random.IntN(2))
		return after, d, after
	}
	i := random.IntN(len(d.parts))
	d.parts = slices.Clone(d.parts)
	d.parts[i], before, after = d.parts[i].altered(random)
	return d, before, after
}

func (d derivation) String() string {
	text := d.rule
	for k, i := range slices.Backward(holes(d.rule)) {
		text = text[:i] + d.parts[k].String() + text[i+1:]
	}
	return text
}

// Every other claim cites that the part in which its sides differ is in order, which may or may not help.
func TestRandomInequalitiesThatAreProvedHoldOnTables(t *testing.T) {
	random, read, proved := rand.New(rand.NewPCG(15, 2)), expressions(t, mixedDeclarations), 0
	for round := range 150 * *effort {
		left := derive(random, "NNNCSB"[round/2%6], 2+random.IntN(2))
		right, before, after := left.altered(random)
		low, high := read(left.String()), read(right.String())
		var given []rewrite.Rule
		if round%2 == 1 {
			given = []rewrite.Rule{{Name: "given", Left: read(before.String()), Right: read(after.String())}}
		}
		for range 2 {
			if isAtMost(t, low, high, given...) {
				if proved++; refuted(t, low, high, given, 16) {
					t.Fatalf("proved, but false: %s <= %s, with %d rules that %s <= %s", left, right, len(given), before, after)
				}
			}
			low, high, left, right = high, low, right, left
		}
	}
	if proved < 50 {
		t.Errorf("only %d claims were proved", proved)
	}
}

// The cited equation defines u, so tables that satisfy it can be made.
func TestRandomInequalitiesFromAnEquationHoldOnTables(t *testing.T) {
	random, read, proved := rand.New(rand.NewPCG(15, 4)), expressions(t, mixedDeclarations), 0
	u, letterU := read("u"), regexp.MustCompile(`\bu\b`)
	for range 10 * *effort {
		definition, left := "u", derivation{}
		for letterU.MatchString(definition) || !letterU.MatchString(left.String()) {
			definition, left = derive(random, 'S', 1).String(), derive(random, 'N', 2)
		}
		right, _, _ := left.altered(random)
		low, high := read(left.String()), read(letterU.ReplaceAllString(right.String(), definition))
		rule := rewrite.Rule{Name: "given", Left: u, Right: read(definition)}
		for range 2 {
			follows := rewrite.FollowsLinearly(t.Context(), low, high, rule)
			for seed := uint64(0); follows && seed < 16; seed++ {
				r := newTrial(seed)
				if entries := r.value(t, rule.Right); entries != nil {
					r.tables[u.Unnamed().Box] = tensor.New([]int{len(entries)}, entries)
					if proved++; exceeds(r.value(t, low), r.value(t, high), 1e-6) {
						t.Fatalf("proved, but false: %s <= %s, where u is %s", unparse.Expr(low), unparse.Expr(high), definition)
					}
				}
			}
			low, high = high, low
		}
	}
	if proved == 0 {
		t.Error("no claim was proved")
	}
}
