package rewrite_test

import (
	"testing"

	"sdc/diagram"
	"sdc/rewrite"
)

func TestRealWiresGetOnlyTheLawsOfKernels(t *testing.T) {
	y := wires{diagram.NewRealWire("Y", nil)}
	p, q, c := newBox("p", diagram.Channel, nil, y), newBox("q", diagram.Channel, nil, y), newBox("c", diagram.Channel, y, y)
	h, joint, one := newBox("h", diagram.Function, y, y), seq(p, graph(c)), diagram.Number(1)
	for _, c := range []struct {
		a, b  d
		equal bool
	}{
		{norm(joint), joint, true},
		{norm(by(3, joint)), joint, true},
		{seq(joint, par(diagram.ID(y), diagram.Discard(y))), p, true},
		{seq(h, diagram.Copy(y)), pair(h, h), true},
		{p, q, false},
		{c, diagram.ID(y), false},
		{seq(p, diagram.Flip(q)), one, false},
		{surprise(p, p), diagram.Number(0), false},
		{total(ones(y)), one, false},
		{diagram.Support(h), h, false},
		{seq(p, diagram.Copy(y)), par(p, p), false},
	} {
		if got := prove(t, c.a, c.b).Proved; got != c.equal {
			t.Errorf("proved is %v: %s", got, equation(c.a, c.b))
		}
	}
	if certain, _ := rewrite.HasValue(t.Context(), total(ones(y))); certain {
		t.Error("the integral of a flat prior has no value")
	}
}
