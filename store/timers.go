package store

import (
	"time"

	"lull/debounce"
)

// timer is a row of the timers table, with the state of its conversation's lease.
type timer struct {
	conversation                             int64
	due, opened, latest, typingUntil         int64
	retryAt, notBefore                       int64
	restarts, failures, crashes              int
	typist, attempts                         string
	final, started, toldLate, leased, exists bool
}

func (tx *Tx) timer(conversation int64) timer {
	t := timer{conversation: conversation, attempts: noAttempts}
	var set int64
	t.exists = tx.query(`SELECT due_set, due, opened, latest, typing_until, retry_at, not_before, restarts, failures, crashes, typist, attempts,
			final, started, told_late, holder != ''
		FROM timers JOIN conversations ON id = conversation WHERE conversation = ?`, conversation).
		one(&set, &t.due, &t.opened, &t.latest, &t.typingUntil, &t.retryAt, &t.notBefore, &t.restarts, &t.failures, &t.crashes, &t.typist, &t.attempts,
			&t.final, &t.started, &t.toldLate, &t.leased)
	if set > tx.now+clockSlack { // the clock went back, and saving these times again would hide that
		t.due, t.opened, t.latest, t.retryAt = tx.now, tx.now, tx.now, min(t.retryAt, tx.now)
		t.typingUntil, t.notBefore = 0, 0
	}
	return t
}

func (tx *Tx) saveTimer(t timer) {
	tx.exec(`REPLACE INTO timers (conversation, account, due, due_set, final, opened, latest, typist, typing_until,
			started, restarts, failures, crashes, attempts, retry_at, not_before, told_late)
		VALUES (?1, (SELECT account FROM conversations WHERE id = ?1), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.conversation, max(t.due, t.notBefore), tx.now, t.final, t.opened, t.latest, t.typist, t.typingUntil,
		t.started, t.restarts, t.failures, t.crashes, t.attempts, t.retryAt, t.notBefore, t.toldLate)
}

func (tx *Tx) clearTimer(conversation int64) {
	tx.exec(`DELETE FROM timers WHERE conversation = ?`, conversation)
}

func (tx *Tx) applyRule(t *timer) {
	due, final := tx.store.options.Window.Due(debounce.Window{
		Opened: time.UnixMilli(t.opened), Latest: time.UnixMilli(t.latest), Held: time.UnixMilli(t.typingUntil),
	})
	t.due, t.final = due.UnixMilli(), final
}

// windowOpen reports whether a message now would join the timer's window. A
// head start does not close it, however that ends.
func (tx *Tx) windowOpen(t timer) bool {
	if !t.exists || !t.started {
		return t.exists
	}
	tx.applyRule(&t) // its due time may be a backoff's
	return tx.now < t.due
}

// stir records that what is to be answered has changed.
func (tx *Tx) stir(conversation int64, author string) {
	t := tx.reopen(conversation)
	if author == t.typist {
		t.typist, t.typingUntil = "", 0
	}
	tx.applyRule(&t)
	tx.saveTimer(t)
}

// RetryNow cuts a conversation's backoff short, and reports whether it has a burst in hand at all.
func (tx *Tx) RetryNow(conversation int64) bool {
	t := tx.timer(conversation)
	if t.retryAt != 0 && !t.leased {
		tx.hurry(conversation)
	}
	return t.exists
}

// hurry is like a new message whose window has already ended. A Retry-After still holds.
func (tx *Tx) hurry(conversation int64) {
	t := tx.reopen(conversation)
	t.due = tx.now
	tx.saveTimer(t)
}

// reopen raises the version, and returns the timer with an open window for the caller to save.
func (tx *Tx) reopen(conversation int64) timer {
	tx.exec(`UPDATE conversations SET version = version + 1 WHERE id = ?`, conversation)
	t := tx.timer(conversation)
	if !tx.windowOpen(t) {
		t.opened, t.final = tx.now, false
		if t.leased { // counted here, where it is certain on which side of the window's end the message fell
			t.restarts++
		}
	}
	t.latest, t.started = tx.now, false
	return t
}

// Hold keeps an open window open while a person whose message is waiting types.
func (tx *Tx) Hold(conversation int64, author string, lasts time.Duration) {
	t := tx.timer(conversation)
	if !tx.windowOpen(t) || t.final || !tx.query(`SELECT 1 FROM messages INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting' AND author = ?`, conversation, author).exists() {
		return
	}
	t.typist, t.typingUntil = author, tx.after(lasts)
	tx.applyRule(&t)
	tx.saveTimer(t)
}

// mayStartEarly reports whether a turn may be claimed before its window ends.
func (tx *Tx) mayStartEarly(t timer) bool {
	return tx.store.options.HeadStart && !tx.isFinal(t) && t.retryAt == 0
}

func (tx *Tx) isFinal(t timer) bool { return t.final || t.restarts >= tx.store.options.MaxRestarts }

// Work names a conversation that has a turn or a part to claim.
type Work struct {
	Conversation int64
	Chat         Chat // set for parts
}

// Never is the wait until the next deadline when there is none.
const Never = time.Duration(1<<63 - 1)

func (tx *Tx) until(deadline int64) time.Duration {
	return time.UnixMilli(deadline).Sub(tx.store.Now())
}

// DueTurns returns up to limit conversations whose turn can be claimed,
// longest due first, and how long it is until the next of the others.
func (tx *Tx) DueTurns(account int64, limit int) (due []Work, next time.Duration) {
	next = Never
	var t timer
	for range tx.query(`SELECT conversation, due, final, restarts, retry_at FROM timers CROSS JOIN conversations ON id = conversation
		WHERE timers.account = ? AND lease_expires <= ? ORDER BY due`, account, tx.now).
		each(&t.conversation, &t.due, &t.final, &t.restarts, &t.retryAt) {
		if t.due <= tx.now || tx.mayStartEarly(t) {
			due = append(due, Work{Conversation: t.conversation})
		} else if next = min(next, tx.until(t.due)); !tx.store.options.HeadStart {
			break
		}
		if limit--; limit == 0 {
			break
		}
	}
	return due, next
}
