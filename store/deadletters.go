package store

import (
	"encoding/json"
	"errors"
	"time"
)

// Kind says what a dead letter holds.
type Kind string

// The kinds of dead letter.
const (
	KindTurn  Kind = "turn"  // messages that got no answer
	KindSend  Kind = "send"  // a part of an answer that may not have arrived
	KindEvent Kind = "event" // something from a platform that could not be read
)

// DeadLetter is work that lull gave up on.
type DeadLetter struct {
	ID       int64           `json:"id"`
	Kind     Kind            `json:"kind"`
	Platform string          `json:"platform"`
	Chat     string          `json:"chat"`
	Topic    string          `json:"topic"`
	At       time.Time       `json:"at"`
	Error    string          `json:"error"`
	Payload  json.RawMessage `json:"payload"`
	Attempts []Attempt       `json:"attempts"`
	Title    string          `json:"title"`  // the group's title or the person's name, if that is known
	Name     string          `json:"name"`   // of the person whom it was for, likewise
	Unsure   bool            `json:"unsure"` // a send may have arrived; otherwise it was refused

	Account      int64  `json:"-"`
	Conversation int64  `json:"-"`
	Person       string `json:"-"`
}

// Attempt is one failed try.
type Attempt struct {
	At    time.Time `json:"at"`
	Error string    `json:"error"`
}

// Errors of Replay and Drop.
var (
	ErrNoLetter      = errors.New("there is no such dead letter; it may have been replayed or dropped already")
	ErrNotReplayable = errors.New("an event that could not be read cannot be replayed; read it, then drop it")
)

const noAttempts = "[]"

// isDead holds for a letter unless its messages are back in the queue.
const isDead = `NOT is_replayed`

func (tx Letters) count() (n int) {
	tx.query(`SELECT count(*) FROM dead_letters WHERE ` + isDead).one(&n)
	return n
}

// addAttempt appends to a JSON list of attempts, unless cause is empty.
func (tx *transaction) addAttempt(attempts, cause string) string {
	if cause != "" {
		tx.query(`SELECT json_insert(?, '$[#]', json_object('at', ?, 'error', ?))`,
			attempts, tx.Now().UTC().Format(time.RFC3339Nano), cause).one(&attempts)
		tx.activity.Failures++
	}
	return attempts
}

func (tx Letters) add(conversation, burst int64, person string, kind Kind, payload, attempts string) int64 {
	return tx.insert(`INSERT INTO dead_letters (account, conversation, kind, payload, error, attempts, at, burst, person)
		SELECT account, id, ?2, ?3, coalesce(?4 ->> '$[#-1].error', ''), ?4, ?5, ?6, ?7 FROM conversations WHERE id = ?1`,
		conversation, kind, payload, attempts, tx.now, burst, person)
}

func (tx Letters) delete(id int64) {
	tx.exec(`DELETE FROM dead_letters WHERE id = ?`, id)
	tx.withdrawAlerts(id)
}

func (tx Letters) withdrawAlerts(letter int64) {
	tx.exec(`DELETE FROM outbox INDEXED BY outbox_due WHERE `+unsent+` AND about_letter = ?`, letter)
}

// copyPayload brings a turn's dead letter in line with its messages, which
// can still be edited or deleted. With none left it removes it and reports false.
func (tx Letters) copyPayload(conversation, letter int64) bool {
	var count int
	var payload string
	tx.query(`SELECT count(*), json_object('messages', json_group_array(json_object('id', platform_id, 'author', author,
			'author_name', author_name, 'text', text, 'quote', quote, 'files', json(iif(files = '', '[]', files))) ORDER BY id),
			'calls', json((SELECT json_group_array(json_object('tool', tool, 'arguments', arguments, 'state', state, 'result', result) ORDER BY id)
				FROM calls WHERE burst = (SELECT burst FROM dead_letters WHERE id = ?2))))
		FROM messages WHERE conversation = ?1 AND state = 'dead' AND letter = ?2`, conversation, letter).one(&count, &payload)
	if count == 0 {
		tx.delete(letter)
		return false
	}
	return tx.exec(`UPDATE dead_letters SET payload = ? WHERE id = ?`, payload, letter) > 0
}

// AddEvent makes a dead letter of an event that could not be read. The conversation may be 0.
func (tx Letters) AddEvent(account, conversation int64, raw []byte, cause string) {
	tx.exec(`INSERT INTO dead_letters (account, conversation, kind, payload, error, attempts, at)
		VALUES (?, nullif(?, 0), ?, json_object('raw', ?), ?, ?, ?)`,
		account, conversation, KindEvent, string(raw), cause, tx.addAttempt(noAttempts, cause), tx.now)
}

