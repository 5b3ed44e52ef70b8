package rewrite

// Shannon's inequalities: conditional entropies and conditional mutual informations are not negative.

import (
	"fmt"
	"math/big"
	"math/bits"
	"slices"

	"sdc/rewrite/cone"
)

const (
	// mostElemental is the most blocks for which all of the elemental inequalities are stated. There are about n²·2ⁿ/8.
	mostElemental = 8
	// mostCrossed is the most sets of which every pair is taken. Of more, only pairs that bring in no other set are.
	mostCrossed = 16
)

// A lattice divides the variables that matter into blocks, which no set that matters splits.
type lattice struct {
	*joint
	blocks [][]variable
	// masks has the joint's sets.
	masks []blockSet
	known map[blockSet]cone.Vector
}

// A blockSet has a bit for each block.
type blockSet uint64

// lattice returns false if there are more blocks than bits.
func (j *joint) lattice() (lattice, bool) {
	memberships := make([][]int, len(j.weight.wires))
	for i, set := range j.sets {
		for _, v := range set {
			memberships[v] = append(memberships[v], i)
		}
	}
	g, blockOf := lattice{joint: j, masks: make([]blockSet, len(j.sets)), known: map[blockSet]cone.Vector{}}, map[string]int{}
	for v, sets := range memberships {
		if sets == nil {
			continue
		}
		block, ok := blockOf[fmt.Sprint(sets)]
		if !ok {
			block, g.blocks = len(g.blocks), append(g.blocks, nil)
			blockOf[fmt.Sprint(sets)] = block
		}
		g.blocks[block] = append(g.blocks[block], variable(v))
		for _, i := range sets {
			g.masks[i] |= 1 << block
		}
	}
	return g, len(g.blocks) < 64
}

func (g lattice) variables(set blockSet) (vars []variable) {
	for ; set != 0; set &= set - 1 {
		vars = append(vars, g.blocks[bits.TrailingZeros64(uint64(set))]...)
	}
	return vars
}

// information states that I(a; b | given) is not negative. If a is b, that is H(a | given).
func (g lattice) information(a, b, given blockSet) {
	if a == 0 || b == 0 {
		return
	}
	sum, signs := cone.Vector{}, [...]int64{1, 1, -1, -1}
	for i, set := range []blockSet{a, b, a | b, 0} {
		if set |= given; g.known[set] == nil {
			g.known[set] = g.entropy(g.variables(set))
		}
		sum.AddScaled(big.NewRat(signs[i], 1), g.known[set])
	}
	g.add(cone.Fact{Sum: sum}, g.shannonReason(g.variables(a), g.variables(b), g.variables(given)))
}

// elemental states the inequalities from which all of Shannon's follow (Yeung, 1997), if there are few enough.
func (j *joint) elemental() {
	g, _ := j.lattice()
	if len(g.blocks) > mostElemental || len(g.blocks) == j.blocksDone {
		return
	}
	j.blocksDone = len(g.blocks)
	all := blockSet(1)<<len(g.blocks) - 1
	for a := blockSet(1); a <= all; a <<= 1 {
		g.information(a, a, all&^a)
		for b := a << 1; b <= all; b <<= 1 {
			for given := range all + 1 {
				if given&(a|b) == 0 {
					g.information(a, b, given)
				}
			}
		}
	}
}

// chainRule states the inequalities that short proofs use, for any number of variables. It takes the sets two at a
// time. Then it splits each by the chain rule, in one order, and compares the conditional entropies of each block.
func (j *joint) chainRule() {
	g, ok := j.lattice()
	if !ok || len(g.blocks) == j.blocksDone || len(j.sets) == j.setsDone {
		return
	}
	if len(j.sets) > mostCrossed && len(g.blocks) <= mostElemental {
		return // the elemental inequalities are then fewer
	}
	j.setsDone = len(j.sets)
	matters := map[blockSet]bool{0: true}
	for _, set := range g.masks {
		matters[set] = true
	}
	for i, a := range g.masks {
		g.spend(i)
		g.information(a, a, 0)
		for _, b := range g.masks[:i] {
			if len(g.masks) <= mostCrossed || matters[a|b] && matters[a&b] {
				g.information(a&^b, a&^b, b)
				g.information(b&^a, b&^a, a)
				g.information(a&^b, b&^a, a&b)
			}
		}
	}
	for i := range g.blocks {
		block, conditions := blockSet(1)<<i, []blockSet{0}
		for _, set := range g.masks {
			if before := set & (block - 1); set&block != 0 && !slices.Contains(conditions, before) {
				conditions = append(conditions, before)
			}
		}
		for _, more := range conditions {
			g.information(block, block, more)
			for _, fewer := range conditions {
				if fewer&^more == 0 {
					g.information(block, more&^fewer, fewer)
				}
			}
		}
	}
}
