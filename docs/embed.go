// Package docs embeds the manual, for the playground.
package docs

import "embed"

// Files has the pages and their pictures, by their paths in this folder.
//
//go:embed *.md gallery/*.svg gallery/*.sd
var Files embed.FS
