// Package sdc runs .sd scripts from Go.
//
// Compile a script once. Then Run it, as often as needed, with constants, tables and data from Go, and ask each
// Session for the values of expressions. Every type here is safe for concurrent use.
//
// An error is that of a cancelled context, or holds one *Error for each fault.
package sdc

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"sdc/ast"
	"sdc/eval/tensor"
	"sdc/internal/script"
	"sdc/internal/source"
	"sdc/lang"
)

// A Script is a script that has been parsed and type-checked. Its runs are independent of one another.
type Script struct{ tree *ast.File }

// Compile parses and type-checks a script as it is written. Its name appears in errors,
// and the files that it uses or loads are found relative to that name.
func Compile(ctx context.Context, name, text string) (*Script, error) {
	return compile(ctx, &source.File{Name: name, Text: text})
}

// CompileFile is Compile for the script at a path.
func CompileFile(ctx context.Context, path string) (*Script, error) {
	file, err := source.Opener(nil).Text(path)
	if err != nil {
		return nil, &Error{Message: err.Error(), cause: err}
	}
	return compile(ctx, file)
}

func compile(ctx context.Context, file *source.File) (_ *Script, err error) {
	defer contain(&err)
	tree, err := lang.Parse(file)
	if err == nil {
		_, err = script.NewSession(script.Options{}).Check(ctx, tree)
	}
	if err != nil {
		return nil, public(err)
	}
	return &Script{tree}, nil
}

// Inputs replace what a script declares, by name. A name that it does not declare is an error.
type Inputs struct {
	// Numbers and Strings replace the values of consts.
	Numbers map[string]float64
	Strings map[string]string
	// Tables fill boxes, abstract ones too. Entries are flat: inputs first, the last wire fastest.
	// Each table is checked against its declaration.
	Tables map[string][]float64
	// Data replaces data, by labels. An empty label is a missing value.
	Data map[string][]string

	// Seed decides everything random.
	Seed uint64
	// Memory is the most bytes for a result or a contraction, and Work the most operations in one plan.
	// Like Threads, each has the command's default if it is 0.
	Memory  int64
	Work    float64
	Threads int
}

// Run runs the script's declarations and loops. Like `sdc eval`, it skips print, check, prove and simplify.
// Types may depend on the inputs, so they are checked again. Once Run returns, the inputs may be changed.
func (s *Script) Run(ctx context.Context, inputs Inputs) (_ *Session, err error) {
	defer contain(&err)
	options, err := inputs.options()
	if err != nil {
		return nil, public(err)
	}
	session := script.NewSession(options)
	program, err := session.Check(ctx, s.tree)
	if err == nil {
		err = session.Run(ctx, program, nil)
	}
	if err != nil {
		return nil, public(err)
	}
	idle := make(chan *script.Session, 1)
	idle <- session
	return &Session{idle}, nil
}

func (in Inputs) options() (script.Options, error) {
	o := script.Options{
		Set: map[string]string{}, Data: in.Data, Tables: map[string]*tensor.Table{},
		Seed: in.Seed, Memory: in.Memory, Work: in.Work, Threads: in.Threads, Quiet: true,
	}
	if in.Memory < 0 || in.Threads < 0 || in.Work < 0 || math.IsNaN(in.Work) {
		return o, errors.New("the limits of memory, work and threads cannot be negative")
	}
	for name, x := range in.Numbers {
		o.Set[name] = strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(x, 'g', -1, 64)), "+")
	}
	maps.Copy(o.Set, in.Strings)
	for name, entries := range in.Tables {
		if i := slices.IndexFunc(entries, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); i >= 0 {
			return o, fmt.Errorf("the table of %s has %v at index %d", name, entries[i], i)
		}
		o.Tables[name] = tensor.New([]int{len(entries)}, slices.Clone(entries))
	}
	return o, nil
}

// An Error is a fault in a script, an expression or the inputs.
type Error struct {
	// File is "" if the fault has no place. Line and Column count from 1.
	File         string
	Line, Column int
	// Hint may be "".
	Message, Hint string

	cause error
}

func (e *Error) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Unwrap returns the system's error if the script's own file could not be read.
func (e *Error) Unwrap() error { return e.cause }

// contain turns a panic, which is a fault of this package, into an error.
func contain(err *error) {
	if r := recover(); r != nil {
		*err = &Error{Message: fmt.Sprintf("internal error: %v", r), Hint: "please report this, with the script:\n" + string(debug.Stack())}
	}
}

func public(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	var all []error
	for _, e := range source.List(err, source.Place{}) {
		fault := &Error{Message: e.Message, Hint: e.Hint}
		if e.File != nil {
			fault.File = e.File.Name
			fault.Line, fault.Column = e.File.Position(e.Start)
		}
		all = append(all, fault)
	}
	return errors.Join(all...)
}
