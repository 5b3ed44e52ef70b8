package tensor_test

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/eval/tensor"
)

func TestFaintNumbersNeverReturnToTheRange(t *testing.T) {
	faint, large, two := exp(-1e30), exp(1.5e18), tensor.NumberOf(2)
	for name, n := range map[string]tensor.Number{
		"a square": faint.Mul(faint), "a sum": faint.Add(faint), "a half": faint.Div(two), "a cube": faint.Pow(tensor.NumberOf(3)),
		"a multiple": faint.Mul(exp(1e9)), "a product of small numbers": exp(-1.5e18).Mul(exp(-1.5e18)),
	} {
		if !n.IsFaint() || n.Frac <= 0 {
			t.Errorf("%s is %#v", name, n)
		}
	}
	for name, n := range map[string]tensor.Number{
		"a ratio": faint.Div(faint), "a large multiple": faint.Mul(large), "a root": faint.Sqrt(),
		"an overflow scaled down": large.Mul(large).Mul(faint),
	} {
		if !n.Overflows() {
			t.Errorf("%s is %#v", name, n)
		}
	}
	if got := faint.Add(two); got != two {
		t.Errorf("2 and a faint number make %v", got)
	}
}

func TestListsKeepEveryRange(t *testing.T) {
	r, w := rand.New(rand.NewPCG(8, 0)), tensor.NewWorkspace(1, 1<<20)
	var list tensor.List
	want := []tensor.Number{}
	for range 400 {
		var got []tensor.Number
		switch n := 2 + r.IntN(6); {
		case n > len(want) || r.IntN(2) == 0:
			part := []*tensor.Table{randomTable(r, n, false), tensor.Scalar(exp(-1e30))}[r.IntN(5)/4]
			list.Push(part)
			want, got = append(want, numbersOf(part)...), numbersOf(list.Table())
		case r.IntN(2) == 0:
			last := list.PopNumber()
			got = append(numbersOf(list.Table()), last)
		default:
			last := w.Pop(&list, n)
			got = append(numbersOf(list.Table()), numbersOf(last)...)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
		want = want[:list.Len()]
	}
}
