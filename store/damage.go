package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDamaged is the error for a database that is corrupt, or whose file was
// removed or replaced while it was open. It does not pass: once a Store has
// returned it, so does each later transaction.
var ErrDamaged = errors.New("the database is damaged")

const wayBack = "stop lull, move the database away with its -wal and -shm files, and copy a backup to its place"

// errUnreadable is both errors, because a file without SQLite's header does not say whose it was.
var errUnreadable = fmt.Errorf("this is no lull database, so set database to another path; %w. If it was one, %w: %s",
	ErrIncompatible, ErrDamaged, wayBack)

func damaged(cause string) error {
	return fmt.Errorf("%w (%s); %s", ErrDamaged, cause, wayBack)
}

// explain puts SQLite's reports of a bad file into lull's terms.
func explain(err error) error {
	switch {
	case hasCode(err, sqlite3.SQLITE_NOTADB):
		return errUnreadable
	case hasCode(err, sqlite3.SQLITE_CORRUPT):
		return damaged("SQLite found it malformed")
	}
	return err
}

// unlessDamaged runs a transaction, and remembers the damage that it shows. The caller has the baton.
func (s *Store) unlessDamaged(transaction func() error) error {
	if s.damage != nil {
		return s.damage
	}
	err := explain(transaction())
	// SQLite goes on writing to a deleted file without complaint. Only a look after the commit shows that this one counts.
	if misplaced := s.checkFiles(); misplaced != nil {
		err = misplaced
	}
	if errors.Is(err, ErrDamaged) {
		s.damage = err
	}
	return err
}

// openFile is a file that SQLite keeps open, so no other file can take on its identity.
type openFile struct {
	path     string
	identity fs.FileInfo
}

// watchFiles notes which files the database and its write-ahead log are. SQLite
// opens the log at the first read, so that must have happened.
func (s *Store) watchFiles() error {
	if s.path == InMemory {
		return nil
	}
	for _, path := range []string{s.path, s.path + "-wal"} {
		identity, err := os.Stat(path)
		if err != nil {
			return err
		}
		s.files = append(s.files, openFile{path, identity})
	}
	return nil
}

func (s *Store) checkFiles() error {
	for _, file := range s.files {
		found, err := os.Stat(file.path)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			return damaged(file.path + " is gone")
		case err != nil:
			return err
		case !os.SameFile(found, file.identity):
			return damaged(file.path + " was replaced by another file")
		case file.path == s.path && found.Size() == 0:
			return damaged(file.path + " was emptied")
		}
	}
	return nil
}

// logIsOrphaned reports whether a database was removed from under its log. Not
// every supervisor heeds an exit status, and a restart must not begin with an empty file.
func logIsOrphaned(path string) bool {
	log, err := os.Stat(path + "-wal")
	if err != nil || log.Size() == 0 {
		return false
	}
	_, err = os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
