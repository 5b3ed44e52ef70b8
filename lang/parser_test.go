package lang

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/ast"
	"sdc/internal/source"
	"sdc/internal/testfiles"
)

func fileOf(text string) *source.File { return &source.File{Name: "test.sd", Text: text} }

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// cases returns the language's cases that have no syntax error, by their paths.
func cases(t testing.TB) map[string]string {
	t.Helper()
	paths := testfiles.Glob(t, "../testdata/cases/[hf]*/*.sd")
	texts := map[string]string{}
	for _, path := range paths {
		texts[path] = read(t, path)
	}
	return texts
}

// shape writes a tree without its spans: a chain as <a + b>, and any other node as its type and the fields that it has.
func shape(node any) string {
	switch n := node.(type) {
	case *ast.Ident:
		return n.Name
	case *ast.Number:
		return fmt.Sprint(n.Value)
	case *ast.String:
		return fmt.Sprintf("%q", n.Value)
	case ast.Operator:
		return n.Op.String()
	case *ast.Chain:
		parts := []string{shape(n.Operands[0])}
		for i, op := range n.Ops {
			parts = append(parts, shape(op), shape(n.Operands[i+1]))
		}
		return "<" + strings.Join(parts, " ") + ">"
	}
	var parts []string
	switch v := reflect.Indirect(reflect.ValueOf(node)); v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, shape(v.Index(i).Interface()))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Type != reflect.TypeFor[source.Span]() && !value.IsZero() {
				parts = append(parts, shape(value.Interface()))
			}
		}
		return v.Type().Name() + "(" + strings.Join(parts, " ") + ")"
	default:
		return fmt.Sprint(node)
	}
}

func TestExpressions(t *testing.T) {
	for _, c := range [][2]string{
		{"a ; b * c ; d + e", "<<a ; <b * c> ; d> + e>"},
		{"-q ; f + q * o ; g", "<Unary(- <q ; f>) + <<q * o> ; g>>"},
		{"a + -b ; c", "<a + <Unary(- b) ; c>>"},
		{"a == -b ; c", "<a == Unary(- <b ; c>)>"},
		{"2 * -x^2", "<2 * Unary(- <x ^ 2>)>"},
		{"10^-3 * 2", "<<10 ^ Unary(- 3)> * 2>"},
		{"2^3^4", "<2 ^ <3 ^ 4>>"},
		{"-7 % 3", "Unary(- <7 % 3>)"},
		{"a or b and not c == d or e", "<a or <b and Unary(not <c == d>)> or e>"},
		{"a<-1", "<a < Unary(- 1)>"},
		{"g ∘ f ⊗ h ∘ (a ; b)", "<g ∘ <f * h> ∘ Paren(<a ; b>)>"},
		{"x[1..T, .5, 1., 1.e2, 0e-999, 5e-324]", "Index(x [Interval(1 T) 0.5 1 100 0 5e-324])"},
		{`low[2].s."<5".state`, "Select(Select(Select(Index(low [2]) s) <5) state)"},
		{"σ' * x₁", "<σ' * x₁>"},
		{"[`a\\b`, \"\\u00e9#\",]", `List(["a\\b" "é#"])`},
		{"{(a, _): b, 3: [1],}", "Map([Entry(Tuple([a _]) b) Entry(3 List([1]))])"},
		{"(s, t,) => s == t + 1", "Formula([s t] <s == <t + 1>>)"},
		{"2 * if a then b else if c then d else e + 1", "<2 * IfExpr(a b IfExpr(c d <e + 1>))>"},
		{"a ;\nlet g : X -> Y = f in g + 1", "<a ; LetExpr(Let(g Signature(X Y) f) <g + 1>)>"},
		{"sum(k in 1..n + 1, f(k),)", "Comprehension(sum k Interval(1 <n + 1>) Call(f [k]))"},
		{"f(let a = b in a)", "Call(f [LetExpr(Let(a b) a)])"},
		{`infer(m, x | u[1..2] = d, do "in" ~ p, do v, data,)`,
			`Call(infer [m x] [Condition(Index(u [Interval(1 2)]) = d) Condition(true "in" ~ p) Condition(true v) Condition(data)])`},
		{"model (x, y : X) -> (y) {}", "Model([ModelInput(x) ModelInput(y X)] [y] Block())"},
		{"\ufeffa\u00a0*\u200b\tb # \xff\r\n", "<a * b>"},
	} {
		x, err := ParseExpr(fileOf(c[0]))
		if err != nil {
			t.Errorf("%s: %v", c[0], err)
		} else if diff := cmp.Diff(c[1], shape(x)); diff != "" {
			t.Errorf("%s:\n%s", c[0], diff)
		}
	}
	for _, text := range []string{"", "a b", "a)", "print a", "model () -> () { print 1 }"} {
		if x, err := ParseExpr(fileOf(text)); err == nil || x != nil {
			t.Errorf("%q is an expression", text)
		}
	}
}

