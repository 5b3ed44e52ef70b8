//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestSignalsLeaveNoFile(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		folder := t.TempDir()
		cmd := exec.Command("sdc", "eval", "-", "A", "-o", filepath.Join(folder, "A.csv.gz"))
		cmd.Stdin = strings.NewReader("wire N = 3000 channel A : N -> N = random")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		files := func() []os.DirEntry {
			entries, _ := os.ReadDir(folder)
			return entries
		}
		for start := time.Now(); len(files()) == 0 && time.Since(start) < time.Minute; {
			time.Sleep(5 * time.Millisecond)
		}
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(signal) || len(files()) > 0 {
			t.Errorf("%v: %v, and it left %v", signal, err, files())
		}
	}
}
