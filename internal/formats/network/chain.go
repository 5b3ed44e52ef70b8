// Factors that are chains of small tables, for the formats that hold only plain ones.

package network

import "slices"

// withoutChains returns n with each chain as one table. One that would be too large for that is written out
// link by link, with a new variable for each.
func (n *Network) withoutChains() *Network {
	const mostEntries = 1 << 20
	plain, taken := *n, namesTaken(n)
	plain.Variables, plain.Factors = slices.Clone(n.Variables), nil
	for _, f := range n.Factors {
		switch {
		case f.Chain == nil:
			plain.Factors = append(plain.Factors, f)
		case n.wires(f.scope()...).Entries() <= mostEntries:
			plain.Factors = append(plain.Factors, Factor{Inputs: f.Inputs, Output: f.Output, Table: chainTable(f.Chain), Channel: true})
		default:
			plain.Factors = append(plain.Factors, f.Links(func() int {
				link := n.Variables[f.Output]
				link.Name = taken.fresh(link.Name)
				plain.Variables = append(plain.Variables, link)
				return len(plain.Variables) - 1
			})...)
		}
	}
	return &plain
}

// Links returns a chain as a factor for each link. All but the last set a new variable, with the states of the output.
func (f Factor) Links(newVariable func() int) []Factor {
	links := make([]Factor, len(f.Chain))
	for i, table := range f.Chain {
		links[i] = Factor{Output: f.Output, Table: table, Channel: true}
		if i > 0 {
			links[i].Inputs = []int{links[i-1].Output, f.Inputs[i-1]}
		}
		if i < len(f.Inputs) {
			links[i].Output = newVariable()
		}
	}
	return links
}

// chainTable multiplies a chain out.
func chainTable(chain [][]float64) []float64 {
	table, width := chain[0], len(chain[0])
	for _, link := range chain[1:] {
		block := len(link) / width // the entries for one value of the link before
		grown := make([]float64, len(table)/width*block)
		for i, p := range table {
			for j, q := range link[i%width*block:][:block] {
				grown[i/width*block+j] += p * q
			}
		}
		table = grown
	}
	return table
}
