package formats

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestDecimalsAreCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		text := strconv.FormatFloat(random.NormFloat64()*math.Pow(10, float64(random.IntN(24)-12)), "fe"[random.IntN(2)], random.IntN(20), 64)
		want, err := strconv.ParseFloat(text, 64)
		must(t, err)
		if got, length := leadingDecimal(text + "e, 1"); got != want || length != len(text) || got == 0 && math.Signbit(got) {
			t.Fatalf("%s: got %v of length %d", text, got, length)
		}
	}
}
