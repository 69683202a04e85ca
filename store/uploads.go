package store

import (
	"time"

	"lull/bot/contract"
)

func (tx Uploads) add(part string, call int64, u contract.Upload) {
	tx.exec(`INSERT OR IGNORE INTO uploads (part, call, kind, name, media_type, length, waveform, data) VALUES (nullif(?, ''), nullif(?, 0), ?, ?, ?, ?, ?, ?)`,
		part, call, string(u.Kind), u.Name, u.MediaType, u.Length.Milliseconds(), u.Waveform, u.Data)
}

// Queue puts a file into the outbox as a part, whose text is the file's name.
func (tx Uploads) Queue(conversation int64, p Part, u contract.Upload) {
	p.Text = u.Name
	tx.add(Outbox(tx).Queue(conversation, p), 0, u)
}

// Fill gives a Speech part its recording, unless the part has gone.
func (tx Uploads) Fill(s *Send, u contract.Upload) (held bool) {
	held = Sends(tx).Renew(s)
	if held {
		tx.add(s.Key, 0, u)
	}
	return held
}

// QueueStaged queues the files that a turn's reads have brought, each as a part like p. They were
// kept back until now, because such a turn may yet be outdated or stay silent. It returns their number.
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
	found = tx.query(`SELECT kind, name, media_type, length, coalesce(waveform, x''), data FROM uploads WHERE part = ?`, s.Key).
		one((*string)(&u.Kind), &u.Name, &u.MediaType, &length, &u.Waveform, &u.Data)
	u.Length = time.Duration(length) * time.Millisecond
	return u, found
}

// Size is that of a part's file, or 0.
func (tx Uploads) Size(s *Send) (bytes int64) {
	tx.query(`SELECT length(data) FROM uploads WHERE part = ?`, s.Key).one(&bytes)
	return bytes
}

// NoteUndelivered tells the model, in the result of the call that made a part's file, that the file has not arrived.
func (tx Uploads) NoteUndelivered(s *Send) {
	const note = "\n[The file could not be delivered, and the person was told so.]"
	tx.exec(`UPDATE calls SET result = result || ?1 WHERE id = ?2 AND result != ?3 AND NOT instr(result, ?1)`, note, s.Call, contract.ErasedResult)
}
