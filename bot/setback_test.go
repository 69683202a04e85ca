package bot_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/store"
)

func TestRetriesFollowTheScheduleAcrossARestartThenDie(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners = []string{"owner"}
		w.model.failsFirst(4, errDown)
		p := w.start()
		w.say("ann", "a")
		wait(6 * s)
		p.stop()
		w.start()
		wait(3 * time.Minute)
		calls := w.expectCalls(4)
		for i, step := range w.options.RetrySchedule {
			within(t, "a wait", calls[i+1].start.Sub(calls[i].end), step*8/10, step*12/10+ms)
		}
		w.expect("ann", "~late", "~/retry")
		w.expect("owner", "ann got no answer. The cause was: HTTP 503")
		letter := w.expectLetters(1)[0]
		equal(t, "attempts", len(letter.Attempts), 4)
		equal(t, "the error", letter.Error, "HTTP 503")

		w.talk("ann", "b")
		w.talk("ann", "/retry")
		equal(t, "the replay's prompt", w.model.last().talk(), "b\nre: b\na")
		w.expectLetters(0)
	})
}

func TestNewMessageBringsATryForwardWithoutUsingAnAttempt(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.RetrySchedule = []time.Duration{10 * time.Minute}
		w.model.failsFirst(4, errDown)
		w.start()
		for _, text := range []string{"a", "b", "c", "d"} {
			w.talk("ann", text)
		}
		w.expectCalls(4)
		w.expectLetters(0)
		w.talk("ann", "/retry")
		w.expect("ann", "~late", "~on it", "re: a+b+c+d")
	})
}

func TestRetryAfterOutranksANewMessageAndHoldsForEveryChat(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.RetrySchedule = []time.Duration{s}
		w.model.failsFirst(1, &failure.Error{Class: failure.Retryable, RetryAfter: 20 * s})
		w.start()
		w.talk("ann", "a")
		w.say("ann", "b")
		w.say("bob", "c")
		wait(time.Minute)
		calls := w.expectCalls(3)
		within(t, "the pause", calls[1].start.Sub(calls[0].end), 20*s, 24*s+ms)
		w.expect("ann", "re: a+b")
		w.expect("bob", "re: c")
	})
}

func TestFailedFinalTurnKeepsTheNewerMessage(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.MaxRestarts = 0
		w.model.on(func(c *call) reaction { return reaction{takes: 2 * s, err: map[int]error{1: errRefused}[c.n]} })
		w.start()
		w.talk("ann", "poison")
		w.say("ann", "b")
		wait(time.Minute)
		w.expect("ann", "~/retry", "re: b")
		equal(t, "the payload", w.expectLetters(1)[0].Text(), "ann: poison")
	})
}

func TestFallbacks(t *testing.T) {
	badKey := &failure.Error{Class: failure.Permanent, Remedy: failure.OtherModel, Summary: "HTTP 401"}
	for name, tc := range map[string]struct {
		first, second error
		want          string
		fallbackCalls int
	}{
		"outage":                  {errDown, nil, "re: a", 1},
		"the model's own fault":   {badKey, nil, "re: a", 1},
		"the prompt's fault":      {errRefused, nil, "~/retry", 0},
		"no model can work":       {badKey, badKey, "~/retry", 1},
		"one of them may recover": {errDown, badKey, "re: a", 1},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				fallback := &model{name: "large"}
				w.options.Fallbacks = []bot.Model{fallback}
				w.model.failsFirst(1, tc.first)
				fallback.failsFirst(1, tc.second)
				w.start()
				w.say("ann", "a")
				wait(time.Minute)
				w.expect("ann", tc.want)
				equal(t, "the fallback's calls", len(fallback.history()), tc.fallbackCalls)
			})
		})
	}
}

func TestModelThatIsDownIsProbedNotHammered(t *testing.T) {
	inWorld(t, func(w *world) {
		const chats = 100
		back := time.Now().Add(20 * s)
		w.model.on(func(c *call) reaction {
			return reaction{takes: 10 * ms, err: map[bool]error{true: errDown}[c.start.Before(back)]}
		})
		w.start()
		for n := range chats {
			w.say(fmt.Sprint("person", n), "a")
		}
		wait(20 * s)
		if n := len(w.model.history()); n > 35 {
			t.Errorf("%d calls in 20 s", n)
		}
		wait(2 * time.Minute)
		for n := range chats {
			w.expectLast(fmt.Sprint("person", n), "re: a")
		}
	})
}

func TestMessageThatKeepsKillingTheProcessDiesAlone(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.RetrySchedule = []time.Duration{2 * s, 10 * s, 60 * s, 120 * s, 180 * s}
		w.model.on(func(c *call) reaction {
			if c.burst() == "poison" {
				time.AfterFunc(10*ms, c.process.kill)
			}
			return reaction{takes: 20 * ms}
		})
		w.say("ann", "poison")
		w.say("bob", "innocent")
		for p := w.start(); len(w.letters()) == 0; wait(s) {
			if p.hasExited() {
				p = w.start()
			}
		}
		wait(s)
		letter := w.expectLetters(1)[0]
		equal(t, "the payload", letter.Text(), "ann: poison")
		equal(t, "attempts", len(letter.Attempts), 6)
		w.expectLast("ann", "~/retry")
		w.expectLast("bob", "re: innocent")
	})
}

func TestOwnersHearOfGrowthAtMostEveryQuarterHour(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners = []string{"owner"}
		w.model.failsFirst(99, errRefused)
		w.start()
		for range 3 {
			w.talk("ann", "a")
		}
		wait(14 * time.Minute)
		w.expect("owner", "~ann got no answer")
		wait(2 * time.Minute)
		w.expect("owner", "~ann got no answer", "~ann got no answer", "~ann got no answer")
	})
}

func TestLogHoldsNoMessageText(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.failsFirst(1, &failure.Error{Class: failure.Permanent, Summary: "HTTP 400", Detail: "cannot stand tulips"})
		w.start()
		w.talk("ann", "tulips")
		w.talk("ann", "more tulips")
		equal(t, "lines with the text", len(w.logged("tulips")), 0)
		equal(t, "lines with the status", len(w.logged("HTTP 400")), 1)
		if !slices.ContainsFunc(w.expectLetters(1)[0].Attempts, func(a store.Attempt) bool { return a.Error == "HTTP 400: cannot stand tulips" }) {
			t.Error("the dead letter lacks the server's wording")
		}
	})
}

func TestSilentModelIsCalledLateOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.on(func(c *call) reaction { return reaction{takes: 2 * time.Minute, silent: c.burst() == "silent"} })
		w.start()
		w.say("ann", "silent")
		w.say("bob", "streaming")
		wait(35 * s)
		w.expect("ann", "~late")
		wait(2 * time.Minute)
		w.expect("ann", "~late", "re: silent")
		w.expect("bob", "~still working", "re: streaming")
	})
}

func TestBrokenFallbackCostsNoAnswer(t *testing.T) {
	inWorld(t, func(w *world) {
		refusing, down := &model{name: "refusing"}, &model{name: "down"}
		refusing.failsFirst(99, errRefused)
		down.failsFirst(99, errDown)
		w.options.Fallbacks = []bot.Model{refusing, down}
		w.model.failsFirst(1, &failure.Error{Class: failure.Retryable, RetryAfter: 5 * time.Minute})
		w.start()
		w.say("ann", "a")
		wait(7 * time.Minute)
		w.expect("ann", "~late", "re: a")
		equal(t, "calls of the last fallback", len(down.history()), 4)
	})
}
