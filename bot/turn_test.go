package bot_test

import (
	"fmt"
	"testing"
	"time"

	"lull/bot"
	"lull/store"
)

func TestBurstGetsOneAnswerAsTheWindowEnds(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.takes(300 * ms)
		w.start()
		var last time.Time
		for _, text := range []string{"a", "b", "c"} {
			last = w.say("ann", text).Sent
			wait(730 * ms)
		}
		wait(time.Minute)
		w.expect("ann", "re: a+b+c")
		w.expectCalls(1)
		equal(t, "the wait", w.postsIn("ann")[0].at.Sub(last), quiet+300*ms)
		w.locked(func() { equal(t, "the number of typing calls", w.typings, 1) })
	})
}

func TestThirdMessageCancelsTheGeneration(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.takes(3 * s)
		p := w.start()
		w.say("ann", "a")
		w.say("ann", "b")
		wait(quiet + 400*ms)
		third := w.say("ann", "c")
		wait(time.Minute)
		w.expect("ann", "re: a+b+c")
		first := w.expectCalls(2)[0]
		if !first.cancelled || !first.end.Equal(third.Sent) {
			t.Errorf("the first call ended at %v, cancelled: %v", first.end, first.cancelled)
		}
		equal(t, "discarded", p.bot.Stats().Discarded, 1)
		w.operate(func(tx *store.Tx) {
			equal(t, "usage", tx.Spending.Today(tx.Accounts.Open("chat", "1"), "ann"), store.Usage{Replies: 1, Tokens: 2 * tokensPerCall})
		})
	})
}

func TestLeaseOutlastsASlowModel(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.takes(10 * leaseTTL)
		w.start()
		w.start()
		w.say("ann", "a")
		wait(time.Minute)
		w.expect("ann", "re: a")
		w.expectCalls(1)
	})
}

func TestHolderThatOutlivesItsLeaseCommitsNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.MaxRestarts = 0 // final turns, so that only the fence protects
		w.model.on(func(c *call) reaction { return reaction{takes: 8 * s, text: fmt.Sprint("answer ", c.n)} })
		first := w.start()
		w.say("ann", "a")
		wait(quiet + 100*ms)
		first.stall(7 * s)
		w.start()
		wait(time.Minute)
		w.expect("ann", "answer 2")
	})
}

func TestVersionCheckCatchesAMessageThatAnotherProcessTookIn(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.LeaseTTL = time.Hour // no renewal comes in time
		w.options.Concurrency = 1
		w.model.takes(10 * s)
		w.start()
		w.talk("bob", "keeps the listener busy")
		other := w.start()
		w.say("ann", "a")
		wait(quiet + s)
		equal(t, "ann's process", w.model.last().process, other)
		w.say("ann", "b")
		wait(time.Minute)
		w.expect("ann", "re: a+b")
	})
}

func TestMessageDuringAFinalTurnFollowsItsAnswer(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.MaxRestarts = 0
		w.model.takes(3 * s)
		w.start()
		w.talk("ann", "a")
		w.say("ann", "b")
		wait(time.Minute)
		w.say("ann", "c")
		wait(time.Minute)
		equal(t, "the last prompt", w.model.last().talk(), "a\nre: a\nb\nre: b\nc")
	})
}

func TestHeadStart(t *testing.T) {
	for _, takes := range []time.Duration{100 * ms, 2 * s} {
		inWorld(t, func(w *world) {
			w.rules.HeadStart = true
			w.model.takes(takes)
			w.start()
			var last bot.Message
			for _, text := range []string{"a", "b", "c", "d", "e"} { // more than MaxRestarts, yet none counts
				last = w.say("ann", text)
				wait(700 * ms)
			}
			wait(time.Minute)
			w.expect("ann", "re: a+b+c+d+e")
			equal(t, "the wait", w.postsIn("ann")[0].at.Sub(last.Sent), max(quiet, takes))
		})
	}
}

