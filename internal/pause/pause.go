// Package pause waits in ways that a context can end.
package pause

import (
	"context"
	"sync"
	"time"

	"lull/internal/crash"
)

// Sleep reports false if ctx ended first.
func Sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// Repeat calls step after delay, and again after each wait that it returns,
// until it says no more. Work that is over before delay never pays for a
// goroutine. Stop ends the step's context and waits for it.
func Repeat(ctx context.Context, delay time.Duration, step func(context.Context) (wait time.Duration, more bool)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	timer := time.AfterFunc(delay, crash.Guarded(func() {
		defer close(done)
		for wait, more := time.Duration(0), true; more && Sleep(ctx, wait); {
			wait, more = step(ctx)
		}
	}))
	return sync.OnceFunc(func() {
		cancel()
		if !timer.Stop() {
			<-done
		}
	})
}
