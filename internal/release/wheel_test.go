package main

import "testing"

func TestPythonVersion(t *testing.T) {
	for version, want := range map[string]string{"v0.2.0": "0.2.0", "1.0": "1.0", "v1.2.3-RC.1": "1.2.3+rc.1", "checkout": "0+checkout"} {
		if got := pythonVersion(version); got != want {
			t.Errorf("%s became %s, not %s", version, got, want)
		}
	}
}
