package claims

import (
	"context"

	"sdc/diagram"
	"sdc/rewrite"
)

func proveAtMost(ctx context.Context, low, high *diagram.Diagram, equations, inequalities []rewrite.Rule, explain bool) (*rewrite.Proof, error) {
	return rewrite.ProveAtMost(ctx, low, high, equations, inequalities, explain)
}
