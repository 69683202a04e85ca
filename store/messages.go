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
	Turn       int64 // in the history: the same for a burst and its answer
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

const selectMessages = `SELECT id, coalesce(platform_id, ''), is_answer, is_reminder, is_aside, turn, burst, author, author_name, scopes, text, quote, files, file_text, stamp, sent, at
	FROM messages`

// messages is a sequence over a result of selectMessages.
func (r result) messages(yield func(Message) bool) {
	var m Message
	var sent, at int64
	for range r.each(&m.ID, &m.PlatformID, &m.Answer, &m.Reminder, &m.Aside, &m.Turn, &m.burst, &m.Author, &m.AuthorName, &m.Scopes, &m.Text, &m.Quote, &m.Files, &m.FileText, &m.Stamp, &sent, &at) {
		m.Sent, m.At = time.UnixMilli(sent), time.UnixMilli(at)
		if !yield(m) {
			return
		}
	}
}

func (tx *Tx) insertMessage(conversation int64, state string, burst int64, m Message) bool {
	return tx.exec(`INSERT INTO messages (conversation, platform_id, state, burst, is_aside, author, author_name, scopes, text, quote, files, sent, at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		conversation, m.PlatformID, state, burst, m.Aside, m.Author, m.AuthorName, m.Scopes, m.Text, m.Quote, m.Files, m.Sent.UnixMilli(), tx.now) > 0
}

// Arrive stores a message that is owed an answer, raises its burst's version and
// sets the timer. It reports false, and changes nothing, for one seen before.
func (tx *Tx) Arrive(conversation int64, m Message) bool {
	t, earlier := tx.openBurst(conversation, m.Author)
	return tx.join(t, earlier, m)
}

func (tx *Tx) join(t timer, earlier []timer, m Message) bool {
	if !tx.insertMessage(t.conversation, "waiting", t.burst, m) {
		return false
	}
	for _, ahead := range earlier {
		tx.nudge(ahead)
	}
	tx.restartWindow(t, m.Author)
	tx.activity.Messages++
	return true
}

// Remember stores only a message's key, and reports whether that is new.
func (tx *Tx) Remember(conversation int64, m Message) bool {
	return tx.insertMessage(conversation, "settled", 0, Message{PlatformID: m.PlatformID, Sent: m.Sent})
}

// Edited says what an edit or a deletion came to.
type Edited int

// The results of an edit or a deletion.
const (
	Unknown  Edited = iota // no such message is stored
	Recorded               // no answer is affected
	Stirred                // it was unanswered, so the version rose and the timer was set
)

type stored struct {
	id, letter, burst, turn int64
	state, text, files      string
	aside                   bool
}

func (tx *Tx) findMessage(conversation int64, platformID string) (s stored, found bool) {
	found = tx.query(`SELECT id, letter, burst, turn, state, text, files, is_aside FROM messages WHERE conversation = ? AND platform_id = ?`,
		conversation, platformID).one(&s.id, &s.letter, &s.burst, &s.turn, &s.state, &s.text, &s.files, &s.aside)
	return s, found
}

// Edit gives a message a new text. Other talk that is now addressed to
// lull is forgotten and reported as Unknown, so that it can arrive.
func (tx *Tx) Edit(conversation int64, m Message) Edited {
	old, found := tx.findMessage(conversation, m.PlatformID)
	nowAddressed := (old.aside || old.state == "context") && !m.Aside
	switch {
	case !found:
		return Unknown
	case nowAddressed && (old.state == "context" || old.state == "settled"):
		tx.exec(`DELETE FROM messages WHERE id = ?`, old.id)
		return Unknown
	case old.state == "settled", old.text == m.Text && !nowAddressed: // references to one file can differ, so they prove no change
		return Recorded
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
func (tx *Tx) areSameFiles(a, b string) bool {
	const described = `SELECT json_group_array(iif(value ->> 'size' > 0, json_remove(value, '$.ref'), value)) FROM json_each(nullif(?, ''))`
	return a == b || tx.query(`SELECT 1 WHERE (`+described+`) = (`+described+`)`, a, b).exists()
}

// Delete erases a message that its author removed.
func (tx *Tx) Delete(conversation int64, platformID string) Edited {
	old, found := tx.findMessage(conversation, platformID)
	if !found {
		return Unknown
	}
	if t, found := tx.timerOfBurst(conversation, old.burst); found {
		tx.unqueueQuestion(t) // while its call is still there to name it
	}
	tx.erase(`id = ?`, old.id)
	return tx.changed(conversation, old)
}

func (tx *Tx) changed(conversation int64, old stored) Edited {
	switch old.state {
	case "waiting":
		if t, found := tx.timerOfBurst(conversation, old.burst); found {
			tx.restartWindow(t, "")
		}
		return Stirred
	case "history": // it may be about to be answered again
		for _, t := range tx.timers(selectTimers+` WHERE conversation = ?1 AND replaces IN (SELECT key FROM replies WHERE conversation = ?1 AND turn = ?2)`, conversation, old.turn) {
			tx.restartWindow(t, "")
			return Stirred
		}
	case "dead":
		tx.copyPayload(conversation, old.letter)
	}
	return Recorded
}

// Awaits reports whether a person has an unanswered message that is no newer than sent.
// One that waits for their yes does not count, as they may talk to others meanwhile.
// Neither does an aside that waits for a retry.
func (tx *Tx) Awaits(conversation int64, author string, sent time.Time) bool {
	return tx.query(`SELECT 1 FROM messages INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting' AND author = ? AND sent <= ?
			AND burst NOT IN (SELECT burst FROM timers WHERE conversation = ?1 AND (question != 0 OR is_aside AND retry_at != 0))`, conversation, author, sent.UnixMilli()).exists()
}

// Backlog measures a conversation's unanswered messages.
type Backlog struct {
	Messages, Chars int   // of their texts and quotes
	Oldest          int64 // the ID of the first
}

// Backlog returns how much a conversation has waiting.
func (tx *Tx) Backlog(conversation int64) (b Backlog) {
	tx.query(`SELECT count(*), coalesce(sum(length(text) + length(quote)), 0), coalesce(min(id), 0) FROM messages INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting'`, conversation).one(&b.Messages, &b.Chars, &b.Oldest)
	return b
}

// TextLength returns how many characters a message has, and whether it is still
// to be answered. It reports false for one that is not stored, or only overheard.
func (tx *Tx) TextLength(conversation int64, platformID string) (chars int, waiting, found bool) {
	found = tx.query(`SELECT length(text), state = 'waiting' FROM messages WHERE conversation = ? AND platform_id = ? AND state != 'context'`,
		conversation, platformID).one(&chars, &waiting)
	return chars, waiting, found
}

// AskAgain takes the latest answer out of the history and makes its burst wait
// again. It reports false unless the person took part in that burst.
func (tx *Tx) AskAgain(conversation int64, person string) bool {
	var turn int64
	tx.query(`SELECT turn FROM messages WHERE conversation = ?1 AND state = 'history' AND NOT is_reminder
		AND turn > (SELECT summary_turn FROM conversations WHERE id = ?1) ORDER BY turn DESC`, conversation).one(&turn)
	const inTurn = ` WHERE conversation = ? AND state = 'history' AND turn = ?`
	if !tx.query(`SELECT 1 FROM messages`+inTurn+` AND NOT is_answer AND author = ?`, conversation, turn, person).exists() {
		return false
	}
	tx.exec(settle+inTurn+` AND is_answer`, conversation, turn)
	tx.exec(`UPDATE calls SET said = '' WHERE conversation = ? AND turn = ?`, conversation, turn) // it was a part of that answer
	tx.exec(`UPDATE messages SET is_aside = 0`+inTurn, conversation, turn)                        // asking again shows whom it was for
	tx.requeue(conversation, tx.query(selectMessages+inTurn+` ORDER BY id`, conversation, turn))
	return true
}

// requeue makes the messages of a result wait again, as the newest.
func (tx *Tx) requeue(conversation int64, r result) {
	messages := slices.Collect(r.messages)
	var authors []string
	bursts := map[string]int64{}
	for _, m := range messages {
		if bursts[m.Author] == 0 {
			authors = append(authors, m.Author)
			bursts[m.Author] = cmp.Or(m.burst, newBurst()) // those of format 1 have none, and may have several authors
		}
		tx.exec(`UPDATE messages SET id = (SELECT max(id) + 1 FROM messages), state = 'waiting', turn = 0, letter = 0, burst = ?,
			file_text = '', stamp = '', at = ? WHERE id = ?`, bursts[m.Author], tx.now, m.ID)
	}
	for _, author := range authors {
		tx.resume(conversation, author, bursts[author])
	}
}
