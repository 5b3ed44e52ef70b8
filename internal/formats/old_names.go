package formats

import (
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

func refTo(path, name string) Ref {
	if name == "" {
		return Ref{Path: path}
	}
	return Ref{path, []string{name}}
}

// Load is Files.Table.
func Load(open source.Opener, path, name string, in, out diagram.Type, outputsFirst bool) (Loaded, error) {
	var notices []string
	files := Files{Open: open, Notice: func(notice string) { notices = append(notices, notice) }}
	loaded, err := files.Table(refTo(path, name), in, out, outputsFirst)
	loaded.Notices = notices
	return loaded, err
}

// LoadTable is Files.Table.
func LoadTable(open source.Opener, path string, in, out diagram.Type, outputsFirst bool) (*tensor.Table, error) {
	loaded, err := Load(open, path, "", in, out, outputsFirst)
	return loaded.Table, err
}

// LoadSeries is Files.Series.
func LoadSeries(open source.Opener, path, column string, w *diagram.Wire) ([]float64, error) {
	return (&Files{Open: open}).Series(refTo(path, column), w)
}

// LoadData is Files.Series with the positions as integers.
func LoadData(open source.Opener, path, column string, w *diagram.Wire) ([]int, error) {
	series, err := LoadSeries(open, path, column, w)
	positions := make([]int, len(series))
	for i, x := range series {
		positions[i] = int(x)
	}
	return positions, err
}

// Rank is Files.Rank.
func Rank(open source.Opener, path string) int { return (&Files{Open: open}).Rank(Ref{Path: path}) }

// NormaliseRows is ScaleRows with no slack given.
func NormaliseRows(in, out diagram.Type, data []float64) *source.Error {
	return ScaleRows(in, out, data, nil)
}
