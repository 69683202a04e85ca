package bot_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/internal/tool"
)

// reconfigure gives a running process the world's present options, rules of access and model.
func (w *world) reconfigure(p *process) {
	options, attachment := w.options, w.attachment
	attachment.Platform = w.platform(p)
	options.Model, options.Attachments = w.model.calledBy(p), []bot.Attachment{attachment}
	p.bot.Reconfigure(options)
}

func TestRunningTurnKeepsItsOptionsAndTheNextTakesTheNewOnes(t *testing.T) {
	inWorld(t, func(w *world) {
		old := w.model
		old.on(func(c *call) reaction {
			search := []contract.ToolCall{{ID: "1", Name: "search_history", Arguments: `{"query":"x"}`}}
			return map[int]reaction{1: {takes: 3 * s, calls: search}}[c.n]
		})
		w.options.SystemPrompt, w.options.Tools = "old", &tool.Kit{Memory: true, MaxSteps: 3, Timeout: time.Minute}
		p := w.start()
		w.talk("ann", "a")

		w.model, w.options.SystemPrompt, w.options.Tools = &model{name: "other"}, "new", nil
		w.reconfigure(p)
		wait(time.Minute)
		w.talk("ann", "b")
		w.expect("ann", "re: a", "re: b")
		equal(t, "the old model's calls", len(old.history()), 2)
		equal(t, "the running turn's instructions", matches(old.last().System, "~old"), true)
		equal(t, "the running turn's tools", slices.Contains(old.last().offered(), "search_history"), true)
		equal(t, "the next turn's instructions", w.expectCalls(1)[0].instructions(), "new")
	})
}

func TestReconfigureChangesWhoIsAllowed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Allow = []string{"ann"}
		w.model.takes(3 * s)
		p := w.start()
		w.talk("bob", "a")
		w.talk("ann", "b")
		w.attachment.Allow, w.attachment.Owners = []string{"bob"}, []string{"cy"}
		w.reconfigure(p)
		wait(time.Minute)
		w.say("ann", "c")
		w.say("bob", "d")
		w.say("cy", "/status")
		wait(time.Minute)
		w.expect("ann", "re: b", "~private")
		w.expect("bob", "~private", "re: d")
		w.expect("cy", "~Dead letters")
	})
}

func TestReconfigureKeepsTheRulesOfAPlatformThatItLeavesOut(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Allow = []string{"ann"}
		p := w.start()
		p.bot.Reconfigure(bot.Options{Model: w.model})
		w.talk("ann", "a")
		w.talk("bob", "b")
		w.expect("ann", "re: a")
		w.expect("bob", "~private")
	})
}

func TestReconfigureChangesConcurrencyWithoutEndingACall(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Concurrency = 1
		w.model.takes(5 * s)
		p := w.start()
		began := time.Now()
		for n := range 5 {
			w.say(personNumber(n), "x")
		}
		for _, concurrency := range []int{3, 1} {
			wait(2 * s)
			w.options.Concurrency = concurrency
			w.reconfigure(p)
		}
		wait(time.Minute)
		var starts []time.Duration
		for _, c := range w.model.history() {
			starts = append(starts, c.start.Sub(began))
		}
		equal(t, "the calls' starts", fmt.Sprint(starts), "[1.5s 2s 2s 7s 12s]")
	})
}

func TestZeroLeaseTTLDoesNotSpin(t *testing.T) {
	inWorld(t, func(w *world) {
		var clockReadings atomic.Int64 // every transaction takes one
		w.rules.LeaseTTL, w.rules.Now = 0, func() time.Time {
			clockReadings.Add(1)
			return time.Now()
		}
		w.model.takes(20 * s)
		w.onSend = func(int, bot.Outgoing) verdict { return verdict{takes: 20 * s} }
		w.start()
		w.start()
		w.say("ann", "a")
		wait(time.Minute)
		w.expect("ann", "re: a")
		w.expectCalls(1)
		if n := clockReadings.Load(); n > 2000 {
			t.Errorf("the clock was read %d times in a minute", n)
		}
	})
}
