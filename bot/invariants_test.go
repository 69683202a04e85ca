package bot_test

import (
	"encoding/json"
	"slices"
	"time"

	"lull/bot"
	"lull/store"
)

// The invariants in this file are about what people see in their chats.

// check holds a finished run to lull's guarantees.
func (sim *simulation) check() {
	letters := sim.letters()
	sim.checkNeverTwoAnswers()
	sim.checkNeverNone(letters)
	sim.checkLetters(letters)
	sim.checkRemovals()
	sim.checkNoDraftIsLeft()
	sim.checkOrder()
	sim.checkSendLeases()
	for _, c := range sim.calls {
		sim.checkPrompt(c)
		sim.checkSight(c)
		sim.checkMarks(c)
		sim.checkLease(c)
		if c.isCommitted() {
			sim.checkCommit(c)
		} else {
			sim.checkDiscard(c)
		}
	}
	sim.checkToolRuns()
	sim.checkQuestions()
	sim.checkLimits()
	sim.checkReminders(letters)
	sim.checkTasks(letters)
	sim.checkFiles(letters)
	if err := sim.db.CheckIntegrity(); err != nil {
		sim.t.Error(err)
	}
}

func (r *runRecord) answersSeen() []*sighting {
	return slices.DeleteFunc(slices.Clone(r.sightings), func(seen *sighting) bool { return seen.answer.call == 0 })
}

func (r *runRecord) callOf(seen *sighting) *simCall { return r.calls[seen.answer.call-1] }

// checkNeverTwoAnswers: at no moment does a chat show a part twice, or two answers to
// one message, unless the service would not remove the first. An edit makes a new message.
func (sim *simulation) checkNeverTwoAnswers() {
	answers := sim.answersSeen()
	for i, first := range answers {
		for _, second := range answers[i+1:] {
			a, b := first.answer, second.answer
			together := first.until == 0 || first.until > second.from
			shared := slices.ContainsFunc(a.words, func(w simWord) bool { return slices.Contains(b.words, w) })
			if together && shared && (a.call != b.call || a.part == b.part) && !sim.wouldNotGo(first, second.since) {
				sim.t.Errorf("the chat showed %q beside %q", second.Text, first.Text)
			}
		}
	}
}

// wouldNotGo is the one exception: the removal of a post was refused, or had failed for 10 s by then.
func (r *runRecord) wouldNotGo(seen *sighting, then time.Time) bool {
	const patience = 10 * s
	failed, has := r.failedRemovals[seen.id]
	nextTry := then.Add(simSlowDown.RetryAfter)
	return has && (failed.refused || nextTry.Sub(failed.since) >= patience || r.clockJumped(failed.since, then))
}

// checkNeverNone: each message ends with a whole answer or as a dead letter, unless it
// was stopped or a limit refused it. So does an edit that came before the answer was committed.
func (sim *simulation) checkNeverNone(letters []store.DeadLetter) {
	var dead, answered []simWord
	for _, letter := range letters {
		var payload struct{ Messages []struct{ Text string } } // a turn's also has its tool calls
		sim.must(json.Unmarshal(letter.Payload, &payload))
		for _, m := range payload.Messages {
			dead = append(dead, wordIn(m.Text))
		}
	}
	for _, c := range sim.calls {
		if c.isCommitted() && sim.isWhole(c, letters) {
			answered = append(answered, c.words...)
		}
	}
	for _, e := range sim.stored {
		if e.word.id == 0 || sim.isOtherTalk(e) || sim.stoppedSince(askerOf(e.Message), e.at) || sim.wasRefused(e) {
			continue
		}
		cameTooLate := e.Edited && slices.ContainsFunc(sim.calls, func(c *simCall) bool {
			return c.isCommitted() && hasMessage(c.words, e.word.id) && !c.committed.After(e.at)
		})
		covers := func(w simWord) bool { return w.id == e.word.id && w.edits >= e.word.edits }
		if !cameTooLate && !slices.ContainsFunc(answered, covers) && !slices.ContainsFunc(dead, covers) {
			sim.t.Errorf("%v has no whole answer and is no dead letter", e.word)
		}
	}
	for _, word := range dead {
		if slices.Contains(answered, word) {
			sim.t.Errorf("%v was answered, and is a dead letter too", word)
		}
	}
}

// isWhole reports whether each part of an answer shows, is a dead letter, or is gone by no fault of lull's.
func (r *runRecord) isWhole(c *simCall, letters []store.DeadLetter) bool {
	parts := map[int]bool{}
	for _, seen := range r.answersSeen() {
		if r.callOf(seen) == c && (seen.until == 0 || seen.overwritten || r.deletedByHand[seen.id]) {
			parts[seen.answer.part] = true
		}
	}
	for _, letter := range letters {
		if part, _ := parsePart(letter.Text()); part.call == c.n {
			parts[part.part] = true
		}
	}
	return len(parts) == c.parts
}

