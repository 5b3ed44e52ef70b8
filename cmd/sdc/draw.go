package main

// This file has the command draw.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"sdc/diagram"
	"sdc/internal/draw"
	"sdc/internal/draw/figure"
	"sdc/internal/formats/network"
	"sdc/internal/script"
	"sdc/internal/source"
)

type drawCommand struct {
	File         string                `arg:"" help:"The script, or a network file to draw as its DAG; - is standard input."`
	Expr         string                `arg:"" optional:"" help:"A diagram, a model, or a comparison such as a == b or a <= b."`
	Output       string                `short:"o" placeholder:"FILE" help:"Write .svg, .png, .pdf, .tikz or .tex, in place of drawing in the terminal."`
	LeftToRight  bool                  `short:"l" help:"Draw from left to right, not from bottom to top."`
	Depth        int                   `placeholder:"N" help:"Open N levels of named diagrams, calls and queries (default 0)."`
	Open         []string              `placeholder:"NAME" help:"Open this name, or the queries on this model."`
	Unroll       bool                  `help:"Draw every step of a long loop, in place of a plate."`
	DAG          bool                  `name:"dag" help:"Draw the open DAG: inputs are square, and outputs have two rings."`
	Label        map[string]string     `placeholder:"NAME=TEXT" mapsep:"none" help:"Label a box or a wire with this text, or with TeX between dollar signs."`
	Shape        map[string]draw.Shape `placeholder:"NAME=SHAPE" help:"Draw a box as a box, dot, triangle or diamond."`
	NoWireLabels bool                  `help:"Leave out the names of wires."`
}

func (drawCommand) Help() string {
	return `Examples:

	sdc draw examples/weather.sd posterior --depth 1
	sdc draw examples/weather.sd 'pearl(M, g) == jeffrey(M, g)' -o updates.pdf
	sdc draw examples/weather.sd 'prior ; looks' --label 'prior=$\omega$' --shape prior=triangle -o state.tikz
	sdc draw examples/asia.sd clinic --dag -o asia.svg`
}

// Validate is called by the parser of the command line.
func (c drawCommand) Validate() error {
	if c.Depth < 0 {
		return errors.New("--depth cannot be negative")
	}
	_, err := c.options()
	return cmp.Or(err, checkPicturePath(c.Output))
}

func (c drawCommand) options() (draw.Options, error) {
	options := draw.Options{
		LeftToRight: c.LeftToRight, Depth: c.Depth, Open: c.Open, DAG: c.DAG,
		Labels: map[string]figure.Label{}, Shapes: c.Shape, NoWireLabels: c.NoWireLabels,
	}
	for name, text := range c.Label {
		label, err := figure.Parse(text)
		if err != nil {
			return options, fmt.Errorf("cannot read the label %s: %w", text, err)
		}
		options.Labels[name] = label
	}
	for _, shape := range c.Shape {
		if !slices.Contains(draw.Shapes, shape) {
			return options, fmt.Errorf("%s is no shape: choose box, dot, triangle or diamond", shape)
		}
	}
	return options, nil
}

func (c drawCommand) Run(a *app) error {
	options, _ := c.options() // Validate has seen its error
	if network.IsFile(c.File) {
		return a.work(func(ctx context.Context) error { return c.drawNetwork(ctx, a, options) })
	}
	if c.Expr == "" {
		return source.Place{}.Errorf("nothing is given to draw").WithHint("put an expression after the script, or give a network file")
	}
	return a.after(c.File, func(ctx context.Context, session *script.Session) error {
		sides, relations, err := session.Comparison(ctx, expression(c.Expr), c.Unroll || c.DAG)
		if err != nil {
			return err
		}
		options.Relations = relations
		return c.draw(ctx, a, options, sides...)
	})
}

// drawNetwork draws the DAG of a network file. A decision is a square, and a utility a diamond.
func (c drawCommand) drawNetwork(ctx context.Context, a *app, options draw.Options) error {
	if c.Expr != "" {
		return source.Place{}.Errorf("a network file is drawn whole, with no expression").WithHint("to draw a part, use the file in a script")
	}
	n, err := a.readNetwork(c.File)
	if err != nil {
		return err
	}
	options.DAG, options.Shapes = true, map[string]draw.Shape{}
	for _, d := range n.Decisions {
		options.Shapes[n.Variables[d.Variable].Name] = draw.Box
	}
	for _, u := range n.Utilities {
		options.Shapes[u.Name] = draw.Diamond
	}
	maps.Copy(options.Shapes, c.Shape)
	return c.draw(ctx, a, options, n.DAG())
}

func (c drawCommand) draw(ctx context.Context, a *app, options draw.Options, sides ...*diagram.Diagram) error {
	if err := options.Check(sides...); err != nil {
		return err
	}
	if c.Output == "" {
		text, err := draw.Text(options, sides...)
		if err != nil {
			return withDrawingHint(err)
		}
		if err := checkWidth(text); err != nil {
			return err
		}
		a.showPicture(text)
		return nil
	}
	f, err := draw.Figure(options, sides...)
	if err != nil {
		return withDrawingHint(err)
	}
	const longestReadable = 10_000 // points, which is 3.5 m
	if err = a.savePicture(ctx, c.Output, f); err == nil && max(f.Width, f.Height) > longestReadable {
		a.printer.Notice(fmt.Sprintf("this picture is %.0f by %.0f points; %s", f.Width, f.Height, howToShrink))
	}
	return err
}

const howToShrink = "draw a part of it, lower --depth, or make a const smaller with --set"

func withDrawingHint(err error) error {
	if !errors.Is(err, draw.ErrTooLarge) {
		return err
	}
	return source.Place{}.Errorf("%v", err).WithHint(howToShrink + "; an .svg file holds the most")
}

// terminalWidth returns 0 if standard output is no terminal.
func terminalWidth() int {
	width, _, _ := term.GetSize(int(os.Stdout.Fd()))
	return max(width, 0)
}

// checkWidth refuses a picture that the terminal would break into pieces.
func checkWidth(picture string) error {
	widest, room := 0, terminalWidth()
	for line := range strings.Lines(picture) {
		widest = max(widest, figure.Columns(line))
	}
	if room == 0 || widest <= room {
		return nil
	}
	return source.Place{}.Errorf("this picture is %d columns wide, and the terminal has %d", widest, room).
		WithHint("write it to a file with -o, try it with or without --left-to-right, or pipe it to less -S")
}

// checkPicturePath refuses a name of no known format, before the script runs.
func checkPicturePath(path string) error {
	if path == "" {
		return nil
	}
	_, err := figure.FormatOf(path)
	return err
}

func (a *app) savePicture(ctx context.Context, path string, f *figure.Figure) error {
	format, err := figure.FormatOf(path)
	if err != nil {
		return err
	}
	return a.save(ctx, path, func(w io.Writer) error { return format(w, f) })
}

// showPicture prints a picture as a string, so that --json gets one object.
func (a *app) showPicture(text string) { a.printer.Item(script.Text(strings.TrimSuffix(text, "\n"))) }
