package eval

import (
	"context"

	"sdc/eval/tensor"
)

// Numbers returns the table of a point that has a real wire: wire by wire, a position or the components.
func (j *PointJob) Numbers(ctx context.Context) (*tensor.Table, error) {
	outputs, err := j.run(ctx)
	if err != nil {
		return nil, err
	}
	return outputs[0], nil
}
