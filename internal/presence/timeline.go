package presence

import (
	"context"
	"sync"
	"time"

	"lull/bot/stats"
	"lull/internal/answer"
	"lull/internal/models"
	"lull/store"
)

// A step that has lasted slowStep is blamed for a delay, even if an earlier one took longer.
const slowStep = 10 * time.Second

// Timeline is what a turn is doing, and what its time has gone to. It is the turn's
// answer.Watcher, and is safe for concurrent use.
type Timeline struct {
	mu    sync.Mutex
	due   time.Time // when the answer fell due; zero until the turn is claimed
	now   activity
	spent map[stats.Holdup]time.Duration // on the steps that have ended
}

// activity is one step of a turn.
type activity struct {
	stage      answer.Stage
	name       string    // of the model or the tool
	since      time.Time // zero until the turn is claimed
	wantsSlot  bool
	modelSpoke bool // in this call, if only by reasoning
	soFar      string
}

func (a activity) holdup() stats.Holdup {
	switch {
	case a.stage == answer.ReadingFiles:
		return stats.Holdup{Cause: stats.SlowFiles}
	case a.stage == answer.RunningTool:
		return stats.Holdup{Cause: stats.SlowTool, Name: a.name}
	case a.wantsSlot:
		return stats.Holdup{Cause: stats.Busy}
	case a.modelSpoke:
		return stats.Holdup{Cause: stats.SlowModel, Name: a.name}
	}
	return stats.Holdup{Cause: stats.SilentModel, Name: a.name}
}

func (a activity) isLongSilence() bool {
	return !a.since.IsZero() && a.holdup().Cause == stats.SilentModel && time.Since(a.since) >= slowStep
}

// Start begins the timeline when a turn has claimed its lease. The burst may have waited already, or with a head start not be due yet.
func (l *Timeline) Start(lease *store.Lease, now time.Time, model string) {
	// After downtime or a jump of the clock, a quick answer should not be called late first.
	const longest = lateAfter - 5*time.Second
	due, reason := lease.Due, stats.Holdup{Cause: stats.Busy}
	if lease.Failures > 0 { // its due time is then the end of a backoff
		due, reason = lease.Last().At, stats.Holdup{Cause: stats.SilentModel, Name: model}
	}
	waited := min(now.Sub(due), longest)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.due = time.Now().Add(-waited)
	l.now = activity{since: time.Now(), wantsSlot: true}
	l.spent = map[stats.Holdup]time.Duration{reason: waited}
}

// begin ends the present step.
func (l *Timeline) begin(next activity) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.spent[l.now.holdup()] += time.Since(l.now.since)
	l.now = next
	l.now.since = time.Now()
}

// Doing implements answer.Watcher.
func (l *Timeline) Doing(stage answer.Stage, name string) {
	l.begin(activity{stage: stage, name: name})
}

// Progress implements answer.Watcher.
func (l *Timeline) Progress(soFar string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.now.modelSpoke, l.now.soFar = true, soFar
}

// Timed returns a slot whose waits go on the timeline.
func (l *Timeline) Timed(slot models.Slot) models.Slot { return timedSlot{slot, l} }

type timedSlot struct {
	models.Slot
	timeline *Timeline
}

func (s timedSlot) Take(ctx context.Context) bool {
	step := s.timeline.look()
	s.timeline.begin(activity{stage: step.stage, name: step.name, wantsSlot: true})
	defer s.timeline.begin(step)
	return s.Slot.Take(ctx)
}

func (l *Timeline) look() activity {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.now
}

// Holdup blames the present step if that is slow, and otherwise whatever has taken longest.
func (l *Timeline) Holdup() (blamed stats.Holdup, overdue bool) {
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

// Hangs reports whether the call to the model has had no response for long, or has stalled halfway.
func (l *Timeline) Hangs(stalled func(model string) bool) bool {
	step := l.look()
	return step.isLongSilence() || step.holdup().Cause == stats.SlowModel && stalled(step.name)
}

// Silence returns the model that an overdue answer has long been waiting for, if there is one.
func (l *Timeline) Silence() (model string, since time.Time, silent bool) {
	step := l.look()
	_, overdue := l.Holdup()
	return step.name, step.since, overdue && step.isLongSilence()
}
