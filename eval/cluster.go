package eval

// This file takes a model apart for message passing. The factors outside its loops are one cluster, and the body of
// each loop is another, with a row for each step. Tables have an axis for the rows, so all steps are updated at once.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A clustered state is a number times the factors of its clusters, at all their rows.
type clustered struct {
	scale    tensor.Number
	clusters []*cluster
	families []family
	// outputs has the variables of each of wires. The view of a wire with one value is nil.
	outputs []view
	wires   diagram.Type
	conditions
}

// A cluster is the same factors in each of some rows.
type cluster struct {
	// sizes has those of the variables of a row, and then the number of rows.
	sizes []int
	// tables have no scale. One that differs from row to row has the row as its first variable.
	tables []operand
	// views says which of the model's variables each variable is, in each row. It is nil for those with one value.
	views []view
}

func (k *cluster) row() Var  { return Var(len(k.sizes) - 1) }
func (k *cluster) rows() int { return k.sizes[k.row()] }

// steps lists those of the tables of all the clusters.
func (m *clustered) steps() (steps []*step) {
	for _, k := range m.clusters {
		for _, x := range k.tables {
			steps = append(steps, x.step)
		}
	}
	return steps
}

// size counts the entries of all the tables, and the variables of each, in all rows.
func (m *clustered) size() (entries, links float64) {
	for _, k := range m.clusters {
		for _, x := range k.tables {
			entries += float64(k.rows()) * entriesAt(k.sizes, k.scope(x))
			links += float64(k.rows() * len(k.scope(x)))
		}
	}
	return entries, links
}

// along returns the layout of a table on some variables, for each row.
func (k *cluster) along(vars ...Var) []Var {
	if k.rows() == 1 {
		return vars
	}
	return append([]Var{k.row()}, vars...)
}

// scope returns the variables of a table, but for the row.
func (k *cluster) scope(x operand) []Var {
	if len(x.vars) > 0 && x.vars[0] == k.row() {
		return x.vars[1:]
	}
	return x.vars
}

// clustered takes apart the state d. Its loops stay rolled if that is allowed and they are regular. If keepAll is
// set, no variable is summed out.
func (c *compiler) clustered(d *diagram.Diagram, rolled, keepAll bool) *clustered {
	g, err := diagram.Open(d, staysOneEdge)
	if !rolled || err != nil {
		g, err = diagram.Open(diagram.Spread(d), func(part *diagram.Diagram) bool { return part.Op != diagram.OpScan && staysOneEdge(part) })
	}
	if err != nil {
		panic(abort{errTooLarge()})
	}
	m := &clustered{scale: one, wires: g.TypeOf(g.Out)}
	if !c.addClusters(m, g, keepAll) {
		return c.clustered(d, false, keepAll)
	}
	return m
}

// staysOneEdge keeps a model's own variables apart from the wires inside its mechanisms.
func staysOneEdge(part *diagram.Diagram) bool { return part.Op != diagram.OpNet }

func isScan(e diagram.Edge) bool { return e.Of.Op == diagram.OpScan }

// addClusters reports whether each loop of g could stay rolled.
func (c *compiler) addClusters(m *clustered, g *diagram.Graph, keepAll bool) bool {
	ports, scans := slices.Clone(g.Out), slices.DeleteFunc(slices.Clone(g.Edges), func(e diagram.Edge) bool { return !isScan(e) })
	for _, e := range scans {
		ports = append(append(ports, e.In...), e.Out...)
	}
	n := c.assemble(m, g, ports, keepAll)
	top, ports := c.newCluster(m, n, nil), n.ports[len(g.Out):]
	for _, e := range scans {
		in, out := ports[:len(e.In)], ports[len(e.In):][:len(e.Out)]
		if ports = ports[len(in)+len(out):]; !c.addScan(m, e.Of, top, in, out, keepAll) {
			return false
		}
	}
	for v := range top.views {
		m.viewOf(top, Var(v))
	}
	for _, v := range n.ports[:len(g.Out)] {
		m.outputs = append(m.outputs, top.views[v])
	}
	return true
}

// assemble returns the flat network of the edges of g that are no scans.
func (c *compiler) assemble(m *clustered, g *diagram.Graph, ports []Var, keepAll bool) *network {
	a := assembly{network: network{c.sizesOf(g.Wires), productOf(), ports}, parts: []conditions{m.conditions}}
	for _, e := range g.Edges {
		if !isScan(e) {
			c.countUses(e.Of)
			c.attach(&a, e.Of, slices.Concat(e.In, e.Out))
		}
	}
	if a.joined != nil {
		c.merge(&a.network, a.joined)
	}
	n, ports := &a.network, a.ports
	if keepAll {
		c.applyPoints(n, n.isPort())
		n.ports = newClasses(len(n.sizes))
	}
	c.flatten(n)
	n.ports, m.conditions = ports, allOf(a.parts...)
	return n
}

