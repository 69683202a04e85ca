package store

import (
	"fmt"
	"time"

	"lull/bot/contract"
)

func (tx Uploads) add(part string, call int64, u contract.Upload) {
	id := tx.insert(`INSERT INTO uploads (part, call, kind, name, media_type, length, waveform) VALUES (nullif(?, ''), nullif(?, 0), ?, ?, ?, ?, ?)`,
		part, call, string(u.Kind), u.Name, u.MediaType, u.Length.Milliseconds(), u.Waveform)
	tx.exec(`INSERT INTO upload_data (upload, data) VALUES (?, ?)`, id, u.Data)
}

// Queue puts a file into the outbox as a part, whose text is the file's name.
func (tx Uploads) Queue(conversation int64, p Part, u contract.Upload) {
	p.Text = u.Name
	tx.add(Outbox(tx).Queue(conversation, p), 0, u)
}

// Fill gives a Speech part its recording, unless the part has gone or has one.
func (tx Uploads) Fill(s *Send, u contract.Upload) {
	if tx.query(`SELECT 1 FROM outbox WHERE key = ?1 AND state != 'sent' AND NOT EXISTS (SELECT 1 FROM uploads WHERE part = ?1)`, s.Key).exists() {
		tx.add(s.Key, 0, u)
	}
}

// QueueStaged queues the files that a turn's reads have brought, each as a part like p. They were
// kept back until now, because such a turn may yet be stopped or stay silent. It returns their number.
func (tx Uploads) QueueStaged(lease *Lease, p Part) int {
	if !lease.hasJournal {
		return 0
	}
	type staged struct {
		id int64
		Part
	}
	row := staged{Part: p}
	files := collectRows(&row, tx.query(`SELECT u.id, call, name FROM calls CROSS JOIN uploads AS u ON call = calls.id WHERE burst = ? ORDER BY u.id`, lease.burst).
		each(&row.id, &row.Call, &row.Text))
	for _, file := range files {
		tx.exec(`UPDATE uploads SET part = ?, call = NULL WHERE id = ?`, Outbox(tx).Queue(lease.Conversation, file.Part), file.id)
	}
	return len(files)
}

// Get returns a part's file. It reports false if that has been erased, or has not been made yet.
func (tx Uploads) Get(s *Send) (u contract.Upload, found bool) {
	var length int64
	found = tx.query(`SELECT kind, name, media_type, length, coalesce(waveform, x''), data FROM uploads CROSS JOIN upload_data ON upload = id WHERE part = ?`, s.Key).
		one((*string)(&u.Kind), &u.Name, &u.MediaType, &length, &u.Waveform, &u.Data)
	u.Length = time.Duration(length) * time.Millisecond
	return u, found
}

// Size is that of a part's file, or 0.
func (tx Uploads) Size(s *Send) (bytes int64) {
	tx.query(`SELECT length(data) FROM uploads CROSS JOIN upload_data ON upload = id WHERE part = ?`, s.Key).one(&bytes)
	return bytes
}

// Waited is how long ago a part was queued, or sent again.
func (tx Uploads) Waited(s *Send) time.Duration {
	var waited int64
	tx.query(`SELECT ? - at FROM outbox WHERE key = ?`, tx.now, s.Key).one(&waited)
	return time.Duration(waited) * time.Millisecond
}

// Destination returns the conversation that a call's files go to, since its group may have moved
// while the call ran. It reports false if the call's burst has been stopped or deleted meanwhile.
func (tx Uploads) Destination(call int64) (conversation int64, wanted bool) {
	wanted = tx.query(`SELECT conversation FROM calls AS c WHERE id = ? AND result != ?
		AND (exchange = 0 OR EXISTS (SELECT 1 FROM messages WHERE conversation = c.conversation AND burst = c.burst))`, call, contract.ErasedResult).one(&conversation)
	return conversation, wanted
}

func undelivered(name string) string {
	return fmt.Sprintf("\n[%q did not reach the chat, and the person knows that.]", name)
}

// NoteUndelivered tells the model, in a call's result, that a file of that call has not arrived.
func (tx Uploads) NoteUndelivered(call int64, name string) {
	tx.exec(`UPDATE calls SET result = result || ?1 WHERE id = ?2 AND result != ?3 AND NOT instr(result, ?1)`, undelivered(name), call, contract.ErasedResult)
}

// noteDropped is NoteUndelivered for the parts of the outbox that meet a condition.
func (tx Uploads) noteDropped(where string, args ...any) {
	var row Part
	for _, p := range collectRows(&row, tx.query(`SELECT call, text FROM outbox WHERE call != 0 AND `+where, args...).each(&row.Call, &row.Text)) {
		tx.NoteUndelivered(p.Call, p.Text)
	}
}

// delivered erases a part's file, and takes NoteUndelivered back, since the part may have been a dead letter.
func (tx Uploads) delivered(s *Send) {
	tx.exec(`DELETE FROM uploads WHERE part = ?`, s.Key)
	tx.exec(`UPDATE calls SET result = replace(result, ?1, '') WHERE id = ?2 AND instr(result, ?1)`, undelivered(s.Text), s.Call)
}
