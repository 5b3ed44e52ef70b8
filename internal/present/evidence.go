package present

// This file words what follows a posterior: the weight of its evidence, and whether it is approximate.

import (
	"fmt"
	"math"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/script"
)

func withLog(weight tensor.Number) string {
	const rounding = 1e-13
	if math.Abs(weight.Log()) < rounding {
		weight = tensor.NumberOf(1)
	}
	return fmt.Sprintf("%s (log %s)", scalar(weight), scalar(tensor.NumberOf(weight.Log())))
}

// hedge returns the words that go before a number that may be approximate.
func hedge(a *script.Approximation) string {
	switch {
	case !a.Approximate():
		return ""
	case a.Method == diagram.MeanField:
		return "at least "
	}
	return "about "
}

// evidenceLines writes the weight of some evidence, which is called a probability or a density.
func evidenceLines(called string, evidence tensor.Number, a *script.Approximation) []string {
	lines := []string{called + " of the evidence: " + hedge(a) + withLog(evidence)}
	if a != nil {
		lines = append(lines, a.String())
	}
	return lines
}

func explanationLines(e *script.Explanation) (lines []string) {
	if e.Approximation.Approximate() {
		lines = []string{"weight with the evidence: " + withLog(e.Weight), "no assignment has more than: " + withLog(e.Bound)}
	}
	lines = append(lines, "probability given the evidence: "+hedge(e.Approximation)+scalar(e.Probability))
	return append(lines, evidenceLines("probability", e.Evidence, e.Approximation)...)
}

// approximation adds the fields of a, unless it is nil.
func (o object) approximation(a *script.Approximation) object {
	if a == nil {
		return o
	}
	o = fmt.Append(o.key("approximate"), a.Approximate())
	return fmt.Append(o.text("method", string(a.Method)).integer("cuts", a.Cuts).key("converged"), a.Converged)
}
