package formats

import (
	"sdc/internal/formats/dense"
	"sdc/internal/formats/network"
	"sdc/internal/formats/pomdp"
	"sdc/internal/formats/table"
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
	ReadNetwork      = network.Read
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
