package main

// This file stops a command on a signal, in such a way that it leaves no file half written.

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

// stoppedBy is the number of the signal that has stopped the command, or 0.
var stoppedBy atomic.Int32

// stoppedStatus is the exit status after a signal, as a shell would give it.
func stoppedStatus() int {
	const base = 128
	if number := stoppedBy.Load(); number != 0 {
		return base + int(number)
	}
	return interrupted
}

// startSignalThreads makes the first call of interruptible quick. It listens for a signal that Go would ignore anyway.
func startSignalThreads() { signal.Notify(make(chan os.Signal, 1), syscall.SIGALRM) }

// interruptible returns a context that Ctrl-C, SIGTERM or SIGHUP cancels. Parsing, painting and printing heed no
// context, so the process ends if done is not called soon after that.
func interruptible() (ctx context.Context, done func()) {
	const grace = 300 * time.Millisecond
	ctx, cancel := context.WithCancel(context.Background())
	signals, ended := make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		select {
		case <-ended:
			return
		case received := <-signals:
			number, _ := received.(syscall.Signal)
			stoppedBy.Store(int32(number))
			cancel()
		}
		select {
		case <-ended:
		case <-time.After(grace):
			fmt.Fprintln(os.Stderr, "\nsdc: interrupted")
			os.Exit(stoppedStatus())
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(ended)
		cancel()
	}
}
