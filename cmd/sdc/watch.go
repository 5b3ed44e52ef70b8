package main

// This file has run --watch. It watches folders, not files, since many editors save by renaming a new file.

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settling is how long the files must be left alone before a run, since one save is several events.
const settling = 50 * time.Millisecond

// watch runs a script, and again whenever it or a file that it reads changes, until Ctrl-C.
func (a *app) watch(path string) error {
	if path == "-" {
		return errors.New("--watch needs a file, not standard input")
	}
	if _, err := a.read(path); err != nil {
		return err
	}
	ctx, done := interruptible()
	defer done()
	for ctx.Err() == nil {
		if err := newApp(a.flags).runUntilChanged(ctx, path); err != nil {
			return err
		}
	}
	return nil
}

// runUntilChanged runs a script once, and waits for a change. A change stops a run that has not ended.
func (a *app) runUntilChanged(ctx context.Context, path string) error {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch %s: %w", path, err)
	}
	defer events.Close()
	w := &watcher{events: events}
	ctx, changed := context.WithCancel(ctx)
	go func() {
		w.wait()
		changed()
	}()

	options := a.options()
	options.Open = w.open
	err = guard(func() error {
		file, err := options.Open.Text(path)
		if err != nil {
			return err
		}
		defer a.printer.Summary()
		defer a.printer.Working()()
		_, err = a.runScript(ctx, file, options, a.printer.Result)
		return err
	})
	if ctx.Err() == nil {
		a.finish(err)
		fmt.Fprintf(os.Stderr, "-- %s: watching %s; Ctrl-C stops\n", time.Now().Format(time.TimeOnly), path)
	}
	if err := a.printer.Err(); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

// A watcher follows the files of one run.
type watcher struct {
	events *fsnotify.Watcher
	// paths is the set of those that matter.
	paths sync.Map
}

// open watches a file, and what it links to, before it is read: so no change is missed.
func (w *watcher) open(path string) (fs.File, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		err = w.add(absolute)
	}
	if target, linkErr := filepath.EvalSymlinks(absolute); err == nil && linkErr == nil {
		err = w.add(target)
	}
	if err != nil {
		return nil, fmt.Errorf("it cannot be watched: %w", err)
	}
	return os.Open(path)
}

// add watches a path through its folder or, if that is missing, waits for the folder.
func (w *watcher) add(path string) error {
	folder, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		if filepath.Dir(path) == path {
			return err
		}
		return w.add(filepath.Dir(path))
	}
	w.paths.Store(folder, nil)
	w.paths.Store(filepath.Join(folder, filepath.Base(path)), nil)
	return w.events.Add(folder)
}

// changes reports whether an event changes what the run has read. New permissions or times do not.
func (w *watcher) changes(event fsnotify.Event) bool {
	_, matters := w.paths.Load(event.Name)
	return matters && event.Op != fsnotify.Chmod
}

// wait returns once a path has changed and settled, or the watcher is closed.
func (w *watcher) wait() {
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if w.changes(event) {
				settled = time.After(settling)
			}
		case <-w.events.Errors: // events were lost
			return
		case <-settled:
			return
		}
	}
}
