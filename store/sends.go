package store

import (
	"time"

	"lull/bot/contract"
)

// Send is a lease on a part.
type Send struct {
	Part
	Conversation int64
	Chat         contract.Chat
	Key          string        // unique, and at most 25 characters
	Failures     int           // earlier attempts that counted
	FailingFor   time.Duration // since the first of them began
	Unsure       bool          // an earlier try may have arrived
	Orphaned     bool          // the last try's lease was left to expire, and is not recorded yet
	PiecesSent   int           // of a notice that takes several messages
	TargetID     string        // the platform's ID of its Target; empty if that never arrived

	fence int64
}

// Claim marks a conversation's first part as being sent, if it is due or
// its lease has expired. Otherwise it returns nil.
func (tx Sends) Claim(conversation int64) *Send {
	return tx.claim(selectSend+unsentText+inOrder, conversation)
}

// ClaimFor is Claim for one person's line in a group.
func (tx Sends) ClaimFor(conversation int64, person string) *Send {
	if tx.query(`SELECT 1 WHERE `+holdingLine+` != ?3`, conversation, tx.now, person).exists() {
		return nil
	}
	return tx.claim(selectSend+unsentText+` AND o.person = ?2`+inOrder, conversation, person)
}

// ClaimFile is Claim for the other lanes.
func (tx Sends) ClaimFile(conversation int64, in Lane) *Send {
	return tx.claim(selectSend+unsent+` AND `+lane+` = ?2 AND due <= ?3 AND `+fileIsNext+inOrder, conversation, in, tx.now)
}

// A claim's condition goes between these.
const (
	selectSend = `SELECT o.id, conversation, key, text, format, reply_to, follows, role, o.person, target, buttons, unrendered, ping, task, call,
			pieces_sent, failures, first_try_at, unsure, state = 'sending', o.fence + 1, chat, topic, is_group
		FROM outbox AS o CROSS JOIN conversations AS c ON c.id = conversation WHERE conversation = ?1 AND `
	inOrder = ` ORDER BY o.id`
)

// claim takes the first part that a query selects.
func (tx Sends) claim(query string, args ...any) *Send {
	s := &Send{}
	var id, firstTry int64
	var buttons string
	if !tx.query(query, args...).
		one(&id, &s.Conversation, &s.Key, &s.Text, &s.Format, &s.ReplyTo, &s.Follows, &s.Role, &s.Person, &s.Target, &buttons, &s.Unrendered, &s.Ping, &s.Task, &s.Call,
			&s.PiecesSent, &s.Failures, &firstTry, &s.Unsure, &s.Orphaned, &s.fence, &s.Chat.ID, &s.Chat.Topic, &s.Chat.Group) {
		return nil
	}
	if tx.exec(`UPDATE outbox SET state = 'sending', holder = ?2, fence = fence + 1, due = ?3, due_set = ?4, left_at = ?4,
		first_try_at = iif(failures = 0, ?4, first_try_at) WHERE id = ?1 AND due <= ?4`,
		id, tx.store.holder, tx.after(tx.store.options.LeaseTTL), tx.now) == 0 {
		return nil
	}
	s.Buttons = decodeList[contract.Button](tx.transaction, buttons)
	if s.Failures > 0 {
		s.FailingFor = tx.Now().Sub(time.UnixMilli(firstTry)).Abs()
	}
	if s.Target != "" {
		tx.query(`SELECT platform_id FROM outbox WHERE key = ?`, s.Target).one(&s.TargetID)
	}
	return s
}

// held selects a part by its key and fencing number.
const held = ` WHERE key = ?1 AND fence = ?2 AND state = 'sending'`

// Renew extends a part's lease, and reports false if that is lost.
func (tx Sends) Renew(s *Send) bool {
	return tx.exec(`UPDATE outbox SET due = ?3, due_set = ?4`+held, s.Key, s.fence, tx.after(tx.store.options.LeaseTTL), tx.now) > 0
}

