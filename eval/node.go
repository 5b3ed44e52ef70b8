package eval

// This file has nodes: tables that are described, and not yet planned.

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// A Var is a variable of a node or a network.
type Var = diagram.Var

// A factor attaches the axes of a node to variables, which may repeat. Its vars are never changed.
type factor struct {
	*node
	vars []Var
}

// A product is a number times factors. At most one of them holds logs, scalars aside.
type product struct {
	scale   tensor.Number
	factors []factor
}

var one = tensor.Number{Frac: 0.5, Exp: 1}

func productOf(factors ...factor) product { return product{one, factors} }

// entries bounds the size of the table of p.
func (p product) entries() float64 {
	entries := 1.0
	for _, f := range p.factors {
		entries *= f.entries
	}
	return entries
}

type kind uint8

const (
	kindLeaf   kind = iota // the step that make returns
	kindPoint              // 1 at the position that its step gives
	kindEqual              // 1 where its two axes agree
	kindScan               // the steps of its scan in sequence
	kindLookup             // 1 where its second axis is the image of its first, which its step lists

	// The other kinds are made of terms: one, unless said.
	kindNet       // the term, summed over the inner variables
	kindSum       // the terms added
	kindNorm      // the term over its sum along the axes after the first few
	kindRowExp    // the exp of the term, scaled by any positive number along those same rows
	kindXLogX     // the term times its logarithm, summed over the inner variables
	kindLog       // these are functions of each entry of the term
	kindFiniteLog // as kindLog, but 0 at 0
	kindExp
	kindRecip
	kindSupport
)

func (k kind) entrywise() bool { return k >= kindLog }

// A node describes a table. It has no axis of size 1, unless that is a bundle.
type node struct {
	kind kind
	id   int32
	// sizes has the axes first, and then the inner variables. The terms are on all of these.
	sizes []int
	axes  int
	terms []product
	// inputs is the number of axes that pick a row of a kindNorm or kindRowExp.
	inputs  int
	entries float64

	// A signed node may have negative entries, and infinite ones if that is set too.
	signed, infinite bool
	// varies is set if the table is likely to change from round to round of a loop. It only guides plans.
	varies bool
	// outs has a bit for each output, if the node is known to be a channel, which may also be a function.
	outs     uint64
	function bool
	// likelyOuts has the outputs of a power whose values may show it to be a channel.
	likelyOuts uint64
	// materialised is set if the node is always used as a table, and never inlined into what uses it.
	materialised bool
	// rolled is set for a scan, and for a network that has one among the factors that it opens to.
	rolled bool
	scan   *scan
	extent

	// make returns the step of a leaf's table, and position that of a point's position.
	make, position func() *step
	// at is the position of a constant point, or -1.
	at int
	// A leaf may be a selection: the entries of a node at some points.
	selected *node
	points   []*node
	lowered  *operand
}

// An extent measures what a node would become if it were inlined as far as nodes that are materialised.
type extent struct {
	factors, depth float64
	// paths counts the products that its sums multiply out to.
	paths float64
	// roundings counts the tables under it, materialised or not.
	roundings float64
}

func entriesOf(sizes []int) float64 {
	entries := 1.0
	for _, size := range sizes {
		entries *= float64(size)
	}
	return entries
}

func entriesAt(sizes []int, vars []Var) float64 {
	entries := 1.0
	for _, v := range vars {
		entries *= float64(sizes[v])
	}
	return entries
}

func sizesAt(sizes []int, vars []Var) []int {
	list := make([]int, len(vars))
	for i, v := range vars {
		list[i] = sizes[v]
	}
	return list
}

// leaf returns a node without terms.
func (c *compiler) leaf(k kind, sizes []int) *node {
	n := c.newNode(k, sizes, len(sizes))
	n.entries, n.materialised, n.extent = entriesOf(sizes), true, extent{1, 0, 1, 1}
	return n
}

func (c *compiler) newNode(k kind, sizes []int, axes int) *node {
	n := c.nodeSlab.New()
	n.kind, n.id, n.sizes, n.axes, n.at = k, c.next(), sizes, axes, -1
	return n
}

// setChannel records that n sums to 1 over its axes after the first few.
func (n *node) setChannel(inputs int, function bool) {
	if n.axes < 64 {
		n.outs, n.function = 1<<n.axes-1<<inputs, function
	}
}

func (n *node) isOut(axis int) bool { return n.outs>>axis&1 == 1 }

// point returns the node of a position on an axis.
func (c *compiler) point(size int, varies bool, position func() *step) *node {
	n := c.leaf(kindPoint, []int{size})
	n.varies, n.position = varies, sync.OnceValue(position)
	n.setChannel(0, true)
	return n
}

func (c *compiler) constantPoint(size, at int) *node {
	n := c.points[[2]int{size, at}]
	if n == nil {
		n = c.point(size, false, func() *step { return c.integer(at) })
		n.at, c.points[[2]int{size, at}] = at, n
	}
	return n
}

