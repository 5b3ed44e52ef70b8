package script

// This file reads the files that a script names.

import (
	"path/filepath"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/formats"
	"sdc/internal/source"
	"sdc/lang"
	"sdc/typecheck/typed"
)

// A loader is the checker's way to files. It passes on what their readers have to say.
type loader struct {
	open   source.Opener
	notice func(string)
}

func (l loader) tell(notices []string) {
	for _, message := range notices {
		if l.notice != nil {
			l.notice(message)
		}
	}
}

func (loader) Identity(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return path
}

func (l loader) Script(path string) (*ast.File, error) {
	file, err := l.open.Text(path)
	if err != nil {
		return nil, err
	}
	return lang.Parse(file)
}

func (l loader) Network(path string) (*formats.Network, error) {
	network, err := formats.ReadNetwork(l.open, path)
	if err == nil {
		l.tell(network.Notices)
	}
	return network, err
}

func (l loader) POMDP(path string) (*formats.POMDP, error) { return formats.ReadPOMDP(l.open, path) }

func (l loader) Rank(file typed.File) int { return formats.Rank(l.open, file.Path) }

func (l loader) Table(file typed.File, in, out diagram.Type) (formats.Loaded, error) {
	loaded, err := formats.Load(l.open, file.Path, file.Array, in, out, file.OutputsFirst)
	l.tell(loaded.Notices)
	return loaded, err
}

func (l loader) Series(path, column string, w *diagram.Wire) ([]float64, error) {
	return formats.LoadSeries(l.open, path, column, w)
}
