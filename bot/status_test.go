package bot_test

import (
	"testing"
	"time"

	"lull/bot/failure"
)

func (p *process) tryNow(w *world, stalled bool) (work int) {
	bursts, parts, err := p.bot.TryNow(func(string) bool { return stalled })
	w.must(err)
	wait(s)
	return bursts + parts
}

func TestTryNowEndsABackoffAndUsesNoAttempt(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.RetrySchedule = []time.Duration{time.Hour}
		w.model.failsFirst(5, &failure.Error{Class: failure.Retryable, Summary: "HTTP 503"})
		p := w.start()
		w.talk("ann", "a")
		for range 5 {
			equal(t, "the work that was tried", p.tryNow(w, false), 1)
			w.expectLetters(0)
		}
		wait(2 * time.Hour)
		w.expect("ann", "~", "re: a")
		w.expectCalls(6)
	})
}

func TestTryNowKeepsToARetryAfter(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.RetrySchedule = []time.Duration{time.Hour}
		w.model.failsFirst(1, &failure.Error{Class: failure.Retryable, RetryAfter: time.Minute, Summary: "HTTP 429"})
		p := w.start()
		w.talk("ann", "a")
		equal(t, "the work that was tried", p.tryNow(w, false), 0)
		wait(2 * time.Minute)
		w.expectCalls(1)
		p.tryNow(w, false)
		w.expectLast("ann", "re: a")
	})
}

func TestTryNowGetsPastOnlyACallThatHangs(t *testing.T) {
	type hang struct {
		silent, stalled bool
		calls           int
	}
	forEach(t, map[string]hang{
		"before its first word": {silent: true, calls: 2},
		"halfway":               {stalled: true, calls: 2},
		"not at all":            {calls: 1},
	}, func(w *world, tc hang) {
		w.options.RetrySchedule = nil // so an attempt that counted would make a dead letter
		w.model.on(func(*call) reaction { return reaction{takes: 2 * time.Minute, silent: tc.silent, reasons: !tc.silent} })
		p := w.start()
		w.say("ann", "a")
		wait(time.Minute)
		w.model.takes(0)
		p.tryNow(w, tc.stalled)
		w.expectCalls(tc.calls)
		wait(time.Hour)
		w.expect("ann", "~", "re: a")
	})
}
