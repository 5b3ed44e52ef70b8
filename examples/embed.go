// Package examples embeds the example scripts, with the files that they read, for the playground.
package examples

import "embed"

// Files has the examples, by their paths in this folder.
//
//go:embed *.sd *.csv *.net *.pomdp *.dagitty *.py paper/*.sd
var Files embed.FS
