package store

import (
	"math/rand/v2"
	"time"
)

// timer is a row of the timers table: the state of one burst. The migration describes each column.
type timer struct {
	conversation, place, burst int64
	asker                      string

	version, fence   int64
	due              int64
	opened, latest   int64
	typist           string
	typingUntil      int64
	final, finalTurn bool
	started, sealed  bool

	restarts, failures, crashes int
	attempts                    string
	retryAt, notBefore          int64
	toldLate                    bool

	question        int64
	replaces, draft string

	running bool // the conversation's lease is for this burst
}

const (
	// selectTimers leaves out the columns that stay empty while all goes well. The driver's cost is by the column.
	selectTimers = `SELECT conversation, asker, place, burst, version, t.fence, due, due_set, opened, latest, final, final_turn, started,
			t.fence = c.fence AND holder != '' AS running,
			(typist, typing_until, sealed, restarts, failures, crashes, attempts, retry_at, not_before, told_late, question, replaces, draft)
				!= ('', 0, 0, 0, 0, 0, '[]', 0, 0, 0, 0, '', '') AS eventful
		FROM timers AS t CROSS JOIN conversations AS c ON c.id = conversation`

	selectEvents = `SELECT typist, typing_until, sealed, restarts, failures, crashes, attempts, retry_at, not_before, told_late, question, replaces, draft
		FROM timers`

	isTimer = ` WHERE conversation = ? AND asker = ? AND place = ?`

	// isNext holds for a timer t that no earlier burst of its asker stands before.
	isNext = `NOT EXISTS (SELECT 1 FROM timers WHERE conversation = t.conversation AND asker = t.asker AND place < t.place)`
)

func (tx *Tx) timers(query string, args ...any) (all []timer) {
	var row timer
	var set int64
	var eventful bool
	for range tx.query(query, args...).each(&row.conversation, &row.asker, &row.place, &row.burst, &row.version, &row.fence,
		&row.due, &set, &row.opened, &row.latest, &row.final, &row.finalTurn, &row.started, &row.running, &eventful) {
		t := row
		t.attempts = noAttempts
		if eventful {
			t = tx.withEvents(t)
		}
		if set > tx.now+clockSlack { // the clock went back, and saving these times again would hide that
			t.due, t.opened, t.latest = tx.now, tx.now, tx.now
			t.retryAt = min(t.retryAt, tx.now)
			t.typingUntil, t.notBefore = 0, 0
			if t.question != 0 && tx.isUnanswered(t) { // ending this wait would decline the question
				t.due = tx.after(QuestionLifetime)
			}
		}
		all = append(all, t)
	}
	return all
}

func (tx *Tx) withEvents(t timer) timer {
	tx.query(selectEvents+isTimer, t.conversation, t.asker, t.place).one(&t.typist, &t.typingUntil, &t.sealed, &t.restarts, &t.failures, &t.crashes,
		&t.attempts, &t.retryAt, &t.notBefore, &t.toldLate, &t.question, &t.replaces, &t.draft)
	return t
}

// timersOf returns a person's bursts in their order. A private chat has one asker, whoever writes there.
func (tx *Tx) timersOf(conversation int64, person string) []timer {
	return tx.timers(selectTimers+` WHERE conversation = ?1 AND asker = (SELECT iif(is_group, ?2, '') FROM conversations WHERE id = ?1) ORDER BY place`,
		conversation, person)
}

func (tx *Tx) timerOfBurst(conversation, burst int64) (t timer, found bool) {
	for _, t := range tx.timers(selectTimers+` WHERE conversation = ? AND burst = ?`, conversation, burst) {
		return t, true
	}
	return timer{}, false
}

// newTimer begins a burst behind a person's others, for the caller to save.
func (tx *Tx) newTimer(conversation int64, person string, others []timer) timer {
	t := timer{conversation: conversation, asker: person, burst: newBurst(), opened: tx.now, latest: tx.now, attempts: noAttempts}
	if len(others) > 0 {
		t.place = others[len(others)-1].place + 1
	}
	return t
}

// newBurst is random, so that it needs no counter and no write.
func newBurst() int64 { return rand.Int64() | 1 }

