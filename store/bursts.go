package store

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"lull/bot/contract"
)

// burst is the state of one asker's unanswered messages, with their timer. Migration 002 describes each column, under the name timers.
type burst struct {
	id, conversation, place int64
	asker                   string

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
	selectBursts = `SELECT burst, conversation, asker, place, version, b.fence, due, due_set, opened, latest, typist, typing_until,
			final, final_turn, started, sealed, restarts, failures, crashes, attempts, retry_at, not_before, told_late, question, replaces, draft,
			b.fence = c.fence AND holder != '' AS running
		FROM bursts AS b CROSS JOIN conversations AS c ON c.id = conversation`

	isBurst = ` WHERE conversation = ? AND asker = ? AND place = ?`

	// isNext holds for a burst b that no earlier burst of its asker stands before.
	isNext = `NOT EXISTS (SELECT 1 FROM bursts WHERE conversation = b.conversation AND asker = b.asker AND place < b.place)`
)

func (tx Bursts) list(query string, args ...any) (all []burst) {
	var b burst
	var set int64
	for range tx.query(query, args...).each(&b.id, &b.conversation, &b.asker, &b.place, &b.version, &b.fence, &b.due, &set,
		&b.opened, &b.latest, &b.typist, &b.typingUntil, &b.final, &b.finalTurn, &b.started, &b.sealed, &b.restarts, &b.failures, &b.crashes,
		&b.attempts, &b.retryAt, &b.notBefore, &b.toldLate, &b.question, &b.replaces, &b.draft, &b.running) {
		if set > tx.now+clockSlack { // the clock went back, so these times lie too far ahead
			b.due, b.opened, b.latest = tx.now, tx.now, tx.now
			b.retryAt = min(b.retryAt, tx.now)
			b.typingUntil, b.notBefore = 0, 0
			if b.question != 0 && Questions(tx).isUnanswered(b) { // ending this wait would decline the question
				b.due = tx.after(QuestionLifetime)
			}
		}
		all = append(all, b)
	}
	return all
}

// ofAsker returns a person's bursts in their order. A private chat has one asker, whoever writes there.
// In place of a person it takes the line of a task's runs.
func (tx Bursts) ofAsker(conversation int64, person string) []burst {
	return tx.list(selectBursts+` WHERE conversation = ?1 AND asker = (SELECT iif(is_group OR ?3, ?2, '') FROM conversations WHERE id = ?1) ORDER BY place`,
		conversation, person, isRunLine(person))
}

// in is ofAsker, except that "" stands for everyone.
func (tx Bursts) in(conversation int64, person string) []burst {
	if person != "" {
		return tx.ofAsker(conversation, person)
	}
	return tx.list(selectBursts+` WHERE conversation = ?`, conversation)
}

func (tx Bursts) get(conversation, id int64) (b burst, found bool) {
	for _, b := range tx.list(selectBursts+` WHERE conversation = ? AND burst = ?`, conversation, id) {
		return b, true
	}
	return burst{}, false
}

// begin returns a new burst behind a person's others, for the caller to save.
func (tx Bursts) begin(conversation int64, person string, others []burst) burst {
	b := burst{conversation: conversation, asker: person, id: newBurstID(), opened: tx.now, latest: tx.now, attempts: noAttempts}
	if len(others) > 0 {
		b.place = others[len(others)-1].place + 1
	}
	return b
}

// newBurstID is random, so that it needs no counter and no write.
func newBurstID() int64 { return rand.Int64() | 1 }

