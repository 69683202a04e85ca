package bot

import (
	"maps"
	"slices"
	"sync"
	"time"

	"lull/internal/failure"
)

// State is how a platform stands in this process.
type State string

// The states.
const (
	Connecting  State = "connecting"
	Listening   State = "listening"
	Standby     State = "standby" // another process listens
	Unreachable State = "unreachable"
	Stopped     State = "stopped" // until its set-up is mended and lull restarted
)

// Ready reports whether messages are being taken in, here or by another process.
func (s State) Ready() bool { return s == Listening || s == Standby }

// PlatformStatus is a platform's state, and the error behind it if there is one.
type PlatformStatus struct {
	Platform string `json:"platform"`
	State    State  `json:"state"`
	Error    string `json:"error,omitempty"`
}

// Stats is what a Bot has done since it started.
type Stats struct {
	Platforms []PlatformStatus
	Messages  int64
	Replies   int64
	Discarded int64
	Tokens    int64
	Retries   map[string]int64 // by class of failure
	ReplyTime Histogram        // from a burst's last message to the commit of its answer
}

// Histogram counts durations.
type Histogram struct {
	Buckets []Bucket
	Count   int64
	Sum     time.Duration
}

// Bucket counts the durations that were no longer than Limit.
type Bucket struct {
	Limit time.Duration
	Count int64
}

func (h *Histogram) observe(d time.Duration) {
	d = max(d, 0) // the clock may have gone back
	h.Count++
	h.Sum += d
	for i := range h.Buckets {
		if d <= h.Buckets[i].Limit {
			h.Buckets[i].Count++
		}
	}
}

// Stats returns a snapshot.
func (b *Bot) Stats() (snapshot Stats) {
	b.stats.add(func(s *Stats) {
		snapshot = *s
		snapshot.Retries, snapshot.ReplyTime.Buckets = maps.Clone(s.Retries), slices.Clone(s.ReplyTime.Buckets)
	})
	for _, a := range b.accounts {
		a.mu.Lock()
		status := PlatformStatus{Platform: a.identity.Platform, State: a.state}
		if a.cause != nil {
			status.Error = a.cause.Summary
		}
		a.mu.Unlock()
		snapshot.Platforms = append(snapshot.Platforms, status)
	}
	return snapshot
}

type tally struct {
	mu    sync.Mutex
	stats Stats
}

func newTally() *tally {
	t := &tally{stats: Stats{Retries: map[string]int64{}}}
	for _, class := range []failure.Class{failure.Retryable, failure.Adjust, failure.NotYet, failure.Unsure} {
		t.stats.Retries[string(class)] = 0
	}
	for _, seconds := range []int{1, 2, 3, 5, 10, 20, 30, 60, 120, 300, 900} {
		t.stats.ReplyTime.Buckets = append(t.stats.ReplyTime.Buckets, Bucket{Limit: time.Duration(seconds) * time.Second})
	}
	return t
}

func (t *tally) add(change func(*Stats)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.stats)
}

func (t *tally) retried(class failure.Class) { t.add(func(s *Stats) { s.Retries[string(class)]++ }) }
