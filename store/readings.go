package store

import "lull/bot/contract"

// hasJournal is a column for a query over conversations AS c.
const hasJournal = `EXISTS (SELECT 1 FROM readings WHERE conversation = c.id) OR EXISTS (SELECT 1 FROM calls WHERE conversation = c.id) AS has_journal`

// exchangesInView is how many exchanges keep their readings. The model sees the pictures of those.
const exchangesInView = 3

// Readings returns what has been read of a turn's files.
func (tx Journal) Readings(lease *Lease) []contract.Reading {
	if !lease.hasJournal {
		return nil
	}
	return tx.readings(`burst = ?`, lease.burst)
}

func (tx Journal) readings(where string, args ...any) (all []contract.Reading) {
	var r contract.Reading
	var p contract.Picture
	var id, lastID int64
	for range tx.query(`SELECT r.id, ref, origin, text, note, exchange, coalesce(p.id, 0), coalesce(length(data), 0)
		FROM readings AS r LEFT JOIN pictures AS p ON reading = r.id WHERE `+where+` ORDER BY r.id, p.id`, args...).
		each(&id, &r.Ref, &r.Origin, &r.Text, &r.Note, &r.Exchange, &p.ID, &p.Size) {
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
// would. It reports false if the turn is Lost, or the file's message is gone. A tool's picture has no Ref.
func (tx Journal) SaveReading(lease *Lease, r contract.Reading) (contract.Reading, bool) {
	standing, _ := Leases(tx).check(lease)
	wanted := r.Ref == "" || tx.query(`SELECT 1 FROM messages, json_each(files) WHERE conversation = ? AND state = 'waiting' AND files != '' AND value ->> 'ref' = ?`,
		lease.Conversation, r.Ref).exists()
	if standing == Lost || !wanted {
		return contract.Reading{}, false
	}
	lease.hasJournal = true
	id := tx.insert(`INSERT INTO readings (conversation, burst, ref, origin, text, note) VALUES (?, ?, ?, ?, ?, ?)`,
		lease.Conversation, lease.burst, r.Ref, r.Origin, r.Text, r.Note)
	Texts(tx).add(lease.Conversation, id, 0, r.Whole)
	saved := contract.Reading{Piece: r.Piece, Ref: r.Ref, Note: r.Note}
	for _, p := range r.Pictures {
		picture := tx.insert(`INSERT INTO pictures (reading, media_type, data) VALUES (?, ?, ?)`, id, p.MediaType, p.Data)
		saved.Pictures = append(saved.Pictures, contract.Picture{ID: picture, Size: len(p.Data)})
	}
	return saved, true
}

// Picture returns a picture's content, unless it has been erased.
func (tx Journal) Picture(id int64) (image contract.Image, found bool) {
	found = tx.query(`SELECT media_type, data FROM pictures WHERE id = ?`, id).one(&image.MediaType, &image.Data)
	return image, found
}

// dropOldReadings deletes the readings that are out of view. The history keeps a copy of their text.
func (tx Journal) dropOldReadings(conversation int64) {
	var through int64
	if tx.query(`SELECT DISTINCT exchange FROM messages WHERE conversation = ? AND state = 'history' AND origin != 'lull' ORDER BY exchange DESC LIMIT 1 OFFSET ?`,
		conversation, exchangesInView).one(&through) {
		tx.dropReadings(conversation, through)
	}
}

// dropReadings deletes those of the exchanges up to one. A document's stays for the sake of its whole text, and loses only its pictures.
func (tx Journal) dropReadings(conversation, through int64) {
	const old = `conversation = ? AND exchange BETWEEN 1 AND ?`
	tx.changeAll(deletion("pictures", `reading IN (SELECT id FROM readings WHERE `+old+`)`), conversation, through)
	tx.changeAll(deletion("readings", old+` AND NOT EXISTS (SELECT 1 FROM texts WHERE reading = readings.id)`), conversation, through)
}

// setExchange puts a burst's journal into the history, or with 0 takes it out again.
func (tx Journal) setExchange(burst, exchange int64) {
	tx.exec(`UPDATE readings SET exchange = ? WHERE burst = ?`, exchange, burst)
	tx.exec(`UPDATE calls SET exchange = ? WHERE burst = ?`, exchange, burst)
}

func (tx Journal) move(from, into int64) {
	tx.exec(`UPDATE readings SET burst = ? WHERE burst = ?`, into, from)
	tx.exec(`UPDATE calls SET burst = ? WHERE burst = ?`, into, from)
}

// drop erases the journal of a burst that gets no answer, all but its effects.
func (tx Journal) drop(b burst) {
	tx.keepEffects(b)
	tx.exec(`DELETE FROM readings WHERE burst = ?`, b.id)
	tx.exec(`DELETE FROM calls WHERE burst = ? AND exchange = 0`, b.id)
}
