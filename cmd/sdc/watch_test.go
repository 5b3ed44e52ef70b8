package main

import (
	"testing"

	"github.com/fsnotify/fsnotify"
)

func TestWatchIgnoresChmod(t *testing.T) {
	w := &watcher{}
	w.paths.Store("a.sd", nil)
	for op, want := range map[fsnotify.Op]bool{
		fsnotify.Chmod: false, fsnotify.Write: true, fsnotify.Write | fsnotify.Chmod: true, fsnotify.Create: true, fsnotify.Remove: true,
	} {
		if got := w.changes(fsnotify.Event{Name: "a.sd", Op: op}); got != want {
			t.Errorf("%v: got %v", op, got)
		}
	}
}