func (tx Bursts) save(b burst) {
	tx.exec(`REPLACE INTO bursts (conversation, account, asker, place, burst, version, fence, due, due_set, opened, latest, typist, typing_until,
			final, final_turn, started, sealed, restarts, failures, crashes, attempts, retry_at, not_before, told_late, question, replaces, draft)
		VALUES (?, (SELECT account FROM conversations WHERE id = ?), (SELECT iif(is_group OR ?, ?, '') FROM conversations WHERE id = ?),
			?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		b.conversation, b.conversation, b.isRun(), b.asker, b.conversation,
		b.place, b.id, b.version, b.fence, max(b.due, b.notBefore), tx.now, b.opened, b.latest, b.typist, b.typingUntil,
		b.final, b.finalTurn, b.started, b.sealed, b.restarts, b.failures, b.crashes, b.attempts, b.retryAt, b.notBefore, b.toldLate,
		b.question, b.replaces, b.draft)
}

// markClaimed costs less than save, because it touches no index. It renews due_set, so that a clock that goes back during the turn is noticed.
func (tx Bursts) markClaimed(b burst, lease *Lease) {
	tx.exec(`UPDATE bursts SET fence = ?, started = 1, final_turn = ?, due_set = max(due_set, ?)`+isBurst,
		lease.fence, lease.Final, tx.now, b.conversation, b.asker, b.place)
}

func (tx Bursts) delete(b burst) {
	tx.exec(`DELETE FROM bursts`+isBurst, b.conversation, b.asker, b.place)
}

// end deletes a burst, and with it the notice that its answer is late, unless that is sent already.
func (tx Bursts) end(b burst) {
	tx.delete(b)
	if b.toldLate {
		tx.exec(`DELETE FROM outbox WHERE conversation = ?1 AND `+unsent+` AND state = 'waiting' AND role = 'late' AND ?2 IN ('', person)`,
			b.conversation, b.asker)
	}
}

// Interrupt is Stop for people's bursts. Only if there are none does it stop the runs that are under way or wait for a yes.
func (tx Bursts) Interrupt(conversation int64, person string) (dropped bool) {
	if tx.stop(slices.DeleteFunc(tx.in(conversation, person), burst.isRun)) {
		return true
	}
	runs := slices.DeleteFunc(tx.in(conversation, person), func(b burst) bool { return !b.running && b.question == 0 })
	for _, b := range runs {
		for _, m := range Messages(tx).waitingIn(b) {
			Tasks(tx).settleChange(m.Task, true)
		}
	}
	return tx.stop(runs)
}

func (tx Bursts) isFinal(b burst) bool {
	return b.final || b.sealed || b.restarts >= tx.store.options.MaxRestarts
}

// mayStartEarly reports whether a turn may be claimed before its window ends.
func (tx Bursts) mayStartEarly(b burst) bool {
	return tx.store.options.HeadStart && !tx.isFinal(b) && b.retryAt == 0 && b.question == 0
}

// Work names a conversation that has a turn or a part to claim.
type Work struct {
	Conversation int64
	Chat         contract.Chat
	Parent       string    // the chat that a topic or a thread belongs to
	Person       string    // whom the work is for
	Due          time.Time // set for turns
	ForTask      bool      // likewise; it is a run
	burst        int64     // likewise
	Lane         Lane      // set for parts
}

// Whole is the ID of the chat that all topics and threads of a group have in common.
func (w Work) Whole() string { return cmp.Or(w.Parent, w.Chat.ID) }

// Never is the wait until the next deadline when there is none.
const Never = time.Duration(1<<63 - 1)

// EachDue calls take, until that returns false, for each conversation whose turn can be claimed, the longest
// due first. A group comes once for each of its askers. It returns how long it is until the next of the others.
// People's bursts come before the runs of tasks.
func (tx Bursts) EachDue(account int64, take func(Work) bool) (next time.Duration) {
	return min(tx.eachDue(account, false, take), tx.eachDue(account, true, take))
}

func (tx Bursts) eachDue(account int64, runs bool, take func(Work) bool) (next time.Duration) {
	// A burst that may have a head start can come after others that are not due. It is not worth a long search.
	const searchedForHeadStart = 200
	next = Never
	w := Work{ForTask: runs}
	var b burst
	notDue := 0
	for range tx.query(`SELECT conversation, burst, chat, is_group, parent, iif(is_group, asker, person), due, final, sealed, restarts, retry_at, question
		FROM bursts AS b CROSS JOIN conversations AS c ON c.id = conversation
		WHERE b.account = ?1 AND (`+isRun+`) = ?3 AND lease_expires <= ?2 AND `+isNext+` AND NOT `+reportIsLeaving+` ORDER BY due`, account, tx.now, runs).
		each(&w.Conversation, &w.burst, &w.Chat.ID, &w.Chat.Group, &w.Parent, &w.Person,
			&b.due, &b.final, &b.sealed, &b.restarts, &b.retryAt, &b.question) {
		if b.due <= tx.now || tx.mayStartEarly(b) {
			w.Due = time.UnixMilli(b.due)
			if !take(w) {
				break
			}
			continue
		}
		next = min(next, tx.until(b.due))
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
	Last string // the platform's ID of its last message; set only if it is overdue
}

// Queued returns the bursts that have waited longest for a turn, apart from asides and runs.
// With an overdue above zero, it keeps to those that have waited that long and
// whose chat has not been told so.
func (tx Bursts) Queued(account int64, overdue time.Duration, limit int) (all []Queued) {
	var q Queued
	var due int64
	for range tx.query(`SELECT conversation, chat, topic, is_group, burst, iif(is_group, asker, person), due,
			coalesce((SELECT platform_id FROM messages INDEXED BY messages_waiting
				WHERE ?3 AND conversation = b.conversation AND state = 'waiting' AND burst = b.burst ORDER BY id DESC), '')
		FROM bursts AS b CROSS JOIN conversations AS c ON c.id = conversation
		WHERE b.account = ?1 AND (`+isRun+`) = 0 AND due <= ?2 AND NOT (?3 AND told_late) AND NOT (b.fence = c.fence AND lease_expires > ?4) AND `+isNext+`
			AND (NOT is_group OR EXISTS (SELECT 1 FROM messages INDEXED BY messages_waiting
				WHERE conversation = b.conversation AND state = 'waiting' AND burst = b.burst AND NOT is_aside))
		ORDER BY due LIMIT ?5`, account, tx.after(-overdue), overdue > 0, tx.now, limit).
		each(&q.Conversation, &q.Chat.ID, &q.Chat.Topic, &q.Chat.Group, &q.burst, &q.Person, &due, &q.Last) {
		q.Due = time.UnixMilli(due)
		all = append(all, q)
	}
	return all
}

// MarkLate records that a queued or running turn's chat is told that the answer is late. It reports false if it was told before.
func (tx Bursts) MarkLate(turn Work) bool {
	return tx.exec(`UPDATE bursts SET told_late = 1 WHERE conversation = ? AND burst = ? AND NOT told_late`, turn.Conversation, turn.burst) > 0
}
