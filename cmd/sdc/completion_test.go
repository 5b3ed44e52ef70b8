package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestCompletions(t *testing.T) {
	root := kong.Must(&commands{}).Model.Node
	for line, want := range map[string]string{
		"sdc p":                    "plot",
		"sdc --seed 1 --json dr":   "draw",
		"sdc a.sd --w":             "--work --watch",
		"sdc plot a.sd x --kind ":  "auto bars lines heat",
		"sdc plot a.sd x -o ":      "",
		"sdc completion ":          "bash zsh fish",
		"sdc doc jeffr":            "jeffrey",
		"sdc doc jeffrey jeffr":    "",
		"sdc eval weather.sd --ir": "",
	} {
		if got := strings.Join(completions(root, line), " "); got != want {
			t.Errorf("%q is completed by %q, want %q", line, got, want)
		}
	}
}
