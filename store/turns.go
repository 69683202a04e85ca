package store

import (
	"cmp"
	"slices"
	"time"
)

// Turn is a lease on a conversation, and the burst as it was when that was claimed.
type Turn struct {
	Conversation int64
	Chat         Chat
	Settings     Settings
	Messages     []Message // to be answered, oldest first
	Final        bool      // new messages did not outdate it from the start
	Due          time.Time // the end of its window; still to come after a head start
	Failures     int       // earlier attempts that counted
	Crashes      int       // if the last of them is a lease that was left to expire, how many were
	Free         bool      // a new message brought it forward, so its failure does not count

	// CrossedReply is the key of the reply that the burst crossed, and that this turn's reply may
	// take the place of, or empty. CrossedTurn is that reply's turn in the history.
	CrossedReply string
	CrossedTurn  int64

	crossed []Message // what that reply answered
	number  int64     // of the turn in the history, once it is committed

	burst, version, fence int64
	claimed               int // how many Messages it began with; those that the caller takes out go on waiting
	restarts              int
	hasJournal            bool // its conversation has one; most have none, which spares the queries
}

// Asker is the person whom the turn answers.
func (t *Turn) Asker() string { return t.Messages[len(t.Messages)-1].Author }

// orphaned is the recorded error of a lease that was left to expire.
const orphaned = "the process that held the lease crashed or stalled"

// Claim takes a conversation's lease, if that is free or has expired, for the
// burst that has been due longest. If none is due it returns nil.
func (tx *Tx) Claim(conversation int64) *Turn {
	timers := tx.timers(selectTimers+` WHERE conversation = ? AND `+isNext, conversation)
	slices.SortFunc(timers, func(a, b timer) int { return cmp.Compare(a.due, b.due) })
	i := slices.IndexFunc(timers, func(t timer) bool { return t.due <= tx.now || tx.mayStartEarly(t) })
	if i < 0 {
		return nil
	}
	t := timers[i]
	if tx.exec(`UPDATE conversations SET holder = ?2, fence = fence + 1, lease_expires = ?3, lease_set = ?4 WHERE id = ?1 AND lease_expires <= ?4`,
		conversation, tx.store.holder, tx.after(tx.store.options.LeaseTTL), tx.now) == 0 {
		return nil
	}
	tx.withdrawDraft(&t) // a crash may have left one
	turn := tx.readTurn(t)
	if len(turn.Messages) == 0 { // they were deleted
		tx.releaseLease(turn)
		tx.abandonBurst(t)
		return nil
	}
	if t.replaces != "" {
		tx.readCrossed(turn, &t)
	}
	turn.claimed = len(turn.Messages)
	if t.fence != 0 { // counted now, because this turn may not live to count anything either
		t.failures++
		t.crashes++
		t.attempts = tx.addAttempt(t.attempts, orphaned)
		turn.Crashes = t.crashes
	}
	turn.Failures = t.failures
	tx.expireQuestion(&t)
	if t != timers[i] {
		tx.saveTimer(t)
	}
	tx.exec(`UPDATE timers SET fence = ?, started = 1, final_turn = ?`+isTimer, turn.fence, turn.Final, t.conversation, t.asker, t.place)
	return turn
}

func (tx *Tx) readTurn(t timer) *Turn {
	turn := &Turn{
		Conversation: t.conversation, Final: tx.isFinal(t), Due: time.UnixMilli(t.due), Free: tx.now < t.retryAt,
		burst: t.burst, version: t.version, restarts: t.restarts,
	}
	tx.query(`SELECT chat, topic, is_group, fence, model, prompt, `+hasJournal+` FROM conversations AS c WHERE id = ?`, t.conversation).
		one(&turn.Chat.ID, &turn.Chat.Topic, &turn.Chat.Group, &turn.fence, &turn.Settings.Model, &turn.Settings.Prompt, &turn.hasJournal)
	turn.Messages = tx.waitingMessages(t)
	return turn
}

func (tx *Tx) waitingMessages(t timer) []Message {
	return slices.Collect(tx.query(selectMessages+` INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting' AND burst = ? ORDER BY id`, t.conversation, t.burst).messages)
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

// check returns a turn's standing and, unless that is Lost, its burst's timer.
func (tx *Tx) check(turn *Turn) (Standing, timer) {
	t, found := tx.timerOfBurst(turn.Conversation, turn.burst)
	held := found && t.running && t.fence == turn.fence
	moved := t.version != turn.version
	switch {
	case !held:
		return Lost, t
	case moved && !t.finalTurn, t.replaces != turn.CrossedReply:
		return Outdated, t
	case !moved && t.due > tx.now:
		return Early, t
	}
	return Current, t
}

// Check returns a turn's standing, and when its window ends.
func (tx *Tx) Check(turn *Turn) (Standing, time.Time) {
	standing, t := tx.check(turn)
	return standing, time.UnixMilli(t.due)
}

// Renew extends a turn's lease, unless that is lost.
func (tx *Tx) Renew(turn *Turn) {
	tx.exec(`UPDATE conversations SET lease_expires = ?, lease_set = ? WHERE id = ? AND fence = ? AND holder != ''`,
		tx.after(tx.store.options.LeaseTTL), tx.now, turn.Conversation, turn.fence)
}

// MarkLate reports whether a running turn's chat has yet to be told that the answer is late.
func (tx *Tx) MarkLate(turn *Turn) bool { return tx.markLate(turn.Conversation, turn.burst) }

func (tx *Tx) releaseLease(turn *Turn) {
	tx.exec(`UPDATE conversations SET holder = '', lease_expires = 0 WHERE id = ? AND fence = ?`, turn.Conversation, turn.fence)
}

// release ends a turn that is not Lost. The caller saves or deletes the timer.
func (tx *Tx) release(turn *Turn, t *timer) {
	tx.releaseLease(turn)
	tx.withdrawDraft(t)
	t.fence, t.running, t.finalTurn = 0, false, false
}

// ExpireLeases ends all of this Store's leases as a crash would, only sooner.
func (tx *Tx) ExpireLeases() {
	tx.exec(`UPDATE conversations SET lease_expires = 0 WHERE id IN (SELECT conversation FROM timers) AND holder = ?`, tx.store.holder)
	tx.exec(`UPDATE outbox SET due = 0 WHERE `+unsent+` AND state = 'sending' AND holder = ?`, tx.store.holder)
}
