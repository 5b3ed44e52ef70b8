// This file holds the cost of plans for the networks of the UAI 2014 competition, against cotengra.

package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"sdc/eval/order"
	"sdc/internal/formats/network"
)

// greatestCostRatio is how many times cotengra's multiplications a plan may take.
const greatestCostRatio = 3

func planTables(folder string) []table {
	var ratios []float64 // of all the families that have run
	costs := table{title: "Multiplications of the plan for all marginals, one pass, over those of cotengra's after 5 s"}
	for _, family := range []struct {
		name     string
		networks []string
	}{
		{"linkage", []string{"MAR/linkage_11", "MAR/linkage_15", "MAR/linkage_17", "MAR/linkage_24"}},
		{"Promedas", []string{"MAR/Promedus_14", "MAR/Promedus_19", "MAP/Promedas_50", "MAP/Promedas_70"}},
		{"Pedigree", []string{"MAR/Pedigree_11", "MAR/Pedigree_13"}},
		{"Grids", []string{"MAR/Grids_11", "MAR/Grids_15"}},
		{"CSP", []string{"MAR/CSP_11", "MAR/CSP_13"}},
		{"DBN", []string{"MAR/DBN_11"}},
		{"Segmentation", []string{"MAR/Segmentation_11"}},
	} {
		costs.cases = append(costs.cases, benchmark{family.name, func(t *trial) (m measurement) {
			for _, name := range family.networks {
				for _, path := range t.competition(folder, name) {
					m.figures = append(m.figures, t.costRatio(name, path))
					ratios = append(ratios, m.figures[len(m.figures)-1].value)
				}
			}
			if t.err == nil {
				m.figures = append(m.figures, meanRatio(ratios[len(ratios)-len(family.networks):]))
			}
			return m
		}})
	}
	costs.cases = append(costs.cases, benchmark{"all-families", func(t *trial) measurement {
		if ratios = slices.DeleteFunc(ratios, func(ratio float64) bool { return ratio == 0 }); len(ratios) == 0 {
			t.skip("no family has run")
		}
		return figures(meanRatio(ratios))
	}})
	return []table{costs, {title: "All marginals, planning included", cases: []benchmark{
		allMarginals(folder, "linkage_11", 1), allMarginals(folder, "linkage_15", 5), allMarginals(folder, "linkage_17", 0.4),
		{"CSP_13", func(t *trial) measurement { return t.passBack(folder, "CSP_13") }},
	}}}
}

func meanRatio(ratios []float64) figure {
	return under("geometric mean", stat.GeometricMean(ratios, nil), greatestCostRatio, times)
}

// costRatio has both planners plan the same problem. The figure's value is 0 if the trial has failed.
func (t *trial) costRatio(name, path string) figure {
	problem := t.problemOf(path)
	t.write("problem.json", string(t.marshal(problem)))
	peer := t.peer("orders.py")
	if t.err != nil {
		return figure{}
	}
	ours, theirs := order.Best(context.Background(), problem).Work, peer.Values[0]
	return under(fmt.Sprintf("%s: %.2g against %.2g", name, ours, theirs), ours/theirs, greatestCostRatio, times)
}

// problemOf returns the tables of a UAI network without the variables that are observed or have one value.
func (t *trial) problemOf(path string) *order.Problem {
	const passes, defaultWork = 3, 1e13
	n, err := network.Read(nil, path)
	t.fail(err)
	evidence, err := network.ReadEvidence(nil, path+".evid")
	if t.fail(err); t.err != nil {
		return nil
	}
	p := &order.Problem{Kept: make([]bool, len(n.Variables)), Passes: passes, Limit: defaultWork}
	for _, v := range n.Variables {
		p.Sizes = append(p.Sizes, v.Size)
	}
	for _, seen := range evidence {
		v, err := strconv.Atoi(seen.Variable)
		p.Sizes[v] = 1
		t.fail(err)
	}
	for _, f := range n.Factors {
		var scope []order.Var
		for _, v := range append(slices.Clip(f.Inputs), f.Output) {
			if v >= 0 && p.Sizes[v] > 1 {
				scope = append(scope, order.Var(v))
			}
		}
		if scope != nil {
			p.Scopes = append(p.Scopes, scope)
		}
	}
	return p
}

// timeMarginals returns the seconds that all marginals take, and fails the case unless they are the published ones.
func (t *trial) timeMarginals(path string) float64 {
	ours := t.time("infer", path, "--evidence", path+".evid")
	if filepath.Base(path) == "linkage_15.uai" { // its published answer does not fit its file
		return ours.run
	}
	if published := t.published(path + ".MAR"); t.err == nil && !(meanDistance(published, ours.marginals) < networkTolerance) {
		t.fail(fmt.Errorf("the marginals are %.2g from the published ones", meanDistance(published, ours.marginals)))
	}
	return ours.run
}

func allMarginals(folder, name string, limit float64) benchmark {
	return benchmark{name, func(t *trial) (m measurement) {
		for _, path := range t.competition(folder, "MAR/"+name) {
			m = figures(under("time", t.timeMarginals(path), limit, seconds))
		}
		return m
	}}
}

// passBack compares all marginals with the likelihood, for a network without evidence.
func (t *trial) passBack(folder, name string) (m measurement) {
	const usual = 4
	for _, path := range t.competition(folder, "MAR/"+name) {
		t.write("case.sd", fmt.Sprintf("use %q as net\nprint joint(net)\n", path))
		marginals, likelihood := t.timeMarginals(path), t.time("case.sd").run
		what := fmt.Sprintf("%s, over the likelihood's %s", seconds(marginals), seconds(likelihood))
		m = figures(under(what, marginals/likelihood, usual, times))
	}
	return m
}
