package store

import "time"

// Message is something that a person wrote, or lull's answer.
type Message struct {
	ID         int64
	PlatformID string
	Answer     bool
	Turn       int64 // in the history: the same for a burst and its answer
	Author     string
	AuthorName string
	Text       string
	Quote      string
	Files      string    // JSON, or empty
	FileText   string    // what a turn read in the files
	Sent       time.Time // by the platform's clock
	At         time.Time // when it was stored
}

// Size is how many bytes of text the message brings to a prompt.
func (m Message) Size() int { return len(m.AuthorName) + len(m.Text) + len(m.Quote) + len(m.FileText) }

const (
	selectMessages = `SELECT id, coalesce(platform_id, ''), is_answer, turn, author, author_name, text, quote, files, file_text, at FROM messages`

	// settle keeps nothing of a message but its key.
	settle = `UPDATE messages SET state = 'settled', letter = 0, author = '', author_name = '', text = '', quote = '', files = '', file_text = ''`
)

// messages is a sequence over a result of selectMessages.
func (r result) messages(yield func(Message) bool) {
	var m Message
	var at int64
	for range r.each(&m.ID, &m.PlatformID, &m.Answer, &m.Turn, &m.Author, &m.AuthorName, &m.Text, &m.Quote, &m.Files, &m.FileText, &at) {
		if m.At = time.UnixMilli(at); !yield(m) {
			return
		}
	}
}

func (tx *Tx) insertMessage(conversation int64, state string, m Message) bool {
	return tx.exec(`INSERT INTO messages (conversation, platform_id, state, author, author_name, text, quote, files, sent, at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		conversation, m.PlatformID, state, m.Author, m.AuthorName, m.Text, m.Quote, m.Files, m.Sent.UnixMilli(), tx.now) > 0
}

// Arrive stores a message that is owed an answer, raises the version and sets
// the timer. It reports false, and changes nothing, for one seen before.
func (tx *Tx) Arrive(conversation int64, m Message) bool {
	if !tx.insertMessage(conversation, "waiting", m) {
		return false
	}
	tx.stir(conversation, m.Author)
	tx.activity.Messages++
	return true
}

// Remember stores only a message's key, and reports whether that is new.
func (tx *Tx) Remember(conversation int64, m Message) bool {
	return tx.insertMessage(conversation, "settled", Message{PlatformID: m.PlatformID, Sent: m.Sent})
}

// Overhear stores group talk that is owed no answer, and keeps only the latest few.
func (tx *Tx) Overhear(conversation int64, m Message, keep int) {
	if tx.insertMessage(conversation, "context", m) {
		tx.exec(settle+` WHERE id IN (SELECT id FROM messages WHERE conversation = ? AND state = 'context'
			ORDER BY id DESC LIMIT -1 OFFSET ?)`, conversation, keep)
	}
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
	id, letter         int64
	state, text, files string
}

func (tx *Tx) findMessage(conversation int64, platformID string) (s stored, found bool) {
	found = tx.query(`SELECT id, letter, state, text, files FROM messages WHERE conversation = ? AND platform_id = ?`,
		conversation, platformID).one(&s.id, &s.letter, &s.state, &s.text, &s.files)
	return s, found
}

// Edit gives a message a new text. Overheard talk that is now addressed to
// lull is forgotten and reported as Unknown, so that it can arrive.
func (tx *Tx) Edit(conversation int64, m Message, addressed bool) Edited {
	old, found := tx.findMessage(conversation, m.PlatformID)
	switch {
	case !found:
		return Unknown
	case old.state == "context" && addressed:
		tx.exec(`DELETE FROM messages WHERE id = ?`, old.id)
		return Unknown
	case old.state == "settled", old.text == m.Text: // references to one file can differ, so they prove no change
		return Recorded
	}
	tx.exec(`UPDATE messages SET text = ?, files = ? WHERE id = ?`, m.Text, m.Files, old.id)
	return tx.changed(conversation, old)
}

// Delete erases a message that its author removed.
func (tx *Tx) Delete(conversation int64, platformID string) Edited {
	old, found := tx.findMessage(conversation, platformID)
	if !found {
		return Unknown
	}
	tx.exec(settle+` WHERE id = ?`, old.id)
	return tx.changed(conversation, old)
}

func (tx *Tx) changed(conversation int64, old stored) Edited {
	switch old.state {
	case "waiting":
		tx.stir(conversation, "")
		return Stirred
	case "dead":
		tx.copyPayload(conversation, old.letter)
	}
	return Recorded
}

// Awaits reports whether a person has an unanswered message that is no newer than sent.
func (tx *Tx) Awaits(conversation int64, author string, sent time.Time) bool {
	return tx.query(`SELECT 1 FROM messages INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting' AND author = ? AND sent <= ?`, conversation, author, sent.UnixMilli()).exists()
}

// Backlog measures a conversation's unanswered messages.
type Backlog struct {
	Messages, Chars int
	Oldest          int64 // the ID of the first
}

// Backlog returns how much a conversation has waiting.
func (tx *Tx) Backlog(conversation int64) (b Backlog) {
	tx.query(`SELECT count(*), coalesce(sum(length(text)), 0), coalesce(min(id), 0) FROM messages INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting'`, conversation).one(&b.Messages, &b.Chars, &b.Oldest)
	return b
}

// AskAgain takes the latest answer out of the history and makes its burst wait
// again. It reports false unless the person took part in that burst.
func (tx *Tx) AskAgain(conversation int64, person string) bool {
	var turn int64
	tx.query(`SELECT turn FROM messages WHERE conversation = ?1 AND state = 'history'
		AND turn > (SELECT summary_turn FROM conversations WHERE id = ?1) ORDER BY turn DESC`, conversation).one(&turn)
	const inTurn = ` WHERE conversation = ? AND state = 'history' AND turn = ?`
	if !tx.query(`SELECT 1 FROM messages`+inTurn+` AND NOT is_answer AND author = ?`, conversation, turn, person).exists() {
		return false
	}
	tx.exec(settle+inTurn+` AND is_answer`, conversation, turn)
	tx.requeue(conversation, column[int64](tx.query(`SELECT id FROM messages`+inTurn+` ORDER BY id`, conversation, turn)))
	return true
}

// requeue makes messages wait again, as the newest.
func (tx *Tx) requeue(conversation int64, ids []int64) {
	for _, id := range ids {
		tx.exec(`UPDATE messages SET id = (SELECT max(id) + 1 FROM messages), state = 'waiting', turn = 0, letter = 0, file_text = '', at = ?
			WHERE id = ?`, tx.now, id)
	}
	tx.hurry(conversation)
}
