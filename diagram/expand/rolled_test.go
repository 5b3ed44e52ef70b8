package expand_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
	"sdc/internal/testfiles"
)

var seeds = flag.Int("seeds", 150, "how many random models to try")

const never = math.MaxInt32

// An outcome is all that a script shows.
type outcome struct {
	Words   []string
	Numbers []float64
}

func (o *outcome) table(t *tensor.Table) {
	for i := range t.Len() {
		o.Numbers = append(o.Numbers, t.At(i).Float())
	}
}

// rollFrom has loops of some number of steps rolled, until the test ends.
func rollFrom(t *testing.T, steps int) {
	usual := diagram.LeastRolled
	diagram.LeastRolled = steps
	t.Cleanup(func() { diagram.LeastRolled = usual })
}

func outcomeOf(t *testing.T, file *source.File, leastRolled int) (o outcome) {
	rollFrom(t, leastRolled)
	results, session, err := scripttest.Try(t, file, script.Options{})
	for _, r := range results {
		if r.Claim != nil {
			o.Words = append(o.Words, fmt.Sprint(r.Claim.Verdict))
		}
		for _, item := range r.Printed {
			switch item := item.(type) {
			case *script.Value:
				o.Words = append(o.Words, item.In.String(), item.Out.String())
				o.table(item.Table)
			case *script.Point:
				if state, ok := strings.CutPrefix(r.Place.Text(), "print argmax(infer(m"); ok { // paths may tie
					o.table(weight(t, session, item, "(infer(m"+state))
				} else {
					o.Words = append(o.Words, item.Wires.String(), fmt.Sprint(item.Positions))
				}
			case *script.Marginals:
				o.Numbers = append(o.Numbers, item.Evidence.Log()+1)
				for m := range item.All {
					o.Words = append(o.Words, m.Name)
					o.table(m.Table)
				}
				if rows := item.Stacked(); rows != nil {
					o.table(rows)
				}
			}
		}
	}
	if err != nil {
		o.Words = append(o.Words, err.Error())
	}
	return o
}

// weight returns the entry of a state at a point.
func weight(t *testing.T, session *script.Session, p *script.Point, state string) *tensor.Table {
	points := make([]string, len(p.Positions))
	for i, position := range p.Positions {
		points[i] = fmt.Sprintf("%s[%d]", p.Wires[i].Name, position)
	}
	item, err := session.Eval(t.Context(), &source.File{Name: "weight", Text: strings.Join(points, " * ") + " ; flip" + state})
	if err != nil {
		t.Fatal(err)
	}
	return item.(*script.Value).Table
}

func compare(t *testing.T, file *source.File, leastRolled int, margin float64) {
	t.Helper()
	want := outcomeOf(t, file, never)
	if diff := cmp.Diff(want, outcomeOf(t, file, leastRolled), cmpopts.EquateApprox(1e-9, margin), cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("unrolled (-) and rolled from %d steps (+) differ: %.2000s\nin:\n%.3000s", leastRolled, diff, file.Text)
	}
}

func TestRollingChangesNoScript(t *testing.T) {
	for _, pattern := range []string{"../../examples/*.sd", "../../examples/*/*.sd", "../../internal/script/testdata/*.sd", "../../testdata/cases/*/*.sd"} {
		paths := testfiles.Glob(t, pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if loops.Match(text) && !strings.Contains(path, "too_many") { // the limits differ
				t.Run(filepath.Base(path), func(t *testing.T) { compare(t, &source.File{Name: path, Text: string(text)}, 2, 1e-12) })
			}
		}
	}
}

var loops = regexp.MustCompile(`(?s)model\b.*\bfor\b|(chain|sum|tensor)\(`)

const declarations = `wire S = 2  wire O = 3
dist D : S = random
channel B : S -> S = random
channel C : S * S -> S = random
channel F : S * S * S -> S = random
channel A : S -> O = random
channel R : O * S -> O = random
def mixed(t : int) : S -> S = 1 / (t + 3) * B + (1 - 1 / (t + 3)) * id[S]
`

// A generator writes a random regular model, and queries on it.
type generator struct {
	*rand.Rand
	strings.Builder
	steps, rows int
	families    []string
}

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

// member names a member of a family. In a model with rows, i is one more subscript.
func (g *generator) member(family, row, time string) string {
	switch {
	case g.rows == 0:
		return family + "[" + time + "]"
	case g.rows%2 == 0:
		return family + "[" + row + ", " + time + "]"
	}
	return family + "[" + time + ", " + row + "]"
}

func (g *generator) data(name, wire string, size, count int, gaps bool) {
	items := make([]string, count)
	for i := range items {
		if items[i] = fmt.Sprint(g.IntN(size)); gaps && g.IntN(4) == 0 {
			items[i] = "_"
		}
	}
	fmt.Fprintf(g, "data %s : %s = [%s]\n", name, wire, strings.Join(items, ", "))
}

