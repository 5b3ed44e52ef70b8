package eval

// This file has the errors: results that have no value, and limits.

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/internal/source"
)

// An error that means "this has no value" is ErrNoValue as well as a *source.Error. A limit is not.
var (
	ErrNoValue = ir.ErrNoValue
	// ErrImpossible is a kind of ErrNoValue.
	ErrImpossible = errors.New("the evidence is impossible")
	// ErrTooWide is the limit on work or on memory.
	ErrTooWide = errors.New("too many wires are connected at once")
)

type tooWide struct{ error }

func (e tooWide) Unwrap() []error { return []error{e.error, ErrTooWide} }

func errNoValue(at *source.Site, format string, args ...any) error {
	return ir.NoValue(at.Errorf(format, args...))
}

type impossible struct{ error }

func (e impossible) Unwrap() []error { return []error{e.error, ErrImpossible} }

func errImpossible(at *source.Site) error {
	return impossible{errNoValue(at, "the evidence is impossible: it has weight 0, so there is nothing to normalise")}
}

// entryName names an entry by the labels of some wires, as " at (a, b)".
func entryName(wires diagram.Type, at []int) string {
	labels := make([]string, len(wires))
	for i, w := range wires {
		labels[i] = w.Label(at[i])
	}
	switch len(labels) {
	case 0:
		return ""
	case 1:
		return " at " + labels[0]
	}
	return " at (" + strings.Join(labels, ", ") + ")"
}

// amount writes a count that may be past the range of float64.
func amount(n float64) string {
	if math.IsInf(n, 0) {
		return "more than 1e+24"
	}
	return fmt.Sprintf("%.3g", n)
}

// refuseMemory stops the compiler, as what needs so many entries.
func (c *compiler) refuseMemory(what string, entries float64) {
	err := source.Place{}.Errorf("%s has %s entries, more than fit in the memory limit of %s (--memory)",
		what, amount(entries), humanize.Bytes(uint64(c.options.Memory)))
	panic(abort{tooWide{err.WithHint("ask for fewer wires at once, or raise --memory")}})
}

const collapseHint = "filter in a loop, and use collapse to keep one Gaussian for each value of the finite wires"

// refuseMixture stops the compiler, which has come to so many Gaussians at once.
func (c *compiler) refuseMixture(count float64) {
	err := source.Place{}.Errorf("a mixture that this needs has %s Gaussians, more than fit in the memory limit of %s (--memory)",
		amount(count), humanize.Bytes(uint64(c.options.Memory)))
	panic(abort{err.WithHint(collapseHint)})
}

// errMixture says that something cannot be done to a mixture.
func errMixture(at *source.Site, doing string) error {
	return at.Errorf("%s a mixture of Gaussians, which has no closed form", doing).
		WithHint("take it at a point, or use collapse to put one Gaussian in its place")
}

func (c *compiler) refuseWork(work float64) {
	err := source.Place{}.Errorf("the best plan found takes %s operations, more than the limit of %s (--work)",
		amount(work), amount(c.options.Work))
	panic(abort{tooWide{err.WithHint("too many wires are connected at once for time or memory; --work raises the limit, and propagate(…) and mean_field(…) approximate marginals")}})
}

func errTooLarge() error { return source.Place{}.Errorf("%v", diagram.ErrTooLarge) }
