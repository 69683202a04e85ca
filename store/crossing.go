package store

import (
	"slices"
	"time"

	"lull/bot/contract"
)

// Reply is lull's latest reply to a person, as a message of theirs finds it.
type Reply struct {
	// Age is the most time that can have passed between the reply's appearing and
	// the message's being sent. It is negative if the message came first.
	Age time.Duration

	// Delay is the least time that the message took to reach lull. It is long if lull was down.
	Delay time.Duration

	Ending      string // its last few characters
	Replaceable bool   // another may take its place

	key      string
	restarts int
}

// Note records a committed turn's reply, by the key of its first part, so
// that a message can cross it. Took is how long the turn has run, by a steady clock.
func (tx Replies) Note(lease *Lease, key string, took time.Duration, replaceable bool) {
	last := lease.Last()
	waited := min(tx.Now().Sub(last.At), tx.store.options.Window.Quiet+took) // the wall clock may have jumped meanwhile
	tx.exec(`REPLACE INTO replies (conversation, person, key, exchange, restarts, replaceable, crossable, not_before) VALUES (?, ?, ?, ?, ?, ?, 1, ?)`,
		lease.Conversation, last.Author, key, lease.number, lease.restarts, replaceable, last.Sent.Add(waited).UnixMilli())
}

// Last returns the reply that a message may have crossed. There is none
// after a command, or if it is not known when the reply appeared.
func (tx Replies) Last(conversation int64, m contract.Message) (r Reply, found bool) {
	var state string
	var left, notBefore int64
	found = tx.query(`SELECT r.key, restarts, replaceable AND platform_id != '', not_before, state, left_at,
			coalesce((SELECT substr(text, -40) FROM messages WHERE conversation = r.conversation AND state = 'history' AND exchange = r.exchange AND origin != 'person'), '')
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
func (tx *transaction) since(left int64, notBefore, sent time.Time) time.Duration {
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

// Find returns the conversation in which a chat's message is lull's latest reply to a person, or 0.
// It looks in all of the chat's topics, because Telegram names none with a reaction.
func (tx Replies) Find(account int64, chat, person, platformID string) (conversation int64) {
	tx.query(`SELECT c.id FROM conversations AS c CROSS JOIN replies AS r ON r.conversation = c.id CROSS JOIN outbox AS o ON o.key = r.key
		WHERE c.account = ? AND chat = ? AND r.person = ? AND platform_id = ?`, account, chat, person, platformID).one(&conversation)
	return conversation
}

// EndCrossing keeps any later message from crossing a conversation's replies.
func (tx Replies) EndCrossing(conversation int64) {
	tx.exec(`UPDATE replies SET crossable = 0 WHERE conversation = ? AND crossable`, conversation)
}

// Keep is EndCrossing, and also calls off a replacement that is not committed yet.
func (tx Replies) Keep(conversation int64) {
	tx.EndCrossing(conversation)
	tx.exec(`UPDATE bursts SET replaces = '' WHERE conversation = ? AND replaces != ''`, conversation)
}

// crossedExchange selects the exchange of the history that the reply with a key (?2) belongs to.
const crossedExchange = `conversation = ?1 AND state = 'history' AND exchange = (SELECT exchange FROM replies WHERE conversation = ?1 AND key = ?2)`

func (tx Replies) crossedMessages(b burst) []contract.Message {
	if b.replaces == "" {
		return nil
	}
	return slices.Collect(tx.query(selectMessages+` WHERE `+crossedExchange+` AND origin = 'person' ORDER BY id`, b.conversation, b.replaces).messages)
}

// readCrossed notes what the crossed reply answered. If those messages are gone, there is nothing to answer anew.
func (tx Replies) readCrossed(lease *Lease, b *burst) {
	lease.crossed = tx.crossedMessages(*b)
	if len(lease.crossed) == 0 {
		b.replaces = ""
		return
	}
	lease.CrossedReply, lease.CrossedExchange = b.replaces, lease.crossed[0].Exchange
}

// retireCrossed takes the crossed reply out of the history, and queues its removal ahead
// of the new one. The messages that it answered, and their journal, join the turn's own.
func (tx Replies) retireCrossed(lease *Lease) {
	tx.exec(eraseWords+` WHERE `+crossedExchange+` AND origin != 'person'`, lease.Conversation, lease.CrossedReply)
	tx.exec(`UPDATE messages SET exchange = ?3, burst = ?4 WHERE `+crossedExchange, lease.Conversation, lease.CrossedReply, lease.number, lease.burst)
	Journal(tx).move(lease.crossed[0].Burst, lease.burst)
	Outbox(tx).Queue(lease.Conversation, Part{Role: Removal, Target: lease.CrossedReply})
}
