package tensor_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"sdc/eval/tensor"
)

func exact(n tensor.Number) *big.Float {
	x := big.NewFloat(n.Frac).SetPrec(53)
	return x.SetMantExp(x, int(n.Exp))
}

func randomNumber(r *rand.Rand) tensor.Number {
	n := tensor.NumberOf(r.NormFloat64())
	n.Exp += []int64{0, 40, 1030, 5000}[r.IntN(4)] * int64(r.IntN(3)-1)
	return n
}

func TestArithmeticRoundsAsFloatsDo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		a, b := randomNumber(r), randomNumber(r)
		for name, pair := range map[string][2]*big.Float{
			"+": {exact(a.Add(b)), new(big.Float).Add(exact(a), exact(b))},
			"-": {exact(a.Sub(b)), new(big.Float).Sub(exact(a), exact(b))},
			"*": {exact(a.Mul(b)), new(big.Float).Mul(exact(a), exact(b))},
			"/": {exact(a.Div(b)), new(big.Float).Quo(exact(a), exact(b))},
		} {
			if pair[0].Cmp(pair[1]) != 0 {
				t.Fatalf("%v %s %v is %v, want %v", a, name, b, pair[0], pair[1])
			}
		}
		if got, want := a.Cmp(b), exact(a).Cmp(exact(b)); got != want {
			t.Fatalf("%v against %v is %d, want %d", a, b, got, want)
		}
	}
}

func TestNumbersReadBackExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for i := range 1000 {
		n := randomNumber(r)
		if i%10 == 0 {
			n.Exp = r.Int64N(2*tensor.GreatestExp) - tensor.GreatestExp
		}
		if back, err := tensor.ParseNumber(n.String()); back != n || err != nil {
			t.Fatalf("%#v is written %s and read as %#v, %v", n, n, back, err)
		}
	}
}

func TestNumbersAreWrittenWithTheirTrueExponents(t *testing.T) {
	for _, c := range []struct {
		text   string
		digits int
		want   string
	}{
		{"1.2e-4000", -1, "1.2e-4000"},
		{"-1.23456E+999", 3, "-1.23e+999"},
		{"9.9999e-400", 2, "1e-399"},
		{"1e-310", -1, "1e-310"},
		{"0.25", -1, "0.25"},
		{"0", 4, "0"},
		{"inf", 4, "inf"},
		{"-inf", -1, "-inf"},
	} {
		n, err := tensor.ParseNumber(c.text)
		if got := string(n.Append(nil, c.digits)); got != c.want || err != nil {
			t.Errorf("%s to %d digits is %s, %v; want %s", c.text, c.digits, got, err, c.want)
		}
	}
	for _, text := range []string{"1p5", "", "x", "1e", "nan", "1e99999999999999999999"} {
		if n, err := tensor.ParseNumber(text); err == nil {
			t.Errorf("%q was read as %v", text, n)
		}
	}
}

func TestZeroTimesInfinityIsZero(t *testing.T) {
	if got := tensor.NumberOf(math.Inf(1)).Mul(tensor.Number{}); !got.IsZero() {
		t.Errorf("got %v", got)
	}
}