func TestStatements(t *testing.T) {
	for _, c := range [][2]string{
		{`wire X, Y wire S = {a, "in", 3, point,} wire F = S^3 * X`, `Wire([X Y]) Wire([S] [a "in" 3 point]) Wire([F] <<S ^ 3> * X>)`},
		{"positive dist p, q : X", "Box(true dist [p q] Signature(X))"},
		{"box r : X → Y = random box s : X ~> 1", "Box(box [r] Signature(X Y) random) Box(box [s] Signature(X 1 true))"},
		{"var state = a ; point state point : X", "Var(state <a ; point>) Box(state [point] Signature(X))"},
		{"const T = 1 set x = 2 record h = 3", "Const(T 1) Set(x 2) Record(h 3)"},
		{"def u[X] : 1 -> X = a def f() = b", "Def(u [X] Signature(1 X) a) Def(f [] b)"},
		{"def f(a, b : X -> Y, n : int,) = a", "Def(f [Param(a) Param(b Signature(X Y)) Param(n Signature(int))] a)"},
		{"data data : S = [a, _] use path as lib", "Data(data S List([a _])) Use(path lib)"},
		{"for g in [1] { break }", "For(g List([1]) Block([Break()]))"},
		{"if a == {b: 1} {} else if c {} else { print 1, 2 }",
			"If(<a == Map([Entry(b 1)])> Block() Block([If(c Block() Block([Print([1 2])]))]))"},
		{"check a + b<-1 within 1e-4", "Check(<a + b> < Unary(- 1) 0.0001)"},
		{"prove p : a == b by r, lib.s == c", "Prove(p a [Link(== b [r Select(lib s)]) Link(== c)])"},
		{"rule r : a == b simplify a by r", "Rule(r a b ==) Simplify(a [r])"},
		{"model m() -> () { a <- f  s[g({})] <- f }",
			"ModelDecl(m Model(Block([Mechanism([a] f) Mechanism([Index(s [Call(g [Map()])])] f)])))"},
		{"model m() -> () { if [1]<-1 {} }", "ModelDecl(m Model(Block([If(<List([1]) < Unary(- 1)> Block())])))"},
		{"param a in -1..n + 1 = 0 param state = 1", "ScalarParam(a Interval(Unary(- 1) <n + 1>) 0) ScalarParam(state 1)"},
		{"param positive dist p : S = q param state w : S = q", "BoxParam(Box(true dist [p] Signature(S) q)) BoxParam(Box(state [w] Signature(S) q))"},
		{"minimise (a) over a, lib.b starts 2 as f minimize -e over over as g starts n",
			"Minimise(Paren(a) [a Select(lib b)] 2 f) Minimise(Unary(- e) [over] n g)"},
		{"def f(d : data S, e : data, r : data real) : 1 ~> 1 { var x = 0 return -x }",
			"Def(f [Param(d Signature(DataType(S))) Param(e Signature(data)) Param(r Signature(DataType(real)))] " +
				"Signature(1 1 true) DefBody([Var(x 0)] Unary(- x)))"},
		{"for s in lib.S {}", "For(s Select(lib S) Block())"},
		{"wire Y = real wire X = real[4] wire Z = real{a, b,}", "Wire([Y] real) Wire([X] Index(real [4])) Wire([Z] RealVector([a b]))"},
		{"print normal(2 * F @ x + 1, sd: 2)", "Print([Call(normal [<<2 * F @ x> + 1> NamedArg(sd 2)])])"},
		{"rule r : a <= b prove a >= b by r == c", "Rule(r a b <=) Prove(a [Link(>= b [r]) Link(== c)])"},
		{"check independent(m, x, y) prove p : independent(m, x, [y] | z) by r rule r : independent(m)",
			"Independence(check Call(independent [m x y])) " +
				"Independence(prove p Call(independent [m x List([y])] [Condition(z)]) [r]) Independence(rule r Call(independent [m]))"},
		// The newer keywords are names wherever a name can stand.
		{"let param = minimise(return)\nprint param\ndist over : real\ncheck independent(a) == starts",
			"Let(param Call(minimise [return])) Print([param]) Box(dist [over] Signature(real)) Check(Call(independent [a]) == starts)"},
		{"def f { let return = 1 return return }", "Def(f DefBody([Let(return 1)] return))"},
		{"model m() -> () { param, return <- f }", "ModelDecl(m Model(Block([Mechanism([param return] f)])))"},
		{"# old line ends\rprint 1", "Print([1])"},
		{`model m() -> ("in") { data, "in" <- f ; state  a, b<-g(x) as low[t]  factor e(a)  if t +` + "\nt<-1 {} }",
			`ModelDecl(m Model(["in"] Block([Mechanism([data "in"] <f ; state>) Mechanism([a b] Call(g [x]) Index(low [t])) ` +
				`Factor(Call(e [a])) If(<<t + t> < Unary(- 1)> Block())])))`},
	} {
		file, err := Parse(fileOf(c[0]))
		if diff := cmp.Diff("["+c[1]+"]", shape(file.Stmts)); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", c[0], err, diff)
		}
	}
}

