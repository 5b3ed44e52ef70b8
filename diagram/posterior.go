package diagram

// This file says where the marginals of a query are, in the one table that holds them all.

import (
	"slices"

	"sdc/eval/tensor"
)

// A Posterior is the layout of that table. It starts with the weight of the conditions, as a factor and a power
// of two. Unless it was found exactly, the next two entries are the number of cuts, and whether the messages settled.
type Posterior struct {
	Method Method
	Stacks []Stack
	// Places remembers those of each family that has been read.
	Places map[string]Places
}

// Places have an entry for each index of a family. Starts has where its marginal starts, or -1 if there is none.
// Mixtures has 1 if that marginal is only the mean and covariance of a mixture.
type Places struct{ Starts, Mixtures *tensor.Table }

// A Method is a way to find marginals, by the name of its query.
type Method string

// The methods.
const (
	Exactly   Method = ""
	MeanField Method = "mean_field"
	Propagate Method = "propagate"
)

// A Stack is the marginals of Count variables, of Each entries, one after another from Start.
type Stack struct {
	Members
	Count, Start, Each int
	// Mixture is set if they are only the means and covariances of mixtures.
	Mixture bool
}

// IndexOf returns the index of the member that has some others before it.
func (m *Members) IndexOf(number int) []int {
	index := append(make([]int, 0, 4), m.Index...)
	for _, axis := range slices.Backward(m.Axes) {
		index[axis.Subscript], number = index[axis.Subscript]+number%axis.Count, number/axis.Count
	}
	return index
}