const selectLetters = `SELECT d.id, kind, platform, coalesce(chat, ''), coalesce(topic, ''), d.at, error, payload, d.attempts,
		coalesce(title, ''), coalesce((SELECT name FROM people WHERE account = d.account AND person = d.person), ''),
		EXISTS (SELECT 1 FROM outbox WHERE key = payload ->> 'key' AND unsure), d.account, coalesce(c.id, 0), d.person
	FROM dead_letters AS d JOIN accounts AS a ON a.id = d.account LEFT JOIN conversations AS c ON c.id = d.conversation`

// These order the letters d by the message m that each begins with or answers.
// The letters' IDs would not do, because one that is replayed and fails again gets a new ID.
const (
	joinBeginnings = ` LEFT JOIN outbox AS o ON o.key = d.payload ->> 'key'
		LEFT JOIN messages AS m ON m.conversation = d.conversation AND m.platform_id = coalesce(o.follows, d.payload ->> '$.messages[0].id')`
	asWritten = ` ORDER BY iif(m.sent > 0, m.sent, d.at), CAST(m.platform_id AS INTEGER), o.id, d.id`
)

// Newest returns the newest dead letters, oldest first. A limit of -1 means all.
func (tx Letters) Newest(limit int) []DeadLetter {
	return tx.scan(tx.query(selectLetters+` WHERE d.id IN (SELECT id FROM dead_letters WHERE `+isDead+` ORDER BY id DESC LIMIT ?) ORDER BY d.id`, limit))
}

// AsWritten returns all dead letters in the order in which their messages were written, which is the one to replay them in.
func (tx Letters) AsWritten() []DeadLetter {
	return tx.scan(tx.query(selectLetters + joinBeginnings + ` WHERE ` + isDead + asWritten))
}

// Get returns one dead letter, if it exists.
func (tx Letters) Get(id int64) (DeadLetter, bool) {
	for _, letter := range tx.scan(tx.query(selectLetters+` WHERE d.id = ? AND `+isDead, id)) {
		return letter, true
	}
	return DeadLetter{}, false
}

func (tx Letters) scan(r result) []DeadLetter {
	letters := []DeadLetter{}
	var d DeadLetter
	var at int64
	var payload, attempts []byte
	for range r.each(&d.ID, &d.Kind, &d.Platform, &d.Chat, &d.Topic, &at, &d.Error, &payload, &attempts,
		&d.Title, &d.Name, &d.Unsure, &d.Account, &d.Conversation, &d.Person) {
		d.At, d.Payload, d.Attempts = time.UnixMilli(at).UTC(), payload, nil
		tx.fail(json.Unmarshal(attempts, &d.Attempts))
		letters = append(letters, d)
	}
	return letters
}

// Drop erases a dead letter and its work, or returns ErrNoLetter.
func (tx Letters) Drop(id int64) error {
	letter, found := tx.Get(id)
	if !found {
		return ErrNoLetter
	}
	Receipts(tx).add(id, true)
	Messages(tx).eraseAll(`SELECT id FROM messages WHERE state = 'dead' AND letter = ?2
		UNION ALL SELECT id FROM messages INDEXED BY messages_waiting WHERE conversation = ?1 AND state = 'waiting' AND letter = ?2`, letter.Conversation, id)
	tx.exec(`DELETE FROM calls WHERE burst = (SELECT burst FROM dead_letters WHERE id = ?)`, id)
	const itsPart = ` FROM outbox WHERE key = (SELECT payload ->> 'key' FROM dead_letters WHERE id = ?)`
	tx.exec(`DELETE FROM reminders WHERE NOT is_task AND `+hasEnded+` AND id = (SELECT task`+itsPart+`)`, id) // it stayed only to be snoozed
	tx.exec(`DELETE`+itsPart, id)
	tx.delete(id)
	tx.sweepReplayed() // the same messages may have an earlier letter, which was replayed
	tx.oweScrub()
	return nil
}

// AlertDue reports whether there are dead letters that an account's owners
// have not heard of, and they have heard nothing for the length of pause.
func (tx Letters) AlertDue(account int64, pause time.Duration) bool {
	return tx.query(`SELECT 1 FROM accounts WHERE id = ?1 AND alerted_letter < (SELECT max(id) FROM dead_letters WHERE `+isDead+`)
		AND abs(?2 - alerted_at) >= ?3`, account, tx.now, pause.Milliseconds()).exists()
}

// MarkAlerted records that an account's owners know of all dead letters, and returns how many are new to them.
func (tx Letters) MarkAlerted(account int64) (fresh int) {
	tx.query(`SELECT count(*) FROM dead_letters WHERE id > (SELECT alerted_letter FROM accounts WHERE id = ?) AND `+isDead, account).one(&fresh)
	tx.exec(`UPDATE accounts SET alerted_letter = (SELECT coalesce(max(id), 0) FROM dead_letters), alerted_at = ? WHERE id = ?`, tx.now, account)
	return fresh
}
