package lang

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/ast"
	"sdc/internal/source"
)

// examples returns the parts of a file of test data, which are parted by lines of ----.
func examples(t testing.TB, name string) []string {
	t.Helper()
	return strings.Split(read(t, "testdata/"+name), "----\n")
}

// Each example in errors.txt is a script, and then all its errors on lines that start with >>.
func TestErrors(t *testing.T) {
	for _, example := range examples(t, "errors.txt") {
		text, _, _ := strings.Cut(example, ">> ")
		_, err := Parse(fileOf(text))
		got := text
		for _, e := range source.List(err, source.Place{}) {
			got += fmt.Sprintf(">> %s\n", strings.TrimPrefix(e.Error(), "test.sd:"))
			if e.Hint != "" {
				got += fmt.Sprintf(">>   %s\n", e.Hint)
			}
		}
		if diff := cmp.Diff(example, got); diff != "" || err == nil {
			t.Errorf("%s%s", text, diff)
		}
	}
}

func TestUnreadableText(t *testing.T) {
	for text, want := range map[string]string{
		"print \"caf\xe9\"": "not valid UTF-8",
		"print caf\xe9":     "not valid UTF-8",
		"print\x00 1":       "U+0000",
	} {
		if _, err := Parse(fileOf(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestBadStatementsKeepTheirNames(t *testing.T) {
	file, _ := Parse(fileOf(`
positive box f, g : X ->
let a = x;
chanel c : X
n = 3
set v = +
prove lemma : a ==
prove a ==
use "a" + as lib
model m() -> (o) {
  s[t + 1], "in" <- f(
}
print 1`))
	var got []string
	inspect(file, func(n ast.Node) {
		if bad, ok := n.(*ast.Bad); ok {
			got = append(got, shape(bad.Names))
		}
	})
	if diff := cmp.Diff([]string{"[f g]", "[a]", "[c]", "[n]", "[]", "[lemma]", "[]", "[lib]", "[s in]"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestErrorsAreCapped(t *testing.T) {
	for _, line := range []string{"print 1 +\n", "let a = b;\n"} {
		_, err := Parse(fileOf(strings.Repeat(line, 2*maxNesting)))
		errors := source.List(err, source.Place{})
		if len(errors) != maxErrors {
			t.Fatalf("%q: %d errors", line, len(errors))
		}
		for i, e := range errors {
			if e.Line() != i+1 {
				t.Fatalf("%q: error %d is %v", line, i+1, e)
			}
		}
	}
}