func TestNumbersOutOfRange(t *testing.T) {
	for text, want := range map[string]bool{"1e-400": true, "1e400": true, "5e-324": true, "1e-307": false, "0.0e-999": false} {
		if x, err := ParseExpr(fileOf(text)); err != nil || x.(*ast.Number).OutOfRange != want {
			t.Errorf("%s: %+v, %v", text, x, err)
		}
	}
}

func TestTableIsOneToken(t *testing.T) {
	for text, want := range map[string]int{
		"print [[1, -2e-3], # ]\n [1/3, x]]": 2,
		`print {(a, _): [1], "}": b}`:        2,
		"print x[1]":                         5,
		"wire S = {a, b}":                    8,
		"print [let a = 1 in a]":             9,
		"print [1":                           3,
	} {
		count := 0
		for tokens := newParser(fileOf(text)).nextBatch(); !tokens.Next().EOF(); {
			count++
		}
		if count != want {
			t.Errorf("%q has %d tokens, not %d", text, count, want)
		}
	}
}

// A statement means the same, and has the same errors, wherever a batch of tokens ends.
func TestBatchesChangeNothing(t *testing.T) {
	texts := []string{"param channel c : X = random minimise if a then b else c over a starts let n = 1 in n print 1"}
	for seed := range uint64(10) {
		texts = append(texts, randomScript(seed))
	}
	for _, example := range examples(t, "errors.txt") {
		text, _, _ := strings.Cut(example, ">> ")
		texts = append(texts, text)
	}
	outcome := func(before int, text string) (parts []string) {
		file, err := Parse(fileOf(strings.Repeat("break ", before) + "break\n" + text))
		for _, e := range source.List(err, source.Place{}) {
			parts = append(parts, e.Error(), e.Hint)
		}
		return append(parts, shape(file.Stmts[before:]))
	}
	for _, text := range texts {
		want := outcome(0, text)
		for before := batchSize - 20; before < batchSize; before += 3 {
			if diff := cmp.Diff(want, outcome(before, text)); diff != "" {
				t.Fatalf("%s\nafter %d tokens:\n%s", text, before, diff)
			}
		}
	}
}

func TestLongChainTakesFewTokens(t *testing.T) {
	chain := strings.Repeat(" ; f * 2", 5000)
	f := &source.File{Text: "check d" + chain + " == e" + chain + " within 0.1\nprint d" + chain + " ; ; g\nprint g"}
	tokens, count := newParser(f).nextBatch(), 0
	for !tokens.Next().EOF() {
		count++
	}
	if count > 2*batchSize {
		t.Errorf("participle holds %d tokens", count)
	}
	tree, err := Parse(f)
	if err == nil || len(tree.Stmts) != 3 || tree.Stmts[0].(*ast.Check).Within == nil {
		t.Errorf("got %d statements and %v, want a check with its tolerance, one error and a print", len(tree.Stmts), err)
	}
}

