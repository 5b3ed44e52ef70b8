package script

// This file reads the files that a script names.

import (
	"path/filepath"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/formats"
	"sdc/internal/formats/pomdp"
	"sdc/internal/formats/table"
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

func (l loader) POMDP(path string) (*formats.POMDP, error) { return pomdp.Read(l.open, path) }

func (l loader) Rank(file typed.File) int { return l.files().Rank(refTo(file.Path, file.Array)) }

func (l loader) Table(file typed.File, in, out diagram.Type) (formats.Loaded, error) {
	return l.files().Table(refTo(file.Path, file.Array), in, out, file.OutputsFirst)
}

func (l loader) Series(path, column string, w *diagram.Wire) ([]float64, error) {
	return l.files().Series(refTo(path, column), w)
}

func (l loader) files() *table.Files { return &table.Files{Open: l.open, Notice: l.notice} }

func refTo(path, name string) table.Ref {
	if name == "" {
		return table.Ref{Path: path}
	}
	return table.Ref{Path: path, Names: []string{name}}
}
