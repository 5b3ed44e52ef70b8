// This file holds the accuracy and the time of message passing, on the networks of the UAI 2014 competition.

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// lowWork makes sdc cut networks that it could solve exactly.
	lowWork = "1e7"
	// sampled is how many networks of a family are run, spread over it.
	sampled = 4
)

func messageTables(folder string) []table {
	marginals, all := table{title: "Marginals by `--approximate --work " + lowWork + "`, against pyAgrum's loopy belief propagation"}, &errorSums{}
	for _, family := range []string{"CSP", "DBN", "Grids", "ObjectDetection", "Pedigree", "Promedus", "Segmentation", "linkage"} {
		marginals.cases = append(marginals.cases, familyError(folder, family, all))
	}
	marginals.cases = append(marginals.cases, benchmark{"all", func(t *trial) measurement {
		if all.count == 0 {
			t.skip("no family was run")
		}
		return all.measurement()
	}})
	return []table{
		marginals,
		{title: "The evidence by `--approximate`", cases: []benchmark{
			evidenceError(folder, "c1908.isc.cnf", 0.2), evidenceError(folder, "log-1.cnf", 1.3), evidenceError(folder, "2bitmax_6.cnf", 3),
		}},
		{title: "`--most-likely --approximate`, against toulbar2", cases: []benchmark{optima(folder)}},
		{title: "The time of `--approximate`, on the widest families", cases: []benchmark{
			wideTimes(folder, "2bit", "2bit*"), wideTimes(folder, "BN", "BN_*"), wideTimes(folder, "log", "log-*"),
			wideTimes(folder, "logistics", "logistics*"), wideTimes(folder, "ra-rc", "r?.cnf"), wideTimes(folder, "relational", "relational_*"),
		}},
	}
}

// competition returns the networks that match a pattern, and skips the case if there are none.
func (t *trial) competition(folder, pattern string) []string {
	folder, err := filepath.Abs(folder)
	t.fail(err)
	paths, _ := filepath.Glob(filepath.Join(folder, pattern+".uai")) // the pattern is well formed
	if paths == nil {
		t.skip("no " + pattern + ".uai in the folder that -uai names")
	}
	return paths
}

// published returns the numbers of an answer file, which follow the name of its task.
func (t *trial) published(path string) (numbers []float64) {
	text, err := os.ReadFile(path)
	t.fail(err)
	for i, word := range strings.Fields(string(text)) {
		if i > 0 {
			x, err := strconv.ParseFloat(word, 64)
			numbers = append(numbers, x)
			t.fail(err)
		}
	}
	return numbers
}

type approximation struct {
	Marginals   map[string]map[string]float64
	LogEvidence float64 `json:"log_evidence"`
	LogWeight   float64 `json:"log_weight"`
	Converged   bool
	seconds     float64
}

func (t *trial) approximate(path string, flags ...string) (a approximation) {
	out, seconds := t.execute(t.sdc, append([]string{"infer", path, "--evidence", path + ".evid", "--approximate", "--json"}, flags...)...)
	if a.seconds = seconds; t.err == nil {
		t.fail(json.Unmarshal(out, &a))
	}
	return a
}

// meanDistance returns the total variation distance from the published marginals, averaged over the variables.
func meanDistance(published []float64, found map[string]map[string]float64) (sum float64) {
	count, rest := int(published[0]), published[1:]
	for variable := range count {
		size := int(rest[0])
		for value, p := range rest[1 : 1+size] {
			sum += math.Abs(p-found[strconv.Itoa(variable)][strconv.Itoa(value)]) / 2
		}
		rest = rest[1+size:]
	}
	return sum / float64(count)
}

func digits(x float64) string { return fmt.Sprintf("%.2g", x) }

// spread returns at most so many of some paths, evenly apart.
func spread(paths []string, most int) (some []string) {
	count := min(most, len(paths))
	for i := range count {
		some = append(some, paths[i*len(paths)/count])
	}
	return some
}

// errorSums adds up the errors on some networks.
type errorSums struct{ ours, theirs, settled, count float64 }

func (e *errorSums) measurement() measurement {
	what := fmt.Sprintf("mean error; %g of %g settled; the target is half of pyAgrum's", e.settled, e.count)
	return figures(under(what, e.ours/e.count, e.theirs/e.count/2, digits))
}

func familyError(folder, family string, all *errorSums) benchmark {
	return benchmark{family, func(t *trial) measurement {
		misfit := func(path string) bool { return filepath.Base(path) == "linkage_15.uai" } // its published answer is for another file
		own := &errorSums{}
		for _, path := range spread(slices.DeleteFunc(t.competition(folder, "MAR/"+family+"_*"), misfit), sampled) {
			published, found, peer := t.published(path+".MAR"), t.approximate(path, "--work", lowWork), t.peer("loopy.py", path)
			if t.err != nil {
				return measurement{}
			}
			ours, theirs := meanDistance(published, found.Marginals), meanDistance(published, peer.Marginals)
			for _, sums := range []*errorSums{own, all} {
				sums.ours, sums.theirs = sums.ours+ours, sums.theirs+theirs
				if sums.count++; found.Converged {
					sums.settled++
				}
			}
		}
		return own.measurement()
	}}
}

func evidenceError(folder, name string, limit float64) benchmark {
	return benchmark{name, func(t *trial) (m measurement) {
		for _, path := range t.competition(folder, "PR/"+name) {
			if published, found := t.published(path+".PR"), t.approximate(path); t.err == nil {
				m = figures(under("error in log10 Z", math.Abs(found.LogEvidence/math.Ln10-published[0]), limit, digits))
			}
		}
		return m
	}}
}

func optima(folder string) benchmark {
	return benchmark{"Promedas", func(t *trial) measurement {
		const networks, rounding = 12, 1e-3
		paths, reached, proved := spread(t.competition(folder, "MAP/Promedas_*"), networks), 0.0, 0
		for _, path := range paths {
			best, found := t.optimum(path), t.approximate(path, "--most-likely")
			if found.LogWeight > best-rounding {
				reached++
			}
			if found.Converged {
				proved++
			}
		}
		what := fmt.Sprintf("optima found, of %d; %d proved", len(paths), proved)
		return figures(figure{what: what, value: reached, limit: float64(len(paths)/2 + 1), format: digits, atLeast: true})
	}}
}

// optimum returns the log of the greatest weight in a network, as toulbar2 finds it.
func (t *trial) optimum(path string) float64 {
	if _, err := exec.LookPath("toulbar2"); err != nil {
		t.skip("toulbar2 is not installed")
	}
	out, _ := t.execute("toulbar2", path, path+".evid")
	match := regexp.MustCompile(`Optimum: \d+ energy: (\S+)`).FindSubmatch(out)
	if match == nil {
		t.fail(fmt.Errorf("toulbar2 found no optimum of %s", path))
		return 0
	}
	energy, err := strconv.ParseFloat(string(match[1]), 64)
	t.fail(err)
	return -energy
}

func wideTimes(folder, name, pattern string) benchmark {
	return benchmark{name, func(t *trial) measurement {
		const limit = 10
		paths, slowest, settled := t.competition(folder, "PR/"+pattern), 0.0, 0
		for _, path := range paths {
			found := t.approximate(path)
			if slowest = max(slowest, found.seconds); found.Converged {
				settled++
			}
		}
		return figures(under(fmt.Sprintf("the slowest of %d, whole process; %d settled", len(paths), settled), slowest, limit, seconds))
	}}
}
