package lang

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/ast"
)

// Each example in format.txt is a script, a line of ====, and the script formatted.
func TestFormat(t *testing.T) {
	for _, example := range examples(t, "format.txt") {
		text, want, _ := strings.Cut(example, "====\n")
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			if diff := cmp.Diff(want, checkFormat(t, strings.ReplaceAll(text, "\n", ending))); diff != "" {
				t.Errorf("lines ending in %q:\n%s", ending, diff)
			}
		}
	}
}

func TestFormatRefusesErrors(t *testing.T) {
	if text, err := Format(fileOf("print (")); err == nil || text != "" {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestFormatCases(t *testing.T) {
	for _, text := range cases(t) {
		checkFormat(t, text)
	}
}

func TestFormatRandomScripts(t *testing.T) {
	for seed := range uint64(400) {
		checkFormat(t, randomScript(seed))
	}
}

// checkFormat formats a script, and requires that its tree and comments stay and that a second run changes nothing.
func checkFormat(t testing.TB, text string) string {
	t.Helper()
	before, err := Parse(fileOf(text))
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	formatted, _ := Format(fileOf(text))
	after, err := Parse(fileOf(formatted))
	if err != nil {
		t.Fatalf("%s\nbecame\n%s\n%v", text, formatted, err)
	}
	if diff := cmp.Diff(contents(before), contents(after)); diff != "" {
		t.Fatalf("%s\nbecame\n%s\n%s", text, formatted, diff)
	}
	if again, _ := Format(fileOf(formatted)); again != formatted {
		t.Fatalf("%s\nchanged when formatted again:\n%s", text, cmp.Diff(formatted, again))
	}
	return formatted
}

func contents(file *ast.File) []string {
	parts := []string{shape(file.Stmts)}
	for _, comment := range file.Comments {
		parts = append(parts, strings.TrimRightFunc(file.Source.At(comment).Text(), isSpace))
	}
	return parts
}

// randomScript writes a script from a grammar, with random blanks and comments between its tokens.
func randomScript(seed uint64) string {
	// The first choice for each symbol ends the recursion.
	grammar := map[string]string{
		"S": "print E ¦ S S ¦ S S ¦ wire N = { N , L , } ¦ wire N , N ¦ positive channel N , N : A -> A = E ¦ dist N : A ¦ " +
			"let N : A ~> A = E ¦ const N = E ¦ def N [ N ] ( N , N : A → A ) = E ¦ data N : A = T ¦ use L as N ¦ " +
			"for N in E .. E { S } ¦ if E { S } else if E { } else { break } ¦ check ( E ) < A within A ¦ " +
			"prove N : A == A by N . N == A ¦ rule N : A <= A ¦ " +
			"param N in E .. E = E ¦ param dist N : A = T ¦ minimise ( E ) over N , N as N starts A ¦ wire N = real { N , N } ¦ " +
			"def N ( N : data N ) { S return E } ¦ prove independent ( N , [ N ] | N ) by N ¦ for N in N { S } ¦ model N ( N : A ) -> ( N ) { M }",
		"M": "N <- A ¦ M M ¦ N [ E ] , \"in\" <- E as N ¦ factor E ¦ for N in [ E ] { M } ¦ let N = E",
		"E": "A ¦ A ¦ T ¦ E O E ¦ E O E ¦ - E ¦ not E ¦ ( A ∘ A ∘ A ) ¦ if E then E else E ¦ let N = E in E ¦ ( N , N ) => E",
		"A": "L ¦ L ¦ ( E ) ¦ N ( E , E ) ¦ N ( E , N : E ) ¦ N [ E .. E , E ] ¦ A . N ¦ N ( N | do N = E , N ~ T ) ¦ sum ( N in A .. A , E ) ¦ " +
			"model ( ) -> ( N ) { M }",
		"T": "[ L , L ] ¦ [ T , T , T ] ¦ [ E , E , ] ¦ { L : T , ( L , L ) : E } ¦ [ ] ¦ [ L / L , - L ]",
		"O": "+ ¦ - ¦ * ¦ ⊗ ¦ @ ¦ / ¦ ^ ¦ == ¦ < ¦ <-1+ ¦ ; ¦ and",
		"L": "1 ¦ N ¦ 0.25 ¦ .5 ¦ 2. ¦ 1e-3 ¦ \"#\" ¦ `a\nb`",
		"N": "x ¦ belief ¦ σ' ¦ 雨 ¦ e ¦ _",
	}
	blanks := []string{" ", " ", " ", " ", " ", " ", " ", "  ", "\t", "\n", "\n", "\n\n\n  ", " # note \n", "\n# note\n"}
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	var write func(symbol string, depth int)
	write = func(symbol string, depth int) {
		if grammar[symbol] == "" {
			text.WriteString(symbol + blanks[random.IntN(len(blanks))])
			return
		}
		choices := strings.Split(grammar[symbol], "¦")
		if depth > 6 {
			choices = choices[:1]
		}
		for _, part := range strings.Fields(choices[random.IntN(len(choices))]) {
			write(part, depth+1)
		}
	}
	for range 3 {
		write("S", 0)
	}
	return text.String()
}
