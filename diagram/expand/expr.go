package expand

// This file expands wiring, composition and the operations on one diagram.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

func (x *expander) all(exprs []*typed.Expr) []*diagram.Diagram {
	diagrams := make([]*diagram.Diagram, len(exprs))
	for i, e := range exprs {
		diagrams[i] = x.expr(e)
	}
	return diagrams
}

func (x *expander) expr(e *typed.Expr) *diagram.Diagram {
	x.spend(e, 1)
	switch e.Op {
	case typed.OpReady:
		return e.Diagram
	case typed.OpSymbol:
		return x.symbol(e)
	case typed.OpScalar, typed.OpNumber:
		return x.scalar(e)
	case typed.OpPoint, typed.OpDatum:
		return x.point(e)
	case typed.OpTable:
		return x.table(e)
	case typed.OpIf:
		if x.following(e.Num) != nil {
			return x.stepChoice(e)
		}
		if x.holds(e.Num) {
			return x.expr(e.Args[0])
		}
		return x.expr(e.Args[1])
	case typed.OpLet:
		x.bound[e.Symbol] = x.expr(e.Args[0])
		return x.expr(e.Args[1])
	default:
		d := x.compound(e)
		x.spend(e, nodeCost-1)
		return d
	}
}

func (x *expander) compound(e *typed.Expr) *diagram.Diagram {
	switch e.Op {
	case typed.OpID:
		return diagram.ID(e.Wires)
	case typed.OpSwap:
		return diagram.Swap(e.Wires, e.Args[0].Wires)
	case typed.OpCopy:
		return diagram.Copy(e.Wires)
	case typed.OpDiscard:
		return diagram.Discard(e.Wires)
	case typed.OpCap:
		return diagram.Cap(e.Wires)
	case typed.OpSeq, typed.OpPar, typed.OpSum:
		return x.join(e, e.Op, x.all(e.Args))
	case typed.OpOutputs:
		return outputs(e.Symbol.Name, x.all(e.Args))
	case typed.OpJoin:
		return x.loop(e)
	case typed.OpRecorded:
		return x.recorded(e, x.expr(e.Args[0]))
	case typed.OpLoopVariable:
		return x.loopVariable(e)
	case typed.OpAnalysis:
		return x.analysis(e)
	case typed.OpCall:
		return x.call(e)
	case typed.OpModel:
		return x.model(e)
	case typed.OpWrittenOut:
		return x.asDiagram(e, x.expr(e.Args[0]))
	case typed.OpSample, typed.OpTotal: // both follow the boxes as they are written
		unrolled := x.unrolled
		x.unrolled = true
		earlier := x.sources
		f := x.expr(e.Args[0])
		if x.unrolled = unrolled; e.Op == typed.OpSample { // what is drawn is just data
			x.forgetSince(earlier)
		}
		return x.around(e, f)
	default:
		return x.around(e, x.expr(e.Args[0]))
	}
}

// around expands an operation on the diagram f.
func (x *expander) around(e *typed.Expr, f *diagram.Diagram) *diagram.Diagram {
	switch e.Op {
	case typed.OpNamed:
		return diagram.Named(&diagram.Name{Text: e.Symbol.Name}, f)
	case typed.OpFlip:
		return diagram.Flip(f)
	case typed.OpNegate:
		return diagram.Negate(f)
	case typed.OpQuotient:
		return diagram.Quotient(x.site(e), f, x.expr(e.Args[1]))
	case typed.OpPower:
		if n, known := x.known(e.Num); len(e.Args) > 1 && (!known || !n.IsWhole() || n.Frac < 0) {
			return x.expr(e.Args[1])
		}
		return x.copies(e, typed.OpPar, int(x.number(e.Num)), f)
	case typed.OpRepeat:
		return x.copies(e, typed.OpSeq, int(x.number(e.Num)), f)
	case typed.OpNorm:
		return diagram.Norm(x.site(e), f)
	case typed.OpSupport:
		return diagram.Support(f)
	case typed.OpLogBox:
		return diagram.LogBox(f)
	case typed.OpLog:
		return diagram.Log(f)
	case typed.OpExp:
		return diagram.Exp(x.site(e), f)
	case typed.OpArgmax:
		return diagram.Argmax(x.site(e), f)
	case typed.OpMean:
		return diagram.Moment(x.site(e), diagram.OpMean, f)
	case typed.OpCovariance:
		return diagram.Moment(x.site(e), diagram.OpCov, f)
	case typed.OpCollapse:
		return diagram.Collapse(x.site(e), f)
	case typed.OpCoordinates:
		return x.coordinates(e, f)
	case typed.OpLinearise:
		return x.linearise(e, f)
	case typed.OpSample:
		return x.sample(e, f)
	case typed.OpTotal:
		return x.total(e, f)
	case typed.OpIdentify:
		return x.identify(e, f)
	case typed.OpMarginals:
		return x.marginals(e, f)
	case typed.OpMarginal:
		return x.marginal(e, f)
	case typed.OpExpectedCounts:
		return x.expectedCounts(e, f)
	case typed.OpInfer:
		return labelled(e, diagram.Infer(x.site(e), x.query(e, f)))
	case typed.OpJoint:
		return labelled(e, x.query(e, f))
	default:
		panic("expand: an operation has no case")
	}
}

