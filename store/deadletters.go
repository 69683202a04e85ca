package store

import (
	"encoding/json"
	"errors"
	"strings"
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
}

// Text words the payload for a person to read.
func (d DeadLetter) Text() string {
	var payload struct {
		Text, Raw string
		Messages  []struct {
			Name  string `json:"author_name"`
			Text  string
			Files []struct{ Kind, Name string }
		}
	}
	if json.Unmarshal(d.Payload, &payload) != nil {
		return string(d.Payload)
	}
	var lines []string
	for _, m := range payload.Messages {
		for _, file := range m.Files {
			m.Text += " [" + strings.TrimSpace(file.Kind+" "+file.Name) + "]"
		}
		lines = append(lines, m.Name+": "+strings.TrimSpace(m.Text))
	}
	return payload.Text + payload.Raw + strings.Join(lines, "\n")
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

// addAttempt appends to a JSON list of attempts, unless cause is empty.
func (tx *Tx) addAttempt(attempts, cause string) string {
	if cause != "" {
		tx.query(`SELECT json_insert(?, '$[#]', json_object('at', ?, 'error', ?))`,
			attempts, tx.Now().UTC().Format(time.RFC3339Nano), cause).one(&attempts)
		tx.activity.Failures++
	}
	return attempts
}

func (tx *Tx) addLetter(conversation int64, kind Kind, payload, attempts string) int64 {
	return tx.insert(`INSERT INTO dead_letters (account, conversation, kind, payload, error, attempts, at)
		SELECT account, id, ?2, ?3, coalesce(?4 ->> '$[#-1].error', ''), ?4, ?5 FROM conversations WHERE id = ?1`,
		conversation, string(kind), payload, attempts, tx.now)
}

func (tx *Tx) deleteLetter(id int64) { tx.exec(`DELETE FROM dead_letters WHERE id = ?`, id) }

// copyPayload brings a turn's dead letter in line with its messages, which
// can still be edited or deleted. With none left it removes it and reports false.
func (tx *Tx) copyPayload(conversation, letter int64) bool {
	var count int
	var payload string
	tx.query(`SELECT count(*), json_object('messages', json_group_array(json_object('id', platform_id, 'author', author,
			'author_name', author_name, 'text', text, 'quote', quote, 'files', json(iif(files = '', '[]', files))) ORDER BY id))
		FROM messages WHERE conversation = ? AND letter = ?`, conversation, letter).one(&count, &payload)
	if count == 0 {
		tx.deleteLetter(letter)
		return false
	}
	return tx.exec(`UPDATE dead_letters SET payload = ? WHERE id = ?`, payload, letter) > 0
}

// BuryEvent makes a dead letter of an event that could not be read. The conversation may be 0.
func (tx *Tx) BuryEvent(account, conversation int64, raw []byte, cause string) {
	tx.exec(`INSERT INTO dead_letters (account, conversation, kind, payload, error, attempts, at)
		VALUES (?, nullif(?, 0), ?, json_object('raw', ?), ?, ?, ?)`,
		account, conversation, string(KindEvent), string(raw), cause, tx.addAttempt(noAttempts, cause), tx.now)
}

const selectLetters = `SELECT d.id, kind, platform, coalesce(chat, ''), coalesce(topic, ''), at, error, payload, attempts
	FROM dead_letters AS d JOIN accounts AS a ON a.id = d.account LEFT JOIN conversations AS c ON c.id = conversation`

// DeadLetters returns the newest dead letters, oldest first. A limit of -1 means all.
func (tx *Tx) DeadLetters(limit int) []DeadLetter {
	return tx.letters(tx.query(selectLetters+` WHERE d.id IN (SELECT id FROM dead_letters ORDER BY id DESC LIMIT ?) ORDER BY d.id`, limit))
}

// DeadLetter returns one dead letter, if it exists.
func (tx *Tx) DeadLetter(id int64) (DeadLetter, bool) {
	for _, letter := range tx.letters(tx.query(selectLetters+` WHERE d.id = ?`, id)) {
		return letter, true
	}
	return DeadLetter{}, false
}

func (tx *Tx) letters(r result) []DeadLetter {
	letters := []DeadLetter{}
	var d DeadLetter
	var at int64
	var payload, attempts []byte
	for range r.each(&d.ID, &d.Kind, &d.Platform, &d.Chat, &d.Topic, &at, &d.Error, &payload, &attempts) {
		d.At, d.Payload, d.Attempts = time.UnixMilli(at).UTC(), payload, nil
		tx.fail(json.Unmarshal(attempts, &d.Attempts))
		letters = append(letters, d)
	}
	return letters
}

// Replay puts a dead letter's work back, as the newest of its conversation,
// and removes the letter. It returns ErrNoLetter or ErrNotReplayable if it changed nothing.
func (tx *Tx) Replay(id int64) error {
	kind, conversation := tx.findLetter(id)
	switch kind {
	case KindTurn:
		tx.requeue(conversation, column[int64](tx.query(`SELECT id FROM messages WHERE conversation = ? AND letter = ? ORDER BY id`, conversation, id)))
	case KindSend:
		tx.exec(`UPDATE outbox SET id = (SELECT max(id) + 1 FROM outbox), state = 'waiting', letter = 0, failures = 0, attempts = '[]',
			due = ?1, due_set = ?1, at = ?1 WHERE key = (SELECT payload ->> 'key' FROM dead_letters WHERE id = ?2)`, tx.now, id)
	case KindEvent:
		return ErrNotReplayable
	default:
		return ErrNoLetter
	}
	tx.deleteLetter(id)
	return nil
}

// ReplayAll replays, in order, the dead letters of one kind in a conversation,
// or in all if that is 0. It returns their number.
func (tx *Tx) ReplayAll(conversation int64, kind Kind) (replayed int) {
	for _, id := range column[int64](tx.query(`SELECT id FROM dead_letters WHERE kind = ?1 AND ?2 IN (0, conversation) ORDER BY id`,
		string(kind), conversation)) {
		if tx.Replay(id) == nil {
			replayed++
		}
	}
	return replayed
}

// Drop erases a dead letter and its work, or returns ErrNoLetter.
func (tx *Tx) Drop(id int64) error {
	kind, conversation := tx.findLetter(id)
	if kind == "" {
		return ErrNoLetter
	}
	tx.exec(settle+` WHERE conversation = ? AND letter = ?`, conversation, id)
	tx.exec(`DELETE FROM outbox WHERE key = (SELECT payload ->> 'key' FROM dead_letters WHERE id = ?)`, id)
	tx.deleteLetter(id)
	return nil
}

func (tx *Tx) findLetter(id int64) (kind Kind, conversation int64) {
	tx.query(`SELECT kind, coalesce(conversation, 0) FROM dead_letters WHERE id = ?`, id).one(&kind, &conversation)
	return kind, conversation
}

// AlertDue reports whether there are dead letters that an account's owners
// have not heard of, and they have heard nothing for the length of pause.
func (tx *Tx) AlertDue(account int64, pause time.Duration) bool {
	return tx.query(`SELECT 1 FROM accounts WHERE id = ?1 AND alerted_letter < (SELECT max(id) FROM dead_letters)
		AND abs(?2 - alerted_at) >= ?3`, account, tx.now, pause.Milliseconds()).exists()
}

// MarkAlerted records that an account's owners know of all dead letters, and
// returns how many are new to them and how many there are.
func (tx *Tx) MarkAlerted(account int64) (fresh, total int) {
	tx.query(`SELECT count(*) FILTER (WHERE id > (SELECT alerted_letter FROM accounts WHERE id = ?)), count(*) FROM dead_letters`, account).
		one(&fresh, &total)
	tx.exec(`UPDATE accounts SET alerted_letter = (SELECT coalesce(max(id), 0) FROM dead_letters), alerted_at = ? WHERE id = ?`, tx.now, account)
	return fresh, total
}
