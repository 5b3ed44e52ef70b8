// Package testfiles finds the files that tests read, so that no test passes for lack of them.
package testfiles

import (
	"os"
	"path/filepath"
	"testing"
)

// Glob returns the paths that some patterns match. Each must match one.
func Glob(t testing.TB, patterns ...string) (paths []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := filepath.Glob(pattern)
		if len(matches) == 0 {
			t.Fatalf("no file matches %s (%v)", pattern, err)
		}
		paths = append(paths, matches...)
	}
	return paths
}

// Public is Glob in the folder of public data, which is no part of the repository. Root is the path to the checkout.
// Without that folder it skips the test.
func Public(t testing.TB, root, pattern string) []string {
	t.Helper()
	folder := filepath.Join(root, "..", "shared", "data")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the public data is not beside the checkout")
	}
	return Glob(t, filepath.Join(folder, pattern))
}
