package script

// This file has the queries that pass messages, and what their results say about themselves.

import (
	"fmt"
	"math"
	"sync"

	"github.com/dustin/go-humanize/english"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// An Approximation says how a result was found by message passing.
type Approximation struct {
	Method diagram.Method
	// Cuts counts the wires that were cut, and Converged is set if the messages across them settled.
	Cuts      int
	Converged bool
}

// Approximate reports whether a, which may be nil, is of a result that is not known to be exact.
func (a *Approximation) Approximate() bool {
	return a != nil && (a.Cuts > 0 || a.Method == diagram.MeanField)
}

func (a *Approximation) String() string {
	if !a.Approximate() {
		return "exact: no wire was cut"
	}
	outcome := "settled"
	if !a.Converged {
		outcome = "did not settle"
	}
	return fmt.Sprintf("approximate, by %s: %s, and the messages %s", a.Method, english.Plural(a.Cuts, "cut", ""), outcome)
}

// ApproximationOf returns that of an item, or nil.
func ApproximationOf(item Item) *Approximation {
	switch item := item.(type) {
	case *Marginals:
		return item.Approximation
	case *Explanation:
		return item.Approximation
	default:
		return nil
	}
}

// approximationOf reads the header of a table of marginals. It returns nil if they were asked for exactly.
func approximationOf(method diagram.Method, table *tensor.Table) *Approximation {
	if method == diagram.Exactly {
		return nil
	}
	return &Approximation{method, int(table.At(2).Float()), !table.At(3).IsZero()}
}

// headerOf returns the weight of some conditions as a factor and a power of two, and then some more entries. As one
// entry, the weight of a long log would be so small that each marginal beside it needed an exponent of its own.
func (c *compiler) headerOf(evidence *ir.Value, more ...*ir.Value) []*ir.Value {
	const farthest = 1 << 40
	b, two := c.b, ir.Float(2)
	near := b.Map(ir.Min, b.Map(ir.Max, evidence, b.Map(ir.Pow, two, ir.Float(-farthest))), b.Map(ir.Pow, two, ir.Float(farthest)))
	power := b.Map(ir.Floor, b.Map(ir.Div, b.Map(ir.Log, near), ir.Float(math.Ln2)))
	return append([]*ir.Value{b.Map(ir.Div, evidence, b.Map(ir.Pow, two, power)), power}, more...)
}

// evidenceIn reads the weight of the conditions from the header of a table of marginals.
func evidenceIn(table *tensor.Table) tensor.Number {
	return table.At(0).Mul(tensor.NumberOf(2).Pow(table.At(1)))
}

// posteriors returns the marginals of a query by its method, and the header of their table, which starts with the
// weight of the conditions.
func (c *compiler) posteriors(def *expand.Definition) (each, header []*ir.Value, err error) {
	var found eval.Approximation
	switch def.Query.Method {
	case diagram.Exactly:
		if found.Each, found.Total, err = c.emit.Marginals(c.ctx, def.Joint); err == nil {
			return found.Each, c.headerOf(found.Total), nil
		}
		err = Suggesting(err, "propagate(…) and mean_field(…) approximate the marginals of a model of any width")
	case diagram.MeanField:
		found, err = c.emit.MeanField(c.ctx, def.Joint)
	case diagram.Propagate:
		found, err = c.emit.Propagate(c.ctx, def.Joint)
	}
	if err != nil {
		return nil, nil, err
	}
	// What is computed from a result does not show that it had not settled, so that is always worth a notice.
	place, once := c.place, &sync.Once{}
	c.b.If(c.b.Map(ir.Less, found.Settled, c.b.Map(ir.Support, found.Total)), func() {
		c.b.Host("unsettled", 0, func(env *ir.Env, _ []*tensor.Table) (*tensor.Table, error) {
			if env.Notice != nil && def.Site != nil {
				once.Do(func() { env.Notice(place.Errorf("the messages of %s did not settle", def.Query.Method).Error()) })
			}
			return nil, nil
		})
	}, nil)
	return found.Each, c.headerOf(found.Total, found.Cuts, found.Settled), nil
}

// estimatesIn returns the results of message passing from which some diagrams take single marginals.
func estimatesIn(diagrams []*diagram.Diagram) (estimates []*diagram.Diagram) {
	seen := map[*diagram.Box]bool{}
	diagram.Walk(func(d *diagram.Diagram) {
		if d.Op == diagram.OpBox && d.Box.Estimate != nil && !seen[d.Box.Estimate] {
			estimates, seen[d.Box.Estimate] = append(estimates, diagram.Of(d.Box.Estimate)), true
		}
	}, diagrams...)
	return estimates
}

// sayingApproximate returns what gives notice that the present statement shows a value made from some estimates. In a
// loop, it speaks once for each outcome.
func (c *compiler) sayingApproximate(estimates []*diagram.Diagram) func() {
	place, said := c.place, map[Approximation]bool{}
	return func() {
		for _, d := range estimates {
			table := c.slots.Table(d.Box)
			if table == nil || c.options.Notice == nil {
				continue
			}
			if a := approximationOf(d.Box.Posterior.Method, table); a.Approximate() && !said[*a] {
				said[*a] = true
				c.options.Notice(place.Errorf("this is %s", a).Error())
			}
		}
	}
}
