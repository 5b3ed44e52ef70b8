package table

import (
	"slices"
	"strings"
	"testing"

	"sdc/diagram"
	"sdc/internal/formats/dense"
)

func TestOnlyRoundingIsScaled(t *testing.T) {
	for row, scaled := range map[string]bool{
		"0.998,0,0": false, "0.999999999,0,0": false, "0.9999999,0,0": false, "0.500,0.498,0": false, "0.9990,0.0005,0": false,
		"0.3,0.3,0.3": false, "0.333,0.333,0.333": true, "0.1667,0.333,0.5": true, "0.999,0.000,0.000": true,
		"0.97,0.028,0": true, "0.998,0.0,0.0": false,
		"33.3%,33.3%,33.3%": true, "0.33333334,0.33333334,0.33333334": true,
		"3.333333432674407959e-01,3.333333432674407959e-01,3.333333432674407959e-01": true,
	} {
		out := diagram.Type{three}
		loaded, err := filesOf(row).Table(ref("a.csv"), nil, out, false)
		if err != nil {
			t.Fatal(err)
		}
		data, _ := loaded.Table.Floats()
		if err := dense.ScaleRows(nil, out, slices.Clone(data), loaded.Slack); (err == nil) != scaled {
			t.Errorf("%s: got %v", row, err)
		}
	}
	err := dense.ScaleRows(diagram.Type{grass}, diagram.Type{grass}, []float64{0.998, 0, 0, 1}, nil)
	if err == nil || !strings.Contains(err.Message, "the row wet sums to 0.998") {
		t.Errorf("got %v", err)
	}
}
