// This file holds influence diagrams, against pyAgrum.

package main

import (
	"encoding/json"
	"fmt"
)

func decisionTables() []table {
	return []table{{title: "Influence diagrams", peer: "pyAgrum", mean: 2, least: 1, cases: []benchmark{
		deciding("observed", 10), deciding("observed", 60), deciding("hidden", 4), deciding("hidden", 6),
		deciding("factored", 6), deciding("factored", 8), deciding("diagnosis", 60),
	}}}
}

func deciding(kind string, size int) benchmark {
	return benchmark{fmt.Sprintf("%s-%d", kind, size), func(t *trial) measurement {
		peer, ours := t.peer("decision.py", kind, size), t.time("decide", "diagram.bifxml")
		var strategy struct {
			Utility float64 `json:"expected_utility"`
		}
		if out, _ := t.execute(t.sdc, "decide", "diagram.bifxml", "--json"); t.err == nil {
			t.fail(json.Unmarshal(out, &strategy))
		}
		return t.compare(ours.run, []float64{strategy.Utility}, peer, networkTolerance)
	}}
}
