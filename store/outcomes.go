package store

import (
	"slices"
	"time"
)

// Commit ends a turn that is Current: its messages, with their FileText and
// Stamp, its journal, and the answer, unless that is empty, join the history.
// The caller queues the reply in the same transaction. For any other standing
// nothing changes.
func (tx *Tx) Commit(turn *Turn, answer string) Standing { return tx.commit(turn, answer, false) }

// Replace is Commit for an answer that takes the place of the reply that the turn's burst crossed.
func (tx *Tx) Replace(turn *Turn, answer string) Standing { return tx.commit(turn, answer, true) }

func (tx *Tx) commit(turn *Turn, answer string, replacing bool) Standing {
	standing, t := tx.check(turn)
	if standing != Current {
		return standing
	}
	var edited []Message
	if t.version != turn.version {
		edited = tx.splitOffEdits(turn, t, replacing)
	}
	turn.number = tx.nextTurn(turn.Conversation)
	if replacing {
		tx.retireCrossed(turn)
	} else if turn.CrossedReply != "" {
		turn.restarts = 0 // they were counted for a burst that has ended after all
	}
	for _, m := range turn.Messages {
		tx.exec(`UPDATE messages SET state = 'history', turn = ?, burst = ?, file_text = ?, stamp = ? WHERE id = ? AND state != 'settled'`,
			turn.number, turn.burst, m.FileText, m.Stamp, m.ID)
	}
	if answer != "" {
		tx.exec(`INSERT INTO messages (conversation, state, turn, burst, is_answer, text, at) VALUES (?, 'history', ?, ?, 1, ?, ?)`,
			turn.Conversation, turn.number, turn.burst, answer, tx.now)
		tx.activity.Replies++
	}
	if turn.hasJournal {
		tx.setJournalTurn(turn.burst, turn.number)
		tx.dropOldReadings(turn.Conversation)
	}
	for _, m := range edited {
		tx.insertMessage(turn.Conversation, "waiting", turn.burst, m)
	}
	tx.finish(turn, t)
	return Current
}

// splitOffEdits gives the messages that were edited during a final turn the
// text that it saw. It returns the edits, which count as new messages.
func (tx *Tx) splitOffEdits(turn *Turn, t timer, replacing bool) (edited []Message) {
	answered := turn.Messages
	if replacing {
		answered = slices.Concat(turn.crossed, answered)
	}
	for _, now := range append(tx.crossedMessages(t), tx.waitingMessages(t)...) {
		i := slices.IndexFunc(answered, func(seen Message) bool { return seen.ID == now.ID })
		if i < 0 || answered[i].Text == now.Text {
			continue
		}
		seen := answered[i]
		tx.exec(`UPDATE messages SET platform_id = NULL, text = ?, files = ? WHERE id = ?`, seen.Text, seen.Files, seen.ID)
		edited = append(edited, now)
	}
	return edited
}

// finish releases a turn whose messages wait no longer. Those that came
// meanwhile become the next burst, which starts with a clean record.
func (tx *Tx) finish(turn *Turn, t timer) {
	tx.release(turn, &t)
	tx.endBurst(t)
	if t.version == turn.version && !t.sealed && len(turn.Messages) >= turn.claimed {
		return
	}
	next, _ := tx.openBurst(t.conversation, t.asker)
	isNew := next.version == 0
	leftOver := tx.exec(`UPDATE messages INDEXED BY messages_waiting SET burst = ? WHERE conversation = ? AND state = 'waiting' AND burst = ?`,
		next.burst, t.conversation, t.burst)
	if isNew && leftOver == 0 {
		return
	}
	if isNew {
		next.opened, next.latest, next.due, next.final = t.opened, t.latest, t.due, t.final
		next.typist, next.typingUntil = t.typist, t.typingUntil
	}
	next.version++
	next.due = max(next.due, tx.now) // it is not late for having waited behind its asker's own answer
	tx.saveTimer(next)
}

// endBurst deletes a timer, and with it the notice that its answer is late, if that has not left.
func (tx *Tx) endBurst(t timer) {
	tx.deleteTimer(t)
	if t.toldLate {
		tx.exec(`DELETE FROM outbox WHERE conversation = ?1 AND `+unsent+` AND state = 'waiting' AND role = 'late' AND ?2 IN ('', person)`,
			t.conversation, t.asker)
	}
}

// HandBack ends a turn without an answer and without counting an attempt.
func (tx *Tx) HandBack(turn *Turn) {
	standing, t := tx.check(turn)
	if standing != Lost {
		tx.release(turn, &t)
		tx.saveTimer(t)
	}
}

// Discard is HandBack for a turn that is outdated.
func (tx *Tx) Discard(turn *Turn) {
	tx.HandBack(turn)
	tx.activity.Discarded++
}

// Abandon ends a turn and drops its burst, unanswered.
func (tx *Tx) Abandon(turn *Turn) {
	standing, t := tx.check(turn)
	if standing != Lost {
		tx.releaseLease(turn)
		tx.abandonBurst(t)
	}
}

// Setback is a failure after which the work is tried again.
type Setback struct {
	Error  string        // recorded as an attempt, unless empty
	Counts bool          // it uses up a step of the retry schedule
	Wait   time.Duration // until the next try
	Floor  time.Duration // how much of a turn's wait a new message cannot cut short
	Unsure bool          // a part may have arrived
}

// Retry ends a turn that failed and sets its next try, keeping a newer
// message's timer. It reports whether this is the first time that the burst's
// answer is sure to take longer than late.
func (tx *Tx) Retry(turn *Turn, s Setback, late time.Duration) (nowLate bool) {
	standing, t := tx.check(turn)
	if standing == Lost {
		return false
	}
	tx.release(turn, &t)
	t.attempts = tx.addAttempt(t.attempts, s.Error)
	if s.Counts {
		t.failures++
	}
	if !turn.Free {
		t.retryAt = tx.after(s.Wait)
	}
	if s.Floor > 0 {
		t.notBefore = tx.after(s.Floor)
	}
	if t.version == turn.version {
		t.due = max(t.due, t.retryAt)
	}
	nextTry := time.UnixMilli(max(t.due, t.notBefore))
	nowLate = !t.toldLate && nextTry.Sub(turn.Messages[0].At) > late
	t.toldLate = t.toldLate || nowLate
	tx.saveTimer(t)
	return nowLate
}

// Bury ends a turn that failed for good: its messages become a dead letter.
// An empty cause means the attempt already recorded. It reports false if the
// lease is lost or the messages are gone.
func (tx *Tx) Bury(turn *Turn, cause string) bool {
	standing, t := tx.check(turn)
	if standing == Lost {
		return false
	}
	letter := tx.addLetter(turn.Conversation, turn.burst, turn.Asker(), KindTurn, "{}", tx.addAttempt(t.attempts, cause))
	for _, m := range turn.Messages {
		tx.exec(`UPDATE messages SET state = 'dead', letter = ? WHERE id = ? AND state = 'waiting'`, letter, m.ID)
	}
	tx.dropQuestion(&t)
	tx.keepEffects(t)
	tx.finish(turn, t)
	return tx.copyPayload(turn.Conversation, letter)
}
