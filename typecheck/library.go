package typecheck

// This file declares the standard library. A file of it is parsed when one of its names is first needed,
// and a def is checked when it is called.

import (
	"slices"
	"strings"

	"sdc/ast"
	"sdc/internal/source"
	"sdc/lang"
)

type library struct {
	scope  *Scope
	unread []*source.File
}

// find returns the binding of a standard name, or nil. Each def of the library starts a line, and has brackets after its name.
func (l *library) find(name string) *binding {
	if b := l.scope.own(name); b != nil {
		return b
	}
	for i, file := range l.unread {
		if strings.Contains(file.Text, "\ndef "+name+"[") || strings.Contains(file.Text, "\ndef "+name+"(") {
			l.read(i)
			return l.scope.own(name)
		}
	}
	return nil
}

// all returns the whole library.
func (l *library) all() *Scope {
	for len(l.unread) > 0 {
		l.read(0)
	}
	return l.scope
}

func (l *library) read(i int) {
	file := l.unread[i]
	l.unread = slices.Delete(l.unread, i, i+1)
	tree, err := lang.Parse(file)
	if err != nil {
		panic(err)
	}
	for _, s := range tree.Stmts {
		d := &def{Def: s.(*ast.Def), env: environment{file: file, scope: l.scope}}
		l.scope.add(&binding{name: d.Name.Name, value: d, place: file.At(d.Name.Span)})
	}
}
