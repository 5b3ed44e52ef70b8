// This file runs the cases of a table and prints it.

package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A table is cases with one target. With a peer, the target, if any, is on the ratios
// of the peer's times to sdc's; without, each case has its own limits.
type table struct {
	title       string
	peer        string
	mean, least float64
	cases       []benchmark
}

// A benchmark is one case. It measures in a folder of its own.
type benchmark struct {
	name    string
	measure func(*trial) measurement
}

// A measurement holds two times and how far the results differ, or else some figures.
type measurement struct {
	sdc, peer  float64 // seconds
	difference float64
	figures    []figure
}

// A figure is a measured value with its limit.
type figure struct {
	what         string
	value, limit float64
	format       func(float64) string
	atLeast      bool
}

func under(what string, value, limit float64, format func(float64) string) figure {
	return figure{what: what, value: value, limit: limit, format: format}
}

func figures(all ...figure) measurement { return measurement{figures: all} }

func seconds(s float64) string {
	switch {
	case s < 0.9995e-3:
		return fmt.Sprintf("%.3g µs", s*1e6)
	case s < 0.9995:
		return fmt.Sprintf("%.3g ms", s*1e3)
	}
	return fmt.Sprintf("%.3g s", s)
}

func megabytes(bytes float64) string { return fmt.Sprintf("%.0f MB", bytes/1e6) }
func rate(bytes float64) string      { return megabytes(bytes) + "/s" }

func times(ratio float64) string {
	if ratio >= 100 {
		return fmt.Sprintf("%.0fx", ratio)
	}
	return fmt.Sprintf("%.3gx", ratio)
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// report returns the errors of the cases that failed or gave another result than the peer.
// A missed target is only printed.
func (t table) report(out io.Writer, with tools, folder string) error {
	fmt.Fprintf(out, "\n### %s\n\n", t.title)
	if t.peer != "" {
		fmt.Fprintf(out, "| case | sdc | %s | ratio | results differ by |\n|---|--:|--:|--:|--:|\n", t.peer)
	} else {
		fmt.Fprint(out, "| case | figure | measured | target | |\n|---|---|--:|--:|---|\n")
	}
	var ratios []float64
	var failures []error
	for _, c := range t.cases {
		trial := &trial{tools: with, folder: filepath.Join(folder, c.name)}
		trial.fail(errors.Join(os.RemoveAll(trial.folder), os.MkdirAll(trial.folder, 0o777)))
		m := c.measure(trial)
		switch {
		case errors.Is(trial.err, errSkipped):
			fmt.Fprintf(out, "| %s | %v | | | |\n", c.name, trial.err)
		case trial.err != nil:
			fmt.Fprintf(out, "| %s | **failed** | | | |\n", c.name)
			failures = append(failures, fmt.Errorf("%s: %w", c.name, trial.err))
		case t.peer != "":
			ratios = append(ratios, m.peer/m.sdc)
			fmt.Fprintf(out, "| %s | %s | %s | %s | %.0g |\n", c.name, seconds(m.sdc), seconds(m.peer), times(m.peer/m.sdc), m.difference)
		default:
			for _, f := range m.figures {
				bound, met := "≤", f.value <= f.limit
				if f.atLeast {
					bound, met = "≥", f.value >= f.limit
				}
				fmt.Fprintf(out, "| %s | %s | %s | %s %s | %s |\n", c.name, f.what, f.format(f.value), bound, f.format(f.limit), verdict(met))
			}
		}
	}
	if len(ratios) > 0 && t.mean == 0 {
		fmt.Fprintf(out, "\nGeometric mean %s; least %s.\n", times(stat.GeometricMean(ratios, nil)), times(slices.Min(ratios)))
	} else if len(ratios) > 0 {
		mean, least := stat.GeometricMean(ratios, nil), slices.Min(ratios)
		fmt.Fprintf(out, "\nGeometric mean %s (target %s: %s); least %s (target %s: %s).\n",
			times(mean), times(t.mean), verdict(mean >= t.mean), times(least), times(t.least), verdict(least >= t.least))
	}
	return errors.Join(failures...)
}

// difference returns the greatest difference between the values, relative to the greatest of the peer's.
func difference(ours, peers []float64) float64 {
	if len(ours) != len(peers) || len(ours) == 0 {
		return math.Inf(1)
	}
	worst, greatest := 0.0, math.SmallestNonzeroFloat64
	for i, x := range peers {
		worst, greatest = max(worst, math.Abs(ours[i]-x)), max(greatest, math.Abs(x))
	}
	return worst / greatest
}
