package presence

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot/contract"
	"lull/bot/stats"
	"lull/internal/answer"
	"lull/store"
)

const second = time.Second

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// step is something that a turn spends its time on.
type step func(*Timeline)

func silence(lasts time.Duration) step { return doing(answer.AskingModel, "model", lasts) }
func running(lasts time.Duration) step { return doing(answer.RunningTool, "lamp", lasts) }
func reading(lasts time.Duration) step { return doing(answer.ReadingFiles, "", lasts) }

func doing(stage answer.Stage, name string, lasts time.Duration) step {
	return func(l *Timeline) {
		l.Doing(stage, name)
		time.Sleep(lasts)
	}
}

func writing(text string, lasts time.Duration) step {
	return func(l *Timeline) {
		l.Doing(answer.AskingModel, "model")
		l.Progress(text)
		time.Sleep(lasts)
	}
}

func queuing(lasts time.Duration) step {
	return func(l *Timeline) {
		l.Doing(answer.AskingModel, "model")
		l.Timed(slotAfter(lasts)).Take(context.Background())
	}
}

// slotAfter is a slot that takes so long to get.
type slotAfter time.Duration

func (s slotAfter) Take(context.Context) bool {
	time.Sleep(time.Duration(s))
	return true
}

func (slotAfter) Free() {}

func play(l *Timeline, steps []step) {
	for _, take := range steps {
		take(l)
	}
}

func startAfter(waited time.Duration, failures int) *Timeline {
	since := time.Now().Add(-waited)
	lease := &store.Lease{Work: store.Work{Due: since}, Messages: []contract.Message{{At: since}}, Failures: failures}
	if failures > 0 {
		lease.Due = time.Now()
	}
	l := &Timeline{}
	l.Start(lease, time.Now(), "model")
	return l
}

func TestWhatADelayIsBlamedOn(t *testing.T) {
	for name, c := range map[string]struct {
		waited   time.Duration
		failures int
		steps    []step
		cause    stats.Cause
		name     string
		overdue  bool
	}{
		"not yet late":            {0, 0, []step{silence(29 * second)}, stats.SilentModel, "model", false},
		"a silent model":          {0, 0, []step{silence(30 * second)}, stats.SilentModel, "model", true},
		"a slow model":            {0, 0, []step{writing("", 30*second)}, stats.SlowModel, "model", true},
		"the longest step":        {0, 0, []step{reading(21 * second), running(9 * second)}, stats.SlowFiles, "", true},
		"a slow present step":     {0, 0, []step{reading(21 * second), running(10 * second)}, stats.SlowTool, "lamp", true},
		"the sum of short steps":  {0, 0, []step{running(9 * second), reading(12 * second), running(9 * second)}, stats.SlowTool, "lamp", true},
		"the wait for a slot":     {0, 0, []step{queuing(30 * second)}, stats.Busy, "", true},
		"the wait for a turn":     {25 * second, 0, []step{silence(5 * second)}, stats.Busy, "", true},
		"earlier failures":        {25 * second, 1, []step{reading(5 * second)}, stats.SilentModel, "model", true},
		"quick after a downtime":  {time.Hour, 0, []step{silence(4 * second)}, stats.Busy, "", false},
		"slow after a head start": {-2 * second, 0, []step{silence(31 * second)}, stats.SilentModel, "model", false},
	} {
		synctest.Test(t, func(t *testing.T) {
			l := startAfter(c.waited, c.failures)
			play(l, c.steps)
			blamed, overdue := l.Holdup()
			equal(t, name, stats.Holdup{Cause: blamed.Cause, Name: blamed.Name}, stats.Holdup{Cause: c.cause, Name: c.name})
			equal(t, name+", overdue", overdue, c.overdue)
		})
	}
}

func TestATurnThatHasNotStartedIsNotOverdue(t *testing.T) {
	_, overdue := new(Timeline).Holdup()
	equal(t, "overdue", overdue, false)
}

func TestATurnThatHasNotStartedDoesNotHang(t *testing.T) {
	equal(t, "hangs", new(Timeline).Hangs(func(string) bool { return true }), false)
}

func TestWhenAModelHangsOrIsSilent(t *testing.T) {
	for name, c := range map[string]struct {
		step                   step
		stalled, hangs, silent bool
	}{
		"a short silence":    {silence(9 * second), true, false, false},
		"a long silence":     {silence(10 * second), false, true, false},
		"an overdue silence": {silence(30 * second), false, true, true},
		"a slow answer":      {writing("so", 30*second), false, false, false},
		"a stalled answer":   {writing("so", 30*second), true, true, false},
		"a slow tool":        {running(30 * second), true, false, false},
		"a wait for a slot":  {queuing(30 * second), true, false, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			l := startAfter(0, 0)
			c.step(l)
			_, _, silent := l.Silence()
			equal(t, name+" is silent", silent, c.silent)
			equal(t, name+" hangs", l.Hangs(func(string) bool { return c.stalled }), c.hangs)
		})
	}
}
