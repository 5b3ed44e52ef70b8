package claims

import (
	"context"

	"sdc/diagram"
	"sdc/rewrite"
)

// proveAtMost tries to show that low <= high wherever both have a value.
// In each of the inequalities that it may use, Left is at most Right.
func proveAtMost(ctx context.Context, low, high *diagram.Diagram, equations, _ []rewrite.Rule, explain bool) (*rewrite.Proof, error) {
	return rewrite.Prove(ctx, low, high, equations, explain)
}
