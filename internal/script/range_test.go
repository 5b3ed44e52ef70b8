package script_test

import (
	"strings"
	"testing"

	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

// sharply starts a script in which two entries of q are below the range.
func sharply(text string) *source.File {
	return &source.File{Name: "sharp.sd", Text: "wire S = 3\nlet q : 1 -> S = softmax([0, -1e30, -2e30])\n" + text + "\n"}
}

func TestWhatTheRangeCannotTellIsAnError(t *testing.T) {
	for _, text := range []string{
		"print exp(-1e30)",
		"box a : 1 ~> S = [0, -1e30, 0]\nprint exp(a)",
		"state a : S = (s) => exp(-1e30 * s)",
		"for t in 1..100 { print norm(q)\n print exp(-1e30 * t) }",
		"print norm(times(q, [0, 1, 1]))",
		"print norm(times(q, exp(1e18 * [0, 1, 1])))",
		"print argmax(times(q, [0, 1, 1]))",
		"print sample(times(q, [0, 1, 1]))",
		"print (q ; flip(S[1])) / (q ; flip(S[2]))",
		"state a : S = (s) => q(1) / q(2)",
		"state a : S = (s) => sqrt(q(s))",
		"if (q ; flip(S[1])) < (q ; flip(S[2])) { print 1 }",
		"var p = q\nfor t in 1..100 { set p = norm(times(p, exp(1e17 * [0, 1, 0]))) }",
	} {
		if _, _, err := scripttest.Try(t, sharply(text), script.Options{}); err == nil || !strings.Contains(err.Error(), "limit of range") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestALogBelowTheRangeGivesOneNotice(t *testing.T) {
	for text, want := range map[string]int{
		"print log(q)":                      1,
		"box a : 1 ~> S = (s) => log(q(s))": 1,
		"var p = q\nvar a = 0\nfor t in 1..100 { set p = norm(times(p, p))\n set a = a + kl(uniform[S], p) }": 1,
		"print q\nprint entropy(q)": 0,
	} {
		notices := 0
		_, _, err := scripttest.Try(t, sharply(text), script.Options{Notice: func(string) { notices++ }})
		if err != nil || notices != want {
			t.Errorf("%s: %d notices, and the error %v", text, notices, err)
		}
	}
}