// Sent records that a part arrived. It does so even if the lease is lost, and
// withdraws a dead letter that was made of the part meanwhile.
func (tx Sends) Sent(s *Send, platformID string) {
	const markSent = `UPDATE outbox SET state = 'sent', platform_id = ?, text = '', format = '', buttons = '', attempts = '[]', holder = '', letter = 0, due_set = ?
		WHERE key = ?`
	if s.Target != "" && tx.query(`SELECT 1 FROM outbox WHERE key = ? AND target = ''`, s.Key).exists() {
		return // a later holder has given the edit up, and removes the draft that it went into
	}
	if s.Role.Policy().Lane != TextLane {
		Uploads(tx).delivered(s)
	}
	if s.Task != 0 {
		tx.exec(`UPDATE reminders SET failures = 0 WHERE id = ? AND failures > 0 AND (outcome = 'spoke' OR NOT is_task)`, s.Task)
	}
	if s.Chat.Group { // its lines overtake each other, and the IDs of sent parts must show which came last
		tx.exec(`UPDATE outbox SET id = (SELECT max(id) + 1 FROM outbox) WHERE key = ? AND id < (SELECT max(id) FROM outbox)`, s.Key)
	}
	marked := tx.exec(markSent+` AND letter = 0`, platformID, tx.now, s.Key)
	if marked > 0 {
		return
	}
	var letter int64
	if tx.query(`SELECT letter FROM outbox WHERE key = ? AND letter != 0`, s.Key).one(&letter) {
		Letters(tx).delete(letter)
		tx.exec(`DELETE FROM outbox WHERE conversation = ?1 AND `+unsent+` AND state = 'waiting' AND role = 'apology'
			AND NOT EXISTS (SELECT 1 FROM dead_letters WHERE conversation = ?1 AND kind = 'send')`, s.Conversation)
	}
	tx.exec(markSent, platformID, tx.now, s.Key)
}

// SentPiece records that one message of a long notice arrived, unless the lease is lost. The next one is then due.
func (tx Sends) SentPiece(s *Send) {
	tx.exec(`UPDATE outbox SET pieces_sent = ?3 + 1, state = 'waiting', due = ?4, due_set = ?4, unsure = 0, failures = 0`+held,
		s.Key, s.fence, s.PiecesSent, tx.now)
}

// Retry puts a part back to wait. The conversation's other parts wait behind it.
func (tx Sends) Retry(s *Send, try FailedTry) {
	if attempts, ok := tx.attempts(s); ok {
		tx.exec(`UPDATE outbox SET state = 'waiting', due = ?3, due_set = ?4, failures = failures + ?5,
				unsure = unsure OR ?6, attempts = ?7`+held,
			s.Key, s.fence, tx.after(try.Wait), tx.now, try.Counts, try.Unsure, tx.addAttempt(attempts, try.Error))
	}
}

// SendLast lets the rest of a conversation's outbox, now and later, overtake a part that waits for its next try.
func (tx Sends) SendLast(s *Send) {
	tx.exec(`UPDATE outbox SET yields = 1 WHERE key = ?`, s.Key)
	Outbox(tx).moveToEnd(s.Key)
}

// MakeDeadLetter makes a dead letter of a part, unless the lease is lost. It returns the
// letter's ID, and reports whether the chat is owed an apology that is not already waiting.
func (tx Sends) MakeDeadLetter(s *Send, cause string, unsure bool) (letter int64, apologise bool) {
	attempts, ok := tx.attempts(s)
	if !ok {
		return 0, false
	}
	var conversation int64 // the chat may have moved since the claim
	var payload string
	tx.query(`SELECT conversation, json_object('text', text, 'format', format, 'reply_to', reply_to, 'key', key) FROM outbox WHERE key = ?`, s.Key).
		one(&conversation, &payload)
	letter = Letters(tx).add(conversation, 0, s.Person, KindSend, payload, tx.addAttempt(attempts, cause))
	tx.exec(`UPDATE outbox SET state = 'dead', holder = '', letter = ?3, unsure = unsure OR ?4`+held, s.Key, s.fence, letter, unsure)
	return letter, !tx.query(`SELECT 1 FROM outbox WHERE conversation = ? AND `+unsent+` AND role = 'apology'`, conversation).exists()
}

// Drop gives a part up without a trace.
func (tx Sends) Drop(s *Send) { tx.exec(`DELETE FROM outbox`+held, s.Key, s.fence) }

func (tx Sends) attempts(s *Send) (attempts string, ok bool) {
	ok = tx.query(`SELECT attempts FROM outbox`+held, s.Key, s.fence).one(&attempts)
	return attempts, ok
}
