package store

import (
	"time"

	"lull/bot/contract"
)

// QuestionLifetime is how long a call waits for its yes.
const QuestionLifetime = time.Hour

// Ask ends a Current turn with a call that waits for the asker's yes. The burst holds no lease meanwhile.
// It queues the part that question returns for the call's ID, which must have the role Question.
func (tx Questions) Ask(lease *Lease, c contract.Call, question func(id int64) Part) Standing {
	standing, b := Leases(tx).mayAct(lease, c)
	if standing != Current {
		return standing
	}
	Leases(tx).release(lease, &b)
	c.State = contract.CallAsked
	b.question = Journal(tx).putCall(lease, &b, c)
	key := Outbox(tx).Queue(lease.Conversation, question(b.question))
	tx.exec(`UPDATE calls SET question = ? WHERE id = ?`, key, b.question)
	b.due, b.retryAt = tx.after(QuestionLifetime), 0
	Bursts(tx).save(b)
	return Current
}

// Decide answers the question that a message's author was asked, and reports
// whether there was one. A call other than 0 must be that question's. A yes
// that names no call counts only if it was sent after the question was delivered.
func (tx Questions) Decide(conversation int64, m contract.Message, call int64, yes bool) bool {
	b, found := tx.asking(conversation, m.Author, call)
	if !found {
		return false
	}
	_, follows := tx.Age(conversation, m)
	mayBeUsed := tx.predatesRestore(m.Sent) && tx.predatesRestore(time.UnixMilli(b.due).Add(-QuestionLifetime-time.Second))
	if b.due <= tx.now || yes && (call == 0 && !follows || mayBeUsed) {
		return false
	}
	state := contract.CallDeclined
	if yes {
		state = contract.CallApproved
	}
	if tx.exec(`UPDATE calls SET state = ? WHERE id = ? AND state = 'asked' AND person = ?`, state, b.question, m.Author) == 0 {
		return false
	}
	tx.unqueue(b)
	if !yes {
		b.question = 0
	}
	b.due = tx.now
	tx.restartWait(b)
	Bursts(tx).save(b)
	return true
}

// asking finds the burst in which a call waits for a person's yes, or with 0 their newest such call. It may be a run of their task.
func (tx Questions) asking(conversation int64, person string, call int64) (_ burst, found bool) {
	for _, b := range Bursts(tx).list(selectBursts+` WHERE conversation = ?1 AND question != 0 AND ?3 IN (0, question)
		AND EXISTS (SELECT 1 FROM calls WHERE calls.id = b.question AND calls.person = ?2 AND state = 'asked') ORDER BY question DESC`, conversation, person, call) {
		return b, true
	}
	return burst{}, false
}

func (tx Questions) isUnanswered(b burst) bool {
	return tx.query(`SELECT 1 FROM calls WHERE id = ? AND state = 'asked'`, b.question).exists()
}

// Age finds the question that waits for a yes from a message's author, and returns how long before the message it
// was delivered. It reports false if there is no such question, or if the message was sent before it.
func (tx Questions) Age(conversation int64, m contract.Message) (age time.Duration, follows bool) {
	b, found := tx.asking(conversation, m.Author, 0)
	if !found || b.due <= tx.now {
		return 0, false
	}
	var left int64
	delivered := tx.query(`SELECT left_at FROM outbox WHERE key = (SELECT question FROM calls WHERE id = ? AND state = 'asked') AND state = 'sent'`,
		b.question).one(&left)
	asked := Messages(tx).waitingIn(b)
	if !delivered || len(asked) == 0 {
		return 0, false
	}
	last := asked[len(asked)-1]
	notBefore := last.Sent.Add(time.UnixMilli(left).Sub(last.At))
	age = tx.since(left, notBefore, m.Sent)
	return age, age >= 0
}

// HasSaidMore reports whether lull has sent any text to a conversation since the question that waits for a person's yes.
func (tx Questions) HasSaidMore(conversation int64, person string) bool {
	return tx.query(`SELECT 1 FROM outbox WHERE conversation = ?1 AND state != 'waiting' AND `+lane+` = 0
		AND id > (SELECT o.id FROM calls AS c CROSS JOIN outbox AS o ON o.key = question WHERE c.conversation = ?1 AND c.exchange = 0 AND c.person = ?2 AND c.state = 'asked' ORDER BY c.id DESC)`,
		conversation, person).exists()
}

// OpenQuestion is a burst that waits for its asker's yes.
type OpenQuestion struct {
	Conversation int64
	Person       string
}

// Open lists an account's open questions.
func (tx Questions) Open(account int64) []OpenQuestion {
	var q OpenQuestion
	return collectRows(&q, tx.query(`SELECT b.conversation, person FROM bursts AS b CROSS JOIN calls ON calls.id = b.question WHERE account = ?`, account).
		each(&q.Conversation, &q.Person))
}

// restartWait keeps the time that a burst has waited for its asker from counting as lull's delay.
func (tx Questions) restartWait(b burst) {
	tx.exec(`UPDATE messages INDEXED BY messages_waiting SET sent = sent + ?1 - at, at = ?1 WHERE conversation = ?2 AND state = 'waiting' AND burst = ?3`,
		tx.now, b.conversation, b.id)
}

// drop takes back a call that has not started, with or without its yes.
func (tx Questions) drop(b *burst) {
	if b.question != 0 {
		tx.exec(`UPDATE calls SET state = 'dropped' WHERE id = ? AND state IN ('asked', 'approved')`, b.question)
		tx.unqueue(*b)
		tx.restartWait(*b)
		b.question = 0
	}
}

// expire declines the question of a burst that has fallen due without an answer to it.
func (tx Questions) expire(b *burst) {
	if b.question != 0 && tx.exec(`UPDATE calls SET state = 'declined' WHERE id = ? AND state = 'asked'`, b.question) > 0 {
		tx.drop(b)
	}
}

func (tx Questions) unqueue(b burst) {
	tx.exec(`DELETE FROM outbox WHERE key = (SELECT question FROM calls WHERE id = ?) AND `+unsent, b.question)
}
