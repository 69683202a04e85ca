package bot

import (
	"maps"
	"slices"
	"sync"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/presence"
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
	Behind   int    `json:"behind,omitempty"` // chats whose missed messages are still being read
}

// Stats is what a Bot has done since it started.
type Stats struct {
	Platforms []PlatformStatus
	Messages  int64
	Replies   int64
	Discarded int64
	Replaced  int64 // replies that were followed by one to the whole burst, to take their place
	Tokens    int64
	Retries   map[string]int64 // by class of failure
	ToolCalls map[string]int64 // by outcome: done, failed, unknown, asked or not_sent. What is asked and not run was declined
	ReplyTime Histogram        // from a burst's last message to the commit of its answer

	Holdups    []presence.Holdup // of the running turns that are overdue, the oldest first
	WriteError string            // why the last change to the database failed, if it did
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
		snapshot.Retries = maps.Clone(s.Retries)
		snapshot.ToolCalls = maps.Clone(s.ToolCalls)
		snapshot.ReplyTime.Buckets = slices.Clone(s.ReplyTime.Buckets)
	})
	for _, t := range b.turns.all() {
		if holdup, overdue := t.timeline.Holdup(); overdue {
			snapshot.Holdups = append(snapshot.Holdups, holdup)
		}
	}
	slices.SortFunc(snapshot.Holdups, func(a, b presence.Holdup) int { return a.Since.Compare(b.Since) })
	if fault := b.writeFault.Load(); fault != nil {
		snapshot.WriteError = *fault
	}
	for _, a := range b.accounts {
		a.mu.Lock()
		status := PlatformStatus{Platform: a.identity.Platform, State: a.state}
		if a.cause != nil {
			status.Error = a.cause.Summary
		}
		a.mu.Unlock()
		if catchingUp, ok := a.Platform.(interface{ Behind() int }); ok {
			status.Behind = catchingUp.Behind()
		}
		snapshot.Platforms = append(snapshot.Platforms, status)
	}
	return snapshot
}

type tally struct {
	mu    sync.Mutex
	stats Stats
}

func newTally() *tally {
	t := &tally{stats: Stats{Retries: map[string]int64{}, ToolCalls: map[string]int64{}}}
	for _, outcome := range callOutcomes {
		t.stats.ToolCalls[outcome] = 0
	}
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

// callOutcomes names the states in which a tool call is counted.
var callOutcomes = map[contract.CallState]string{
	contract.CallDone: "done", contract.CallFailed: "failed", contract.CallUnknown: "unknown", contract.CallAsked: "asked", contract.CallDropped: "not_sent",
}

func (t *tally) called(state contract.CallState) {
	if outcome, counted := callOutcomes[state]; counted {
		t.add(func(s *Stats) { s.ToolCalls[outcome]++ })
	}
}

func (t *tally) retried(class failure.Class) { t.add(func(s *Stats) { s.Retries[string(class)]++ }) }

func (t *tally) replied(took time.Duration, replaces bool) {
	t.add(func(s *Stats) {
		s.Replies++
		s.ReplyTime.observe(took)
		if replaces {
			s.Replaced++
		}
	})
}
