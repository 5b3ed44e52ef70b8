package script

// This file evaluates diagrams that no script has written.

import (
	"context"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// Table returns the table of a diagram whose boxes have theirs, within the session's limits.
func (s *Session) Table(ctx context.Context, d *diagram.Diagram) (*tensor.Table, error) {
	return s.newRunner(ctx, nil).table(&job{}, d, computing)
}