// checkLetters: each dead letter has a cause, and its chat was told of it.
func (sim *simulation) checkLetters(letters []store.DeadLetter) {
	for _, letter := range letters {
		text, buried := sim.textOf(letter), sim.burials[letter.ID]
		remedy := map[store.Kind]string{store.KindTurn: "/retry", store.KindSend: "/resend"}[letter.Kind]
		if buried.IsZero() || !sim.told(letter.Chat, remedy, buried) {
			sim.t.Errorf("the chat was not told that %q is dead", text)
		}
		modelFailed := slices.ContainsFunc(sim.allCalls, func(c *simCall) bool { return c.planned.err != nil })
		failed := sim.failedSends[text] || letter.Kind == store.KindTurn && modelFailed
		if !failed && !sim.troubled(sim.began, buried) {
			sim.t.Errorf("%q is dead though nothing failed: %s", text, letter.Error)
		}
	}
}

// checkRemovals: lull takes an answer back only for a replacement that it may make.
func (sim *simulation) checkRemovals() {
	for _, seen := range sim.answersSeen() {
		old := sim.callOf(seen)
		if !old.isCommitted() {
			sim.t.Errorf("%q was shown, but never committed", seen.Text)
		}
		// A draft that an edit had made the answer may go too, if lull could not know that.
		wasDraft := slices.ContainsFunc(sim.sightings, func(other *sighting) bool { return other.id == seen.id && isDraftText(other.Text) })
		if seen.removedAt.IsZero() || sim.deletedByHand[seen.id] || wasDraft {
			continue
		}
		i := slices.IndexFunc(sim.calls, func(c *simCall) bool { return c.place > old.place && hasMessage(c.words, old.words[0].id) })
		switch {
		case i < 0 || sim.calls[i].committed.After(seen.removedAt):
			sim.t.Errorf("%q was removed before another answer was committed", seen.Text)
		case !sim.calls[i].replaces():
			sim.t.Errorf("%q was replaced, though the model did not ask for that", seen.Text)
		case seen.Chat.Group, old.parts > 1, sim.options.Crossed != bot.ReplaceCrossed, sim.hasActed(old):
			sim.t.Errorf("%q was replaced, though it is of a kind that stays", seen.Text)
		case !sim.wasCrossed(seen):
			sim.t.Errorf("%q was replaced, though no message crossed it", seen.Text)
		}
	}
}

// wasCrossed reports whether the asker's next message may have been begun before an answer appeared.
func (r *runRecord) wasCrossed(seen *sighting) bool {
	c := r.callOf(seen)
	typed := slices.ContainsFunc(r.typed, func(e storedEvent) bool { return askerOf(e.Message) == c.asker && !e.at.After(seen.since) })
	quick := slices.ContainsFunc(r.storedBy(c.asker), func(e storedEvent) bool {
		quickest := 2*s + time.Duration(len(e.Text))*s/6
		return e.word.id != 0 && !e.at.Before(c.committed) && e.Sent.Sub(seen.since) < quickest
	})
	first, _ := r.storedAt(c.words)
	return typed || quick || r.clockJumped(first, seen.removedAt)
}

// checkNoDraftIsLeft: a draft becomes the reply or is removed, unless the service refuses.
func (sim *simulation) checkNoDraftIsLeft() {
	for _, seen := range sim.sightings {
		if seen.until == 0 && isDraftText(seen.Text) && !seen.late && !sim.failedRemovals[seen.id].refused {
			sim.t.Errorf("the draft %q was left behind", seen.Text)
		}
	}
}

// checkOrder: each asker's parts appear in the order of their commits, and their messages
// are answered in theirs. In a group an answer is attached to a message that it answers.
func (sim *simulation) checkOrder() {
	lastFor := map[simAsker]*sighting{}
	newestOf := map[simAsker]int{}
	for _, seen := range sim.answersSeen() {
		c := sim.callOf(seen)
		last := lastFor[c.asker]
		attached := slices.ContainsFunc(c.words, func(w simWord) bool { return sim.said[w.id].ID == seen.ReplyTo })
		if seen.Chat != c.asker.chat || seen.Chat.Group && seen.answer.part == 1 && !attached {
			sim.t.Errorf("%q went to %v, attached to %q", seen.Text, seen.Chat, seen.ReplyTo)
		}
		if seen.late || sim.replayed { // what a frozen process sends on waking cannot be held back
			continue
		}
		if last != nil && (c.place < sim.callOf(last).place || c == sim.callOf(last) && seen.answer.part < last.answer.part) {
			sim.t.Errorf("%q came after %q", seen.Text, last.Text)
		}
		lastFor[c.asker] = seen
		if newest := c.words[len(c.words)-1]; newest.edits == 0 { // an edit that a final turn missed goes to the back
			if newest.id < newestOf[c.asker] {
				sim.t.Errorf("%v was answered after message %d", newest, newestOf[c.asker])
			}
			newestOf[c.asker] = newest.id
		}
	}
}
