package stats

import (
	"maps"
	"slices"
	"sync"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
)

// Tally does the counting. It is safe for concurrent use.
type Tally struct {
	mu     sync.Mutex
	counts Snapshot
}

// callOutcomes names the states in which a tool call is counted.
var callOutcomes = map[contract.CallState]string{
	contract.CallDone: "done", contract.CallFailed: "failed", contract.CallUnknown: "unknown", contract.CallAsked: "asked", contract.CallDropped: "not_sent",
}

// NewTally starts every series at zero, so that the metrics show each from the start.
func NewTally() *Tally {
	t := &Tally{counts: Snapshot{Retries: map[string]int64{}, ToolCalls: map[string]int64{}, Runs: map[string]int64{}}}
	for _, outcome := range contract.RunOutcomes {
		t.counts.Runs[string(outcome)] = 0
	}
	for _, outcome := range callOutcomes {
		t.counts.ToolCalls[outcome] = 0
	}
	for _, class := range []failure.Class{failure.Retryable, failure.Adjust, failure.NotYet, failure.Unsure} {
		t.counts.Retries[string(class)] = 0
	}
	for _, seconds := range []int{1, 2, 3, 5, 10, 20, 30, 60, 120, 300, 900} {
		t.counts.ReplyTime.Buckets = append(t.counts.ReplyTime.Buckets, Bucket{Limit: time.Duration(seconds) * time.Second})
	}
	return t
}

// Add changes the counts.
func (t *Tally) Add(change func(*Snapshot)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.counts)
}

// Called counts a tool call that has reached a state.
func (t *Tally) Called(state contract.CallState) {
	if outcome, counted := callOutcomes[state]; counted {
		t.Add(func(s *Snapshot) { s.ToolCalls[outcome]++ })
	}
}

// Retried counts a failure that is followed by another try.
func (t *Tally) Retried(class failure.Class) { t.Add(func(s *Snapshot) { s.Retries[string(class)]++ }) }

// Replied counts a reply that came so long after its burst's last message.
func (t *Tally) Replied(took time.Duration, replaces bool) {
	t.Add(func(s *Snapshot) {
		s.Replies++
		s.ReplyTime.observe(took)
		if replaces {
			s.Replaced++
		}
	})
}

// Snapshot returns a copy of the counts.
func (t *Tally) Snapshot() Snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.counts
	s.Retries, s.ToolCalls = maps.Clone(s.Retries), maps.Clone(s.ToolCalls)
	s.Runs = maps.Clone(s.Runs)
	s.ReplyTime.Buckets = slices.Clone(s.ReplyTime.Buckets)
	return s
}
