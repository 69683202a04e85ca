package bot_test

import (
	"fmt"
	"slices"
	"strings"

	"lull/bot/contract"
	"lull/store"
)

// The invariants in this file are about prompts, effects and reminders.

// hasActed reports whether a call's prompt shows an effect of its own burst.
func (r *runRecord) hasActed(c *simCall) bool {
	return slices.ContainsFunc(c.results(), func(made contract.ToolCall) bool {
		word := wordIn(made.Arguments)
		return wishesEffect(word) && (made.Result == resultFor(word) || tellsOfFile(made) || strings.Contains(made.Result, "is set for") || strings.HasPrefix(made.Result, "Kept as"))
	})
}

// checkPrompt: a burst has one asker, the sides take turns, and each call is there once, with a true result.
func (sim *simulation) checkPrompt(c *simCall) {
	for _, word := range c.words {
		if askerOf(sim.said[word.id]) != c.asker {
			sim.t.Errorf("call %d mixes the bursts of several askers: %v", c.n, c.words)
		}
	}
	listed := map[string]bool{}
	usersTurn := true
	for _, turn := range c.Turns {
		if turn.Assistant == usersTurn {
			sim.t.Errorf("in the prompt of call %d, %q is out of turn", c.n, turn.Text)
		}
		usersTurn = turn.Assistant && len(turn.Calls) == 0
		for _, made := range turn.Calls {
			if made.Result == "" || listed[made.ID] {
				sim.t.Errorf("the prompt of call %d holds %v twice, or without its result", c.n, made)
			}
			listed[made.ID] = true
			word := wordIn(made.Arguments)
			hasActed := slices.ContainsFunc(sim.toolRuns, func(run toolRun) bool { return run.word == word && run.acted })
			// A picture whose burst was stopped while it was made is never queued, and its result ends by saying so.
			claimsFile := tellsOfFile(made) && !strings.Contains(made.Result, notReceived)
			if made.Result == resultFor(word) && !hasActed || claimsFile && sim.filesFor(word) == 0 {
				sim.t.Errorf("call %d was told that %v was done, but it never was", c.n, word)
			}
		}
	}
}

// checkToolRuns: a tool runs only by right. An effect runs for a burst that is current,
// and with consent. If lull cannot know what came of it, the person is told.
func (sim *simulation) checkToolRuns() {
	for i, run := range sim.toolRuns {
		sim.checkRight(run)
		if !wishesEffect(run.word) || !run.acted {
			continue
		}
		askedBy := slices.DeleteFunc(slices.Clone(sim.calls), func(c *simCall) bool { return !sim.mayLeadTo(c, run) })
		if len(askedBy) == 0 {
			sim.t.Errorf("%v ran for a burst that was outdated, stopped or still open, or while a later message waited", run.word)
			continue
		}
		sim.checkConsent(run, askedBy, sim.toolRuns[:i])
		asker := sim.askerOfWord(run.word)
		if !run.reported && !sim.told(asker.chat.ID, "heard no result", run.at) && !sim.stoppedSince(asker, run.at) {
			sim.t.Errorf("the chat was not told that the outcome of %v is unknown", run.word)
		}
	}
}

// mayLeadTo reports whether a call asked for an effect, and its burst still allowed that when it ran.
func (sim *simulation) mayLeadTo(c *simCall, run toolRun) bool {
	if !c.asksFor(run.word) || c.cancelled || c.end.After(run.at) || sim.stoppedBetween(c, run.at) {
		return false
	}
	_, changed := sim.changedBetween(c, run.at)
	later, missed := sim.firstMissed(c)
	waits := missed && !later.isAside() && later.at.Before(run.at) && !sim.replayed // a replay may come after that message's answer
	return !sim.isTooSoon(c, run.at) && !changed && !waits
}

// checkReminders: each reminder that lull confirmed rings once or is a dead letter, and each /remind is confirmed.
// Only someone who loses access may lose a reminder.
func (sim *simulation) checkReminders(letters []store.DeadLetter) {
	rung, confirmed := map[simWord]bool{}, map[int]bool{}
	for _, seen := range sim.sightings {
		var id int
		if _, err := fmt.Sscanf(seen.Text, "Reminder %d is set", &id); err == nil {
			confirmed[id] = true
		}
		if !isReminderText(seen.Text) {
			continue
		}
		word := wordIn(seen.Text)
		if rung[word] || seen.Chat != sim.said[word.id].Chat {
			sim.t.Errorf("the reminder %v rang twice, or in the wrong chat", word)
		}
		rung[word] = true
	}
	for _, letter := range letters {
		if isReminderText(letter.Text()) {
			rung[wordIn(letter.Text())] = true
		}
	}
	mayBeDropped := slices.ContainsFunc(sim.stored, func(e storedEvent) bool {
		return wordIn(e.Text).wish == wishRemind && sim.shutOutSince(askerOf(e.Message), e.at)
	})
	if len(rung) > len(confirmed) || len(rung) < len(confirmed) && !mayBeDropped {
		sim.t.Errorf("%d reminders were confirmed, and %d rang: %v", len(confirmed), len(rung), rung)
	}
	for _, e := range sim.stored {
		if strings.HasPrefix(e.Text, "/remind ") && !rung[wordIn(e.Text)] && !sim.shutOutSince(askerOf(e.Message), e.at) {
			sim.t.Errorf("%q never rang", e.Text)
		}
	}
}
