package bot

import (
	"sync"
	"time"

	"lull/internal/answer"
)

// slowStep is how long one step takes before it is the cause of a delay, whatever went before it.
const slowStep = 10 * time.Second

// timeline is what a turn is doing, and what its time has gone to. It is safe for concurrent use.
type timeline struct {
	mu    sync.Mutex
	due   time.Time // when the answer fell due; zero until the turn is claimed
	now   activity
	spent map[Holdup]time.Duration // on the steps that have ended
}

// activity is one step of a turn.
type activity struct {
	stage      answer.Stage
	name       string // of the model or the tool
	since      time.Time
	wantsSlot  bool
	modelSpoke bool // in this call, if only by reasoning
	soFar      string
}

func (a activity) holdup() Holdup {
	switch {
	case a.stage == answer.ReadingFiles:
		return Holdup{Cause: SlowFiles}
	case a.stage == answer.RunningTool:
		return Holdup{Cause: SlowTool, Name: a.name}
	case a.wantsSlot:
		return Holdup{Cause: Busy}
	case a.modelSpoke:
		return Holdup{Cause: SlowModel, Name: a.name}
	}
	return Holdup{Cause: SilentModel, Name: a.name}
}

func (a activity) isLongSilence() bool {
	return a.holdup().Cause == SilentModel && time.Since(a.since) >= slowStep
}

// start begins the timeline of a burst that has already waited, for the given reason.
func (l *timeline) start(waited time.Duration, reason Holdup) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.due = time.Now().Add(-waited)
	l.now = activity{since: time.Now(), wantsSlot: true}
	l.spent = map[Holdup]time.Duration{reason: waited}
}

// begin ends the present step.
func (l *timeline) begin(next activity) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spent[l.now.holdup()] += time.Since(l.now.since)
	l.now = next
	l.now.since = time.Now()
}

// hear notes a sign of life from the model, and the answer so far.
func (l *timeline) hear(soFar string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.now.modelSpoke, l.now.soFar = true, soFar
}

func (l *timeline) look() activity {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.now
}

// holdup blames the present step if that is slow, and otherwise whatever has taken longest.
func (l *timeline) holdup() (blamed Holdup, overdue bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	blamed = l.now.holdup()
	if lasted := time.Since(l.now.since); lasted < slowStep {
		longest := lasted + l.spent[blamed]
		for earlier, took := range l.spent {
			if took > longest {
				blamed, longest = earlier, took
			}
		}
	}
	blamed.Since = l.due
	return blamed, !l.due.IsZero() && time.Since(l.due) >= lateAfter
}
