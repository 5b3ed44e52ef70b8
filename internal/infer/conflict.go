package infer

// This file finds which observations make evidence impossible.

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"sdc/internal/source"
)

// searchBudget bounds the search for a smaller conflict, in boxes evaluated.
const searchBudget = 3_000_000

// A conflictSearch tests sets of observations. After an error, every set seems possible.
type conflictSearch struct {
	*inquiry
	err error
}

func (c *conflictSearch) impossible(evidence []setting) bool {
	if c.err != nil {
		return false
	}
	weight, err := c.weight(evidence)
	c.err = err
	return err == nil && weight.IsZero()
}

// conflict returns the error that names a smallest set of observations that cannot hold together.
func (q *inquiry) conflict(evidence []setting) error {
	c := &conflictSearch{inquiry: q}
	if c.impossible(nil) {
		return source.Place{}.Errorf("the network gives no weight to any state: it is impossible whatever is observed")
	}
	found := c.irreducible(nil, evidence)
	found = c.smallest(evidence, found)
	if c.err != nil {
		return c.err
	}
	names := make([]string, len(found))
	for i, s := range found {
		names[i] = q.network.NameOf(s.v) + "=" + q.network.Wires[s.v].Label(s.position)
	}
	if len(names) == 1 {
		return source.Place{}.Errorf("the evidence is impossible: %s has probability 0", names[0])
	}
	last := len(names) - 1
	return source.Place{}.Errorf("the evidence is impossible: %s and %s cannot hold together",
		strings.Join(names[:last], ", "), names[last])
}

// irreducible returns candidates that conflict with the background, none of which can be left out (QuickXplain).
// The background alone is possible, and with all the candidates it is not.
func (c *conflictSearch) irreducible(background, candidates []setting) []setting {
	if len(candidates) <= 1 {
		return candidates
	}
	needed := func(added, from []setting) []setting {
		if with := slices.Concat(background, added); len(added) == 0 || !c.impossible(with) {
			return c.irreducible(with, from)
		}
		return nil
	}
	first, second := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
	ofSecond := needed(first, second)
	return slices.Concat(needed(ofSecond, first), ofSecond)
}

// smallest tries every set smaller than one that is known, as far as the budget allows.
func (c *conflictSearch) smallest(evidence, known []setting) []setting {
	budget := searchBudget / (len(c.network.Edges) + 100)
	for size := 1; size < len(known) && combin.GeneralizedBinomial(float64(len(evidence)), float64(size)) <= float64(budget); size++ {
		for sets := combin.NewCombinationGenerator(len(evidence), size); sets.Next(); budget-- {
			var set []setting
			for _, i := range sets.Combination(nil) {
				set = append(set, evidence[i])
			}
			if c.impossible(set) {
				return set
			}
		}
	}
	return known
}
