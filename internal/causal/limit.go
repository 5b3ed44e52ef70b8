package causal

// Limits. Formulas can grow exponentially with the graph.

import "errors"

// The errors for what is past a limit.
var (
	ErrTooLong  = errors.New("the formula for this effect has more than the limit of 100,000 probabilities")
	ErrTooLarge = errors.New("this graph is too large: to identify the effect takes more than the limit of 100 million steps")
)

const (
	mostProbabilities = 100_000
	mostSteps         = 100_000_000
	// sortCost and wireCost are the steps that it takes to put a variable in a set, and to attach it to a box.
	sortCost, wireCost = 8, 32
)

// A budget is how many steps are left.
type budget int

// spend unwinds to the caller that has deferred stopAtLimit, if too few are.
func (b *budget) spend(steps int) {
	if *b -= budget(steps); *b < 0 {
		panic(ErrTooLarge)
	}
}

func stopAtLimit(err *error) {
	switch cause := recover(); cause {
	case nil:
	case ErrTooLong, ErrTooLarge:
		*err = cause.(error)
	default:
		panic(cause)
	}
}

// limited returns p, unless that is too long.
func (p Product) limited() Product {
	if p.size() > mostProbabilities {
		panic(ErrTooLong)
	}
	return p
}
