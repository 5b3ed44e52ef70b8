// Command sdc type-checks, proves, evaluates and draws string diagrams.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"sdc/internal/lsp"
	"sdc/internal/memory"
	"sdc/internal/source"
)

// The exit statuses.
const (
	allHold     = 0
	someFail    = 1
	anError     = 2
	interrupted = 130
)

type commands struct {
	flags

	Run        runCommand        `cmd:"" default:"withargs" help:"Run a script. The word run may be left out."`
	Vet        vetCommand        `cmd:"" help:"Parse and type-check scripts, without running them."`
	Eval       evalCommand       `cmd:"" help:"Print or save the value of an expression, after a script's declarations."`
	Infer      inferCommand      `cmd:"" help:"Print the marginals of a network."`
	Decide     decideCommand     `cmd:"" help:"Print the best policies of an influence diagram, and their expected utility."`
	Convert    convertCommand    `cmd:"" help:"Write a network in another format, or as a script."`
	Draw       drawCommand       `cmd:"" help:"Draw a diagram, a model or an equation, in the terminal or as a file."`
	Plot       plotCommand       `cmd:"" help:"Plot a value as bars, lines or a heat map, in the terminal or as a file."`
	Report     reportCommand     `cmd:"" help:"Write a script as a web page, each statement with its picture and its result."`
	Export     exportCommand     `cmd:"" help:"Write the planned contraction of an expression, for NumPy, JAX or Dask."`
	Fmt        fmtCommand        `cmd:"" help:"Format scripts."`
	Repl       replCommand       `cmd:"" help:"Type statements and expressions at a prompt. On a terminal, sdc alone does this."`
	Serve      serveCommand      `cmd:"" help:"Serve a playground to a browser on this machine."`
	Doc        docCommand        `cmd:"" help:"Describe a built-in or standard name."`
	LSP        lspCommand        `cmd:"" name:"lsp" help:"Serve an editor, on standard input and output."`
	Pipe       pipeCommand       `cmd:"" hidden:"" help:"Serve the Python package, on standard input and output."`
	Completion completionCommand `cmd:"" help:"Print what makes a shell complete these commands."`
	Version    versionCommand    `cmd:"" help:"Print the version."`
}

const description = `A language for string diagrams: it type-checks, proves, evaluates, fits and draws them.

Examples:

	sdc examples/weather.sd
	sdc eval examples/weather.sd 'prior ; looks'
	sdc draw examples/weather.sd posterior -o posterior.svg
	sdc infer asia.bif -e xray=yes --do smoke=no

Exit status: 0; 1 if a claim is not shown to hold; 2 for any error; 130 after Ctrl-C.`

func main() {
	// These read several files and start two threads, which can be done while the command line is parsed.
	go memory.OfProcess()
	go startSignalThreads()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	var cli commands
	parser := kong.Must(&cli, kong.Name("sdc"), kong.Description(description), kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if line := lineToComplete(); line != "" {
		for _, word := range completions(parser.Model.Node, line) {
			fmt.Println(word)
		}
		return allHold
	}
	switch {
	case len(args) == 0 && atTerminal():
		args = []string{"repl"}
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = slices.Concat(args[1:], []string{"--help"})
	}
	command, err := parser.Parse(shieldExpression(args))
	cli.JSON = cli.JSON || err != nil && slices.Contains(args, "--json")
	paceCollector(cli.flags)
	a := newApp(cli.flags)
	if hint := misspeltCommand(parser.Model.Node, args[0]); hint != "" {
		a.printer.Error(source.Place{}.Errorf("there is no command or script %s", args[0]).WithHint(hint))
		return anError
	}
	if err != nil {
		a.printer.Error(source.Place{}.Errorf("%v", err).WithHint("sdc --help lists the commands and flags"))
		return anError
	}
	err = guard(func() error { return command.Run(a) })
	return a.finish(err)
}

// misspeltCommand returns a hint if a word is nearly a command, and is neither one nor a file. Otherwise it returns "".
func misspeltCommand(root *kong.Node, word string) string {
	if strings.ContainsAny(word, "-./") || slices.ContainsFunc(root.Children, func(c *kong.Node) bool { return c.Name == word }) {
		return ""
	}
	if _, err := os.Stat(word); err == nil {
		return ""
	}
	return source.Suggest(word, slices.Values(commandNames(root)))
}

func commandNames(parent *kong.Node) (names []string) {
	for _, child := range parent.Children {
		if !child.Hidden {
			names = append(names, child.Name)
		}
	}
	return names
}

// shieldExpression puts a space before an expression that starts with a minus sign, so that it is no flag.
func shieldExpression(args []string) []string {
	const place = 2 // after the command and its file
	if len(args) <= place || !slices.Contains([]string{"eval", "draw", "plot", "export"}, args[0]) {
		return args
	}
	file, arg := args[1], args[place]
	isFlag := strings.HasPrefix(arg, "--") || slices.Contains([]string{"-h", "-l", "-o"}, arg)
	if file != "-" && strings.HasPrefix(file, "-") || isFlag || !strings.HasPrefix(arg, "-") {
		return args
	}
	return slices.Concat(args[:place], []string{" " + arg}, args[place+1:])
}

// guard turns a fault in sdc itself into an error. SDC_DEBUG=1 lets it crash instead, with its stack.
func guard(work func() error) (err error) {
	defer func() {
		if os.Getenv("SDC_DEBUG") == "" && recover() != nil {
			err = source.Place{}.Errorf("internal error: this is a fault in sdc, not in your input").
				WithHint("run it again with SDC_DEBUG=1 for the details to report")
		}
	}()
	return work()
}

// errReported ends a command that has reported its errors.
var errReported = errors.New("reported")

// finish reports how a command has ended, and returns the exit status.
func (a *app) finish(err error) int {
	if err == nil {
		err = a.printer.Err()
	}
	status := allHold
	switch {
	case errors.Is(err, context.Canceled):
		a.printer.Error(errors.New("interrupted"))
		status = stoppedStatus()
	case errors.Is(err, lsp.ErrNoShutdown):
		a.printer.Error(err)
		status = someFail // as the protocol asks
	case errors.Is(err, errReported):
		status = anError
	case err != nil:
		a.printer.Error(err)
		status = anError
	case a.printer.Failed():
		status = someFail
	}
	if a.Stats {
		a.printer.Stats(a.elapsed())
	}
	return status
}

type versionCommand struct{}

// version is set when a release is built.
var version string

func (versionCommand) Run(*app) error {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	_, err := fmt.Println("sdc", version)
	return err
}
