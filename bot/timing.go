package bot

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"lull/internal/crash"
)

// sleep reports false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		timer := time.NewTimer(d)
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

// repeat calls step after delay, and again after each wait that it returns,
// until it says no more. Work that is over before delay never pays for a
// goroutine. Stop ends the step's context and waits for it.
func repeat(ctx context.Context, delay time.Duration, step func(context.Context) (wait time.Duration, more bool)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	timer := time.AfterFunc(delay, crash.Guarded(func() {
		defer close(done)
		for wait, more := time.Duration(0), true; more && sleep(ctx, wait); {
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

// renewalInterval lets two renewals in a row fail before a lease expires.
func (b *Bot) renewalInterval() time.Duration { return b.db.LeaseTTL() / 3 }

// throttle keeps lasting trouble from flooding the log.
type throttle struct {
	mu       sync.Mutex
	limiters map[string]*rate.Limiter
}

func (t *throttle) allow(message string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.limiters == nil {
		t.limiters = map[string]*rate.Limiter{}
	}
	if t.limiters[message] == nil {
		t.limiters[message] = rate.NewLimiter(rate.Every(5*time.Minute), 3)
	}
	return t.limiters[message].Allow()
}

// warn logs a message a few times, and then once in five minutes.
func (b *Bot) warn(message string, attributes ...any) {
	if b.warnings.allow(message) {
		b.log.Warn(message, attributes...)
	}
}
