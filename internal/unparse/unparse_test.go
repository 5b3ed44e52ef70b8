package unparse_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/diagram"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
	"sdc/internal/unparse"
)

const declarations = `
wire X = 2
wire Y = 3
wire S = {rain, "<5", "in"}
box f : X -> Y
box g : Y -> X
box h, k : X -> X
box r : X ~> X
dist p : X
dist M : X * Y
channel N : X -> X * Y
state s : 1
let there_and_back = f ; g
def twice[Z](e : Z -> Z) = e ; e
`

func read(t *testing.T, session *script.Session, text string) *diagram.Diagram {
	t.Helper()
	diagrams, err := session.Diagrams(t.Context(), &source.File{Name: "expression", Text: text})
	if err != nil {
		t.Fatalf("%v\nin: %.2000s", err, text)
	}
	return diagrams[0]
}

func sameType(a, b *diagram.Diagram) bool {
	return slices.Equal(a.In, b.In) && slices.Equal(a.Out, b.Out)
}

// Each line is an expression, and after => how it is written back, unless that is the same.
func TestExpr(t *testing.T) {
	_, session := scripttest.Run(t, declarations)
	for line := range strings.Lines(strings.TrimSpace(`
((f ; g) ; (h ; k))                   => f ; g ; h ; k
(f * g) ; (g * f)                     => f * g ; g * f
(f ; g) * h
(h + k) ; f
h + k ; h - 2 * k
h - (h - k)
-h ; k
h ; -k                                => -h ; k
-(h + k)
h * -r                                => -h * r
p ; copy[X] ; id[X] * f               => p ; copy ; id * f
copy[X] ; swap[X, X]                  => copy[X] ; swap
swap[X, Y] ; swap[Y, X]               => swap[X, Y] ; swap
id[X] * id[Y] ; f * id[Y]             => id * id[Y] ; f * id
copy[X * Y] ; swap[X * Y, X * Y]
discard[X^5]
id[X] + h                             => id + h
norm(copy[X]) ; h * h                 => norm(copy) ; h * h
flip(copy[X]) ; f                     => merge ; f
cup[X] ; cap
ones[X] ; f                           => ones ; f
flip(f ; g)
h * h * h * k                         => h^3 * k
(f ; g)^2
repeat(5, h)
h ; h ; h ; h                         => repeat(4, h)
S.rain * S."<5" * S."in" * Y[2]
1/3 * h
h * (2/7)
0.25 * h + 1e-30 * k + 1234567 * h
f / s
f / (s * s) ; g
2 / s
id[1]                                 => 1
exp(1000 * id[1])
p ; logbox(p) - log(s)
argmax(f) ; support(g)
exp(r)
there_and_back ; twice(h)             => f ; g ; h ; h
uniform[X] ; graph(f)
pearl(M, Y[0])
entropy(M)                            => entropy[1, X * Y](M)
conditional(N)
conditional[X * Y](N)                 => conditional[X * Y, X, 1](N)
`)) {
		text, want, differs := strings.Cut(line, " => ")
		if !differs {
			want = text
		}
		d := read(t, session, text)
		got := unparse.Expr(d)
		if got != strings.TrimSpace(want) {
			t.Errorf("%s is written as %s, not %s", strings.TrimSpace(text), got, want)
		}
		if again := read(t, session, got); !sameType(d, again) || d.Signed != again.Signed {
			t.Errorf("%s changes its type", got)
		}
	}
}

func TestLetsAndModels(t *testing.T) {
	_, session := scripttest.Run(t, declarations)
	for text, want := range map[string]string{
		"let long = f ; g ; h ; k in long * h ; k * long": "let long = f ; g ; h ; k in\nlong * h ; k * long",
		"pearl(M, [0.2, 0.3, 0.5])":                       "let table : 1 -> Y = [0.2, 0.3, 0.5] in\npearl(M, table)",
		"model (a : X) -> (a, c) { b[1] <- f(a)  c <- (g ; h)(b[1])  factor flip(p)(c) }": `model (a : X) -> (a, c) {
  b_1 <- f(a)
  c <- (g ; h)(b_1)
  factor flip(p)(c)
}`,
	} {
		if diff := cmp.Diff(want, unparse.Expr(read(t, session, text))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestBoxesMayHideBuiltInNames(t *testing.T) {
	for _, name := range []string{"id", "swap", "copy", "merge", "discard", "ones", "cap", "cup", "graph"} {
		hiding := "wire X  let wiring = graph(id[X]) ; swap ; merge ; copy ; (cup[X] ; cap) * (discard ; ones[X]) * id\n" +
			"box " + name + " : X * X -> X\n"
		original := "wiring ; " + name
		text := unparse.Expr(scripttest.Diagram(t, hiding, original))
		if results, _ := scripttest.Run(t, hiding+"check "+text+" == "+original); !results[0].Claim.Verdict.OK() {
			t.Errorf("with a box called %s: %s", name, text)
		}
	}
}

func TestTextIsLinearAndShallow(t *testing.T) {
	_, session := scripttest.Run(t, declarations)
	h, k := read(t, session, "h"), read(t, session, "k")
	for name, grow := range map[string]func(*diagram.Diagram) *diagram.Diagram{
		"shared": func(d *diagram.Diagram) *diagram.Diagram { return diagram.Sum(nil, diagram.Seq(d, k), d) },
		"deep":   func(d *diagram.Diagram) *diagram.Diagram { return diagram.Norm(nil, diagram.Seq(d, k)) },
		"long":   func(d *diagram.Diagram) *diagram.Diagram { return diagram.Seq(h, d, k) },
	} {
		const levels = 3000
		d := h
		for range levels {
			d = grow(d)
		}
		text := unparse.Expr(d)
		if len(text) > 60*levels {
			t.Errorf("%s: %d bytes for %d levels", name, len(text), levels)
		}
		if !sameType(d, read(t, session, text)) {
			t.Errorf("%s changes its type", name)
		}
	}
}
