package serve

// This file is the child's side of a run.

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf16"

	"github.com/dustin/go-humanize"

	"sdc/internal/report"
	"sdc/internal/script"
	"sdc/internal/source"
)

// grace is how long a run that is out of time has for the report of what it did.
const grace = time.Second

// Work makes one run. Past a limit it returns while the script is still running, so the process must then end.
func Work(in io.Reader, out io.Writer) error {
	var j job
	if err := json.NewDecoder(in).Decode(&j); err != nil {
		return err
	}
	file := &source.File{Name: j.Draft.Path, Text: j.Draft.Text}
	var running atomic.Pointer[source.Place]
	running.Store(&source.Place{})
	ctx, cancel := context.WithTimeoutCause(context.Background(), j.Time, j.timeError())
	defer cancel()

	pages := make(chan report.Page, 2)
	go func() {
		limit := j.awaitLimit()
		pages <- report.Page{Err: source.List(limit, *running.Load())}
	}()
	go func() {
		pages <- report.Run(ctx, file, script.Options{
			Open: j.opener(j.Draft.Example), Memory: max(j.Memory/2, 1), Seed: j.Seed, Work: j.Work, Threads: j.Threads,
			Starting: func(statement source.Place) { running.Store(&statement) },
		}, func(line int) bool { return slices.Contains(j.Draft.Unfolded, line) })
	}()
	page := <-pages
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(outcome{page.Body, problemsOf(page, file), page.Err == nil})
}

func (s Settings) timeError() error {
	return fmt.Errorf("the script was stopped at its time limit of %v; --timeout raises it", s.Time)
}

// awaitLimit returns when the process passes a limit, even in work that does not look at its context.
// Memory counts from when it is reserved, which is before it is filled.
func (s Settings) awaitLimit() error {
	debug.SetMemoryLimit(s.Memory / 4 * 3)
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for deadline := time.Now().Add(s.Time).Add(grace); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if metrics.Read(memory); memory[0].Value.Uint64()-memory[1].Value.Uint64() > uint64(s.Memory) {
			return fmt.Errorf("the script was stopped at its memory limit of %s; --memory raises it", humanize.Bytes(uint64(s.Memory)))
		}
	}
	return s.timeError()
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