// labelled returns the new diagram of a query, with its text.
func labelled(e *typed.Expr, d *diagram.Diagram) *diagram.Diagram {
	d.Query = e.Query.Text
	return d
}

func (x *expander) join(e *typed.Expr, op typed.Op, parts []*diagram.Diagram) *diagram.Diagram {
	switch op {
	case typed.OpSeq:
		return diagram.Seq(parts...)
	case typed.OpSum:
		return diagram.Sum(x.site(e), parts...)
	default:
		wires := 0
		for _, part := range parts {
			wires += max(len(part.In), len(part.Out))
		}
		if wires > diagram.Limit {
			x.tooLarge(e)
		}
		x.spend(e, wires/nodeCost)
		return diagram.Par(parts...)
	}
}

// copies joins n copies of f.
func (x *expander) copies(e *typed.Expr, op typed.Op, n int, f *diagram.Diagram) *diagram.Diagram {
	switch {
	case n < 0:
		x.failf(e, "a diagram cannot be repeated %d times", n)
	case op == typed.OpSum && n > 1: // it stays a sum, which total takes as one box
		return diagram.Sum(x.site(e), f, diagram.Par(diagram.Number(float64(n-1)), f))
	case op == typed.OpSeq, len(f.In)+len(f.Out) == 0 && n > manyScalars:
		return diagram.Repeat(n, f)
	case n > diagram.Limit:
		x.tooLarge(e)
	}
	return x.join(e, op, slices.Repeat([]*diagram.Diagram{f}, n))
}

// manyScalars is where a power of a scalar becomes a repeat, which takes no room.
const manyScalars = 100

// loop expands chain, tensor and sum.
func (x *expander) loop(e *typed.Expr) *diagram.Diagram {
	loop, body := e.Loop, e.Args[0]
	count, at := len(loop.List), func(i int) formula.Rounded { return x.rounded(loop.List[i]) }
	if loop.From != nil {
		from := x.number(loop.From)
		count = int(x.number(loop.To)-from) + 1
		at = func(i int) formula.Rounded { return formula.Rounded{Value: tensor.NumberOf(from + float64(i))} }
	}
	if count <= 0 {
		if e.Join != typed.OpPar {
			x.failf(e, "this chain or sum is empty")
		}
		return diagram.Par()
	}
	if d := x.rolledJoin(e, count); d != nil {
		return d
	}
	draws, spent := x.draws, x.spent
	var parts []*diagram.Diagram
	for i := range count {
		if loop.Index != nil {
			parts = append(parts, x.with(loop.Index, at(i), body))
		} else {
			parts = append(parts, x.expr(body))
		}
		if loop.Index == nil && x.draws == draws {
			return x.copies(e, e.Join, count, parts[0])
		}
		// Once much has been spent, a loop that is heading far past the limit is refused early.
		heading := float64(x.spent-spent) / float64(i+1) * float64(count)
		if count > diagram.Limit || x.spent-spent > diagram.Limit/2 && heading > 2*nodeCost*diagram.Limit {
			x.tooLarge(e)
		}
	}
	return x.join(e, e.Join, parts)
}
