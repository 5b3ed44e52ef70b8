package serve

// This file runs one script in a child process: the server's side, and then the child's.

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/dustin/go-humanize"

	"sdc/internal/report"
	"sdc/internal/script"
	"sdc/internal/source"
)

const (
	mostRuns      = 2
	largestScript = 16 << 20
	// grace is how long a run that is out of time has for the report of what it did.
	grace = time.Second
)

// The exit statuses of a child that has stopped itself.
const (
	outOfMemory = 3
	outOfTime   = 4
)

// A draft is the text in the editor, and the path that it came from.
type draft struct {
	Path, Text string
	Example    bool
}

type job struct {
	Settings
	Draft draft
}

// An outcome is what the page shows: the HTML of the report, and marks in the editor.
type outcome struct {
	Report   string
	Problems []problem
}

// A problem is an error, or a claim that was not shown to hold. Its Line is 0 if it has none in the draft.
// From and To count UTF-16 code units along that line.
type problem struct {
	Line, From, To int
	Message        string
}

func (s *server) run(w http.ResponseWriter, r *http.Request) {
	j := job{Settings: s.Settings}
	// All of the body is read, for only then does the server notice that the page has given up.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestScript))
	if err != nil || json.Unmarshal(body, &j.Draft) != nil {
		http.Error(w, "the playground takes a script of up to 16 MB", http.StatusBadRequest)
		return
	}
	select {
	case s.turns <- struct{}{}:
	case <-r.Context().Done():
		return
	}
	output, err := s.inChild(r.Context(), j)
	<-s.turns
	if err != nil {
		reply(w, outcome{Problems: []problem{{Message: err.Error()}}})
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(output)
}

func (s *server) inChild(ctx context.Context, j job) ([]byte, error) {
	input, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	child := exec.CommandContext(ctx, s.worker[0], s.worker[1:]...)
	child.Stdin = bytes.NewReader(input)
	output, err := child.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case !exited:
		return output, err
	case exit.ExitCode() == outOfTime:
		return nil, j.timeError()
	case exit.ExitCode() == outOfMemory:
		return nil, fmt.Errorf("the script was stopped at its memory limit of %s; --memory raises it", humanize.Bytes(uint64(j.Memory)))
	}
	return nil, fmt.Errorf("the run ended without a result: %w", err)
}

func (s Settings) timeError() error {
	return fmt.Errorf("the script was stopped at its time limit of %v; --timeout raises it", s.Time)
}

// Work is the child's side of one run. It ends the process if that passes a limit.
func Work(in io.Reader, out io.Writer) error {
	var j job
	if err := json.NewDecoder(in).Decode(&j); err != nil {
		return err
	}
	go j.enforce()
	ctx, cancel := context.WithTimeout(context.Background(), j.Time)
	defer cancel()
	file := &source.File{Name: j.Draft.Path, Text: j.Draft.Text}
	page := report.Run(ctx, file, script.Options{
		Open: j.opener(j.Draft.Example), Memory: max(j.Memory/2, 1), Seed: j.Seed, Work: j.Work, Threads: j.Threads,
	})
	if errors.Is(page.Err, context.DeadlineExceeded) {
		page.Err = j.timeError()
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(outcome{page.Body, problemsOf(page, file)})
}

// enforce stops even work that does not look at its context, and does so if the server has gone.
// Memory counts from when it is reserved, which is before it is filled.
func (s Settings) enforce() {
	debug.SetMemoryLimit(s.Memory / 4 * 3)
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	deadline := time.Now().Add(s.Time).Add(grace)
	for now := range time.Tick(5 * time.Millisecond) {
		metrics.Read(memory)
		switch {
		case memory[0].Value.Uint64()-memory[1].Value.Uint64() > uint64(s.Memory):
			os.Exit(outOfMemory)
		case now.After(deadline):
			os.Exit(outOfTime)
		}
	}
}

func problemsOf(page report.Page, file *source.File) (problems []problem) {
	const mostProblems = 100
	add := func(message string, places ...source.Place) {
		if len(problems) == mostProblems {
			return
		}
		p := problem{Message: message}
		if i := slices.IndexFunc(places, func(p source.Place) bool { return p.File == file }); i >= 0 {
			line := file.LineSpan(places[i].Line())
			column := func(offset int32) int { return len(utf16.Encode([]rune(file.Text[line.Start:min(offset, line.End)]))) }
			p.Line, p.From, p.To = places[i].Line(), column(places[i].Start), column(places[i].End)
		}
		problems = append(problems, p)
	}
	for _, e := range source.List(page.Err, source.Place{}) {
		message := e.Message
		if e.File != file {
			message = e.Error()
		}
		if e.Hint != "" {
			message += " (" + e.Hint + ")"
		}
		add(message, append([]source.Place{e.Place}, e.Calls...)...)
	}
	for _, failure := range page.Failures {
		add(strings.TrimSuffix(string(failure.Claim.Verdict)+": "+failure.Claim.Reason, ": "), failure.Place)
	}
	return problems
}
