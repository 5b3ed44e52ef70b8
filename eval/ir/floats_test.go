package ir

import (
	"math"
	"testing"

	"sdc/eval/tensor"
)

// Where Float answers at all, it must give what Apply does.
func TestFloatAgreesWithApply(t *testing.T) {
	values := []float64{0, 1, -1, 2, 3, -3, 7, 64, 65, 0.5, -0.3, 2.5, 699, -699, 710, -750, 1 << 31, 1 << 53, 1e-140, -1e140, math.Inf(1), math.Inf(-1)}
	for fn := Neg; fn <= Position; fn++ {
		answered := 0
		for _, x := range values {
			for _, y := range values {
				if fn < Add {
					y = x
				}
				got, want := fn.Float(x, y), fn.Apply(tensor.NumberOf(x), tensor.NumberOf(y))
				if z := []float64{0}; fn.Floats(z, []float64{x}, []float64{y}) && tensor.NumberOf(z[0]) != want {
					t.Errorf("%v of the tables %v and %v is %v, want %v", fn, x, y, z[0], want.Float())
				}
				if math.IsNaN(got) {
					continue
				}
				if answered++; tensor.NumberOf(got) != want {
					t.Errorf("%v of %v and %v is %v, want %v", fn, x, y, got, want.Float())
				}
			}
		}
		if answered == 0 {
			t.Errorf("%v never answers", fn)
		}
	}
}

// Missing data are NaN, and are found by x != x.
func TestNaNIsInNoOrder(t *testing.T) {
	for _, y := range []tensor.Number{noValue, unit} {
		for _, fn := range []Fn{Equal, NotEqual, Less, LessEqual} {
			if want := truth(fn == NotEqual); fn.Apply(noValue, y) != want || fn.Apply(y, noValue) != want {
				t.Errorf("%v of NaN and %v is not %v", fn, y.Float(), want.Float())
			}
		}
		if !Min.Apply(y, noValue).IsNaN() || !Max.Apply(noValue, y).IsNaN() {
			t.Errorf("NaN is lost in the min or max with %v", y.Float())
		}
	}
}
