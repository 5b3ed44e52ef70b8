// Package present writes results and errors, for people or as JSON.
package present

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"sdc/internal/claims"
	"sdc/internal/script"
	"sdc/internal/source"
)

// A Printer writes results to one stream and errors to another, and counts the claims.
type Printer struct {
	out, err stream
	json     bool
	progress *progress
	verdicts map[claims.Verdict]int
	// spaced is set after a table, which a blank line keeps apart from what follows; begun after any output.
	spaced, begun bool
}

// New returns a printer. It uses colour, and shows progress, only on a terminal.
func New(out, err io.Writer, json bool) *Printer {
	p := &Printer{out: newStream(out), err: newStream(err), json: json, verdicts: map[claims.Verdict]int{}}
	if IsTerminal(err) {
		p.progress = &progress{terminal: err}
	}
	return p
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// write runs draw with the progress line out of the way.
func (p *Printer) write(draw func()) {
	defer p.progress.pause()()
	draw()
	p.out.Flush()
	p.err.Flush()
}

// Result writes what a statement has to show.
func (p *Printer) Result(r script.Result) {
	if r.Claim != nil {
		p.verdicts[r.Claim.Verdict]++
	}
	p.write(func() {
		switch {
		case p.json:
			p.jsonResult(r)
		case r.Claim != nil:
			p.claim(r.Place, r.Claim)
		case r.Simplified != nil:
			p.line(r.Simplified.Text())
		default:
			p.items(r.Place, r.Printed)
		}
	})
}

// Item writes one value that belongs to no statement.
func (p *Printer) Item(item script.Item) { p.Result(script.Result{Printed: []script.Item{item}}) }

// Err returns the first error in writing results, such as a full disk.
func (p *Printer) Err() error { return p.out.Flush() }

// Failed reports whether some claim was not shown to hold.
func (p *Printer) Failed() bool {
	return p.verdicts[claims.Fails]+p.verdicts[claims.Refuted]+p.verdicts[claims.Unknown] > 0
}

// Summary writes the count of claims, if there were any.
func (p *Printer) Summary() {
	var counts []string
	total := 0
	for _, verdict := range []claims.Verdict{claims.Holds, claims.Proved, claims.Fails, claims.Refuted, claims.Unknown} {
		if n := p.verdicts[verdict]; n > 0 {
			word := string(verdict)
			if n > 1 {
				word = strings.TrimSuffix(word, "s")
			}
			counts, total = append(counts, p.out.paint(verdictColour(verdict), fmt.Sprint(n, " ", word))), total+n
		}
	}
	if total > 0 && !p.json {
		p.write(func() { p.line(source.Count(total, "claim") + ": " + strings.Join(counts, ", ")) })
	}
}

// Notice writes a remark that leaves the exit status alone.
func (p *Printer) Notice(message string) {
	p.write(func() {
		if p.json {
			p.emit(newObject("notice", 0).text("message", message))
		} else {
			fmt.Fprintln(p.err, p.err.paint(yellow, "notice:"), printable(message))
		}
	})
}

// Stats writes how long reading and checking took, and how long all the rest.
func (p *Printer) Stats(load, run time.Duration) {
	p.write(func() {
		if p.json {
			fmt.Fprintf(p.out, `{"kind":"stats","load_s":%.6f,"run_s":%.6f}`+"\n", load.Seconds(), run.Seconds())
		} else {
			fmt.Fprintf(p.err, "load %.3f ms, run %.3f ms\n", 1000*load.Seconds(), 1000*run.Seconds())
		}
	})
}

// Error writes each error in err, with its place.
func (p *Printer) Error(err error) {
	const mostErrors = 20
	errs := source.List(err, source.Place{})
	p.write(func() {
		for _, e := range errs[:min(len(errs), mostErrors)] {
			p.err.report(e)
			if p.json {
				p.jsonError(e)
			}
		}
		if left := len(errs) - mostErrors; left > 0 {
			fmt.Fprintf(p.err, "and %s\n", source.Count(left, "more error"))
		}
	})
}

// line writes one line, or several that belong together.
func (p *Printer) line(text string) {
	if p.spaced {
		p.out.WriteByte('\n')
	}
	p.out.WriteString(text)
	p.out.WriteByte('\n')
	p.spaced, p.begun = false, true
}

// paragraph writes lines that stand apart from those around them.
func (p *Printer) paragraph(lines []string) {
	p.spaced = p.begun
	p.line(strings.Join(lines, "\n"))
	p.spaced = true
}

type stream struct {
	*bufio.Writer
	colour bool
}

func newStream(w io.Writer) stream {
	return stream{bufio.NewWriter(w), IsTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// A colour is the parameter of an ANSI escape.
type colour string

const (
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	blue   colour = "34"
)

func (s stream) paint(c colour, text string) string {
	if !s.colour || c == "" || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}
