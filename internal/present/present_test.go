package present

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/internal/script"
	"sdc/internal/source"
)

// run returns the output and the errors of a script, as the command writes them.
func run(t *testing.T, text string, asJSON bool) (out, errs string) {
	t.Helper()
	var outText, errText strings.Builder
	p, session := New(&outText, &errText, asJSON), script.NewSession(script.Options{})
	program, err := session.Load(t.Context(), &source.File{Name: "a.sd", Text: text})
	if err == nil {
		err = session.Run(t.Context(), program, p.Result)
	}
	if err != nil {
		p.Error(err)
	}
	p.Summary()
	return outText.String(), errText.String()
}

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		`print "n", 1e14, 1/3, repeat(4000, 0.1 * id[1]), inf`:    "n 100000000000000 0.333333 1e-4000 inf\n",
		`wire S = {"a\x1b[2J", b}  print argmax(S[0])`:            "a [2J\n",
		`wire S = 2  state w : S = [120.5, 2e-7]  print w`:        "w\nS\n0  120.5000\n1    2e-07\n",
		`wire S = {晴, b}  state w : S = [3, 10]  print w print 1`: "w\nS\n晴   3\nb   10\n\n1\n",
		"check 1 == 1 check 2 == 2":                               "holds   1 == 1  (line 1)\nholds   2 == 2  (line 1)\n2 claims: 2 hold\n",
	} {
		out, errs := run(t, text, false)
		if diff := cmp.Diff(want, out+errs); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func TestAMissingNumberIsShownAsMissing(t *testing.T) {
	const text = "data d : real = [1.5, _]  print d"
	if out, _ := run(t, text, false); out != "d\nitem\n1     1.5000\n2     _\n" {
		t.Errorf("got %q", out)
	}
	if out, _ := run(t, text, true); !strings.HasSuffix(out, `"values":[1.5,null]}`+"\n") {
		t.Errorf("got %q", out)
	}
}

func TestALargeTableShowsItsGreatestEntries(t *testing.T) {
	out, _ := run(t, "wire W = 1000  state w : W = (i) => 1000 - abs(i - 500)  print w", false)
	lines := strings.Split(strings.TrimSpace(out), "\n")
	want := []string{"500  1000", "499   999", "501   999", "the 20 greatest entries; 980 left out"}
	if diff := cmp.Diff(want, append(lines[2:5:5], lines[len(lines)-1])); diff != "" {
		t.Error(diff)
	}
}

func TestALargeSignedTableShowsItsLeastEntriesToo(t *testing.T) {
	out, _ := run(t, "wire W = 1000  box cost : W ~> 1 = (i) => abs(i - 500)  print cost", false)
	lines := strings.Split(strings.TrimSpace(out), "\n")
	want := []string{"499    1", "500    0", "the 20 greatest and the 20 least entries; 960 left out"}
	if diff := cmp.Diff(want, lines[len(lines)-3:]); diff != "" {
		t.Error(diff)
	}
}

func TestLongJSONIsWhole(t *testing.T) {
	const size = 20_000
	out, errs := run(t, `wire W = 20000  model m() -> (x, y) { x <- uniform[W]  y <- uniform[W] }
		print uniform[W]  print marginals(m)`, true)
	var got struct {
		Outputs   []struct{ Labels []string }
		Values    []float64
		Marginals map[string]map[string]float64
	}
	for line := range strings.Lines(out) {
		if err := json.Unmarshal([]byte(line), &got); err != nil {
			t.Fatal(err)
		}
	}
	if errs != "" || len(got.Outputs) != 1 {
		t.Fatalf("%d outputs, and the errors %q", len(got.Outputs), errs)
	}
	lengths := []int{len(got.Outputs[0].Labels), len(got.Values), len(got.Marginals["x"]), len(got.Marginals["y"])}
	if diff := cmp.Diff([]int{size, size, size, size}, lengths); diff != "" {
		t.Error(diff)
	}
}

func TestAnErrorIsMarkedUnderWideCharacters(t *testing.T) {
	out, errs := run(t, `print "晴", zzzz`, true)
	if diff := cmp.Diff("a.sd:1:12: unknown name zzzz\n  print \"晴\", zzzz\n              ^~~~\n", errs); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(`{"kind":"error","file":"a.sd","line":1,"column":12,"message":"unknown name zzzz"}`+"\n", out); diff != "" {
		t.Error(diff)
	}
}

func TestErrorsPastTheTwentiethAreCounted(t *testing.T) {
	_, errs := run(t, strings.Repeat("print oops\n", 21), false)
	if strings.Count(errs, "unknown name") != 20 || !strings.HasSuffix(errs, "and 1 more error\n") {
		t.Error(errs)
	}
}