func (tx *Tx) saveTimer(t timer) {
	tx.exec(`REPLACE INTO timers (conversation, account, asker, place, burst, version, fence, due, due_set, opened, latest, typist, typing_until,
			final, final_turn, started, sealed, restarts, failures, crashes, attempts, retry_at, not_before, told_late, question, replaces, draft)
		VALUES (?, (SELECT account FROM conversations WHERE id = ?), (SELECT iif(is_group, ?, '') FROM conversations WHERE id = ?),
			?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.conversation, t.conversation, t.asker, t.conversation,
		t.place, t.burst, t.version, t.fence, max(t.due, t.notBefore), tx.now, t.opened, t.latest, t.typist, t.typingUntil,
		t.final, t.finalTurn, t.started, t.sealed, t.restarts, t.failures, t.crashes, t.attempts, t.retryAt, t.notBefore, t.toldLate,
		t.question, t.replaces, t.draft)
}

func (tx *Tx) deleteTimer(t timer) {
	tx.exec(`DELETE FROM timers`+isTimer, t.conversation, t.asker, t.place)
}

func (tx *Tx) isFinal(t timer) bool {
	return t.final || t.sealed || t.restarts >= tx.store.options.MaxRestarts
}

// mayStartEarly reports whether a turn may be claimed before its window ends.
func (tx *Tx) mayStartEarly(t timer) bool {
	return tx.store.options.HeadStart && !tx.isFinal(t) && t.retryAt == 0 && t.question == 0
}

// Work names a conversation that has a turn or a part to claim.
type Work struct {
	Conversation int64
	Chat         Chat
	Due          time.Time // set for turns
}

// Never is the wait until the next deadline when there is none.
const Never = time.Duration(1<<63 - 1)

func (tx *Tx) until(deadline int64) time.Duration {
	return time.UnixMilli(deadline).Sub(tx.store.Now())
}

// DueTurns returns up to limit conversations whose turn can be claimed,
// longest due first, and how long it is until the next of the others. A group
// is listed once for each of its askers.
func (tx *Tx) DueTurns(account int64, limit int) (due []Work, next time.Duration) {
	next = tx.EachDueTurn(account, func(w Work) bool {
		due = append(due, w)
		return len(due) != limit
	})
	return due, next
}

// EachDueTurn is DueTurns for a caller that picks. It calls take until that returns false.
func (tx *Tx) EachDueTurn(account int64, take func(Work) bool) (next time.Duration) {
	// A head start may stand behind timers that are not due, but is not worth a long search.
	const searchedForHeadStart = 200
	next = Never
	var w Work
	var t timer
	notDue := 0
	for range tx.query(`SELECT conversation, chat, is_group, due, final, sealed, restarts, retry_at, question
		FROM timers AS t CROSS JOIN conversations AS c ON c.id = conversation
		WHERE t.account = ? AND lease_expires <= ? AND `+isNext+` ORDER BY due`, account, tx.now).
		each(&w.Conversation, &w.Chat.ID, &w.Chat.Group, &t.due, &t.final, &t.sealed, &t.restarts, &t.retryAt, &t.question) {
		if t.due <= tx.now || tx.mayStartEarly(t) {
			w.Due = time.UnixMilli(t.due)
			if !take(w) {
				break
			}
			continue
		}
		next = min(next, tx.until(t.due))
		notDue++
		if !tx.store.options.HeadStart || notDue == searchedForHeadStart {
			break
		}
	}
	return next
}

// Queued is a burst whose window has ended, and which waits for its turn.
type Queued struct {
	Work
	Person string
	Last   string // the platform's ID of its last message; set only if it is overdue

	burst int64
}

// Queued returns the bursts that have waited longest for a turn, apart from asides.
// With an overdue above zero, it keeps to those that have waited that long and
// whose chat has not been told so.
func (tx *Tx) Queued(account int64, overdue time.Duration, limit int) (all []Queued) {
	var q Queued
	var due int64
	for range tx.query(`SELECT conversation, chat, topic, is_group, burst, iif(is_group, asker, person), due,
			coalesce((SELECT platform_id FROM messages INDEXED BY messages_waiting
				WHERE ?3 AND conversation = t.conversation AND state = 'waiting' AND burst = t.burst ORDER BY id DESC), '')
		FROM timers AS t CROSS JOIN conversations AS c ON c.id = conversation
		WHERE t.account = ?1 AND due <= ?2 AND NOT (?3 AND told_late) AND NOT (t.fence = c.fence AND lease_expires > ?4) AND `+isNext+`
			AND (NOT is_group OR EXISTS (SELECT 1 FROM messages INDEXED BY messages_waiting
				WHERE conversation = t.conversation AND state = 'waiting' AND burst = t.burst AND NOT is_aside))
		ORDER BY due LIMIT ?5`, account, tx.after(-overdue), overdue > 0, tx.now, limit).
		each(&q.Conversation, &q.Chat.ID, &q.Chat.Topic, &q.Chat.Group, &q.burst, &q.Person, &due, &q.Last) {
		q.Due = time.UnixMilli(due)
		all = append(all, q)
	}
	return all
}

// MarkQueuedLate reports whether a queued burst's chat has yet to be told that the answer is late.
func (tx *Tx) MarkQueuedLate(q Queued) bool { return tx.markLate(q.Conversation, q.burst) }

func (tx *Tx) markLate(conversation, burst int64) bool {
	return tx.exec(`UPDATE timers SET told_late = 1 WHERE conversation = ? AND burst = ? AND NOT told_late`, conversation, burst) > 0
}
