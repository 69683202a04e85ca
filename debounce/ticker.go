package debounce

import (
	"context"
	"time"
)

// Interval is the longest time between two ticks. Other processes write timers
// too, and nothing announces those.
const Interval = time.Second

// Ticker calls a function whenever a timer may be due.
type Ticker struct{ wake chan struct{} }

// NewTicker returns a Ticker that is not running yet.
func NewTicker() *Ticker { return &Ticker{wake: make(chan struct{}, 1)} }

// Wake asks for a tick as soon as possible. It never blocks, and is not lost
// if a tick is under way.
func (t *Ticker) Wake() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// Run calls tick until ctx ends: at once, after each Wake, and when the time
// that tick returned has passed, but at least every Interval.
func (t *Ticker) Run(ctx context.Context, tick func() (next time.Duration)) {
	for ctx.Err() == nil {
		next := min(tick(), Interval)
		select {
		case <-time.After(next):
		case <-t.wake:
		case <-ctx.Done():
		}
	}
}
