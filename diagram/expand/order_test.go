package expand_test

import (
	"fmt"
	"testing"

	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

// Each of these loops is right in its first round, and wrong only later or only in its order.
func TestLongLoopsSetBeforeTheyRead(t *testing.T) {
	for _, body := range []string{
		"for i in 1..T { x[i, 1] <- D  for j in 1..T { o[i, j] <- A(x[i, j]) }  for j in 2..T { x[i, j] <- D } }",
		"s[0] <- D  for t in 1..T - 9 { s[t] <- D }  for t in 0..T { o[t] <- A(s[t]) }",
		"for t in 1..9 { s[t] <- D }  for t in 10..T { s[t] <- A(D) }  for t in 1..T { o[t] <- A(s[t]) }",
		"s[0] <- D  for t in 1..T { s[t] <- B(s) }",
		"for j in 1..T { x[0, j] <- D }  for i in 1..T { for j in 1..T { x[i, j] <- B(x[j - 1, i]) } }",
		"x[1, 1] <- D  for i in 1..T { for j in 2..T { x[i, j] <- B(x[1, j - 1]) }  x[i + 1, 1] <- B(x[T, 2]) }",
	} {
		text := func(steps int) *source.File {
			return &source.File{Name: "order.sd", Text: fmt.Sprintf("%sconst T = %d\nmodel m() -> () { %s }", declarations, steps, body)}
		}
		for _, steps := range []int{20, 60} {
			if _, _, err := scripttest.Try(t, text(steps), script.Options{}); err == nil {
				t.Errorf("%s: no error with %d steps", body, steps)
			}
		}
	}
}
