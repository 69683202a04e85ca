package store

import "time"

// QuestionLifetime is how long a call waits for its yes.
const QuestionLifetime = time.Hour

// Ask ends a Current turn with a call that waits for the asker's yes, and
// queues the question that word gives for the call's ID. It holds no lease meanwhile.
func (tx *Tx) Ask(turn *Turn, c Call, word func(id int64) Part) Standing {
	standing, t := tx.mayAct(turn, c)
	if standing != Current {
		return standing
	}
	tx.release(turn, &t)
	c.State = CallAsked
	t.question = tx.putCall(turn, &t, c)
	question := word(t.question)
	question.Role = Question
	tx.exec(`UPDATE calls SET question = ? WHERE id = ?`, tx.Queue(turn.Conversation, question), t.question)
	t.due, t.retryAt = tx.after(QuestionLifetime), 0
	tx.saveTimer(t)
	return Current
}

// HasLaterBurst reports whether a turn's asker has written since an effect sealed its burst.
func (tx *Tx) HasLaterBurst(turn *Turn) bool {
	return len(tx.timersOf(turn.Conversation, turn.Asker())) > 1
}

// Decide answers the question that a message's author was asked, and reports
// whether there was one. A call other than 0 must be that question's. A yes
// that names no call counts only if it was sent after the question was delivered.
func (tx *Tx) Decide(conversation int64, m Message, call int64, yes bool) bool {
	timers := tx.timersOf(conversation, m.Author)
	if len(timers) == 0 || call != 0 && call != timers[0].question {
		return false
	}
	t := timers[0]
	_, follows := tx.QuestionAge(conversation, m)
	if t.due <= tx.now || yes && call == 0 && !follows {
		return false
	}
	state := CallDeclined
	if yes {
		state = CallApproved
	}
	if tx.exec(`UPDATE calls SET state = ? WHERE id = ? AND state = 'asked' AND person = ?`, string(state), t.question, m.Author) == 0 {
		return false
	}
	tx.unqueueQuestion(t)
	if !yes {
		t.question = 0
	}
	t.due = tx.now
	tx.restartWait(t)
	tx.saveTimer(t)
	return true
}

func (tx *Tx) isUnanswered(t timer) bool {
	return tx.query(`SELECT 1 FROM calls WHERE id = ? AND state = 'asked'`, t.question).exists()
}

// QuestionAge returns how long before a message the question was delivered that waits for its author's
// yes. It reports false if there is no such question, or if the message was sent before it.
func (tx *Tx) QuestionAge(conversation int64, m Message) (age time.Duration, follows bool) {
	timers := tx.timersOf(conversation, m.Author)
	if len(timers) == 0 || timers[0].due <= tx.now {
		return 0, false
	}
	var left int64
	delivered := tx.query(`SELECT left_at FROM outbox WHERE key = (SELECT question FROM calls WHERE id = ? AND state = 'asked') AND state = 'sent'`,
		timers[0].question).one(&left)
	asked := tx.waitingMessages(timers[0])
	if !delivered || len(asked) == 0 {
		return 0, false
	}
	last := asked[len(asked)-1]
	notBefore := last.Sent.Add(time.UnixMilli(left).Sub(last.At))
	age = tx.since(left, notBefore, m.Sent)
	return age, age >= 0
}

// HasSaidMore reports whether lull has sent anything to a conversation since the question that waits for a person's yes.
func (tx *Tx) HasSaidMore(conversation int64, person string) bool {
	return tx.query(`SELECT 1 FROM outbox WHERE conversation = ?1 AND state != 'waiting'
		AND id > (SELECT o.id FROM calls AS c CROSS JOIN outbox AS o ON o.key = question WHERE c.conversation = ?1 AND c.turn = 0 AND c.person = ?2 AND c.state = 'asked')`,
		conversation, person).exists()
}

// OpenQuestion is a burst that waits for its asker's yes.
type OpenQuestion struct {
	Conversation int64
	Last         Message // of the burst
}

// OpenQuestions lists an account's.
func (tx *Tx) OpenQuestions(account int64) (all []OpenQuestion) {
	for _, t := range tx.timers(selectTimers+` WHERE t.account = ? AND question != 0`, account) {
		if asked := tx.waitingMessages(t); len(asked) > 0 {
			all = append(all, OpenQuestion{Conversation: t.conversation, Last: asked[len(asked)-1]})
		}
	}
	return all
}

// restartWait keeps the time that a burst has waited for its asker from counting as lull's delay.
func (tx *Tx) restartWait(t timer) {
	tx.exec(`UPDATE messages INDEXED BY messages_waiting SET sent = sent + ?1 - at, at = ?1 WHERE conversation = ?2 AND state = 'waiting' AND burst = ?3`,
		tx.now, t.conversation, t.burst)
}

// dropQuestion takes back a call that has not started, with or without its yes.
func (tx *Tx) dropQuestion(t *timer) {
	if t.question != 0 {
		tx.exec(`UPDATE calls SET state = 'dropped' WHERE id = ? AND state IN ('asked', 'approved')`, t.question)
		tx.unqueueQuestion(*t)
		tx.restartWait(*t)
		t.question = 0
	}
}

// expireQuestion declines the question of a burst that has fallen due without an answer to it.
func (tx *Tx) expireQuestion(t *timer) {
	if t.question != 0 && tx.exec(`UPDATE calls SET state = 'declined' WHERE id = ? AND state = 'asked'`, t.question) > 0 {
		tx.dropQuestion(t)
	}
}

func (tx *Tx) unqueueQuestion(t timer) {
	tx.exec(`DELETE FROM outbox WHERE key = (SELECT question FROM calls WHERE id = ?) AND `+unsent, t.question)
}
