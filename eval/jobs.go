package eval

// This file has jobs: Funcs of one diagram each, whose inputs come from Slots.

import (
	"context"
	"math/rand/v2"
	"slices"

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

// A SampleJob draws from a state.
type SampleJob struct{ *job }

// Sample prepares draws from norm(d), as Emitter.Sample gives them.
func (e *Evaluator) Sample(ctx context.Context, d *diagram.Diagram, zero Zero) (*SampleJob, error) {
	j, err := e.newJob(func(em *Emitter) ([]*ir.Value, error) { return alone(em.Sample(ctx, d, zero, 0)) })
	return finished(&SampleJob{j}, err)
}

// Run returns the position drawn for each output.
func (j *SampleJob) Run(ctx context.Context, random *rand.Rand) ([]int, error) {
	return j.positions(ctx, random)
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

// A FactorsJob gives one table for each group of a diagram's wires that nothing joins to the others.
type FactorsJob struct {
	*job
	// Groups has the positions of each group's wires, in order, among the inputs and then the outputs.
	Groups [][]diagram.Var
	sizes  []int
}

// Factors prepares tables whose product is d, as Emitter.Factors gives them.
func (e *Evaluator) Factors(ctx context.Context, d *diagram.Diagram, zero Zero) (*FactorsJob, error) {
	var groups [][]Var
	j, err := e.newJob(func(em *Emitter) (tables []*ir.Value, err error) {
		tables, groups, err = em.Factors(ctx, d, zero)
		return tables, err
	})
	return finished(&FactorsJob{j, groups, sizesOf(e.slots, d.In, d.Out.Spread())}, err)
}

// Run returns the table of each group, which the caller may keep.
func (j *FactorsJob) Run(ctx context.Context) ([]*tensor.Table, error) {
	outputs, err := j.run(ctx)
	tables := make([]*tensor.Table, len(outputs))
	for i, table := range outputs {
		tables[i] = table.Shaped(sizesAt(j.sizes, j.Groups[i]))
	}
	return tables, err
}

// A MarginalsJob gives the marginals of a state.
type MarginalsJob struct{ *job }

// Marginals prepares the marginal of each output of a state that is not negative.
func (e *Evaluator) Marginals(ctx context.Context, d *diagram.Diagram) (*MarginalsJob, error) {
	j, err := e.newJob(func(em *Emitter) ([]*ir.Value, error) {
		each, total, err := em.Marginals(ctx, d)
		return slices.Concat([]*ir.Value{total}, each), err
	})
	return finished(&MarginalsJob{j}, err)
}

// Run returns each output's marginal, normalised, and the sum of the state. If that is 0, each is nil.
func (j *MarginalsJob) Run(ctx context.Context) (each []*tensor.Table, total tensor.Number, err error) {
	outputs, err := j.run(ctx)
	if err != nil || outputs[0].IsZero() {
		return nil, total, err
	}
	each = make([]*tensor.Table, len(outputs)-1)
	for i, table := range outputs[1:] {
		each[i] = table.Shaped([]int{table.Len()})
	}
	return each, outputs[0].At(0), nil
}
