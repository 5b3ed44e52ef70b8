package script

// This file compiles vars. Each value of one is a new box, so what was known of the old value stays true.
// A large var whose wires fall into independent groups has a box for each group.

import (
	"slices"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

// A layout says how the value of a var is kept.
type layout struct {
	// like is the box that it is, or would be if it had just one.
	like diagram.Box
	held []expand.Held
	// groups has the wires of each box, by their places among the inputs and then the outputs. It is nil for one box.
	groups [][]diagram.Var
}

// layoutOf returns the layout, in one box, of a param, or of a var with the value d.
func layoutOf(s *typed.Symbol, d *diagram.Diagram) layout {
	if s.Declared != nil {
		return layout{like: *s.Declared}
	}
	l := layout{like: diagram.Box{Name: s.Name, In: d.In, Out: d.Out}}
	if d.Signed {
		l.like.Kind = diagram.Extended
	}
	return l
}

// varCells hold a var while a loop or a branch may set it.
type varCells struct {
	layout
	cells []*ir.Value
}

// set compiles the first of some statements, and the rest too if it declares its var.
func (c *compiler) set(a *typed.Set, stmts []typed.Stmt) error {
	if !a.Declares {
		stmts = stmts[:1]
	}
	return c.expand(computing, stmts, []*typed.Expr{a.Value}, func(e *expansion) error {
		d, held := e.Diagrams[0], c.cells[a.Var]
		l := layoutOf(a.Var, d)
		if a.Var.Kind == typed.Var {
			if l.held = e.Frozen(a.Var); a.Signed {
				l.like.Kind = diagram.Extended
			}
		}
		tables, err := c.emitParts(d, &l, a.Var.Kind == typed.Var && (held == nil || held.groups != nil || held.like.IsPoint()))
		switch {
		case err != nil:
			return err
		case held == nil:
		case !slices.EqualFunc(held.groups, l.groups, slices.Equal), held.like.Form != l.like.Form, held.like.Terms != l.like.Terms:
			return errIrregular
		default:
			held.held = expand.Merge(held.held, l.held...)
			for i, cell := range held.cells {
				c.b.Store(cell, tables[i])
			}
		}
		if a.Declares && a.Var.Kind == typed.Parameter && c.depth == 0 {
			c.output(tables[0], func(start *tensor.Table) { c.starts[a.Var] = start })
		}
		if c.assign(a.Var, l, tables); a.Declares {
			return c.declared(a.Var, stmts[1:])
		}
		return nil
	})
}

// emitParts returns the table of d, or one for each group of its wires if that is allowed and worth it.
// On real wires, what may be allowed is that a point stays one.
func (c *compiler) emitParts(d *diagram.Diagram, l *layout, allowed bool) (tables []*ir.Value, err error) {
	const small = 4096 // entries
	if d.HasRealEnd() {
		table, err := c.hold(d, &l.like, allowed && c.rigour == plain)
		return []*ir.Value{table}, err
	}
	if !allowed || l.like.Signed() || d.Abstract || d.In.Entries()*d.Out.Entries() <= small {
		table, err := c.emitTable(d, computing)
		return []*ir.Value{table}, err
	}
	if tables, l.groups, err = c.emit.Factors(c.ctx, d, computing.zero); len(tables) == 1 {
		l.groups = nil
	}
	return tables, err
}

// assign binds a var to new boxes, which have some tables.
func (c *compiler) assign(s *typed.Symbol, l layout, tables []*ir.Value) {
	newBox := func(in, out diagram.Type, table *ir.Value) *diagram.Diagram {
		box, keep := l.like, keepTable
		if box.In, box.Out = in, out; box.Param && box.Signed() {
			box.Kind, keep = diagram.Extended, typecheck.Give
		}
		c.fill(&box, table, keep)
		return diagram.Of(&box)
	}
	if l.groups == nil {
		c.bind(s, &expand.Binding{Diagram: newBox(l.like.In, l.like.Out, tables[0]), Held: l.held})
		return
	}
	g := diagram.Boundary(l.like.In, l.like.Out)
	for i, group := range l.groups {
		inputs, _ := slices.BinarySearch(group, diagram.Var(len(l.like.In)))
		in, out := group[:inputs], group[inputs:]
		g.Edges = append(g.Edges, diagram.Edge{Of: newBox(g.TypeOf(in), g.TypeOf(out), tables[i]), In: in, Out: out})
	}
	c.bind(s, &expand.Binding{Diagram: diagram.InParts(l.like.Name, g), Held: l.held})
}

// changing builds a loop or a branch that sets some vars. It keeps them in cells meanwhile.
func (c *compiler) changing(vars []*typed.Symbol, build func()) error {
	if c.cells == nil {
		c.cells = map[*typed.Symbol]*varCells{}
	}
	for _, s := range vars {
		if c.cells[s] == nil {
			c.cells[s] = c.newCells(s)
			defer delete(c.cells, s)
		}
	}
	build()
	c.reload(vars)
	return c.abandoned
}

// newCells returns cells that hold the present value of a var.
func (c *compiler) newCells(s *typed.Symbol) *varCells {
	d := c.lookup(s).Diagram
	held := &varCells{layout: layoutOf(s, d)}
	held.held = c.lookup(s).Held
	if d.HasRealEnd() {
		held.like.Kind, held.like.Form, held.like.Terms = d.Box.Kind, d.Box.Form, d.Box.Terms
	}
	boxes := []*diagram.Box{d.Box}
	if d.Op != diagram.OpBox {
		boxes = nil
		for _, edge := range d.Unnamed().Net.Edges {
			boxes, held.groups = append(boxes, edge.Of.Box), append(held.groups, slices.Concat(edge.In, edge.Out))
		}
	}
	for _, box := range boxes {
		value := c.valueOf(box)
		cell := c.b.Cell(s.Name, value.Len)
		cell.Defined, held.cells = !d.HasRealEnd(), append(held.cells, cell)
		c.b.Store(cell, value)
	}
	return held
}

// reload binds some vars to what their cells hold now.
func (c *compiler) reload(vars []*typed.Symbol) {
	for _, s := range vars {
		held := c.cells[s]
		tables := make([]*ir.Value, len(held.cells))
		for i, cell := range held.cells {
			tables[i] = c.b.Load(cell)
		}
		c.assign(s, held.layout, tables)
	}
}