// parent returns an argument for the family at a position, at a time.
func (g *generator) parent(position int, time string) string {
	switch k := g.IntN(len(g.families)); g.IntN(10) {
	case 0:
		return g.oneOf("g", "h", "S[1]", "acts["+time+"]")
	case 1:
		return g.member("u", "i", time)
	case 2:
		return g.member(g.families[k], "i", g.oneOf(time+" - 2", "0"))
	default:
		if k < position && g.IntN(2) == 0 {
			return g.member(g.families[k], "i", time)
		}
		return g.member(g.families[k], "i", time+" - 1")
	}
}

func (g *generator) mechanism(position int, time string) string {
	target, parent := g.member(g.families[position], "i", time), func() string { return g.parent(position, time) }
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf("%s <- F(%s, %s, %s)", target, parent(), parent(), parent())
	case 1:
		return fmt.Sprintf("let f = mixed(%s)  %s <- f(%s)", time, target, parent())
	case 2:
		condition := g.oneOf("t > 1", "t == T", "t < 4 or t >= T - 1", "not t <= T / 2", "t % 3 == 0")
		return fmt.Sprintf("if %s { %s <- B(%s) } else { %[2]s <- C(%[3]s, %s) }", condition, target, parent(), parent())
	case 3:
		return fmt.Sprintf("%s <- B(%s)", target, parent())
	}
	return fmt.Sprintf("%s <- C(%s, %s)", target, parent(), parent())
}

func (g *generator) model() {
	g.steps, g.families = 6+g.IntN(12), []string{"x", "y", "z"}[:1+g.IntN(3)]
	if g.IntN(3) == 0 {
		g.rows, g.families = 2+g.IntN(4), g.families[:1]
	}
	count := g.steps * max(g.rows, 1)
	fmt.Fprintf(g, "%sconst T = %d  const N = %d\n", declarations, g.steps, max(g.rows, 1))
	g.data("acts", "S", 2, g.steps, false)
	g.data("us", "S", 2, count, false)
	g.data("xs", "S", 2, count, g.IntN(2) == 0)
	g.data("os", "O", 3, count, g.IntN(2) == 0)
	fmt.Fprintf(g, "model m(%s : S) -> (o) {\n g <- D\n", g.member("u", "1..N", "1..T"))
	if g.WriteString(" h <- B(g)\n"); g.rows > 0 {
		g.WriteString(" for i in 1..N {\n")
	}
	for _, family := range g.families {
		fmt.Fprintf(g, " %s <- D  %s <- B(g)\n", g.member(family, "i", "-1"), g.member(family, "i", "0"))
	}
	fmt.Fprintf(g, " %s <- A(h)\n", g.member("o", "i", "0"))
	time := "t"
	if g.IntN(3) == 0 {
		time = "t + 1"
		g.WriteString(" for t in 0..T - 1 {\n")
	} else {
		g.WriteString(" for t in 1..T {\n")
	}
	for position := range g.families {
		fmt.Fprintf(g, "  if 1 { %s }\n", g.mechanism(position, time))
	}
	switch g.IntN(3) {
	case 0:
		time = "t"
		g.WriteString(" }\n for t in 1..T {\n")
	case 1:
		time = "t - 40"
		g.WriteString(" }\n for t in 41..T + 40 {\n")
	}
	seen := g.member(g.oneOf(g.families...), "i", time)
	if g.IntN(3) == 0 {
		fmt.Fprintf(g, "  %s <- R(%s, %s)\n }\n", g.member("o", "i", time), g.member("o", "i", time+" - 1"), seen)
	} else {
		fmt.Fprintf(g, "  %s <- A(%s)\n }\n", g.member("o", "i", time), seen)
	}
	g.WriteString(strings.Repeat("}", 1+min(g.rows, 1)) + "\n")
}

func (g *generator) queries() {
	one := func(family string) string {
		return g.member(family, fmt.Sprint(1+g.IntN(max(g.rows, 1))), fmt.Sprint(1+g.IntN(g.steps)))
	}
	all := func(family string) string { return g.member(family, "1..N", "1..T") }
	for range 4 {
		conditions := []string{"u = us", all("o") + " = os"}
		if more := g.oneOf("", "", "do "+one("x")+" = 1", "do "+all("x")+" = xs", all("x")+" = xs", one("x")+" ~ [0.2, 0.7]", "g = 0",
			g.member("o", "1", "0")+" = 2", "do "+g.member("x", "1", "2..3")+" = [0, 1]"); more != "" {
			conditions = append(conditions, more)
		}
		query := g.oneOf("joint(m | %s)", "infer(m, g, "+one("x")+" | %s)", "marginals(m | %s)", "marginals(m, x, h, o | %s)",
			"marginals(m, "+g.member("x", "1", "3..T - 1")+" | %s)", "argmax(infer(m, g, h, "+strings.Join(g.families, ", ")+" | %s))",
			"joint(m, h | %s, do "+g.member("x", "1", "0")+")", "sample(infer(m, x | %s))")
		fmt.Fprintf(g, "print "+query+"\n", strings.Join(conditions, ", "))
	}
}

func TestRollingChangesNoRandomModel(t *testing.T) {
	for seed := range *seeds {
		g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
		g.model()
		scripttest.Run(t, g.String())
		g.queries()
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			compare(t, &source.File{Name: "random.sd", Text: g.String()}, 2+seed%4, 1e-300)
		})
	}
}
