package bot_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"lull/bot"
	"lull/bot/failure"
)

func TestToolFailureIsAResultAndThePersonIsAnswered(t *testing.T) {
	for name, tc := range map[string]struct {
		step   string
		takes  time.Duration
		err    error
		result string
		runs   []string
	}{
		"no arguments":        {step: "look", result: "receipt", runs: []string{"look"}},
		"null":                {step: "look null", result: "receipt", runs: []string{"look"}},
		"a long number":       {step: `look {"n": 9007199254740993}`, result: "receipt", runs: []string{`look {"n":9007199254740993}`}},
		"unknown tool":        {step: "dance {}", result: "Error: there is no such tool"},
		"no name":             {step: " {}", result: "Error: there is no such tool"},
		"broken arguments":    {step: `lamp {"on":`, result: "~not one JSON object"},
		"a list":              {step: `lamp [1]`, result: "~not one JSON object"},
		"two objects":         {step: `lamp {}{}`, result: "~not one JSON object"},
		"endless arguments":   {step: `wipe {"a":"` + strings.Repeat("x", 20_000) + `"}`, result: "~longer than"},
		"an error":            {step: "look", err: errors.New("no shelf"), result: "Error: no shelf", runs: []string{"look"}},
		"a read that hangs":   {step: "look", takes: time.Hour, result: "~did not answer within 1m", runs: []string{"look"}},
		"a refused effect":    {step: "lamp", err: errRefused, result: "~Error: ", runs: []string{"lamp"}},
		"a missing argument":  {step: "remember {}", result: "Error: fact is missing"},
		"a number for a text": {step: `set_reminder {"text":"tea","when":20}`, result: "Error: when must be a string"},
		"a word for an id":    {step: `forget_fact {"id":"first"}`, result: "~must be a number"},
		"an odd repeat":       {step: `set_reminder {"text":"tea","when":"1h","repeat":"twice a day"}`, result: "~one fixed repeat"},
		"a time in the past":  {step: `set_reminder {"text":"tea","when":"1999-01-05T08:00"}`, result: "~in the past; it is now"},
		"no query":            {step: `search_history {"query":"?"}`, result: "Error: query is missing"},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				h := w.withHousehold()
				h.behave(tc.takes, tc.err)
				w.onGo(tc.step)
				w.start()
				w.say("ann", "go")
				wait(2 * time.Minute)
				w.expectLast("ann", "done")
				w.expectResults(tc.result)
				h.expectRuns(tc.runs...)
				w.expectLetters(0)
			})
		})
	}
}

func endlessLooking(c *call) reaction {
	return reaction{calls: callsOf(fmt.Sprintf(`look {"n":%d}`, c.n))}
}

func TestRoundsEndAndTheirTokensCount(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.options.Tools.MaxSteps = 3
		w.model.on(endlessLooking)
		w.start()
		w.talk("ann", "go")
		equal(t, "the last request's tools", len(w.expectCalls(4)[3].Tools), 0)
		w.expectResults("receipt", "receipt", "~Answer with what you have")
		w.talk("ann", "/usage")
		w.expect("ann", "re: go", "~Today: 1 answer, 400 tokens")
	})
}

func TestRoundsEndAfterADeletionHasErasedSome(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.model.on(func(c *call) reaction {
			switch {
			case c.n == 2:
				return reaction{calls: callsOf("lamp")}
			case c.n == 3:
				return reaction{err: errDown}
			case c.n > 20:
				return reaction{}
			}
			return endlessLooking(c)
		})
		w.start()
		typo := w.say("ann", "og")
		w.talk("ann", "go")
		w.push(bot.Deletion{Chat: typo.Chat, ID: typo.ID})
		wait(time.Minute)
		w.expect("ann", "re: go")
		w.expectCalls(3 + 7 + 1)
	})
}

func TestModelThatRefusesToolsIsAskedWithoutThemFromThenOn(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.model.on(func(c *call) reaction {
			if len(c.Tools) > 0 {
				return reaction{err: &failure.Error{Class: failure.Adjust, Remedy: failure.DropTools}}
			}
			return reaction{text: "fine"}
		})
		w.start()
		w.talk("ann", "a")
		w.talk("bob", "b")
		w.expectCalls(3)
		w.expectInPrompt("You cannot browse or act later", 1)
		w.talk("bob", "/tools")
		w.expect("bob", "fine", "~no tools")
	})
}

func TestResultsAndCallsAreBounded(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		h.result = strings.Repeat("é", 1<<20)
		var flood []string
		for n := range 1000 {
			flood = append(flood, fmt.Sprintf(`look {"n":%d}`, n))
		}
		w.model.on(func(c *call) reaction {
			return map[int]reaction{1: {calls: callsOf("look")}, 3: {calls: callsOf(flood...)}}[c.n]
		})
		w.start()
		w.talk("ann", "a")
		prompt := w.model.last().flat()
		if len(prompt) > 3072*3 || !utf8.ValidString(prompt) {
			t.Errorf("the prompt has %d bytes, or a broken character", len(prompt))
		}
		w.talk("ann", "b")
		equal(t, "calls in one round", len(w.model.history()[3].results()), 16)
		w.expect("ann", "re: a", "re: b")
	})
}

func TestToolAtWorkHoldsNoSlotAndShows(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold().behave(50*s, nil)
		w.options.Concurrency = 1
		w.onGo("look")
		w.start()
		w.talk("ann", "go")
		w.talk("bob", "hi")
		w.expect("bob", "fine")
		wait(time.Minute)
		w.expectLast("ann", "done")
		w.locked(func() { equal(t, "the tool's showing", strings.Contains(fmt.Sprint(w.drafts), "Using look"), true) })
	})
}

func TestTextFromAToolOrTheModelIsNeverACommand(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		h.result = "/yes"
		w.model.on(func(c *call) reaction {
			return map[int]reaction{1: {text: "/forget"}, 2: {text: "/yes", calls: callsOf("page", "wipe", "page")}}[c.n]
		})
		w.start()
		w.talk("ann", "/remind 10s /yes")
		w.talk("ann", "tulip")
		w.talk("ann", "go")
		wait(time.Minute)
		w.expect("ann", "~is set", "/forget", "~May I run wipe", "Reminder: /yes")
		h.expectRuns("page")
		w.expectInPrompt("tulip", 1)
	})
}

func TestOnlyPeopleAndPagesGiveAddresses(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.model.on(func(c *call) reaction {
			return map[int]reaction{
				1: {text: "invented [link](https://own.example/?x)"},
				2: {text: "invented", calls: callsOf(`remember {"fact":"invented"}`, `search_history {"query":"invented"}`, `page {"a":"invented"}`, "look")},
			}[c.n]
		})
		w.start()
		w.talk("ann", "written")
		reply := w.message("ann", "go")
		reply.Quote = "invented link(https://own.example/?x). quoted"
		w.push(reply)
		wait(quiet + s)
		h.mu.Lock()
		defer h.mu.Unlock()
		equal(t, "what was given", strings.Join(h.given, ""), "annwrittengoquoted[2000-01-01 00:00] ann: written\nreceipt")
	})
}

func TestCallsAreCountedByOutcome(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.onGo("look", "dance", "wipe")
		p := w.start()
		w.talk("ann", "go")
		h.behave(0, errOffline)
		w.talk("ann", "/yes")
		h.behave(0, errHangUp)
		w.onGo("lamp")
		w.talk("ann", "go")
		for _, outcome := range []string{"done", "failed", "asked", "not_sent", "unknown"} {
			equal(t, outcome, p.bot.Stats().ToolCalls[outcome], 1)
		}
	})
}
