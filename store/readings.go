package store

// The journal holds a burst's costly or irreversible steps, so that no retry,
// restart or replay takes them again. This file has the readings of its files,
// and calls.go its tool calls.

// hasJournal is a column for a query over conversations AS c.
const hasJournal = `EXISTS (SELECT 1 FROM readings WHERE conversation = c.id) OR EXISTS (SELECT 1 FROM calls WHERE conversation = c.id) AS has_journal`

// turnsInView is for how many further turns a reading is kept, and so its pictures stay in view.
const turnsInView = 3

// Reading is what was read in one file.
type Reading struct {
	Ref      string // the file's
	Text     string
	Note     string // what the chat is told of it
	Pictures []Picture
	Turn     int64 // in the history; otherwise 0
}

// Picture is an image of a Reading. Only Tx.Picture loads its content.
type Picture struct {
	ID        int64
	Size      int
	MediaType string
	Data      []byte
}

// Readings returns what has been read of a turn's files.
func (tx *Tx) Readings(turn *Turn) []Reading {
	if !turn.hasJournal {
		return nil
	}
	return tx.readings(`burst = ?`, turn.burst)
}

func (tx *Tx) readings(where string, args ...any) (all []Reading) {
	var r Reading
	var p Picture
	var id, lastID int64
	for range tx.query(`SELECT r.id, ref, text, note, turn, coalesce(p.id, 0), coalesce(length(data), 0)
		FROM readings AS r LEFT JOIN pictures AS p ON reading = r.id WHERE `+where+` ORDER BY r.id, p.id`, args...).
		each(&id, &r.Ref, &r.Text, &r.Note, &r.Turn, &p.ID, &p.Size) {
		if id != lastID {
			all, lastID = append(all, r), id
		}
		if p.ID != 0 {
			last := &all[len(all)-1]
			last.Pictures = append(last.Pictures, p)
		}
	}
	return all
}

// SaveReading adds to a turn's journal, and returns the reading as Readings
// would. It reports false if the turn is Lost, or the file's message is gone.
func (tx *Tx) SaveReading(turn *Turn, r Reading) (Reading, bool) {
	standing, _ := tx.check(turn)
	wanted := tx.query(`SELECT 1 FROM messages, json_each(files) WHERE conversation = ? AND state = 'waiting' AND files != '' AND value ->> 'ref' = ?`,
		turn.Conversation, r.Ref).exists()
	if standing == Lost || !wanted {
		return Reading{}, false
	}
	turn.hasJournal = true
	id := tx.insert(`INSERT INTO readings (conversation, burst, ref, text, note) VALUES (?, ?, ?, ?, ?)`, turn.Conversation, turn.burst, r.Ref, r.Text, r.Note)
	saved := Reading{Ref: r.Ref, Text: r.Text, Note: r.Note}
	for _, p := range r.Pictures {
		picture := tx.insert(`INSERT INTO pictures (reading, media_type, data) VALUES (?, ?, ?)`, id, p.MediaType, p.Data)
		saved.Pictures = append(saved.Pictures, Picture{ID: picture, Size: len(p.Data)})
	}
	return saved, true
}

// Picture returns a picture with its content, unless it has been erased.
func (tx *Tx) Picture(id int64) (p Picture, found bool) {
	found = tx.query(`SELECT id, length(data), media_type, data FROM pictures WHERE id = ?`, id).one(&p.ID, &p.Size, &p.MediaType, &p.Data)
	return p, found
}

// dropOldReadings loses no text, since the history has a copy of that.
func (tx *Tx) dropOldReadings(conversation int64) {
	tx.exec(`DELETE FROM readings WHERE conversation = ?1 AND turn BETWEEN 1 AND (
		SELECT DISTINCT turn FROM messages WHERE conversation = ?1 AND state = 'history' AND NOT is_reminder ORDER BY turn DESC LIMIT 1 OFFSET ?2)`,
		conversation, turnsInView)
}

// setJournalTurn puts a burst's journal into the history, or with 0 takes it out again.
func (tx *Tx) setJournalTurn(burst, turn int64) {
	tx.exec(`UPDATE readings SET turn = ? WHERE burst = ?`, turn, burst)
	tx.exec(`UPDATE calls SET turn = ? WHERE burst = ?`, turn, burst)
}

func (tx *Tx) moveJournal(from, into int64) {
	tx.exec(`UPDATE readings SET burst = ? WHERE burst = ?`, into, from)
	tx.exec(`UPDATE calls SET burst = ? WHERE burst = ?`, into, from)
}

// dropJournal erases the journal of a burst that gets no answer, all but its effects.
func (tx *Tx) dropJournal(t timer) {
	tx.keepEffects(t)
	tx.exec(`DELETE FROM readings WHERE burst = ?`, t.burst)
	tx.exec(`DELETE FROM calls WHERE burst = ? AND turn = 0`, t.burst)
}
