package script

// This file reads the files that a script names.

import (
	"path/filepath"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/formats/network"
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
	files  *table.Files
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

func (l loader) Network(path string) (*network.Network, error) {
	network, err := network.Read(l.open, path)
	if err == nil {
		l.tell(network.Notices)
	}
	return network, err
}

func (l loader) POMDP(path string) (*pomdp.POMDP, error) { return pomdp.Read(l.open, path) }

func refTo(file typed.File) table.Ref { return table.Ref{Path: file.Path, Names: file.Names} }

func (l loader) Rank(file typed.File) int { return l.files.Rank(refTo(file)) }

func (l loader) Table(file typed.File, in, out diagram.Type) (table.Loaded, error) {
	return l.files.Table(refTo(file), in, out, file.OutputsFirst)
}

func (l loader) Series(file typed.File, w *diagram.Wire) ([]float64, error) {
	if w == nil {
		return l.files.Numbers(refTo(file), nil)
	}
	if w.Kind == diagram.RealWire {
		return l.files.Numbers(refTo(file), w.Axis)
	}
	return l.files.Series(refTo(file), w)
}

func (l loader) Labels(file typed.File) ([]string, error) { return l.files.Labels(refTo(file)) }

// forget drops what has been parsed, so that files are read again and take no memory meanwhile.
func (l loader) forget() { *l.files = table.Files{Open: l.open, Notice: l.notice} }
