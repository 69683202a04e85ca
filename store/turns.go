package store

import (
	"slices"
	"time"
)

// Turn is a lease on a conversation, and what it held when it was claimed.
type Turn struct {
	Conversation int64
	Chat         Chat
	Settings     Settings
	Messages     []Message // unanswered, oldest first
	Final        bool      // new messages do not outdate it
	Due          time.Time // the end of its window; still to come after a head start
	Failures     int       // earlier attempts that counted
	Crashes      int       // if the last of them is a lease that was left to expire, how many were
	Free         bool      // a new message brought it forward, so its failure does not count

	version, fence int64
}

// orphaned is the recorded error of a lease that was left to expire.
const orphaned = "the process that held the lease crashed or stalled"

// Claim takes a conversation's lease, if that is free or has expired and the
// timer is due. Otherwise it returns nil.
func (tx *Tx) Claim(conversation int64) *Turn {
	t := tx.timer(conversation)
	if tx.exec(`UPDATE conversations SET holder = ?2, fence = fence + 1, lease_expires = ?3, lease_set = ?4
		WHERE id = ?1 AND lease_expires <= ?4 AND EXISTS (SELECT 1 FROM timers WHERE conversation = ?1 AND (due <= ?4 OR ?5))`,
		conversation, tx.store.holder, tx.after(tx.store.options.LeaseTTL), tx.now, tx.mayStartEarly(t)) == 0 {
		return nil
	}
	turn := &Turn{Conversation: conversation, Final: tx.isFinal(t), Due: time.UnixMilli(t.due), Free: tx.now < t.retryAt}
	tx.query(`SELECT chat, topic, is_group, version, fence, model, prompt FROM conversations WHERE id = ?`, conversation).
		one(&turn.Chat.ID, &turn.Chat.Topic, &turn.Chat.Group, &turn.version, &turn.fence, &turn.Settings.Model, &turn.Settings.Prompt)
	turn.Messages = slices.Collect(tx.query(selectMessages+` INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting' ORDER BY id`, conversation).messages)
	if len(turn.Messages) == 0 { // they were deleted
		tx.release(turn)
		tx.clearTimer(conversation)
		return nil
	}
	if t.leased { // counted now, because this turn may not live to count anything either
		t.failures++
		t.crashes++
		t.attempts, t.started = tx.addAttempt(t.attempts, orphaned), true
		tx.saveTimer(t)
		turn.Crashes = t.crashes
	} else {
		tx.exec(`UPDATE timers SET started = 1 WHERE conversation = ?`, conversation)
	}
	turn.Failures = t.failures
	return turn
}

// Standing says whether a turn's answer is still wanted.
type Standing int

// The standings.
const (
	Current  Standing = iota
	Early             // the window is still open
	Outdated          // the version has moved, and the turn is not final
	Lost              // the fencing number has moved
)

func (tx *Tx) check(turn *Turn) (_ Standing, moved bool, due int64) {
	var version int64
	held := tx.query(`SELECT version, due FROM conversations JOIN timers ON conversation = id WHERE id = ? AND fence = ? AND holder != ''`,
		turn.Conversation, turn.fence).one(&version, &due)
	moved = version != turn.version
	switch {
	case !held:
		return Lost, moved, due
	case moved && !turn.Final:
		return Outdated, moved, due
	case !moved && due > tx.now:
		return Early, moved, due
	}
	return Current, moved, due
}

// Check returns a turn's standing, and when its window ends.
func (tx *Tx) Check(turn *Turn) (Standing, time.Time) {
	standing, _, due := tx.check(turn)
	return standing, time.UnixMilli(due)
}

// Renew extends a turn's lease, unless that is lost.
func (tx *Tx) Renew(turn *Turn) {
	tx.exec(`UPDATE conversations SET lease_expires = ?, lease_set = ? WHERE id = ? AND fence = ? AND holder != ''`,
		tx.after(tx.store.options.LeaseTTL), tx.now, turn.Conversation, turn.fence)
}

func (tx *Tx) release(turn *Turn) {
	tx.exec(`UPDATE conversations SET holder = '', lease_expires = 0 WHERE id = ? AND fence = ?`, turn.Conversation, turn.fence)
}

