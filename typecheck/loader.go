package typecheck

import (
	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/formats/network"
	"sdc/internal/formats/pomdp"
	"sdc/internal/formats/table"
	"sdc/typecheck/typed"
)

// A Loader reads the files that a script names. The checker itself reads none.
type Loader interface {
	// Identity returns the same text for all paths of one file.
	Identity(path string) string
	Script(path string) (*ast.File, error)
	Network(path string) (*network.Network, error)
	POMDP(path string) (*pomdp.POMDP, error)
	// Rank returns how many axes the table in a file seems to have.
	Rank(file typed.File) int
	Table(file typed.File, in, out diagram.Type) (table.Loaded, error)
	// Series returns the positions on w in a column, or its numbers if w is nil, and Labels its different labels.
	Series(file typed.File, w *diagram.Wire) ([]float64, error)
	Labels(file typed.File) ([]string, error)
}
