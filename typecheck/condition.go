package typecheck

// This file checks the conditions of a query: which variables are observed, fed or intervened on, and with what.

import (
	"fmt"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A familyKey tells apart the families of two inner models that are the same model.
type familyKey struct {
	family *typed.Family
	path   string
}

func (q *queryBuilder) condition(m *view, e ast.Condition) {
	vars := q.reach(m, e.Var)
	if e.Value == nil {
		for _, r := range vars {
			q.assign(e, r, nil, func(role typed.Role, r run, _ []float64) {
				q.Conditions = append(q.Conditions, typed.Condition{Role: role, Vars: []typed.Range{r.Range}})
			})
		}
		q.asked = append(q.asked, vars...)
		return
	}
	if e.Op == ast.Drawn {
		q.add(e, vars, q.expect(e.Value, q.expr(e.Value), signature{out: q.typeOf(e, vars)}, "evidence on "+q.source(e.Var)))
		return
	}
	if list, ok := e.Value.(*ast.List); ok && (vars.count() != 1 || !q.isVector(vars[0].each, list)) {
		q.oneEach(e, vars, len(list.Items))
		items := list.Items
		for r := range vars.singles {
			q.value(e, items[0], selection{r})
			items = items[1:]
		}
		return
	}
	q.value(e, e.Value, vars)
}

// data gives each variable one item of some data.
func (q *queryBuilder) data(e ast.Condition, data series, vars selection) {
	if len(vars) > 0 {
		if data = q.onRealWire(e.Value, data, q.oneReal(vars[0].each)); data.Wire == nil {
			q.failf(e.Value, "%s is data of numbers, but %s is on %s", q.source(e.Value), q.source(e.Var), q.showType(vars[0].each))
		}
	}
	if !data.length.known() {
		data.needs.want()
		q.fail(q.errorf(e.Value, "the length of %s is known only when it runs, but a model needs it before", q.source(e.Value)).
			WithHint("give a slice of known length, as in " + q.source(e.Value) + "[1..T]"))
	}
	q.oneEach(e, vars, int(data.length.float()))
	positions, earlier := data.Values, len(q.Conditions)
	if !data.IsKnown() {
		positions = make([]float64, vars.count())
	}
	for _, r := range vars {
		if _, ok := q.link(r.each[0], data.out[0]); !ok {
			q.failf(e.Value, "%s is data on %s, but %s is on %s", q.source(e.Value), data.Wire.Name, q.source(e.Var), q.showType(r.each))
		}
		q.fix(e, r, positions[:r.Region.Size()]...)
		positions = positions[r.Region.Size():]
	}
	first := 0
	for i := earlier; i < len(q.Conditions); i++ {
		c := &q.Conditions[i]
		if data.Wire.Kind == diagram.RealWire {
			c.Items = data.Data
		}
		if !data.IsKnown() {
			if c.Data, c.First = data.Data, first; data.Part != nil && !data.needs.late && c.NeedsPositions() {
				data.needs.need()
			}
		}
		first += len(c.Positions)
	}
}

func (q *queryBuilder) oneEach(e ast.Condition, vars selection, values int) {
	if values == vars.count() && !slices.ContainsFunc(vars, func(r run) bool { return len(r.each) != 1 }) {
		return
	}
	err := q.errorf(e.Value, "%s is %s, but this gives %s",
		q.source(e.Var), source.Count(vars.count(), "variable"), source.Count(values, "value"))
	if vars.count() == 1 {
		err.Hint = "soft evidence is written with ~, as in " + q.source(e.Var) + " ~ [0.8, 0.2]"
	}
	q.fail(err)
}

// value gives variables the value of one expression, which may be missing.
func (q *queryBuilder) value(e ast.Condition, node ast.Expr, vars selection) {
	var given value
	if isWildcard(node) {
		return
	}
	if vars.count() > 1 {
		if name, ok := node.(*ast.Ident); ok && q.find(name.Name) == nil && q.isLabel(node, q.concrete(vars[0].each)) {
			q.oneEach(e, vars, 1)
		}
		given = q.expr(node)
	} else if t := q.typeOf(e, vars); len(q.concrete(t)) == 1 && q.isMissing(node, q.concrete(t)[0]) {
		return
	} else {
		given = q.labelOr(node, t)
	}
	if list, ok := node.(*ast.List); ok && vars.count() == 1 && q.oneReal(vars[0].each) != nil {
		if item := q.partlyMissing(list, q.oneReal(vars[0].each)); item != nil {
			given = *item
		}
	}
	if is[series](given) || is[*record](given) {
		q.data(e, q.asSeries(node, given), vars)
		return
	}
	if vars.count() != 1 && (is[*number](given) || is[text](given)) {
		q.oneEach(e, vars, 1)
	}
	t := q.typeOf(e, vars)
	switch v := q.stateOf(node, given, t).(type) {
	case *number:
		if concrete := q.concrete(t); len(concrete) == 1 && v.known() {
			q.fix(e, vars[0], v.float())
		} else {
			q.add(e, vars, q.pointAt(node, concrete, t, v))
		}
	case *term:
		q.state(e, vars, v)
	}
}

// state gives variables a state, which may be an item of data.
func (q *queryBuilder) state(e ast.Condition, vars selection, v *term) {
	if isDatum(v) {
		datum := v.expr
		if datum.Num.Op == typed.Const && datum.Data.IsKnown() && !datum.Wires.Continuous() {
			q.fix(e, vars[0], datum.Data.Values[int(datum.Num.Value.Float())-1])
			return
		}
		if q.countUnfed(vars[0]) > 0 && datum.Data.HasGaps() {
			v.position.need() // an input whose value is missing stays an input
		}
	}
	q.add(e, vars, v)
}

func (q *queryBuilder) replacedIn(r run) *typed.Regions {
	key := familyKey{family: r.Family}
	if r.Path != nil {
		key.path = fmt.Sprint(r.Path)
	}
	if q.replaced[key] == nil {
		q.replaced[key] = &typed.Regions{}
	}
	return q.replaced[key]
}

// countUnfed returns how many of some variables are inputs of the model that no condition has reached.
func (q *queryBuilder) countUnfed(r run) (n int) {
	for i, part := range r.Family.Parts(r.Region) {
		if r.Path == nil && r.family.origins[i].input {
			n += part.Size() - q.replacedIn(r).Count(part)
		}
	}
	return n
}

// unfed appends those inputs in r that no condition has reached.
func (q *queryBuilder) unfed(s selection, r run) selection {
	switch q.countUnfed(r) {
	case 0:
		return s
	case r.Region.Size():
		return append(s, r)
	}
	first, second := r.Region.Halves()
	return q.unfed(q.unfed(s, r.part(first)), r.part(second))
}

// assign splits r into parts to which a condition does the same, and calls take on each. A condition on one of the
// model's inputs feeds that input. If there are positions, those that are missing feed nothing and cut nothing.
func (q *queryBuilder) assign(e ast.Condition, r run, positions []float64, take func(typed.Role, run, []float64)) {
	unfed, size := q.countUnfed(r), r.Region.Size()
	switch gaps := (e.Do || unfed > 0 || size == 1) && slices.Contains(positions, typed.Missing); {
	case gaps && size == 1:
	case !e.Do && unfed == 0:
		take(typed.Observe, r, positions)
	case gaps || unfed > 0 && unfed < size:
		first, second := r.Region.Halves()
		middle := min(first.Size(), len(positions))
		q.assign(e, r.part(first), positions[:middle], take)
		q.assign(e, r.part(second), positions[middle:], take)
	case q.replacedIn(r).Count(r.Region) > 0:
		q.failf(e, "%s has been given a value already", q.source(e.Var))
	case unfed > 0:
		q.replacedIn(r).Add(r.Region)
		take(typed.Feed, r, positions)
	default:
		q.replacedIn(r).Add(r.Region)
		take(typed.Intervene, r, positions)
	}
}

// fix gives each variable a known position.
func (q *queryBuilder) fix(e ast.Condition, r run, positions ...float64) {
	q.assign(e, r, positions, func(role typed.Role, r run, positions []float64) {
		q.Conditions = append(q.Conditions, typed.Condition{Role: role, Vars: []typed.Range{r.Range}, Positions: positions})
	})
}

// add gives variables a state. If only some of a family are inputs, the stronger role serves for all.
func (q *queryBuilder) add(e ast.Condition, vars selection, state *term) {
	condition := typed.Condition{Vars: vars.ranges(), State: state.expr}
	for _, r := range vars {
		q.assign(e, r, nil, func(role typed.Role, _ run, _ []float64) { condition.Role = max(condition.Role, role) })
	}
	q.Conditions = append(q.Conditions, condition)
}
