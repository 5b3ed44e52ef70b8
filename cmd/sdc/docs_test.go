package main

// These tests run what the README and docs/ show. On a page, the blocks marked sd run in sequence as one
// script; one marked "sd fails" must fail after them, and one marked "sd anew" starts another script.
// A block marked output has what the block before it prints, and one marked console has commands and their
// output. In either, a line ... stands for any lines.

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```([a-z ]*)\n(.*?)^```$")
	link        = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^):]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	tally       = regexp.MustCompile(`(?m)^\d+ claims?: .*\n`)
)

func forEachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	t.Helper()
	pages, _ := filepath.Glob(filepath.Join(checkout(t), "docs", "*.md"))
	for _, path := range append(pages, filepath.Join(checkout(t), "README.md"), filepath.Join(checkout(t), "CHANGELOG.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, path, string(text))
		})
	}
}

// shell runs a command in a folder that has a copy of the examples.
func shell(t *testing.T, dir, command, input string) (string, error) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the commands in the docs are for a POSIX shell")
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Stdin, cmd.Env = dir, strings.NewReader(input), append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func withExamples(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(checkout(t), "examples"))); err != nil {
		t.Fatal(err)
	}
	return dir
}

// shows reports whether a page's text of some output fits the output itself.
func shows(shown, output string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(shown), `\.\.\.`+"\n", `(?s:.*)`)
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(output)
}

// printedBy returns what a block adds to the output of the script before it.
func printedBy(t *testing.T, dir, before, block string) string {
	t.Helper()
	printed := func(script string) string {
		output, _ := shell(t, dir, "sdc -", script)
		return strings.Trim(tally.ReplaceAllString(output, ""), "\n")
	}
	return strings.TrimLeft(strings.TrimPrefix(printed(before+block), printed(before)), "\n") + "\n"
}

func TestScriptsInDocs(t *testing.T) {
	// These pages say that their blocks are an example's whole text.
	examples := map[string]string{"tour.md": "tour.sd", "README.md": "rain.sd"}
	forEachPage(t, func(t *testing.T, path, text string) {
		dir := withExamples(t)
		var script, before, last string
		mustRun := func() {
			if output, err := shell(t, dir, "sdc -", script); err != nil {
				t.Errorf("%v:\n%s", err, output)
			}
		}
		for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
			switch kind, body := block[1], block[2]; kind {
			case "sd":
				before, last = script, body
				script += body + "\n"
			case "sd anew":
				mustRun()
				before, last, script = "", body, body+"\n"
			case "sd fails":
				before, last = script, body
				if output, err := shell(t, dir, "sdc -", script+body); err == nil {
					t.Errorf("this should fail:\n%s\nbut it printed:\n%s", body, output)
				}
			case "output":
				if got := printedBy(t, dir, before, last); !shows(body, got) {
					t.Errorf("%s\ngot:\n%s\nwant:\n%s", last, got, body)
				}
			}
		}
		mustRun()
		if name, ok := examples[filepath.Base(path)]; ok {
			if example, _ := os.ReadFile(filepath.Join(dir, "examples", name)); string(example)+"\n" != script {
				t.Errorf("examples/%s should be the page's blocks, with a blank line between them:\n%s", name, script)
			}
		}
	})
}

func TestCommandsInDocs(t *testing.T) {
	forEachPage(t, func(t *testing.T, _, text string) {
		dir := withExamples(t)
		for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
			if block[1] != "console" {
				continue
			}
			for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(block[2], -1)[1:] {
				command, want, _ := strings.Cut(step, "\n")
				if got, _ := shell(t, dir, command, ""); !shows(want, got) {
					t.Errorf("$ %s\ngot:\n%s\nwant:\n%s", command, got, want)
				}
			}
		}
	})
}

func TestLinksInDocs(t *testing.T) {
	forEachPage(t, func(t *testing.T, path, text string) {
		prose := regexp.MustCompile("`[^`\n]*`").ReplaceAllString(fencedBlock.ReplaceAllString(text, ""), "")
		for _, target := range link.FindAllStringSubmatch(prose, -1) {
			file, anchor := filepath.Join(filepath.Dir(path), cmp.Or(target[1], filepath.Base(path))), target[2]
			if _, err := os.Stat(file); err != nil {
				t.Errorf("broken link: %v", err)
			} else if anchor != "" && filepath.Ext(file) == ".md" && !slices.Contains(anchors(file), anchor) {
				t.Errorf("broken link: %s has no heading #%s", file, anchor)
			}
		}
	})
}

// anchors returns the names by which links reach the headings of a page.
func anchors(path string) []string {
	text, _ := os.ReadFile(path)
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	var names []string
	for _, h := range heading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(string(text), ""), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return names
}

// TestScriptsAreFormatted covers every script in the checkout but one, which has a syntax error on purpose.
func TestScriptsAreFormatted(t *testing.T) {
	output, err := shell(t, checkout(t), `find . -name '*.sd' ! -name trailing_semicolon.sd ! -path './dist/*' -exec sdc fmt -l {} +`, "")
	if err != nil || output != "" {
		t.Errorf("these need sdc fmt -w (%v):\n%s", err, output)
	}
}

func TestExamplesInHelp(t *testing.T) {
	t.Parallel()
	dir, example := withExamples(t), regexp.MustCompile(`(?m)^ +(.*sdc .*examples/.*)$`)
	for _, command := range []string{"", "run", "eval", "convert", "draw", "plot", "report", "export", "fmt", "repl"} {
		help, _ := shell(t, dir, "COLUMNS=200 sdc "+command+" --help", "")
		examples := example.FindAllStringSubmatch(help, -1)
		if examples == nil {
			t.Errorf("no example in:\n%s", help)
		}
		for _, line := range examples {
			if output, err := shell(t, dir, line[1], ""); err != nil {
				t.Errorf("%s: %v\n%s", line[1], err, output)
			}
		}
	}
}