func TestEntries(t *testing.T) {
	for text, want := range map[string]string{
		"a ; b, 2":               "[Print([<a ; b> 2])]",
		"state":                  "[Print([state])]",
		"state w : X\nw":         "[Box(state [w] Signature(X)) Print([w])]",
		"let a = 1 let b = 2":    "[Let(a 1) Let(b 2)]",
		"let a = 1 in a":         "[Print([LetExpr(Let(a 1) a)])]",
		"if a then 1 else 2":     "[Print([IfExpr(a 1 2)])]",
		"if a { break }":         "[If(a Block([Break()]))]",
		"param a = 1":            "[ScalarParam(a 1)]",
		"param":                  "[Print([param])]",
		"minimise (a) over a":    "[Minimise(Paren(a) [a])]",
		"minimise(a)":            "[Print([Call(minimise [a])])]",
		"not a":                  "[Print([Unary(not a)])]",
		"model () -> () {}":      "[Print([Model(Block())])]",
		"x = 1\nchanel c : X\n3": "[Bad([x]) Bad([c])]",
	} {
		file, _ := ParseEntry(fileOf(text))
		if diff := cmp.Diff(want, shape(file.Stmts)); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

func TestIncomplete(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {"f(a,", "for t in 1..3 {\n print +\n", "a ; # more", "def f =", "let a = 1 in", "if a then b", "check a", "print `a", "print", "if a {} else",
			"minimise cost", "minimise cost over", "param a in 0..1", "param dist p : S", "def f() {\n return 1\n", "a @"},
		false: {"", "# (", "a", `print "("`, `print ("a`, "a)", "(a]", "a b +", "let a = 1", "if a {}", "x = 1", "print 1e999",
			"minimise cost over a", "prove independent(m, x, y)", "def f() { return 1 }"},
	} {
		for _, text := range texts {
			if new(Entry).Incomplete(text) != want {
				t.Errorf("Incomplete(%q) is not %v", text, want)
			}
		}
	}
}

func TestEntryEndsAtItsLastLine(t *testing.T) {
	for _, text := range []string{
		"let c = p ;\nB ; # (\n\nB\n",
		"model m() -> () {\nx <- p\ny <- f(x,\nx)\n}\n",
		"print (`a\n(\n`,\nb)\n",
		"print if a then b else\nif c then d else\ne\n",
	} {
		var entry Entry
		read := ""
		for line := range strings.Lines(text) {
			if read += line; entry.Incomplete(read) != (read != text) {
				t.Errorf("wrong after %q of %q", read, text)
			}
		}
	}
}

func TestCasesParse(t *testing.T) {
	for path, text := range cases(t) {
		file, err := Parse(fileOf(text))
		if err != nil {
			t.Errorf("%s: %v", path, err)
		}
		checkSpans(t, file)
	}
}

// checkSpans requires that the nodes below each node lie inside it, in order.
func checkSpans(t testing.TB, file *ast.File) {
	t.Helper()
	inspect(file, func(parent ast.Node) {
		at := parent.Range().Start
		ast.Inspect(parent, func(n ast.Node) bool {
			span := n.Range()
			if n == parent {
				return true
			}
			if _, declared := parent.(*ast.ModelDecl); span.Start < at && !declared || span.End > parent.Range().End || span.Start >= span.End {
				t.Fatalf("%T at %v is out of place in %T at %v", n, span, parent, parent.Range())
			}
			at = span.End
			return false
		})
	})
}

func TestNestingLimit(t *testing.T) {
	for _, c := range [][4]string{
		{"print ", "(", "1", ")"},
		{"print ", "[", "1", "]"},
		{"print ", "{a: ", "1", "}"},
		{"print ", "f(", "1", ")"},
		{"print ", "x[", "1", "]"},
		{"print ", "-", "1", ""},
		{"print ", "not ", "1", ""},
		{"print ", "2^", "1", ""},
		{"print ", "(x) => ", "1", ""},
		{"print ", "let x = 1 in\n", "1", ""},
		{"print ", "let x = ", "1", " in x"},
		{"print ", "1 + let x = ", "1", " in x"},
		{"print ", "if ", "1", " then 1 else 1"},
		{"print ", "if 1 then ", "1", " else 1"},
		{"print ", "model () -> () { x <- ", "1", "}"},
		{"print ", "", "f", "(1)"},
		{"print ", "", "f", ".a"},
		{"simplify a by ", "", "r", ".a"},
		{"", "if 1 {", "break", "}"},
		{"", "for t in 1..2 {\n", "break", "\n}"},
	} {
		nested := func(n int) *source.File {
			return fileOf(c[0] + strings.Repeat(c[1], n) + c[2] + strings.Repeat(c[3], n))
		}
		if _, err := Parse(nested(maxNesting - 1)); err != nil {
			t.Errorf("%q just under the limit: %v", c, err)
		}
		for _, n := range []int{maxNesting, 10 * maxNesting} {
			_, err := Parse(nested(n))
			if errors := source.List(err, source.Place{}); len(errors) != 1 || !strings.Contains(errors[0].Message, "1,000") {
				t.Errorf("%q, %d deep: %.300v", c, n, err)
			}
		}
	}
	// Suffixes deepen what came before them.
	suffixes := strings.Repeat(".a", maxNesting/2)
	if _, err := ParseExpr(fileOf("(x" + suffixes + ")" + suffixes)); err == nil {
		t.Error("suffixes on both sides of a bracket passed the limit")
	}
}

func TestFlatIsNoNesting(t *testing.T) {
	const n = 3 * maxNesting
	for _, text := range []string{
		"print f" + strings.Repeat(" ; f(x) * -g[1].a + 2^3", n),
		"print " + strings.Repeat("if a then 1 else ", n) + "0",
		strings.Repeat("if a { break } else ", n) + "{}",
		"prove a" + strings.Repeat(" == a by r", n),
		"wire X" + strings.Repeat(", X", n),
	} {
		if _, err := Parse(fileOf(text)); err != nil {
			t.Errorf("%.40s: %v", text, err)
		}
	}
	_, err := ParseExpr(fileOf(strings.Repeat("if 1 then 1 else ", maxBranches+1) + "0"))
	if err == nil || !strings.Contains(err.Error(), "100,000") {
		t.Errorf("too long a ladder: %v", err)
	}
}
