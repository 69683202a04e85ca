package store

import (
	"errors"
	"slices"
)

// ErrLogInUse is the error of a scrub that another process is in the way of.
var ErrLogInUse = errors.New("another process is reading the write-ahead log")

// oweScrub records that this transaction has erased words. Until Store.Scrub, the
// database's file and its write-ahead log both keep older pages that hold them.
func (tx *transaction) oweScrub() {
	tx.exec(`DELETE FROM erasures WHERE conversation IS NULL`) // a scrub that is under way must not settle the new debt
	tx.exec(`INSERT INTO erasures (state) VALUES ('erased')`)
}

// Scrub takes erased words off the disk: it empties the write-ahead log, and after a Forget it deletes the backups
// from before migrations. If another process is using the log it fails at once, because waiting would
// hold up every transaction. The scrub then stays due, also across a restart.
func (s *Store) Scrub() error {
	var due []erasure
	if err := s.View(func(tx *Tx) { due = tx.awaitingScrub() }); err != nil {
		return err
	}
	if err := s.emptyLog(); err != nil || len(due) == 0 {
		return err
	}
	if slices.ContainsFunc(due, func(e erasure) bool { return e.isForget }) {
		if err := s.removeMigrationBackups(anyAge); err != nil {
			return err
		}
	}
	return s.Update(func(tx *Tx) {
		for _, e := range due {
			tx.exec(`DELETE FROM erasures WHERE id = ? AND conversation IS NULL`, e.id)
			tx.exec(`UPDATE erasures SET state = 'scrubbed' WHERE id = ?`, e.id)
		}
	})
}

// ScrubIsDue reports whether erased words may still be on the disk.
func (s *Store) ScrubIsDue() (due bool) {
	err := s.View(func(tx *Tx) { due = len(tx.awaitingScrub()) > 0 })
	return due || err != nil
}

type erasure struct {
	id       int64
	isForget bool
}

func (tx *transaction) awaitingScrub() []erasure {
	var e erasure
	return collectRows(&e, tx.query(`SELECT id, conversation IS NOT NULL FROM erasures WHERE state = 'erased'`).each(&e.id, &e.isForget))
}

func (s *Store) emptyLog() error {
	return s.outsideTx(func(tx *Tx) {
		tx.fail(s.pragma(busyTimeout(0)))
		var busy bool
		tx.query(`PRAGMA wal_checkpoint(TRUNCATE)`).one(&busy, new(int), new(int))
		tx.fail(s.pragma(busyTimeout(lockWait)))
		if busy {
			tx.fail(ErrLogInUse)
		}
	})
}