func TestHeadStartBuriesTheWholeBurstAndSkipsNoBackoff(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.HeadStart = true
		w.model.failsFirst(2, errRefused)
		w.start()
		w.say("ann", "a")
		wait(s)
		w.talk("ann", "b")
		equal(t, "the payload", w.expectLetters(1)[0].Text(), "ann: a\nann: b")

		w.model.failsFirst(3, errDown)
		w.say("bob", "c")
		wait(100 * ms)
		second := w.talk("bob", "d")
		equal(t, "the next try's delay", w.expectCalls(4)[3].start.Sub(second.Sent), quiet)
	})
}

func TestRepeatsChangeNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		p := w.start()
		question, command := w.talk("ann", "a"), w.talk("ann", "/new")
		p.stop()
		w.start()
		w.push(question, command)
		wait(time.Minute)
		w.expect("ann", "re: a", "~new conversation")
	})
}

func TestEditsAndDeletions(t *testing.T) {
	inWorld(t, func(w *world) {
		edit := func(m bot.Message, text string) {
			m.Text, m.Edited = text, true
			w.push(m)
		}
		w.model.takes(2 * s)
		w.start()
		secret, fish := w.say("ann", "secret"), w.talk("ann", "trout")
		edit(fish, "trout")
		wait(100 * ms)
		equal(t, "cancelled by an edit without a change", w.model.last().cancelled, false)
		edit(fish, "salmon")
		w.push(bot.Deletion{Chat: secret.Chat, ID: secret.ID})
		wait(time.Minute)
		edit(fish, "cod")
		ancient := w.message("ann", "never seen")
		ancient.Sent = time.Now().AddDate(0, -2, 0)
		edit(ancient, "a reaction")
		wait(time.Minute)
		w.expect("ann", "re: salmon")

		alone := w.say("ann", "never mind")
		w.push(bot.Deletion{Chat: alone.Chat, ID: alone.ID})
		wait(time.Minute)
		edit(w.message("ann", "missed"), "only the edit arrived")
		wait(time.Minute)
		equal(t, "the last prompt", w.expectCalls(3)[2].talk(), "cod\nre: salmon\nonly the edit arrived")
	})
}

func TestSlowChatHoldsUpNoOtherAndConcurrencyIsKept(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Concurrency = 2
		w.model.on(func(c *call) reaction {
			return reaction{takes: map[bool]time.Duration{true: time.Hour, false: s}[c.n == 1]}
		})
		w.start()
		w.talk("ann", "slow")
		began := time.Now()
		for n := range 300 {
			w.say(fmt.Sprint("person", n), "x")
		}
		wait(10 * time.Minute)
		w.expectCalls(301)
		equal(t, "the time for all", w.model.last().end.Sub(began), quiet+300*s)
	})
}

func TestDraftWaitsForTheWindowAndIsTakenBack(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.HeadStart = true
		w.model.on(func(*call) reaction { return reaction{takes: 5 * s, text: "halfdone"} })
		w.start()
		w.say("ann", "a")
		wait(quiet - ms)
		w.locked(func() { equal(t, "the drafts", fmt.Sprintf("%q", w.drafts), `[]`) })
		wait(2 * s)
		w.say("ann", "b")
		wait(100 * ms)
		w.locked(func() { equal(t, "the drafts", fmt.Sprintf("%q", w.drafts), `["half" ""]`) })
	})
}

func TestClockJumps(t *testing.T) {
	for _, jump := range []time.Duration{-5 * time.Hour, 5 * time.Hour} {
		inWorld(t, func(w *world) {
			w.options.RetrySchedule = []time.Duration{20 * s}
			w.model.on(func(c *call) reaction { return reaction{takes: 2 * s, err: map[int]error{1: errDown}[c.n]} })
			w.start()
			w.say("backing off", "a")
			wait(4 * s)
			w.talk("generating", "b")
			w.say("waiting", "c")
			wait(ms)
			w.skew.Add(int64(jump))
			wait(6 * s)
			w.expectLast("backing off", "re: a")
			w.expect("generating", "re: b")
			w.expect("waiting", "re: c")
			w.expectCalls(4)
		})
	}
}

func TestFailedHeadStartDoesNotReopenTheWindow(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.HeadStart = true
		w.model.failsFirst(4, errDown)
		w.start()
		began := time.Now()
		for range 12 {
			w.say("ann", "x")
			wait(700 * ms)
		}
		equal(t, "the first try after the head start", w.model.history()[1].start.Sub(began), maxWait)
	})
}
