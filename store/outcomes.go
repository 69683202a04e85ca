package store

import (
	"slices"
	"time"

	"lull/bot/contract"
)

// Commit ends a turn that is Current: its messages, with their FileTexts and
// Stamp, its journal, and the answer, unless that is empty, join the history.
// The caller queues the reply in the same transaction. For any other standing
// nothing changes.
func (tx Leases) Commit(lease *Lease, answer string) Standing { return tx.commit(lease, answer, false) }

// Replace is Commit for an answer that takes the place of the reply that the turn's burst crossed.
func (tx Leases) Replace(lease *Lease, answer string) Standing { return tx.commit(lease, answer, true) }

func (tx Leases) commit(lease *Lease, answer string, replacing bool) Standing {
	standing, b := tx.check(lease)
	if standing != Current {
		return standing
	}
	var edited []contract.Message
	if b.version != lease.version {
		edited = tx.splitOffEdits(lease, b, replacing)
	}
	lease.number = History(tx).nextExchange(lease.Conversation)
	if replacing {
		Replies(tx).retireCrossed(lease)
	} else if lease.CrossedReply != "" {
		lease.restarts = 0 // the crossed reply stands, so this burst has restarted nothing
	}
	for _, m := range lease.Messages {
		tx.exec(`UPDATE messages SET state = 'history', exchange = ?, burst = ?, file_texts = ?, stamp = ? WHERE id = ? AND state != 'erased'`,
			lease.number, lease.burst, encodeList(m.FileTexts), m.Stamp, m.ID)
	}
	if answer != "" {
		tx.exec(`INSERT INTO messages (conversation, state, exchange, burst, origin, author, text, at) VALUES (?, 'history', ?, ?, 'model', ?, ?, ?)`,
			lease.Conversation, lease.number, lease.burst, lease.Asker(), answer, tx.now)
		tx.activity.Replies++
	}
	if lease.hasJournal {
		Journal(tx).setExchange(lease.burst, lease.number)
		Journal(tx).dropOldReadings(lease.Conversation)
	}
	for _, m := range edited {
		Messages(tx).add(lease.Conversation, "waiting", lease.burst, m)
	}
	tx.finish(lease, b)
	return Current
}

// splitOffEdits gives the messages that were edited during a final turn the
// text that it saw. It returns the edits, which count as new messages.
func (tx Leases) splitOffEdits(lease *Lease, b burst, replacing bool) (edited []contract.Message) {
	answered := lease.Messages
	if replacing {
		answered = slices.Concat(lease.crossed, answered)
	}
	for _, now := range append(Replies(tx).crossedMessages(b), Messages(tx).waitingIn(b)...) {
		i := slices.IndexFunc(answered, func(seen contract.Message) bool { return seen.ID == now.ID })
		if i < 0 || answered[i].Text == now.Text {
			continue
		}
		seen := answered[i]
		tx.exec(`UPDATE messages SET platform_id = NULL, edited_id = coalesce(platform_id, ''), text = ?, files = ? WHERE id = ?`, seen.Text, encodeList(seen.Files), seen.ID)
		edited = append(edited, now)
	}
	return edited
}

// finish releases a turn whose messages wait no longer. Those that came
// meanwhile become the next burst, which starts with a clean record.
func (tx Leases) finish(lease *Lease, b burst) {
	tx.release(lease, &b)
	Bursts(tx).end(b)
	if b.version == lease.version && !b.sealed {
		return
	}
	next, _ := Bursts(tx).open(b.conversation, b.asker)
	isNew := next.version == 0
	leftOver := Messages(tx).moveWaiting(b.conversation, b.id, next.id)
	if isNew && leftOver == 0 {
		return
	}
	if isNew {
		next.opened, next.latest, next.due, next.final = b.opened, b.latest, b.due, b.final
		next.typist, next.typingUntil = b.typist, b.typingUntil
	}
	next.version++
	next.due = max(next.due, tx.now) // waiting for its asker's earlier answer does not make it late
	Bursts(tx).save(next)
}

// HandBack ends a turn without an answer and without counting an attempt.
func (tx Leases) HandBack(lease *Lease) {
	standing, b := tx.check(lease)
	if standing != Lost {
		tx.release(lease, &b)
		Bursts(tx).save(b)
	}
}

// Discard is HandBack for a turn that is outdated.
func (tx Leases) Discard(lease *Lease) {
	tx.HandBack(lease)
	tx.activity.Discarded++
}

// Abandon ends a turn and drops its burst, unanswered.
func (tx Leases) Abandon(lease *Lease) {
	standing, b := tx.check(lease)
	if standing != Lost {
		tx.free(lease)
		Bursts(tx).abandon(b)
	}
}

// FailedTry is a failure after which the work is tried again.
type FailedTry struct {
	Error  string        // recorded as an attempt, unless empty
	Counts bool          // it uses up a step of the retry schedule
	Wait   time.Duration // until the next try
	Floor  time.Duration // how much of a turn's wait a new message cannot cut short
	Unsure bool          // a part may have arrived
}

// Retry ends a turn that failed and sets its next try, unless a newer message has set
// the timer. It reports true the first time that the answer is sure to take longer than late.
func (tx Leases) Retry(lease *Lease, try FailedTry, late time.Duration) (nowLate bool) {
	standing, b := tx.check(lease)
	if standing == Lost {
		return false
	}
	tx.release(lease, &b)
	b.attempts = tx.addAttempt(b.attempts, try.Error)
	if try.Counts {
		b.failures++
	}
	if !lease.BroughtForward {
		b.retryAt = tx.after(try.Wait)
	}
	if try.Floor > 0 {
		b.notBefore = tx.after(try.Floor)
	}
	if b.version == lease.version {
		b.due = max(b.due, b.retryAt)
	}
	nextTry := time.UnixMilli(max(b.due, b.notBefore))
	nowLate = !b.toldLate && nextTry.Sub(lease.Messages[0].At) > late
	b.toldLate = b.toldLate || nowLate
	Bursts(tx).save(b)
	return nowLate
}

// MakeDeadLetter ends a turn that failed for good: its messages become a dead letter.
// An empty cause means the attempt already recorded. It returns the letter's ID,
// or 0 if the lease is lost or the messages are gone.
func (tx Leases) MakeDeadLetter(lease *Lease, cause string) (letter int64) {
	standing, b := tx.check(lease)
	if standing == Lost {
		return 0
	}
	letter = Letters(tx).add(lease.Conversation, lease.burst, lease.Asker(), KindTurn, "{}", tx.addAttempt(b.attempts, cause))
	for _, m := range lease.Messages {
		tx.exec(`UPDATE messages SET state = 'dead', letter = ? WHERE id = ? AND state = 'waiting'`, letter, m.ID)
	}
	Questions(tx).drop(&b)
	Journal(tx).keepEffects(b)
	tx.finish(lease, b)
	if !Letters(tx).copyPayload(lease.Conversation, letter) {
		return 0
	}
	return letter
}
