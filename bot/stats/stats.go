// Package stats is what a running bot has counted, and how its platforms stand.
package stats

import "time"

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

// Platform is a platform's state, and the error behind it if there is one.
type Platform struct {
	Platform string `json:"platform"`
	State    State  `json:"state"`
	Error    string `json:"error,omitempty"`
	Behind   int    `json:"behind,omitempty"` // chats whose missed messages are still being read
}

// Snapshot is what a Bot has done since it started.
type Snapshot struct {
	Platforms []Platform
	Messages  int64
	Replies   int64
	Discarded int64
	Replaced  int64 // replies that were followed by one to the whole burst, to take their place
	Tokens    int64
	Retries   map[string]int64 // by class of failure
	ToolCalls map[string]int64 // by outcome: done, failed, unknown, asked or not_sent. What is asked and not run was declined
	Runs      map[string]int64 // of tasks, by outcome
	ReplyTime Histogram        // from a burst's last message to the commit of its answer

	Holdups    []Holdup // of the running turns that are overdue, the oldest first
	WriteError string   // why the last change to the database failed, if it did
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
