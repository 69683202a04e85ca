package store

import "time"

// A restored backup has no record of the effects that ran after it was made. So each copy is marked, in a table that
// every format has, and the first Open of it notes the time. Messages from before that time count as Restored.
const (
	markBackup   = `INSERT OR REPLACE INTO said (account, key, until, until_set) SELECT id, 'backup', 0, 0 FROM accounts`
	ofAnyAccount = `account IN (SELECT id FROM accounts)` // leads to the index

	droppedByRestore = "Not run: it had a yes, but lull was restored from a backup, so it may have run already. A new call asks again."
)

// noteRestore finds out whether the file has lately been restored from a backup.
func (s *Store) noteRestore() error {
	var isBackup bool
	err := s.View(func(tx *Tx) {
		isBackup = tx.query(`SELECT 1 FROM said WHERE ` + ofAnyAccount + ` AND key = 'backup'`).exists()
	})
	if err == nil && isBackup {
		err = s.Update(func(tx *Tx) { tx.Upkeep.markRestored() })
	}
	if err != nil {
		return err
	}
	return s.View(func(tx *Tx) {
		var at int64
		tx.query(`SELECT until_set FROM said WHERE ` + ofAnyAccount + ` AND key = 'restored'`).one(&at)
		s.restoredAt = tx.moment(at).Truncate(time.Second) // as coarse as a platform's clock
	})
}

func (tx Upkeep) markRestored() {
	if tx.exec(`UPDATE OR REPLACE said SET key = 'restored', until = ?, until_set = ? WHERE key = 'backup'`, tx.after(KeyLifetime), tx.now) == 0 {
		return // another process came first
	}
	tx.exec(`UPDATE messages INDEXED BY messages_waiting SET is_restored = 1 WHERE state = 'waiting'`)
	tx.exec(`UPDATE messages INDEXED BY messages_dead SET is_restored = 1 WHERE state = 'dead'`)
	tx.exec(`UPDATE calls SET state = 'dropped', result = ? WHERE id IN (SELECT question FROM bursts) AND state = 'approved'`, droppedByRestore)
	tx.exec(`UPDATE bursts SET question = 0 WHERE question IN (SELECT id FROM calls WHERE id = question AND state = 'dropped')`)
	// The buttons of questions that were asked since the backup must not name new calls.
	tx.exec(`INSERT INTO sqlite_sequence (name, seq) SELECT 'calls', 0 WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'calls')`)
	tx.exec(`UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'calls'`, tx.now)
}

// predatesRestore reports whether a message of that time may have been obeyed already, by the lull that the backup came from.
func (tx *transaction) predatesRestore(t time.Time) bool {
	at := tx.store.restoredAt
	return t.Before(at) && at.UnixMilli() <= tx.now // otherwise the clock was wrong then
}
