package source

// This file notices when files that have been read change.

import (
	"io/fs"
	"os"
)

// Changes has the files that it has opened, as they were then.
type Changes map[string]fs.FileInfo

// Open is an Opener.
func (c Changes) Open(path string) (fs.File, error) {
	if info, err := os.Stat(path); err == nil {
		c[path] = info
	}
	return os.Open(path)
}

// Any reports whether some file has changed since it was opened. If so, it forgets them all.
func (c Changes) Any() bool {
	for path, was := range c {
		if now, err := os.Stat(path); err != nil || now.Size() != was.Size() || !now.ModTime().Equal(was.ModTime()) {
			clear(c)
			return true
		}
	}
	return false
}
