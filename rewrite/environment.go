package rewrite

import (
	"context"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// An environment holds what all attempts at one claim share.
type environment struct {
	budget
	count     uint64
	boxes     map[*diagram.Box]*symbol
	values    map[wireValue]*symbol
	primes    map[string]*symbol
	frames    map[uint64][]*symbol
	plans     map[*term][]int32
	quotients map[quotient]*production
	runs      map[*diagram.Diagram][]run
	graphs    map[*diagram.Diagram]*diagram.Graph
	compared  map[[2]*diagram.Diagram]bool
	shown     map[*symbol]shownSymbol
	// These hold the numbers that have been read; see number.go.
	exacts         map[*diagram.Exact]scalar
	decimals       map[tensor.Number]scalar
	applications   map[string][]application
	comparedExacts map[[2]*diagram.Exact]bool
	// mentioned has the diagrams that the reason for a step refers to.
	mentioned []*diagram.Diagram
	// numbers is scratch space for subterm, and is 0 between uses.
	numbers []variable
	builtIn *normaliser
	// continuous is set if there are real wires; see continuous.go.
	continuous bool
	summaries  []summary
	// labelled and distributed record that a label was met, and that a non-negative sum was multiplied out.
	labelled, distributed bool
}

// A wireValue is a label of a wire, or with position -1 its size.
type wireValue struct {
	wire     *diagram.Wire
	position int
}

func newEnvironment(ctx context.Context) *environment {
	env := &environment{
		budget:    budget{ctx: ctx},
		boxes:     map[*diagram.Box]*symbol{},
		values:    map[wireValue]*symbol{},
		primes:    map[string]*symbol{},
		frames:    map[uint64][]*symbol{},
		plans:     map[*term][]int32{},
		quotients: map[quotient]*production{},
		runs:      map[*diagram.Diagram][]run{},
		shown:     map[*symbol]shownSymbol{},
		graphs:    map[*diagram.Diagram]*diagram.Graph{},
		compared:  map[[2]*diagram.Diagram]bool{},

		exacts:         map[*diagram.Exact]scalar{},
		decimals:       map[tensor.Number]scalar{},
		applications:   map[string][]application{},
		comparedExacts: map[[2]*diagram.Exact]bool{},
	}
	env.builtIn = env.normaliser(allLaws)
	return env
}
