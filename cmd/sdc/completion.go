package main

// This file completes command lines. A shell runs sdc with the line in COMP_LINE, and reads the candidates.

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"sdc/internal/manual"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (completionCommand) Help() string {
	return `Put the line for your shell in its start-up file:

	eval "$(sdc completion bash)"
	eval "$(sdc completion zsh)"
	sdc completion fish | source`
}

// Run prints the set-up. Each shell completes the names of files by itself.
func (c completionCommand) Run(*app) error {
	const bash = "complete -o default -C sdc sdc"
	_, err := fmt.Println(map[string]string{
		"bash": bash,
		"zsh":  "(( $+functions[compdef] )) || { autoload -U compinit && compinit }\nautoload -U +X bashcompinit && bashcompinit\n" + bash,
		"fish": "complete -c sdc -a '(env COMP_LINE=(commandline -cp) sdc)'",
	}[c.Shell])
	return err
}

// completions returns the words that may replace the last one of a line.
func completions(root *kong.Node, line string) []string {
	words := strings.Fields(line + "$") // the mark keeps a last word that is still empty
	typed := strings.TrimSuffix(words[len(words)-1], "$")
	command, arguments := root, 0
	var awaited *kong.Value // the flag whose value comes next
	for _, word := range words[min(1, len(words)-1) : len(words)-1] {
		child := slices.IndexFunc(command.Children, func(c *kong.Node) bool { return c.Name == word })
		switch {
		case awaited != nil:
			awaited = nil
		case strings.HasPrefix(word, "-"):
			awaited = valueOfFlag(command, word)
		case child >= 0:
			command = command.Children[child]
		case command == root:
			command, arguments = root.DefaultCmd, 1
		default:
			arguments++
		}
	}
	var offered []string
	switch {
	case awaited != nil:
		offered = choicesOf(awaited)
	case strings.HasPrefix(typed, "-"):
		for _, flag := range slices.Concat(command.AllFlags(true)...) {
			offered = append(offered, "--"+flag.Name)
		}
	case arguments < len(command.Positional):
		offered = choicesOf(command.Positional[arguments])
	default:
		offered = commandNames(command)
	}
	return slices.DeleteFunc(offered, func(word string) bool { return word == "" || !strings.HasPrefix(word, typed) })
}

// valueOfFlag returns nil unless a word is a flag that takes the next word as its value.
func valueOfFlag(command *kong.Node, word string) *kong.Value {
	for _, flag := range slices.Concat(command.AllFlags(false)...) {
		if (word == "--"+flag.Name || word == "-"+string(flag.Short)) && !flag.IsBool() {
			return flag.Value
		}
	}
	return nil
}

func choicesOf(v *kong.Value) []string {
	if v.Tag.Get("completes") == "names" {
		return slices.Collect(manual.Names)
	}
	return v.EnumSlice()
}

// lineToComplete returns the line up to the cursor if a shell is asking for completions, and otherwise "".
func lineToComplete() string {
	line := []rune(os.Getenv("COMP_LINE"))
	if cursor, err := strconv.Atoi(os.Getenv("COMP_POINT")); err == nil && cursor >= 0 && cursor < len(line) {
		line = line[:cursor]
	}
	return string(line)
}
