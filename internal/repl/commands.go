package repl

// This file has the commands, which start with a colon.

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sdc/ast"
	"sdc/internal/assist"
	"sdc/internal/draw"
	"sdc/internal/manual"
	"sdc/internal/source"
	"sdc/lang"
	"sdc/typecheck"
)

type command struct {
	name, argument, help string
	run                  func(r *REPL, ctx context.Context, argument string) error
}

// The arguments of commands. One in square brackets may be left out.
const (
	anExpression = "EXPR"
	aFile        = "FILE"
	aName        = "[NAME]"
)

func commands() []command {
	return []command{
		{"type", anExpression, "show the type of an expression", (*REPL).showType},
		{"draw", anExpression, "draw a diagram, or the sides of a == b", (*REPL).draw},
		{"doc", aName, "describe a name, or list the standard ones", (*REPL).doc},
		{"load", aFile, "run a script, and keep what it declares", (*REPL).load},
		{"reset", "", "forget all that has been declared", (*REPL).reset},
		{"help", "", "show this", (*REPL).help},
		{"quit", "", "leave, as Ctrl-D does", func(*REPL, context.Context, string) error { return errQuit }},
	}
}

func cutCommand(entry string) (name, argument string, ok bool) {
	name, ok = strings.CutPrefix(strings.TrimLeft(entry, " \t\ufeff"), ":")
	if end := strings.IndexFunc(name, unicode.IsSpace); ok && end >= 0 {
		name, argument = name[:end], strings.TrimSpace(name[end:])
	}
	return name, argument, ok
}

// commandNamed returns the first command that starts with name.
func commandNamed(name string) (command, error) {
	for _, c := range commands() {
		if name != "" && strings.HasPrefix(c.name, name) {
			return c, nil
		}
	}
	return command{}, source.Place{}.Errorf("unknown command :%s", name).WithHint(":help lists the commands")
}

func (r *REPL) command(ctx context.Context, name, argument string) error {
	c, err := commandNamed(name)
	switch {
	case err != nil:
		return err
	case argument == "" && (c.argument == anExpression || c.argument == aFile), argument != "" && c.argument == "":
		return fmt.Errorf("write %s", strings.TrimSpace(":"+c.name+" "+c.argument))
	}
	return c.run(r, ctx, argument)
}

func (r *REPL) say(text string) error {
	_, err := io.WriteString(r.Out, text)
	return err
}

// describe checks an expression, without running it.
func (r *REPL) describe(ctx context.Context, text string) (assist.Description, error) {
	file := r.file(text)
	e, err := lang.ParseExpr(file)
	if err != nil {
		return assist.Description{}, err
	}
	var facts []typecheck.Fact
	whole := file.At(e.Range())
	r.observe = func(f typecheck.Fact) {
		if selection, ok := e.(*ast.Select); f.Place == whole || ok && f.Place == file.At(selection.Name.Span) {
			facts = append(facts, f)
		}
	}
	_, err = r.current().LoadEntry(ctx, file)
	r.observe = nil
	// A type, a def or a rule cannot be printed, but it can be described.
	if i := slices.IndexFunc(facts, func(f typecheck.Fact) bool { return f.Kind() != typecheck.Diagram }); i >= 0 {
		return assist.Describe(facts[i]), ctx.Err()
	}
	return assist.Describe(facts...), err
}

func (r *REPL) showType(ctx context.Context, text string) error {
	d, err := r.describe(ctx, text)
	if err != nil {
		return err
	}
	return r.say(d.Heading + "\n")
}

func (r *REPL) doc(ctx context.Context, name string) error {
	if name == "" {
		return r.say(manual.Index())
	}
	d, err := r.describe(ctx, name)
	if err != nil {
		return err
	}
	return r.say(manual.Text(d.Heading, d.Doc))
}

func (r *REPL) draw(ctx context.Context, text string) error {
	sides, relations, err := r.current().Comparison(ctx, r.file(text), false)
	if err != nil {
		return err
	}
	picture, err := draw.Text(draw.Options{Relations: relations}, sides...)
	if err != nil {
		return err
	}
	return r.say(picture)
}

func (r *REPL) load(ctx context.Context, path string) error {
	if unquoted, err := strconv.Unquote(path); err == nil {
		path = unquoted
	}
	file, err := source.Opener(nil).Text(path)
	if err != nil {
		return err
	}
	program, err := r.current().Load(ctx, file)
	if err != nil {
		return err
	}
	return r.current().Run(ctx, program, r.Printer.Result)
}

func (r *REPL) reset(context.Context, string) error {
	r.session, r.read, r.Options.Set = nil, nil, nil
	return nil
}

func (r *REPL) help(context.Context, string) error {
	text := "Type statements, or an expression to print it. An entry goes on while a bracket is open or an operator ends its line.\n" +
		"Tab completes. Ctrl-C stops a run, or drops what you are typing.\n"
	for _, c := range commands() {
		text += fmt.Sprintf("  :%-12s %s\n", c.name+" "+c.argument, c.help)
	}
	return r.say(text)
}