// equal returns the factor that is 1 where x and y agree.
func (c *compiler) equal(size int, x, y Var) factor {
	c.key = binary.AppendUvarint(append(c.key[:0], byte(kindEqual)), uint64(size))
	n := c.nodes[string(c.key)]
	if n == nil {
		n = c.leaf(kindEqual, []int{size, size})
		n.setChannel(1, true)
		c.nodes[string(c.key)] = n
	}
	return factor{n, append(c.newVars(2), x, y)}
}

// entrywise returns a function of each entry of p.
func (c *compiler) entrywise(k kind, sizes []int, p product) factor {
	return c.compose(k, sizes, nil, p)
}

// compose returns the node of a kind for terms on variables of some sizes. The variables that they touch are
// its axes if they are outer, or if outer is nil, and else are inner. Nodes that are written alike are one node.
func (c *compiler) compose(k kind, sizes []int, outer []bool, terms ...product) factor {
	vars, axes := c.number(len(sizes), outer, terms)
	defer func() {
		for _, v := range vars {
			c.local[v] = 0
		}
	}()
	if t := terms[0]; k == kindNet && axes == len(vars) && t.scale == one && len(t.factors) == 1 {
		return t.factors[0]
	}
	c.key = binary.AppendUvarint(append(c.key[:0], byte(k)), uint64(axes))
	for _, t := range terms {
		c.key = binary.LittleEndian.AppendUint64(c.key, math.Float64bits(t.scale.Frac))
		c.key = binary.AppendUvarint(binary.AppendVarint(c.key, t.scale.Exp), uint64(len(t.factors)))
		for _, f := range t.factors {
			c.key = binary.AppendUvarint(c.key, uint64(f.id))
			for _, v := range f.vars {
				c.key = binary.AppendUvarint(c.key, uint64(c.local[v]))
			}
		}
	}
	n := c.nodes[string(c.key)]
	if n == nil {
		n = c.newNode(k, make([]int, len(vars)), axes)
		c.nodes[string(c.key)] = n
		if k == kindNorm || k == kindRowExp {
			n.inputs, n.axes = axes, len(vars)
		}
		for i, v := range vars {
			n.sizes[i], c.local[v] = sizes[v], Var(i)
		}
		n.terms = c.rename(terms, c.local)
		c.terms += float64(len(terms))
		c.describe(n)
	}
	return factor{n, vars[:n.axes:n.axes]}
}

// number lists the variables of terms as they first appear, the outer ones before the others,
// and sets c.local to one more than the place of each.
func (c *compiler) number(n int, outer []bool, terms []product) (vars []Var, axes int) {
	if len(c.local) < n {
		c.local = make([]Var, 2*n)
	}
	ports := 0
	for _, t := range terms {
		for _, f := range t.factors {
			ports += len(f.vars)
		}
	}
	vars = c.newVars(min(ports, n))
	for _, wanted := range [2]bool{true, false} {
		for _, t := range terms {
			for _, f := range t.factors {
				for _, v := range f.vars {
					if c.local[v] == 0 && (outer == nil || outer[v]) == wanted {
						vars = append(vars, v)
						c.local[v] = Var(len(vars))
					}
				}
			}
		}
		if wanted {
			axes = len(vars)
		}
	}
	return vars, axes
}

// rename returns terms with each variable v replaced by to[v].
func (c *compiler) rename(terms []product, to []Var) []product {
	count := 0
	for _, t := range terms {
		count += len(t.factors)
	}
	c.weight += 64 * float64(count)
	renamed, room := make([]product, len(terms)), make([]factor, count)
	for i, t := range terms {
		renamed[i], room = product{t.scale, room[:len(t.factors):len(t.factors)]}, room[len(t.factors):]
		for j, f := range t.factors {
			renamed[i].factors[j] = c.through(f, to)
		}
	}
	return renamed
}

// through returns f with each variable v replaced by to[v].
func (c *compiler) through(f factor, to []Var) factor {
	vars := c.newVars(len(f.vars))
	for _, v := range f.vars {
		vars = append(vars, to[v])
	}
	return factor{f.node, vars}
}

// termsOf returns the terms of a factor that has no inner variables, on the variables that it is attached to.
func (c *compiler) termsOf(f factor) []product { return c.rename(f.terms, f.vars) }

// argument returns the factor that f is a function of, if f has that kind and there is just one.
func (c *compiler) argument(f factor, k kind) (factor, bool) {
	if f.kind != k || f.terms[0].scale != one || len(f.terms[0].factors) != 1 {
		return factor{}, false
	}
	return c.through(f.terms[0].factors[0], f.vars), true
}

func (f factor) same(g factor) bool { return f.node == g.node && slices.Equal(f.vars, g.vars) }
