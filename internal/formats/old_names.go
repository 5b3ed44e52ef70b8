package formats

import (
	"sdc/internal/formats/dense"
	"sdc/internal/formats/network"
	"sdc/internal/formats/pomdp"
	"sdc/internal/formats/table"
	"sdc/internal/source"
)

// These have moved to the subpackages.
type (
	Network     = network.Network
	Variable    = network.Variable
	Factor      = network.Factor
	Observation = network.Observation
	POMDP       = pomdp.POMDP
	Loaded      = table.Loaded
	State       = table.State
	Contraction = table.Contraction
	Slack       = dense.Slack
)

// These have moved too.
var (
	IsNetwork        = network.IsFile
	Points           = table.Points
	LabelFinder      = table.LabelFinder
	SaveTable        = table.SaveTable
	SavePoint        = table.SavePoint
	SaveStates       = table.SaveStates
	AppendJSONString = table.AppendJSONString
	WriteValueFields = table.WriteValueFields
	ScaleRows        = dense.ScaleRows
	Rounding         = dense.Rounding
)

// ReadNetwork is network.Read without chains.
func ReadNetwork(open source.Opener, path string) (*Network, error) {
	n, err := network.Read(open, path)
	if err != nil {
		return nil, err
	}
	return n.WithoutChains(), nil
}
