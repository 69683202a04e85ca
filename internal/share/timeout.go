package share

import (
	"context"
	"errors"
	"sync"
	"time"
)

// WithTimeout is context.WithTimeout with a clock that stands still while the work waits at a Pool,
// so that other people's work cannot make it fail. The work must wait for one thing at a time.
func WithTimeout(parent context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	inner, cancel := context.WithCancelCause(parent)
	outer, _ := parent.Value(clockKey{}).(*clock)
	c := &clock{Context: inner, outer: outer, done: make(chan struct{}), ends: time.Now().Add(limit)}
	c.timer = time.AfterFunc(limit, func() { cancel(context.DeadlineExceeded) })
	context.AfterFunc(inner, c.end)
	return c, func() { cancel(nil) }
}

type clockKey struct{}

// clock is a context with a channel of its own, because only then do the contexts below it take over its error.
type clock struct {
	context.Context
	outer *clock
	timer *time.Timer
	done  chan struct{}

	mu   sync.Mutex
	ends time.Time
	err  error
}

func (c *clock) Done() <-chan struct{} { return c.done }

func (c *clock) Err() error {
	if c.Context.Err() != nil {
		c.end()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

func (c *clock) Value(key any) any {
	if key == (clockKey{}) {
		return c
	}
	return c.Context.Value(key)
}

func (c *clock) end() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return
	}
	c.err = context.Canceled
	if errors.Is(context.Cause(c.Context), context.DeadlineExceeded) {
		c.err = context.DeadlineExceeded
	}
	c.timer.Stop()
	close(c.done)
}

// stopClocks stops every timeout of this package that a context is under.
func stopClocks(ctx context.Context) (resume func()) {
	var stopped []*clock
	for c, _ := ctx.Value(clockKey{}).(*clock); c != nil; c = c.outer {
		if c.timer.Stop() {
			stopped = append(stopped, c)
		}
	}
	began := time.Now()
	return func() {
		for _, c := range stopped {
			c.resumeAfter(time.Since(began))
		}
	}
}

func (c *clock) resumeAfter(waited time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ends = c.ends.Add(waited)
	if c.err == nil {
		c.timer.Reset(time.Until(c.ends))
	}
}
