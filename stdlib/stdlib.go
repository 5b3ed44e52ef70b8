// Package stdlib embeds the standard library, which is written in .sd.
package stdlib

import (
	_ "embed"

	"sdc/internal/source"
)

var (
	//go:embed diagrams.sd
	diagrams string
	//go:embed updating.sd
	updating string
	//go:embed free_energy.sd
	freeEnergy string
	//go:embed planning.sd
	planning string
	//go:embed learning.sd
	learning string
)

// Files returns the library. A file uses only the names of those before it.
func Files() []*source.File {
	file := func(name, text string) *source.File {
		return &source.File{Name: "stdlib/" + name, Text: text, Library: true}
	}
	return []*source.File{
		file("diagrams.sd", diagrams),
		file("updating.sd", updating),
		file("free_energy.sd", freeEnergy),
		file("planning.sd", planning),
		file("learning.sd", learning),
	}
}
