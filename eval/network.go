package eval

// This file has networks, and the cheap laws that hold in every one.

import (
	"iter"
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/grow"
)

// A network is a product, summed over its private variables: those that are not ports.
// A variable that a law has dealt with is left with size 1.
type network struct {
	sizes []int
	product
	ports []Var
}

func (n *network) clone() *network {
	return &network{slices.Clone(n.sizes), product{n.scale, slices.Clone(n.factors)}, n.ports}
}

// isPort returns, for each variable, whether it is a port.
func (n *network) isPort() []bool {
	is := make([]bool, len(n.sizes))
	for _, v := range n.ports {
		is[v] = true
	}
	return is
}

func (n *network) newVar(size int) Var {
	n.sizes = append(n.sizes, size)
	return Var(len(n.sizes) - 1)
}

func (n *network) has(k kind) bool {
	return slices.ContainsFunc(n.factors, func(f factor) bool { return f.kind == k })
}

func (c *compiler) times(a, b tensor.Number) tensor.Number {
	ab := a.Mul(b)
	if ab.Exp > tensor.GreatestExp || ab.Exp < -tensor.GreatestExp {
		panic(abort{ir.ErrRange()})
	}
	return ab
}

// classes is a union-find of variables.
type classes []Var

func newClasses(n int) classes {
	all := make(classes, n)
	for v := range all {
		all[v] = Var(v)
	}
	return all
}

func (s classes) find(v Var) Var { return diagram.Root(s, v) }

// merge replaces each variable of n by the head of its class.
func (c *compiler) merge(n *network, s classes) {
	for v := range s {
		if s[v] = s.find(Var(v)); s[v] != Var(v) {
			n.sizes[v] = 1
		}
	}
	for i, f := range n.factors {
		if slices.ContainsFunc(f.vars, func(v Var) bool { return s[v] != v }) {
			n.factors[i] = c.through(f, s)
		}
	}
	n.ports = c.through(factor{vars: n.ports}, s).vars
}

// tidy applies the laws of equality, of points and of channels, and leaves no private variable untouched.
func (c *compiler) tidy(n *network) {
	isPort := n.isPort()
	if n.has(kindEqual) {
		c.dropEqualities(n, isPort)
	}
	if n.has(kindPoint) {
		c.applyPoints(n, isPort)
	}
	if n.scale.IsZero() {
		n.factors = nil
	}
	_, untouched := n.prune(isPort)
	n.scale = c.times(n.scale, untouched)
}

// dropEqualities makes one variable of two that are equal, unless both are ports.
func (c *compiler) dropEqualities(n *network, isPort []bool) {
	s := newClasses(len(n.sizes))
	n.factors = slices.DeleteFunc(n.factors, func(f factor) bool {
		if f.kind != kindEqual {
			return false
		}
		x, y := s.find(f.vars[0]), s.find(f.vars[1])
		if isPort[y] {
			x, y = y, x
		}
		if isPort[y] {
			return x == y
		}
		s[y] = x
		return true
	})
	c.merge(n, s)
}

// prune removes each channel whose outputs nothing else touches, and each private variable that is then
// untouched. It returns those channels, and the product of those variables' sizes.
func (n *network) prune(isPort []bool) (barren []factor, untouched tensor.Number) {
	// The indices of the factors that touch a variable are xored together, which leaves the last one.
	type touches struct{ count, index int32 }
	at := make([]touches, len(n.sizes))
	for i, f := range n.factors {
		for _, v := range f.vars {
			at[v] = touches{at[v].count + 1, at[v].index ^ int32(i)}
		}
	}
	isBarren := func(f factor) bool {
		for axis, v := range f.vars {
			if f.isOut(axis) && (isPort[v] || at[v].count > 1) {
				return false
			}
		}
		return f.node != nil && f.outs != 0
	}
	var again []int32
	for start := range n.factors {
		for again = append(again, int32(start)); len(again) > 0; {
			i := again[len(again)-1]
			f := n.factors[i]
			if again = again[:len(again)-1]; !isBarren(f) {
				continue
			}
			barren, n.factors[i] = grow.Append(barren, f), factor{}
			for axis, v := range f.vars {
				if at[v] = (touches{at[v].count - 1, at[v].index ^ i}); f.isOut(axis) {
					n.sizes[v] = 1
				} else if at[v].count == 1 {
					again = append(again, at[v].index)
				}
			}
		}
	}
	if barren != nil {
		n.factors = slices.DeleteFunc(n.factors, func(f factor) bool { return f.node == nil })
		slices.Reverse(barren)
	}
	untouched = one
	for v, size := range n.sizes {
		if at[v].count == 0 && !isPort[v] && size > 1 {
			untouched, n.sizes[v] = untouched.Mul(tensor.NumberOf(float64(size))), 1
		}
	}
	return barren, untouched
}

// components yields the parts of factors that private variables connect, keeping their order.
func components(factors []factor, isPort []bool) iter.Seq[[]factor] {
	s := newClasses(len(factors))
	first := make([]Var, len(isPort)) // one more than the first factor that touches each variable
	for i, f := range factors {
		for _, v := range f.vars {
			switch {
			case isPort[v]:
			case first[v] == 0:
				first[v] = Var(i + 1)
			default:
				diagram.Unite(s, first[v]-1, Var(i))
			}
		}
	}
	count := make([]int32, len(factors))
	for i := range s {
		s[i] = s[s[i]]
		count[s[i]]++
	}
	return func(yield func([]factor) bool) {
		scattered := map[Var][]factor{}
		for i := 0; i < len(factors); i++ {
			head, n := s[i], int(count[s[i]])
			part := factors[i:min(i+n, len(factors))]
			if head == Var(i) && !slices.ContainsFunc(s[i:i+n], func(h Var) bool { return h != head }) {
				i += n - 1 // they stand together, and need no copy
			} else {
				part = append(slices.Grow(scattered[head], n-len(scattered[head])), factors[i])
				if scattered[head] = part; len(part) < n {
					continue
				}
			}
			if !yield(part) {
				return
			}
		}
	}
}

// group returns one factor on the ports for each component of a tidy network, and uses it up.
func (c *compiler) group(n *network) []factor {
	isPort := n.isPort()
	grouped := n.factors[:0]
	for part := range components(n.factors, isPort) {
		if len(part) > 1 || slices.ContainsFunc(part[0].vars, func(v Var) bool { return !isPort[v] }) {
			grouped = append(grouped, c.compose(kindNet, n.sizes, isPort, productOf(part...)))
		} else {
			grouped = append(grouped, part[0])
		}
	}
	if len(grouped) < cap(grouped)/2 {
		grouped = slices.Clone(grouped)
	}
	if len(grouped) <= 4*len(n.ports)+8 {
		return grouped
	}
	// Factors on the same variables become one, so that a product cannot double without end.
	var alike [][]factor
	index := map[uint64]int{}
	for _, f := range grouped {
		i, found := index[hashOf(f.vars, 0)]
		if !found || !slices.Equal(f.vars, alike[i][0].vars) {
			i, index[hashOf(f.vars, 0)], alike = len(alike), len(alike), append(alike, nil)
		}
		alike[i] = append(alike[i], f)
	}
	grouped = grouped[:0]
	for _, part := range alike {
		grouped = append(grouped, c.compose(kindNet, n.sizes, nil, productOf(part...)))
	}
	return grouped
}

// hashOf is for finding a list of variables again. What is found must still be compared.
func hashOf(vars []Var, seed int32) uint64 {
	hash := uint64(seed)
	for _, v := range vars {
		hash = hash*0x9e3779b97f4a7c15 + uint64(v) + 1
	}
	return hash
}
