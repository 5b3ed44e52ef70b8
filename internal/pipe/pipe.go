// Package pipe serves the Go API to the Python package, which starts `sdc pipe` and talks to it on its standard streams.
// The two are released together, so the protocol is no promise to other programs.
package pipe

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"sdc/internal/memory"
)

// A connection answers one request at a time, on the goroutine that has read it: handing a request to another would
// take longer than a small call does.
type connection struct {
	in  *bufio.Reader
	out *bufio.Writer
	// reading is held by whoever uses in, and it guards cancel.
	reading sync.Mutex
	cancel  context.CancelFunc
	// working is signalled when work on a request begins.
	working chan struct{}
}

// Serve answers requests until their stream ends, which it notices in the middle of long work too.
// Any byte that comes during such work cancels it.
func Serve(in io.Reader, out io.Writer) error {
	const buffer = 64 << 10
	c := &connection{in: bufio.NewReaderSize(in, buffer), out: bufio.NewWriterSize(out, buffer), working: make(chan struct{}, 1)}
	ended := make(chan error, 2)
	go func() { ended <- c.answer() }()
	go func() { ended <- c.watch() }()
	if err := <-ended; !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	return nil
}

func (c *connection) answer() error {
	var ctx context.Context
	var f frame
	for s := newServer(); ; {
		c.reading.Lock()
		err := f.read(c.in, uint64(memory.OfProcess()))
		if ctx == nil || ctx.Err() != nil {
			ctx, c.cancel = context.WithCancel(context.Background())
		}
		if c.reading.Unlock(); err != nil {
			return err
		}
		select {
		case c.working <- struct{}{}:
		default:
		}
		if err := s.answer(ctx, f, c.out); err != nil {
			return err
		}
	}
}

// watch listens for the client while some work is taking long.
func (c *connection) watch() error {
	const patience = 20 * time.Millisecond
	for {
		<-c.working
		if time.Sleep(patience); !c.reading.TryLock() {
			continue
		}
		_, err := c.in.Peek(1)
		c.cancel()
		if c.reading.Unlock(); err != nil {
			return err
		}
	}
}
