package eval

// This file has jobs: Funcs of one diagram each, whose inputs come from Slots.

import (
	"context"
	"math/rand/v2"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/eval/vm"
)

// A job is a compiled Func, with an input for each box that is not a constant.
type job struct {
	evaluator *Evaluator
	frame     *vm.Frame
	boxes     []*diagram.Box
	work      float64
}

// newJob compiles the Func whose outputs emit gives.
func (e *Evaluator) newJob(emit func(*Emitter) ([]*ir.Value, error)) (*job, error) {
	j, b := &job{evaluator: e}, ir.NewBuilder("job")
	em := e.Into(b, func(box *diagram.Box) *ir.Value {
		if j.boxes = append(j.boxes, box); box.Continuous() {
			return b.Input(box.Name, box.Length())
		} else if box.IsPoint() {
			return b.Input(box.Name, len(box.Out))
		}
		return b.Input(box.Name, int(entriesOf(sizesOf(e.slots, box.In, box.Out))))
	})
	outputs, err := emit(em)
	if err != nil {
		return nil, err
	}
	j.frame, j.work = e.Machine().NewFrame(vm.Compile(b.Finish(outputs...))), em.work
	return j, nil
}

func alone(value *ir.Value, err error) ([]*ir.Value, error) { return []*ir.Value{value}, err }

// Work returns the operations of the job's plan.
func (j *job) Work() float64 { return j.work }

func (j *job) run(ctx context.Context, random ...*rand.Rand) ([]*tensor.Table, error) {
	slots, inputs := j.evaluator.slots, make([]*tensor.Table, len(j.boxes))
	for i, box := range j.boxes {
		if !box.IsPoint() || box.Continuous() {
			inputs[i] = slots.Table(box)
			continue
		}
		positions := make([]float64, len(box.Out))
		for k, at := range slots.Point(box) {
			positions[k] = float64(at)
		}
		inputs[i] = tensor.New(nil, positions)
	}
	return j.frame.Run(&ir.Env{Context: ctx, Random: random, Notice: j.evaluator.options.Notice}, inputs...)
}

// positions runs a job whose output is a table of positions.
func (j *job) positions(ctx context.Context, random ...*rand.Rand) ([]int, error) {
	outputs, err := j.run(ctx, random...)
	if err != nil {
		return nil, err
	}
	return outputs[0].Positions(), nil
}

// finished returns j, unless there is an error.
func finished[J any](j *J, err error) (*J, error) {
	if err != nil {
		return nil, err
	}
	return j, nil
}

// A TableJob gives the table of a diagram.
type TableJob struct {
	*job
	dims []int
}

// Table prepares the table of d, as Emitter.Table gives it.
func (e *Evaluator) Table(ctx context.Context, d *diagram.Diagram, zero Zero) (*TableJob, error) {
	j, err := e.newJob(func(em *Emitter) ([]*ir.Value, error) { return alone(em.Table(ctx, d, zero)) })
	if err != nil {
		return nil, err
	}
	if hasRealEnd(d) {
		return &TableJob{job: j}, nil
	}
	return &TableJob{j, sizesOf(e.slots, d.In, d.Out.Spread())}, nil
}

// Run returns the table, which the caller may keep.
func (j *TableJob) Run(ctx context.Context) (*tensor.Table, error) {
	outputs, err := j.run(ctx)
	if err != nil {
		return nil, err
	}
	return outputs[0].Shaped(j.dims), nil
}

// A PointJob gives the positions of a point.
type PointJob struct{ *job }

// Point prepares the positions of a diagram that IsPoint.
func (e *Evaluator) Point(ctx context.Context, d *diagram.Diagram, zero Zero) (*PointJob, error) {
	j, err := e.newJob(func(em *Emitter) ([]*ir.Value, error) { return alone(em.Point(ctx, d, zero)) })
	return finished(&PointJob{j}, err)
}

// Run returns the position of each output.
func (j *PointJob) Run(ctx context.Context) ([]int, error) { return j.positions(ctx) }

// Numbers returns the table of a point that has a real wire: wire by wire, a position or the components.
func (j *PointJob) Numbers(ctx context.Context) (*tensor.Table, error) {
	outputs, err := j.run(ctx)
	if err != nil {
		return nil, err
	}
	return outputs[0], nil
}