// HandBack ends a turn without an answer and without counting an attempt.
func (tx *Tx) HandBack(turn *Turn) { tx.release(turn) }

// Discard is HandBack for a turn that is outdated.
func (tx *Tx) Discard(turn *Turn) {
	tx.release(turn)
	tx.activity.Discarded++
}

// Commit ends a turn that is Current: its messages, with their FileText, and
// the answer, unless that is empty, join the history. The caller queues the
// reply in the same transaction. For any other standing nothing changes.
func (tx *Tx) Commit(turn *Turn, answer string) Standing {
	standing, moved, _ := tx.check(turn)
	if standing != Current {
		return standing
	}
	for _, m := range turn.Messages {
		tx.exec(`UPDATE messages SET state = 'history', turn = ?, file_text = ?`+stillWaiting, turn.fence, m.FileText, m.ID)
	}
	if answer != "" {
		tx.exec(`INSERT INTO messages (conversation, state, turn, is_answer, text, at) VALUES (?, 'history', ?, 1, ?, ?)`,
			turn.Conversation, turn.fence, answer, tx.now)
		tx.activity.Replies++
	}
	tx.finish(turn, moved)
	return Current
}

// stillWaiting selects a claimed message, unless it was deleted meanwhile.
const stillWaiting = ` WHERE id = ? AND state = 'waiting'`

// finish releases a turn whose messages wait no longer. A timer that a newer
// message has set stays, and starts with a clean record.
func (tx *Tx) finish(turn *Turn, moved bool) {
	tx.release(turn)
	if !moved {
		tx.clearTimer(turn.Conversation)
		return
	}
	tx.exec(`UPDATE timers SET restarts = 0, failures = 0, crashes = 0, attempts = ?, retry_at = 0, not_before = 0, told_late = 0
		WHERE conversation = ?`, noAttempts, turn.Conversation)
}

// Refuse drops a message that was claimed in this transaction, unanswered.
func (tx *Tx) Refuse(m Message) { tx.exec(settle+stillWaiting, m.ID) }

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
	standing, moved, _ := tx.check(turn)
	if standing == Lost {
		return false
	}
	tx.release(turn)
	t := tx.timer(turn.Conversation)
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
	if !moved {
		t.due = max(t.due, t.retryAt)
	}
	nowLate = !t.toldLate && time.UnixMilli(max(t.due, t.notBefore)).Sub(turn.Messages[0].At) > late
	t.toldLate = t.toldLate || nowLate
	tx.saveTimer(t)
	return nowLate
}

// MarkLate reports whether a running turn's chat has yet to be told that the answer is late.
func (tx *Tx) MarkLate(turn *Turn) bool {
	return tx.exec(`UPDATE timers SET told_late = 1 WHERE conversation = ? AND NOT told_late`, turn.Conversation) > 0
}

// Bury ends a turn that failed for good: its messages become a dead letter.
// An empty cause means the attempt already recorded. It reports false if the
// lease is lost or the messages are gone.
func (tx *Tx) Bury(turn *Turn, cause string) bool {
	standing, moved, _ := tx.check(turn)
	if standing == Lost {
		return false
	}
	letter := tx.addLetter(turn.Conversation, KindTurn, "{}", tx.addAttempt(tx.timer(turn.Conversation).attempts, cause))
	for _, m := range turn.Messages {
		tx.exec(`UPDATE messages SET state = 'dead', letter = ?`+stillWaiting, letter, m.ID)
	}
	tx.finish(turn, moved)
	return tx.copyPayload(turn.Conversation, letter)
}

// ExpireLeases ends all of this Store's leases as a crash would, only sooner.
func (tx *Tx) ExpireLeases() {
	tx.exec(`UPDATE conversations SET lease_expires = 0 WHERE id IN (SELECT conversation FROM timers) AND holder = ?`, tx.store.holder)
	tx.exec(`UPDATE outbox SET due = 0 WHERE state IN ('waiting', 'sending') AND state = 'sending' AND holder = ?`, tx.store.holder)
}
