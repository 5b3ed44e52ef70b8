package table

import (
	"slices"
	"strings"
	"testing"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/internal/filetest"
)

func savedPoint(t *testing.T, path string, on diagram.Type, positions ...int) string {
	t.Helper()
	var saved strings.Builder
	filetest.Must(t, SavePoint(&saved, path, on, positions))
	return saved.String()
}

func TestSavedPointsReadBack(t *testing.T) {
	for _, on := range []diagram.Type{wires(weather, weather), wires(weather, two), wires(two, two)} {
		for _, path := range []string{"a.csv", "a.tsv", "a.npy"} {
			got, err := loaded(path, savedPoint(t, path, on, 1, 0), nil, on, false)
			filetest.Must(t, err)
			filetest.Same(t, path+" on "+on.String(), []float64{0, 0, 1, 0}, got)
		}
	}
	filetest.Fails(t, "a missing value", SavePoint(new(strings.Builder), "a.npy", wires(two), []int{-1}), "saved as .csv")
}

func TestSavedLogsReadBack(t *testing.T) {
	w, positions := labelled("Awkward", awkwardLabels...), []int{-1}
	for i := range w.Size {
		positions = append(positions, i, -1)
	}
	saved := savedPoint(t, "a.csv", slices.Repeat(wires(w), len(positions)), positions...)
	for _, column := range []string{"", w.Name} {
		got, err := loadLog(filetest.Holding(saved), "a.csv", column, w)
		filetest.Must(t, err)
		filetest.Same(t, saved, positions, got)
	}
}

func TestSaveStates(t *testing.T) {
	states := []State{{"=a", weather, tensor.New([]int{2}, []float64{0.25, 0.75})}, {"s[1,2]", weather, tensor.New([]int{2}, []float64{1, 0})}}
	var text strings.Builder
	filetest.Must(t, SaveStates(&text, "a.csv", "probability", len(states), func(i int) State { return states[i] }))
	filetest.Same(t, "CSV", "variable,value,probability\n'=a,rain,0.25\n'=a,sun,0.75\n\"s[1,2]\",rain,1\n\"s[1,2]\",sun,0\n", text.String())
}
