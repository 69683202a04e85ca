package bot_test

import (
	"testing"
	"time"
)

func TestAfterDowntimeThePlatformsTimesDecide(t *testing.T) {
	type downtime struct {
		skew, after time.Duration
		crosses     bool
	}
	forEach(t, map[string]downtime{
		"soon after the reply":        {0, 500 * ms, true},
		"well after it":               {0, 5 * s, false},
		"soon, with our clock ahead":  {time.Hour, 500 * ms, true},
		"late, with our clock ahead":  {time.Hour, 5 * s, false},
		"late, with our clock behind": {-time.Hour, 5 * s, false},
	}, func(w *world, tc downtime) {
		w.canRemove = true
		w.skew.Store(int64(tc.skew))
		p := w.start()
		w.say("ann", "a")
		wait(quiet)
		p.kill()
		wait(tc.after)
		w.say("ann", "and b")
		wait(10 * time.Minute)
		w.start()
		w.expectCrossed(tc.crosses, "and b")
	})
}

func TestQuestionThatWaitedOutADowntimeMakesNoLaterLineCross(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.say("ann", "a")
		wait(10 * time.Minute)
		w.start()
		wait(quiet + 5*s)
		w.say("ann", "and b")
		w.expectCrossed(false, "and b")
	})
}

func TestSteadySkewChangesNoCrossing(t *testing.T) {
	for _, skew := range []time.Duration{-time.Hour, time.Hour} {
		for after, crosses := range map[time.Duration]bool{2 * s: true, 3 * s: false} {
			inWorld(t, func(w *world) {
				w.canRemove = true
				w.skew.Store(int64(skew))
				w.start()
				w.say("ann", "a")
				wait(quiet + after)
				w.say("ann", "and b")
				w.expectCrossed(crosses, "and b")
			})
		}
	}
}

func TestClockJumpMakesNoLateLineCross(t *testing.T) {
	type jump struct{ at, by time.Duration } // the reply appears at 3.5 s
	forEach(t, map[string]jump{
		"forward during the turn": {2 * s, time.Hour},
		"back during the turn":    {2 * s, -time.Hour},
		"forward after the reply": {4 * s, time.Hour},
		"back after the reply":    {4 * s, -time.Hour},
	}, func(w *world, tc jump) {
		w.canRemove = true
		w.model.takes(2 * s)
		w.start()
		w.say("ann", "a")
		wait(tc.at)
		w.skew.Add(int64(tc.by))
		wait(5 * time.Minute)
		w.say("ann", "and b")
		w.expectCrossed(false, "and b")
	})
}
