// Package sdc runs .sd scripts from Go.
//
// Compile a script once. Then Run it, as often as needed, with constants, tables and data from Go, and ask each
// Session for the values of expressions. Every type here is safe for concurrent use.
//
// An error is that of a cancelled context, or holds one *Error for each fault.
package sdc

import (
	"context"

	"sdc/ast"
	"sdc/internal/script"
	"sdc/internal/source"
	"sdc/lang"
)

// A Script is a script that has been parsed and type-checked. Its runs are independent of one another.
type Script struct{ tree *ast.File }

// Compile parses and type-checks a script as it is written. Its name appears in errors,
// and the files that it uses or loads are found relative to that name.
func Compile(ctx context.Context, name, text string) (_ *Script, err error) {
	defer contain(&err)
	tree, err := lang.Parse(&source.File{Name: name, Text: text})
	if err == nil {
		_, err = script.NewSession(script.Options{}).Check(ctx, tree)
	}
	if err != nil {
		return nil, public(err)
	}
	return &Script{tree}, nil
}

// CompileFile is Compile for the script at a path.
func CompileFile(ctx context.Context, path string) (*Script, error) {
	text, err := ReadScript(path)
	if err != nil {
		return nil, err
	}
	return Compile(ctx, path, text)
}

// ReadScript returns the text of a file, read as the command reads a script.
func ReadScript(path string) (string, error) {
	file, err := source.Opener(nil).Text(path)
	if err != nil {
		return "", &Error{Message: err.Error(), cause: err}
	}
	return file.Text, nil
}

// Run runs the script's declarations and loops. Like `sdc eval`, it skips print, check, prove and simplify.
// Types may depend on the inputs, so they are checked again. Once Run returns, the inputs may be changed,
// but for the numbers of Arrays.
func (s *Script) Run(ctx context.Context, inputs Inputs) (*Session, error) {
	session, err := NewSession(inputs)
	if err != nil {
		return nil, err
	}
	if err := session.run(ctx, inputs, nil, func(inner *script.Session) (*script.Program, error) {
		return inner.Check(ctx, s.tree)
	}); err != nil {
		return nil, err
	}
	return session, nil
}
