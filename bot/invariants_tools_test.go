package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/store"
)

// The invariants in this file are about prompts, effects and reminders.

func wishesEffect(w simWord) bool {
	return slices.Contains([]string{wishMail, wishPost, wishWipe, wishRemind}, w.wish)
}

// hasActed reports whether a call's prompt shows an effect of its own burst.
func (r *runRecord) hasActed(c *simCall) bool {
	return slices.ContainsFunc(c.results(), func(made contract.ToolCall) bool {
		word := wordIn(made.Arguments)
		return wishesEffect(word) && (made.Result == resultFor(word) || strings.Contains(made.Result, "is set for"))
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
			if made.Result == resultFor(word) && !slices.ContainsFunc(sim.toolRuns, func(run toolRun) bool { return run.word == word && run.acted }) {
				sim.t.Errorf("call %d was told that %v was done, but it never was", c.n, word)
			}
		}
	}
}

// checkEffects: an effect runs at most once, for a burst that is current, and with
// its yes. If lull cannot know what came of it, the person is told.
func (sim *simulation) checkEffects() {
	acted := map[simWord]bool{}
	for _, run := range sim.toolRuns {
		if !wishesEffect(run.word) || !run.acted {
			continue
		}
		if acted[run.word] {
			sim.t.Errorf("%v ran twice", run.word)
		}
		acted[run.word] = true

		asker := askerOf(sim.said[run.word.id])
		askedBy := slices.DeleteFunc(slices.Clone(sim.calls), func(c *simCall) bool { return !sim.mayLeadTo(c, run) })
		if len(askedBy) == 0 {
			sim.t.Errorf("%v ran for a burst that was outdated, stopped or still open", run.word)
			continue
		}
		unasked := slices.ContainsFunc(askedBy, func(c *simCall) bool { return !c.needsYesFor(run.word) })
		if !unasked && !sim.hasYes(asker, run) {
			sim.t.Errorf("%v ran without its yes", run.word)
		}
		if !run.reported && !sim.told(asker.chat.ID, "heard no result", run.at) && !sim.stoppedSince(asker, run.at) {
			sim.t.Errorf("the chat was not told that the outcome of %v is unknown", run.word)
		}
	}
}

// mayLeadTo reports whether a call asked for an effect, and its burst still allowed that when it ran.
func (sim *simulation) mayLeadTo(c *simCall, run toolRun) bool {
	asked := slices.ContainsFunc(c.planned.calls, func(made contract.ToolCall) bool { return wordIn(made.Arguments) == run.word })
	if !asked || c.cancelled || c.end.After(run.at) || sim.stoppedBetween(c, run.at) {
		return false
	}
	// Once an effect has started, the burst takes no more messages, so they cannot outdate it.
	otherEffect := slices.ContainsFunc(c.words, func(w simWord) bool { return wishesEffect(w) && w != run.word })
	triedBefore := slices.ContainsFunc(sim.toolRuns, func(other toolRun) bool { return other.word.id == run.word.id && other.at.Before(run.at) })
	_, changed := sim.changedBetween(c, run.at)
	return !sim.isTooSoon(c, run.at) && (!changed || otherEffect || triedBefore)
}

func (c *simCall) needsYesFor(word simWord) bool {
	hasPage := slices.ContainsFunc(c.Turns, func(turn contract.PromptTurn) bool {
		return slices.ContainsFunc(turn.Calls, func(made contract.ToolCall) bool {
			return made.Name == wishBrowse && made.Result == resultFor(wordIn(made.Arguments))
		})
	})
	return word.wish == wishWipe || hasPage || slices.ContainsFunc(c.results(), isInDoubt)
}

// hasYes reports whether the asker said yes to the question about an effect, after it appeared and before the effect ran.
func (r *runRecord) hasYes(asker simAsker, run toolRun) bool {
	const rounding = time.Second // of a platform's times
	for _, question := range r.sightings {
		yes := question.firstButton().Command
		if !strings.HasPrefix(yes, "/yes") || wordIn(question.Text) != run.word {
			continue
		}
		if slices.ContainsFunc(r.storedBy(asker), func(e storedEvent) bool {
			inTime := !e.at.Before(question.since) && !e.Sent.Add(rounding).Before(question.since) && !e.at.After(run.at)
			return inTime && (e.Text == yes || e.Text == "/yes")
		}) {
			return true
		}
	}
	return false
}

// checkReminders: each reminder that lull confirmed rings once or is a dead letter, and each /remind is confirmed.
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
	if len(rung) != len(confirmed) {
		sim.t.Errorf("%d reminders were confirmed, and %d rang: %v", len(confirmed), len(rung), rung)
	}
	for _, e := range sim.stored {
		if strings.HasPrefix(e.Text, "/remind") && !rung[wordIn(e.Text)] {
			sim.t.Errorf("%q never rang", e.Text)
		}
	}
}
