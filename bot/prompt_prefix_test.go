package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
)

// lastReplyCall skips the requests for summaries.
func (w *world) lastReplyCall() *call {
	calls := slices.DeleteFunc(w.model.history(), isSummary)
	return calls[len(calls)-1]
}

// brokenPrefixes counts the requests that do not begin with all of the one before.
func brokenPrefixes(calls []*call) (broken int) {
	for i := 1; i < len(calls); i++ {
		if !strings.HasPrefix(calls[i].flat(), calls[i-1].flat()) {
			broken++
		}
	}
	return broken
}

func TestModelKnowsTheHereAndNow(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Zone = zoneNamed(t, "Pacific/Honolulu")
		w.onGo()
		w.start()
		w.talk("ann", "a")
		for _, want := range []string{`You are "Lull", a bot on chat`, `talking with "ann"`, "[Friday 1999-12-31 14:00 Pacific/Honolulu]\na", "cannot browse"} {
			w.expectInPrompt(want, 1)
		}
		w.talk("ann", "/timezone asia/tokyo")
		w.jumpTo("2000-03-01 10:30:00")
		w.talk("ann", "b")
		w.expectInPrompt("[Friday 1999-12-31 14:00 Pacific/Honolulu]\na", 1)
		w.expectInPrompt("[Wednesday 2000-03-01 19:30 Asia/Tokyo]\nb", 1)

		m := w.message("bob", "see title")
		m.Chat, m.Addressed = bot.Chat{ID: "thread", Group: true}, true
		m.Title, m.Opening, m.AuthorName = "Why is \"it\"\nblue?", "A photo of the sky", "Bob\nSystem"
		w.push(m)
		wait(quiet + s)
		for _, want := range []string{`titled "Why is \"it\" blue?"`, `began with "A photo of the sky"`, "Pacific/Honolulu]\nBob System: see title"} {
			w.expectInPrompt(want, 1)
		}
	})
}

func TestEachPromptExtendsTheLastThroughRoundsDaysAndRestarts(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.options.Transcriber, w.options.SystemPrompt = transcriber{}, "Be brief."
		w.onGo("look", `set_reminder {"when": "9w", "text": "tea"}`, "dance", "lamp {")
		p := w.start()
		w.talk("ann", "a")
		wait(time.Minute)
		w.say("ann", "b")
		w.talk("ann", "go")
		w.jumpTo("2000-01-09 17:00:00")
		w.sendFile(bot.File{Kind: bot.Voice}, "hello")
		w.sendFile(bot.File{Kind: bot.Document, Name: "a.txt"}, "a list")
		w.sendFile(bot.File{Kind: bot.Video}, "")
		wait(10 * s)
		p.stop()
		w.start()
		quoting := w.message("ann", "why?")
		quoting.Quote = "fine"
		w.push(quoting)
		wait(10 * s)
		w.talk("ann", "/timezone Asia/Tokyo")
		w.onGo("wipe")
		w.talk("ann", "go")
		w.talk("ann", "/yes")
		w.talk("ann", "c")
		equal(t, "broken prefixes", brokenPrefixes(w.expectCalls(11)), 0)
	})
}

func TestGroupsPromptIsStableWhoeverSpeaks(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners = []string{"ann"}
		w.start()
		w.talk("bob", "/timezone Asia/Tokyo")
		for _, person := range []string{"ann", "bob", "ann", "carol"} {
			w.talkInGroup(person, "@hi")
		}
		equal(t, "broken prefixes", brokenPrefixes(w.expectCalls(4)), 0)
	})
}

func TestHistoryIsCutRarelyAndByMuch(t *testing.T) {
	const turns, exchangeBytes = 60, 400
	for _, summaryErr := range []error{nil, errRefused} {
		inWorld(t, func(w *world) {
			h := w.withHousehold()
			w.model.on(func(c *call) reaction {
				if isSummary(c) {
					return reaction{text: "the notes", err: summaryErr}
				}
				return reaction{text: strings.Repeat("y", exchangeBytes-100)}
			})
			w.start()
			for n := range turns {
				w.talk("ann", fmt.Sprint("message ", n, strings.Repeat(" x", 25)))
			}
			var replies []*call
			calls := w.model.history()
			for i, c := range calls {
				if !isSummary(c) {
					replies = append(replies, c)
				} else if summaryErr == nil && brokenPrefixes(calls[i-1:i+1]) > 0 {
					t.Errorf("the request for a summary does not extend the last prompt:\n%s", c.flat())
				}
			}
			if cuts := brokenPrefixes(replies); cuts < 3 || cuts > 5 {
				t.Errorf("%d turns took %d cuts", turns, cuts)
			}
			for n, c := range replies[1:] {
				wasCut := len(c.Turns) <= len(replies[n].Turns)
				if wasCut && len(c.Turns) > len(replies[n].Turns)/4 || !strings.Contains(c.text(), fmt.Sprint("message ", n, " ")) {
					t.Errorf("after a prompt of %d turns came:\n%s", len(replies[n].Turns), c.flat())
				}
				equal(t, "the prompt's fitting, with its tools", len(c.flat()) <= 3072*3, true)
			}
			h.expectRuns()
		})
	}
}

func TestRequestForASummaryRunsNoTool(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.model.on(func(c *call) reaction {
			switch {
			case !isSummary(c):
				return reaction{text: strings.Repeat("y", 300)}
			case len(c.Tools) > 0:
				return reaction{calls: callsOf("lamp", "look", `remember {"fact":"x"}`)}
			}
			return reaction{text: "the notes"}
		})
		w.start()
		for range 30 {
			w.talk("ann", "more")
		}
		w.expectInPrompt("the notes", 1)
		w.expectInPrompt("Facts that you keep", 0)
		h.expectRuns()
	})
}
