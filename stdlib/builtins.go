package stdlib

import (
	_ "embed"

	"sdc/internal/source"
)

//go:embed builtins.txt
var builtins string

// Builtins returns the descriptions of the built-in names. Each is a comment and then a line that starts
// with the name. A comment that starts with ## opens a section.
func Builtins() *source.File {
	return &source.File{Name: "stdlib/builtins.txt", Text: builtins, Library: true}
}
