package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// BackupFile writes a consistent copy of a database to a file that must not exist yet. Other processes go on
// writing meanwhile. It never migrates the database, so the copy of an older format is one that the older lull can use.
func BackupFile(database, path string) error {
	s, _, err := connectKnown(database, Options{}, len(migrations()))
	if err != nil {
		return about(database, err)
	}
	if _, err := os.Lstat(path); err == nil {
		return errors.Join(&fs.PathError{Op: "back up to", Path: path, Err: fs.ErrExist}, s.Close())
	}
	partial := path + "." + newKey(s.Now()) + ".partial"
	return errors.Join(s.copyTo(path, partial), s.Close())
}

// copyTo writes to partial first, since a copy that is cut short must not look like a backup.
func (s *Store) copyTo(path, partial string) error {
	if err := createPrivate(partial); err != nil {
		return &fs.PathError{Op: "back up to", Path: path, Err: errors.Unwrap(err)}
	}
	err := s.outsideTx(func(tx *Tx) { tx.exec(`VACUUM INTO ?`, partial) })
	if err == nil {
		err = markAsBackup(partial)
	}
	if err == nil {
		err = renameDurably(partial, path)
	}
	if err != nil {
		return errors.Join(err, removeCopy(partial))
	}
	return nil
}

// markAsBackup makes sure that restoring a copy is noticed, and does not count as a crash.
func markAsBackup(path string) error {
	s, err := connect(path, "rw", Options{})
	if err != nil {
		return err
	}
	err = s.outsideTx(func(tx *Tx) {
		tx.exec(`UPDATE accounts SET listening = 0`)
		tx.exec(markBackup)
	})
	return errors.Join(err, s.Close())
}

func renameDurably(from, to string) error {
	if err := syncFile(from, os.O_RDWR); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	_ = syncFile(filepath.Dir(to), os.O_RDONLY) // not every system can sync a folder
	return nil
}

func syncFile(path string, flag int) error {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// removeCopy removes an unfinished copy and its journal, if they are there.
func removeCopy(path string) error {
	for _, name := range []string{path, path + "-journal"} {
		if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
