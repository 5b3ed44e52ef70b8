package rewrite

import (
	"context"

	"sdc/diagram"
)

// FollowsLinearly is ProveAtMost without its last resort, the slow search for a proof that the sides are equal.
func FollowsLinearly(ctx context.Context, low, high *diagram.Diagram, equations ...Rule) bool {
	c := &claim{environment: newEnvironment(ctx), sides: [2]*diagram.Diagram{low, high}}
	found, _ := c.atMost(citations{equations: c.usable(equations)})
	return found != nil
}
