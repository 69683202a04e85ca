package store

import (
	"cmp"
	"slices"
	"time"
)

// Message is something that a person wrote, or lull's answer.
type Message struct {
	ID         int64
	PlatformID string
	Answer     bool
	Reminder   bool  // an answer to no message
	Aside      bool  // in a group, it does not address lull
	Exchange   int64 // in the history: the same for a burst and its answer
	Author     string
	AuthorName string
	Scopes     string // other IDs that an allow list may name, with spaces between them
	Text       string
	Quote      string
	Files      string    // JSON, or empty
	FileText   string    // what a turn read in the files
	Sent       time.Time // by the platform's clock
	At         time.Time // when it was stored
	Stamp      string    // the date and time that a turn showed the model with it

	burst int64
}

// Size is how many bytes of text the message brings to a prompt.
func (m Message) Size() int {
	return len(m.Stamp) + len(m.AuthorName) + len(m.Text) + len(m.Quote) + len(m.FileText)
}

const selectMessages = `SELECT id, coalesce(platform_id, ''), is_answer, is_reminder, is_aside, exchange, burst, author, author_name, scopes, text, quote, files, file_text, stamp, sent, at
	FROM messages`

// messages is a sequence over a result of selectMessages.
func (r result) messages(yield func(Message) bool) {
	var m Message
	var sent, at int64
	for range r.each(&m.ID, &m.PlatformID, &m.Answer, &m.Reminder, &m.Aside, &m.Exchange, &m.burst, &m.Author, &m.AuthorName, &m.Scopes, &m.Text, &m.Quote, &m.Files, &m.FileText, &m.Stamp, &sent, &at) {
		m.Sent, m.At = time.UnixMilli(sent), time.UnixMilli(at)
		if !yield(m) {
			return
		}
	}
}

