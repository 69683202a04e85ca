package store

import (
	"slices"
	"time"
)

// Reply is lull's latest reply to a person, as a message of theirs finds it.
type Reply struct {
	// Age is the most time that can have passed between the reply's appearing and
	// the message's being sent. It is negative if the message came first.
	Age time.Duration

	// Delay is the least time that the message took to reach lull, as one does that has waited out a downtime.
	Delay time.Duration

	Ending      string // its last few characters
	Replaceable bool   // another may take its place

	key      string
	restarts int
}

// NoteReply records a committed turn's reply, by the key of its first part, so
// that a message can cross it. Took is how long the turn has run, by a steady clock.
func (tx *Tx) NoteReply(turn *Turn, key string, took time.Duration, replaceable bool) {
	last := turn.Messages[len(turn.Messages)-1]
	waited := min(tx.Now().Sub(last.At), tx.store.options.Window.Quiet+took) // the wall clock may have jumped meanwhile
	tx.exec(`REPLACE INTO replies (conversation, person, key, turn, restarts, replaceable, crossable, not_before) VALUES (?, ?, ?, ?, ?, ?, 1, ?)`,
		turn.Conversation, last.Author, key, turn.number, turn.restarts, replaceable, last.Sent.Add(waited).UnixMilli())
}

// LastReply returns the reply that a message may have crossed. There is none
// after a command, or if it is not known when the reply appeared.
func (tx *Tx) LastReply(conversation int64, m Message) (r Reply, found bool) {
	var state string
	var left, notBefore int64
	found = tx.query(`SELECT r.key, restarts, replaceable AND platform_id != '', not_before, state, left_at,
			coalesce((SELECT substr(text, -40) FROM messages WHERE conversation = r.conversation AND state = 'history' AND turn = r.turn AND is_answer), '')
		FROM replies AS r CROSS JOIN outbox AS o ON o.key = r.key
		WHERE r.conversation = ? AND r.person = ? AND crossable AND state != 'dead' AND NOT unsure`, conversation, m.Author).
		one(&r.key, &r.restarts, &r.Replaceable, &notBefore, &state, &left, &r.Ending)
	r.Age = tx.since(left, time.UnixMilli(notBefore), m.Sent)
	r.Delay = max(tx.Now().Sub(time.UnixMilli(left))-r.Age, 0)
	if state == "waiting" {
		r.Age = -1
	}
	r.Replaceable = r.Replaceable && r.restarts < tx.store.options.MaxRestarts
	return r, found
}

// since returns the most time that can lie between a part's leaving and a message's
// being sent. The message's arrival gives one bound. The platform's own times give
// another, which is the better one for a message that waited out a downtime.
func (tx *Tx) since(left int64, notBefore, sent time.Time) time.Duration {
	const rounding = time.Second // Telegram's times are whole seconds
	bound := Never
	if left <= tx.now {
		bound = tx.Now().Sub(time.UnixMilli(left))
	}
	if sent.Unix() > 0 && notBefore.Unix() > 0 {
		bound = min(bound, sent.Add(rounding).Sub(notBefore))
	}
	return bound
}

// FindReply returns the conversation in which a chat's message is lull's latest reply to a person, or 0.
// It looks in all of the chat's topics, because Telegram names none with a reaction.
func (tx *Tx) FindReply(account int64, chat, person, platformID string) (conversation int64) {
	tx.query(`SELECT c.id FROM conversations AS c CROSS JOIN replies AS r ON r.conversation = c.id CROSS JOIN outbox AS o ON o.key = r.key
		WHERE c.account = ? AND chat = ? AND r.person = ? AND platform_id = ?`, account, chat, person, platformID).one(&conversation)
	return conversation
}

// EndCrossing makes a conversation's replies stand, whatever is written next.
func (tx *Tx) EndCrossing(conversation int64) {
	tx.exec(`UPDATE replies SET crossable = 0 WHERE conversation = ? AND crossable`, conversation)
}

// KeepReply is EndCrossing, and also calls off a replacement that is not committed yet.
func (tx *Tx) KeepReply(conversation int64) {
	tx.EndCrossing(conversation)
	tx.exec(`UPDATE timers SET replaces = '' WHERE conversation = ? AND replaces != ''`, conversation)
}

// ArriveCrossing is Arrive for a message that crossed a Replaceable reply. If
// it begins a burst, that burst's turn may Replace the reply.
func (tx *Tx) ArriveCrossing(conversation int64, m Message, crossed Reply) bool {
	t, earlier := tx.openBurst(conversation, m.Author)
	if t.version == 0 && len(earlier) == 0 {
		t.replaces, t.restarts = crossed.key, crossed.restarts+1
	}
	return tx.join(t, earlier, m)
}

// crossedTurn selects the turn of the history that the reply with a key (?2) belongs to.
const crossedTurn = `conversation = ?1 AND state = 'history' AND turn = (SELECT turn FROM replies WHERE conversation = ?1 AND key = ?2)`

func (tx *Tx) crossedMessages(t timer) []Message {
	if t.replaces == "" {
		return nil
	}
	return slices.Collect(tx.query(selectMessages+` WHERE `+crossedTurn+` AND NOT is_answer ORDER BY id`, t.conversation, t.replaces).messages)
}

// readCrossed notes what the crossed reply answered. If those messages are gone, there is nothing to answer anew.
func (tx *Tx) readCrossed(turn *Turn, t *timer) {
	turn.crossed = tx.crossedMessages(*t)
	if len(turn.crossed) == 0 {
		t.replaces = ""
		return
	}
	turn.CrossedReply, turn.CrossedTurn = t.replaces, turn.crossed[0].Turn
}

// retireCrossed takes the crossed reply out of the history, and queues its removal ahead
// of the new one. The messages that it answered, and their journal, join the turn's own.
func (tx *Tx) retireCrossed(turn *Turn) {
	tx.exec(settle+` WHERE `+crossedTurn+` AND is_answer`, turn.Conversation, turn.CrossedReply)
	tx.exec(`UPDATE messages SET turn = ?3, burst = ?4 WHERE `+crossedTurn, turn.Conversation, turn.CrossedReply, turn.number, turn.burst)
	tx.moveJournal(turn.crossed[0].burst, turn.burst)
	tx.Queue(turn.Conversation, Part{Role: Removal, Target: turn.CrossedReply})
}
