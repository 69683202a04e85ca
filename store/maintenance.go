package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// outsideTx runs a statement that SQLite refuses in a transaction.
func (s *Store) outsideTx(body func(*Tx)) error {
	s.baton <- struct{}{}
	defer func() { <-s.baton }()
	tx := &Tx{store: s}
	body(tx)
	return tx.err
}

// Backup writes a consistent copy of the database to a file that must not
// exist yet. Other processes go on writing meanwhile.
func (s *Store) Backup(path string) (err error) {
	if _, err := os.Lstat(path); err == nil {
		return &fs.PathError{Op: "back up to", Path: path, Err: fs.ErrExist}
	}
	// A copy that is cut short must not look like a backup.
	partial := path + "." + newKey(s.Now()) + ".partial"
	if err := createPrivate(partial); err != nil {
		return &fs.PathError{Op: "back up to", Path: path, Err: errors.Unwrap(err)}
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.Remove(partial))
		}
	}()
	if err := s.outsideTx(func(tx *Tx) { tx.exec(`VACUUM INTO ?`, partial) }); err != nil {
		return err
	}
	backup, err := connect(partial, "rw", s.options)
	if err != nil {
		return err
	}
	// Restoring the copy is no crash.
	_, err = backup.conn.ExecContext(context.Background(), `UPDATE accounts SET listening = 0`)
	if err := errors.Join(err, backup.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// Scrub empties the write-ahead log, where erased text would otherwise linger.
func (s *Store) Scrub() error {
	return s.outsideTx(func(tx *Tx) {
		var busy bool
		if tx.query(`PRAGMA wal_checkpoint(TRUNCATE)`).one(&busy, new(int), new(int)); busy {
			tx.fail(errors.New("another process is reading the write-ahead log"))
		}
	})
}

// CheckIntegrity reads the whole file and returns what is wrong with it.
func (s *Store) CheckIntegrity() error {
	return s.View(func(tx *Tx) {
		if report := strings.Join(column[string](tx.query(`PRAGMA integrity_check(5)`)), "; "); report != "ok" {
			tx.fail(fmt.Errorf("the database is damaged: %s", report))
		}
	})
}