// newCluster adds the factors of n: once, or for each step of a loop. The views are still to be set.
func (c *compiler) newCluster(m *clustered, n *network, steps *diagram.Loop) *cluster {
	rows := 1
	if steps != nil {
		rows = steps.Steps
	}
	k := &cluster{sizes: append(slices.Clone(n.sizes), rows), views: make([]view, len(n.sizes))}
	m.clusters, m.scale = append(m.clusters, k), c.times(m.scale, n.scale.Pow(tensor.NumberOf(float64(rows))))
	touched := make([]bool, len(k.sizes))
	for _, f := range n.factors {
		x := c.unscaled(c.operandOf(n.sizes, f))
		if steps != nil && x.step.parameters != nil {
			l, number := c.overSteps(steps, false)
			stack := l.stack(x.step, number)
			l.close()
			x.step, x.vars = stack.last, k.along(x.vars...)
		}
		for _, v := range x.vars {
			touched[v] = true
		}
		k.tables = append(k.tables, x)
	}
	for v, size := range n.sizes {
		if size > 1 && !touched[v] {
			k.tables = append(k.tables, operand{c.filled(1, float64(size)), []Var{Var(v)}, one})
		}
	}
	return k
}

// viewOf returns the view of a variable, which is a new family if it has none yet.
func (m *clustered) viewOf(k *cluster, v Var) view {
	if k.views[v] == nil && k.sizes[v] > 1 {
		k.views[v] = view{{family: len(m.families), rows: k.rows()}}
		m.families = append(m.families, family{k.rows(), k.sizes[v]})
	}
	return k.views[v]
}

// addScan adds the body of a scan on some variables of top, and gives views to its outputs. It reports whether the scan
// is regular: it holds no other, its inputs differ, and nothing that it carries goes round for ever.
func (c *compiler) addScan(m *clustered, d *diagram.Diagram, top *cluster, in, out []Var, keepAll bool) bool {
	g, err := diagram.Open(d.Parts[0], staysOneEdge)
	if err != nil || slices.ContainsFunc(g.Edges, isScan) {
		return false
	}
	_, when := c.bodyOf(d)
	before := m.conditions
	c.bodies++
	n := c.assemble(m, g, slices.Concat(g.In, g.Out), keepAll)
	c.bodies--
	m.conditions = allOf(before, when)
	k, carried := c.newCluster(m, n, d.Loop), d.Loop.Carried
	bodyIn, bodyOut := n.ports[:len(in)], n.ports[len(in):]
	if len(distinct(in)) < len(in) || len(distinct(bodyIn)) < len(in) || len(bodyOut) != len(out) {
		return false
	}
	for v := range Var(len(k.views)) {
		if i := slices.Index(bodyIn, v); i < 0 {
			m.viewOf(k, v)
		} else if i >= carried && k.sizes[v] > 1 {
			k.views[v] = m.viewOf(top, in[i]).repeat(k.rows())
		}
	}
	// What a step is handed is what the step before handed on, which that step may itself have been handed.
	for range carried {
		for i, v := range bodyIn[:carried] {
			if handed := k.views[bodyOut[i]]; k.views[v] == nil && handed != nil {
				k.views[v] = slices.Concat(m.viewOf(top, in[i]), handed.part(0, k.rows()-1))
			}
		}
	}
	for i, v := range bodyOut {
		if k.sizes[v] == 1 || k.views[v] == nil || top.views[out[i]] != nil {
			return false
		}
		if top.views[out[i]] = k.views[v]; i < carried {
			top.views[out[i]] = k.views[v].part(k.rows()-1, 1)
		}
	}
	// Two variables of a row that are one of the model's would be taken as independent.
	return !slices.ContainsFunc(bodyIn[:carried], func(v Var) bool { return k.views[v] == nil }) && len(distinct(bodyOut[:carried])) == carried
}

// byFamily returns the table of each family, out of one that has them all.
func (c *compiler) byFamily(m *clustered, all *step) (tables []*step) {
	offset := 0.0
	for _, f := range m.families {
		tables, offset = append(tables, c.slice(all, offset, f.entries())), offset+f.entries()
	}
	return tables
}

// split is byFamily, for a table that is known.
func (m *clustered) split(all *tensor.Table) (tables [][]float64) {
	entries, _ := all.Floats()
	for _, f := range m.families {
		tables, entries = append(tables, entries[:f.rows*f.size]), entries[f.rows*f.size:]
	}
	return tables
}

// marginalsFrom returns those of the outputs of d in one table, given the beliefs about each family.
func (c *compiler) marginalsFrom(m *clustered, beliefs []*step) *step {
	parts := []*step{c.literal(one)} // so that there is a table even with no outputs
	for i, v := range m.outputs {
		if v == nil {
			parts = append(parts, c.filled(1, float64(m.wires[i:i+1].Width())))
		} else {
			parts = append(parts, c.gather(m, v, beliefs))
		}
	}
	return c.joined(parts)
}

// splitMarginals returns the marginal of each wire, out of the table that marginalsFrom made, which starts at an offset.
func (em *Emitter) splitMarginals(all *ir.Value, offset int, wires diagram.Type) []*ir.Value {
	each := make([]*ir.Value, len(wires))
	for i := range wires {
		each[i] = em.b.Select(ir.Run(em.marginalLength(wires[i:i+1]), 1), all, ir.Float(float64(offset+1)))
		offset += each[i].Len
	}
	return each
}

func (em *Emitter) marginalLength(wires diagram.Type) (length int) {
	for _, w := range wires {
		if w.Kind == diagram.BundleWire {
			length += w.Copies * em.marginalLength(w.Of)
		} else {
			length += sizesOf(em.evaluator.slots, diagram.Type{w})[0]
		}
	}
	return length
}
