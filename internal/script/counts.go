package script

// This file compiles expected_counts, as a derivative of the log evidence.

import (
	"reflect"
	"slices"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval/ir"
	"sdc/eval/ir/gradient"
	"sdc/internal/lists"
)

// A countingPass has the derivative of a log evidence by each of its arguments. In a loop the vars of a model are all
// among those, so their counts share one pass.
type countingPass struct {
	logEvidence  *ir.Func
	args, slopes []*ir.Value
}

// expectedCounts returns B times the derivative of the log evidence by B, entry by entry.
func (c *compiler) expectedCounts(def *expand.Definition, u use) (*ir.Value, error) {
	table, err := c.emitTable(def.Of, u)
	if err != nil {
		return nil, err
	}
	// A plain box is never summed away, as a channel is where nothing below it is observed.
	f, free := c.newCallee("counts"), &diagram.Box{Name: def.Box.Name, In: def.Of.In, Out: def.Of.Out}
	joint := diagram.Replace(def.Joint, def.Of, diagram.Of(free))
	if joint == def.Joint && hasNamesake(joint, def.Of) {
		return nil, def.Site.Errorf("this model keeps an earlier value of %s", def.Of.Box.Name).
			WithHint("one that is declared with model, and not with let, follows its vars")
	}
	capture := f.capture
	f.capture = func(box *diagram.Box) *ir.Value {
		if box != free {
			return capture(box)
		}
		f.captures = append(f.captures, func(*compiler) *ir.Value { return table })
		return f.inputFor(free, table.Len)
	}
	evidence, err := f.emitTable(joint, u)
	if err != nil {
		return nil, err
	}
	f.requirePossible(evidence, def)
	input := f.valueOf(free)
	logEvidence := f.b.Finish(f.b.Map(ir.Log, evidence))
	logEvidence.Repeated = c.depth > 0
	slopes, err := c.slopesOf(logEvidence, f.captured(c))
	if err != nil {
		return nil, err
	}
	return c.b.Map(ir.Mul, table, slopes[input.Number]), nil
}

// slopesOf returns those of a log evidence, from the last pass if that was the same.
func (c *compiler) slopesOf(logEvidence *ir.Func, args []*ir.Value) ([]*ir.Value, error) {
	if last := c.counted; last != nil && c.b.Sees(last.slopes[0]) &&
		slices.EqualFunc(last.args, args, equal) && ir.Same(last.logEvidence, logEvidence) {
		return last.slopes, nil
	}
	derivative, err := gradient.Of(readied(logEvidence), lists.UpTo[int](len(args)), gradient.Options{})
	if err != nil {
		return nil, err
	}
	c.counted = &countingPass{logEvidence, args, c.b.Invoke(derivative, args...)[1:]}
	return c.counted.slopes, nil
}

// equal reports whether two values are the same, or the same items of one table.
func equal(v, w *ir.Value) bool {
	if v.Op != w.Op || v.Op != ir.OpSelect && v.Op != ir.OpMap {
		return ir.SameArgument(v, w)
	}
	return v == w || v.Fn == w.Fn && v.Number == w.Number && reflect.DeepEqual(v.Shape, w.Shape) && slices.EqualFunc(v.Args, w.Args, equal)
}

// hasNamesake reports whether d has a box with the name of another.
func hasNamesake(d, box *diagram.Diagram) (found bool) {
	diagram.Walk(func(part *diagram.Diagram) {
		found = found || part.Op == diagram.OpBox && box.Op == diagram.OpBox && part.Box.Name == box.Box.Name
	}, d)
	return found
}
