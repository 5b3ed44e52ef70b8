// Command bench runs sdc beside its peers on generated inputs, compares their
// results, and prints the times and ratios as Markdown. See README.md.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A suite is the tables that one name on the command line stands for.
type suite struct {
	name   string
	tables []table
}

func suites(networks, uai string) []suite {
	return []suite{
		{"contractions", contractionTables()},
		{"networks", networkTables(networks)},
		{"plans", planTables(uai)},
		{"messages", messageTables(uai)},
		{"decisions", decisionTables()},
		{"planning", planningTables()},
		{"hmm", hmmTables()},
		{"loops", loopTables()},
		{"bumps", bumpTables()},
		{"gaussians", gaussianTables()},
		{"fitting", fittingTables()},
		{"scale", scaleTables()},
		{"prover", proverTables()},
		{"python", pythonTables()},
		{"workbench", workbenchTables()},
		{"browser", browserTables()},
	}
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == peakCommand {
		exit(printPeak(os.Args[2:]))
	}
	var t tools
	flag.StringVar(&t.python, "python", cmp.Or(os.Getenv("PYTHON"), "python3"), "the interpreter that has the peers; also $PYTHON")
	flag.StringVar(&t.sdc, "sdc", "", "the binary to time (default: built from ./cmd/sdc)")
	flag.IntVar(&t.runs, "runs", 5, "the most runs of a case, of which the fastest counts")
	keep := flag.String("keep", "", "a folder in which to keep each case's inputs and commands")
	networks := flag.String("networks", "../shared/data/networks", "a folder of BIF files")
	uai := flag.String("uai", "uai2014", "a folder of the UAI 2014 competition, with MAR, PR and MAP in it")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage, in the checkout's root: go run ./bench [flags] [SUITE[/PART-OF-CASE-NAME]...]")
		for _, s := range suites("", "") {
			fmt.Fprintln(os.Stderr, "  "+s.name)
		}
		flag.PrintDefaults()
	}
	flag.Parse()
	exit(run(t, *keep, suites(*networks, *uai), flag.Args()))
}

func exit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func run(t tools, folder string, all []suite, patterns []string) error {
	chosen, err := choose(all, patterns)
	if err != nil {
		return err
	}
	if folder == "" {
		if folder, err = os.MkdirTemp("", "sdc-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(folder)
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return err
	}
	if t.sdc == "" {
		t.sdc = filepath.Join(folder, "sdc")
		if out, err := exec.Command("go", "build", "-o", t.sdc, "./cmd/sdc").CombinedOutput(); err != nil {
			return fmt.Errorf("building sdc: %w\n%s", err, out)
		}
	}
	if t.sdc, err = filepath.Abs(t.sdc); err != nil {
		return err
	}

	fmt.Printf("%s/%s, %d cores, %s.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	var failures []error
	for _, s := range chosen {
		for _, table := range s.tables {
			failures = append(failures, table.report(os.Stdout, t, filepath.Join(folder, s.name)))
		}
	}
	return errors.Join(failures...)
}

// choose returns the suites with only the cases that the patterns name; no pattern names all.
func choose(all []suite, patterns []string) ([]suite, error) {
	if len(patterns) == 0 {
		return all, nil
	}
	var chosen []suite
	for _, pattern := range patterns {
		name, part, _ := strings.Cut(pattern, "/")
		s := suite{name: name}
		if i := slices.IndexFunc(all, func(s suite) bool { return s.name == name }); i >= 0 {
			for _, t := range all[i].tables {
				t.cases = slices.DeleteFunc(slices.Clone(t.cases), func(c benchmark) bool { return !strings.Contains(c.name, part) })
				if len(t.cases) > 0 {
					s.tables = append(s.tables, t)
				}
			}
		}
		if s.tables == nil {
			return nil, fmt.Errorf("nothing is called %q; -h lists the suites", pattern)
		}
		chosen = append(chosen, s)
	}
	return chosen, nil
}
