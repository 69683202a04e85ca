package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"lull/bot"
	"lull/bot/contract"
	"lull/bot/failure"
)

func isSummary(c *call) bool {
	return strings.Contains(c.burst(), "Write notes on this chat")
}

func TestHistoryFitsTheBudgetAndOldTurnsAreSummarised(t *testing.T) {
	for _, summaryErr := range []error{nil, errDown} {
		inWorld(t, func(w *world) {
			w.options.PromptTokens = 500
			w.model.on(func(c *call) reaction {
				if isSummary(c) { // slow, to show that no reply waits for it
					return reaction{takes: 2 * s, text: "the notes", err: summaryErr}
				}
				return reaction{text: "fine"}
			})
			w.start()
			for n := range 20 {
				w.talk("ann", fmt.Sprint("message", n, strings.Repeat(" é", 60)))
				equal(t, "answers", len(w.texts("ann")), n+1)
			}
			var last *call
			for _, c := range w.model.history() {
				if isSummary(c) {
					continue
				}
				if last = c; contract.EstimateTokens(len(c.text())) > 530 || len(c.Turns)%2 == 0 {
					t.Errorf("call %d has %d bytes in %d turns", c.n, len(c.text()), len(c.Turns))
				}
				for i, turn := range c.Turns {
					equal(t, "a turn's being the assistant's", turn.Assistant, i%2 == 1)
				}
			}
			equal(t, "the summary's presence", strings.Contains(last.Turns[0].Preface, "the notes"), summaryErr == nil)
			equal(t, "the turn before's presence", strings.Contains(last.text(), "message18"), true)
			equal(t, "the first turn's presence", strings.Contains(last.text(), "message0"), false)
		})
	}
}

func TestSummaryOfAForgottenConversationIsNotSaved(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.PromptTokens = 500
		w.model.on(func(c *call) reaction {
			return map[bool]reaction{true: {takes: time.Minute, text: "tulips"}, false: {text: "fine"}}[isSummary(c)]
		})
		w.start()
		for w.talk("ann", "x"); !isSummary(w.model.last()); {
			w.talk("ann", strings.Repeat("x", 300))
		}
		w.talk("ann", "/forget")
		wait(2 * time.Minute)
		w.talk("ann", "hello")
		equal(t, "the prompt", w.model.last().talk(), "hello")
	})
}

func TestOverflowNeverWedgesAChat(t *testing.T) {
	inWorld(t, func(w *world) {
		window := 1200
		w.model.on(func(c *call) reaction {
			if len(c.text()) > window {
				return reaction{err: &failure.Error{Class: failure.Adjust, Remedy: failure.Shrink, Summary: "too long"}}
			}
			return reaction{text: "fine"}
		})
		w.start()
		for range 12 {
			w.talk("ann", strings.Repeat("x", 400))
			w.expectLast("ann", "fine")
		}
		w.talk("bob", "start"+strings.Repeat("é", 50_000)+"end")
		w.expect("bob", "~only the beginning and the end", "fine")
		if got := w.model.last().burst(); !utf8.ValidString(got) || !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "end") {
			t.Errorf("the burst was cut to %q", got)
		}
		w.talk("bob", "and now?")
		w.expectLast("bob", "fine")

		w.model.mu.Lock()
		window = 0
		w.model.mu.Unlock()
		w.talk("carol", "hi")
		w.expect("carol", "~/retry")
	})
}

func TestRolesAlternateAfterAQuestionIsDeleted(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		first := w.talk("ann", "a")
		w.talk("ann", "b")
		w.push(bot.Deletion{Chat: first.Chat, ID: first.ID})
		w.talk("ann", "c")
		equal(t, "the prompt", w.model.last().talk(), "b\nre: b\nc")
	})
}

func TestChatIsToldWhenTheServerCutsABurstSilently(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.on(func(c *call) reaction { return reaction{text: "fine", tokens: map[int]int64{1: 4096, 2: 25_000}[c.n]} })
		w.start()
		w.talk("ann", strings.Repeat("word ", 20_000))
		w.talk("bob", strings.Repeat("word ", 20_000))
		w.expect("ann", "~only a part", "fine")
		w.expect("bob", "fine")
	})
}

func TestInstructionsThatOverflowAreCut(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.SystemPrompt = strings.Repeat("x", 3000)
		w.model.failsFirst(2, &failure.Error{Class: failure.Adjust, Remedy: failure.Shrink})
		w.start()
		w.talk("ann", "a")
		w.expect("ann", "~/prompt", "re: a")
		equal(t, "the instructions' being short", len(w.model.last().System) <= 1000, true)
	})
}
