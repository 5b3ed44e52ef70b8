// This file holds the accuracy of message passing, on the networks of the UAI 2014 competition.

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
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
	marginals := table{title: "Marginals by `--approximate --work " + lowWork + "`, against pyAgrum's loopy belief propagation"}
	for _, family := range []string{"CSP", "DBN", "Grids", "ObjectDetection", "Pedigree", "Promedus", "Segmentation", "linkage"} {
		marginals.cases = append(marginals.cases, familyError(folder, family))
	}
	return []table{
		marginals,
		{title: "The evidence by `--approximate`", cases: []benchmark{
			evidenceError(folder, "c1908.isc.cnf", 0.2), evidenceError(folder, "log-1.cnf", 1.3), evidenceError(folder, "2bitmax_6.cnf", 3),
		}},
		{title: "`--most-likely --approximate`", cases: []benchmark{optima(folder)}},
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
	LogBound    float64 `json:"log_bound"`
	Cuts        int
	Converged   bool
}

func (t *trial) approximate(path string, flags ...string) (a approximation) {
	out, _ := t.execute(t.sdc, append([]string{"infer", path, "--evidence", path + ".evid", "--approximate", "--json"}, flags...)...)
	if t.err == nil {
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

func familyError(folder, family string) benchmark {
	return benchmark{family, func(t *trial) measurement {
		paths := t.competition(folder, "MAR/"+family+"_*")
		var ours, theirs, settled float64
		count := min(sampled, len(paths))
		for i := range count {
			path := paths[i*len(paths)/count]
			published, found, peer := t.published(path+".MAR"), t.approximate(path, "--work", lowWork), t.peer("loopy.py", path)
			if t.err != nil {
				return measurement{}
			}
			ours, theirs = ours+meanDistance(published, found.Marginals), theirs+meanDistance(published, peer.Marginals)
			if found.Converged {
				settled++
			}
		}
		what := fmt.Sprintf("mean error; %g of %d settled; the target is half of pyAgrum's", settled, count)
		return figures(under(what, ours/float64(count), theirs/float64(count)/2, digits))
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

// optima counts the networks for which the bound proves the assignment to be the best, so no other solver is needed.
func optima(folder string) benchmark {
	return benchmark{"Promedas", func(t *trial) measurement {
		paths, proved := t.competition(folder, "MAP/Promedas_*"), 0.0
		for _, path := range paths {
			if found := t.approximate(path, "--most-likely"); found.LogBound-found.LogWeight < 1e-6 {
				proved++
			}
		}
		what := fmt.Sprintf("optima found and proved, of %d", len(paths))
		return figures(figure{what: what, value: proved, limit: math.Floor(float64(len(paths))/2) + 1, format: digits, atLeast: true})
	}}
}