func (tx Messages) add(conversation int64, state string, burst int64, m Message) bool {
	return tx.exec(`INSERT INTO messages (conversation, platform_id, state, burst, is_aside, author, author_name, scopes, text, quote, files, sent, at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		conversation, m.PlatformID, state, burst, m.Aside, m.Author, m.AuthorName, m.Scopes, m.Text, m.Quote, m.Files, m.Sent.UnixMilli(), tx.now) > 0
}

// Arrive stores a message that is owed an answer, raises its burst's version and
// sets the burst. It reports false, and changes nothing, for one seen before.
func (tx Messages) Arrive(conversation int64, m Message) bool {
	b, earlier := Bursts(tx).open(conversation, m.Author)
	return tx.join(b, earlier, m)
}

func (tx Messages) join(b burst, earlier []burst, m Message) bool {
	if !tx.add(b.conversation, "waiting", b.id, m) {
		return false
	}
	for _, ahead := range earlier {
		Bursts(tx).bringForward(ahead)
	}
	Bursts(tx).restartWindow(b, m.Author)
	tx.activity.Messages++
	return true
}

// KeepKey stores only a message's key, and reports whether that is new.
func (tx Messages) KeepKey(conversation int64, m Message) bool {
	return tx.add(conversation, "erased", 0, Message{PlatformID: m.PlatformID, Sent: m.Sent})
}

// EditResult says what an edit or a deletion came to.
type EditResult int

// The results of an edit or a deletion.
const (
	NotStored        EditResult = iota // no such message is stored
	NoAnswerAffected                   // no answer is affected
	BurstChanged                       // it was unanswered, so the version rose and the burst was set
)

type stored struct {
	id, letter, burst, exchange int64
	state, text, files          string
	aside                       bool
}

func (tx Messages) find(conversation int64, platformID string) (s stored, found bool) {
	found = tx.query(`SELECT id, letter, burst, exchange, state, text, files, is_aside FROM messages WHERE conversation = ? AND platform_id = ?`,
		conversation, platformID).one(&s.id, &s.letter, &s.burst, &s.exchange, &s.state, &s.text, &s.files, &s.aside)
	return s, found
}

// Edit gives a message a new text. Other talk that is now addressed to
// lull is forgotten and reported as NotStored, so that it can arrive.
func (tx Messages) Edit(conversation int64, m Message) EditResult {
	old, found := tx.find(conversation, m.PlatformID)
	nowAddressed := (old.aside || old.state == "context") && !m.Aside
	switch {
	case !found:
		return NotStored
	case nowAddressed && (old.state == "context" || old.state == "erased"):
		tx.exec(`DELETE FROM messages WHERE id = ?`, old.id)
		return NotStored
	case old.state == "erased", old.text == m.Text && !nowAddressed: // references to one file can differ, so they prove no change
		return NoAnswerAffected
	}
	if tx.areSameFiles(old.files, m.Files) {
		m.Files = old.files // the journal knows them by these references
	} else {
		tx.eraseReadings(`id = ?`, old.id)
	}
	tx.exec(`UPDATE messages SET text = ?, files = ?, is_aside = is_aside AND ? WHERE id = ?`, m.Text, m.Files, m.Aside, old.id)
	return tx.changed(conversation, old)
}

// areSameFiles compares two lists of files by their names and sizes, where the references differ.
func (tx Messages) areSameFiles(a, b string) bool {
	const described = `SELECT json_group_array(iif(value ->> 'size' > 0, json_remove(value, '$.ref'), value)) FROM json_each(nullif(?, ''))`
	return a == b || tx.query(`SELECT 1 WHERE (`+described+`) = (`+described+`)`, a, b).exists()
}

// Delete erases a message that its author removed.
func (tx Messages) Delete(conversation int64, platformID string) EditResult {
	old, found := tx.find(conversation, platformID)
	if !found {
		return NotStored
	}
	if b, found := Bursts(tx).get(conversation, old.burst); found {
		Questions(tx).unqueue(b) // while its call is still there to name it
	}
	tx.erase(`id = ?`, old.id)
	return tx.changed(conversation, old)
}

func (tx Messages) changed(conversation int64, old stored) EditResult {
	switch old.state {
	case "waiting":
		if b, found := Bursts(tx).get(conversation, old.burst); found {
			Bursts(tx).restartWindow(b, "")
		}
		return BurstChanged
	case "history": // it may be about to be answered again
		for _, b := range Bursts(tx).list(selectBursts+` WHERE conversation = ?1 AND replaces IN (SELECT key FROM replies WHERE conversation = ?1 AND exchange = ?2)`, conversation, old.exchange) {
			Bursts(tx).restartWindow(b, "")
			return BurstChanged
		}
	case "dead":
		Letters(tx).copyPayload(conversation, old.letter)
	}
	return NoAnswerAffected
}

// Awaits reports whether a person has an unanswered message that is no newer than sent.
// One that waits for their yes does not count, as they may talk to others meanwhile.
// Neither does an aside that waits for a retry.
func (tx Messages) Awaits(conversation int64, author string, sent time.Time) bool {
	return tx.query(`SELECT 1 FROM messages INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting' AND author = ? AND sent <= ?
			AND burst NOT IN (SELECT burst FROM bursts WHERE conversation = ?1 AND (question != 0 OR is_aside AND retry_at != 0))`, conversation, author, sent.UnixMilli()).exists()
}

// Backlog measures a conversation's unanswered messages.
type Backlog struct {
	Messages, Chars int   // of their texts and quotes
	Oldest          int64 // the ID of the first
}

// Backlog returns how much a conversation has waiting.
func (tx Messages) Backlog(conversation int64) (b Backlog) {
	tx.query(`SELECT count(*), coalesce(sum(length(text) + length(quote)), 0), coalesce(min(id), 0) FROM messages INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting'`, conversation).one(&b.Messages, &b.Chars, &b.Oldest)
	return b
}

// TextLength returns how many characters a message has, and whether it is still
// to be answered. It reports false for one that is not stored, or only overheard.
func (tx Messages) TextLength(conversation int64, platformID string) (chars int, waiting, found bool) {
	found = tx.query(`SELECT length(text), state = 'waiting' FROM messages WHERE conversation = ? AND platform_id = ? AND state != 'context'`,
		conversation, platformID).one(&chars, &waiting)
	return chars, waiting, found
}

// AskAgain takes the latest answer out of the history and makes its burst wait
// again. It reports false unless the person took part in that burst.
func (tx Messages) AskAgain(conversation int64, person string) bool {
	var exchange int64
	tx.query(`SELECT exchange FROM messages WHERE conversation = ?1 AND state = 'history' AND NOT is_reminder
		AND exchange > (SELECT summary_through FROM conversations WHERE id = ?1) ORDER BY exchange DESC`, conversation).one(&exchange)
	const inTurn = ` WHERE conversation = ? AND state = 'history' AND exchange = ?`
	if !tx.query(`SELECT 1 FROM messages`+inTurn+` AND NOT is_answer AND author = ?`, conversation, exchange, person).exists() {
		return false
	}
	tx.exec(eraseWords+inTurn+` AND is_answer`, conversation, exchange)
	tx.exec(`UPDATE calls SET said = '' WHERE conversation = ? AND exchange = ?`, conversation, exchange) // it was a part of that answer
	tx.exec(`UPDATE messages SET is_aside = 0`+inTurn, conversation, exchange)                            // asking again shows whom it was for
	tx.requeue(conversation, tx.query(selectMessages+inTurn+` ORDER BY id`, conversation, exchange))
	return true
}

// requeue makes the messages of a result wait again, as the newest.
func (tx Messages) requeue(conversation int64, r result) {
	messages := slices.Collect(r.messages)
	var authors []string
	bursts := map[string]int64{}
	for _, m := range messages {
		if bursts[m.Author] == 0 {
			authors = append(authors, m.Author)
			bursts[m.Author] = cmp.Or(m.burst, newBurstID()) // those of format 1 have none, and may have several authors
		}
		tx.exec(`UPDATE messages SET id = (SELECT max(id) + 1 FROM messages), state = 'waiting', exchange = 0, letter = 0, burst = ?,
			file_text = '', stamp = '', at = ? WHERE id = ?`, bursts[m.Author], tx.now, m.ID)
	}
	for _, author := range authors {
		Bursts(tx).resume(conversation, author, bursts[author])
	}
}
