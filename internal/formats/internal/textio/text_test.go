package textio

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"sdc/internal/formats/internal/filetest"
)

func TestDecimalsAreCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		text := strconv.FormatFloat(random.NormFloat64()*math.Pow(10, float64(random.IntN(24)-12)), "fe"[random.IntN(2)], random.IntN(20), 64)
		want, err := strconv.ParseFloat(text, 64)
		filetest.Must(t, err)
		if got, length := LeadingDecimal(text + "e, 1"); got != want || length != len(text) || got == 0 && math.Signbit(got) {
			t.Fatalf("%s: got %v of length %d", text, got, length)
		}
	}
}
