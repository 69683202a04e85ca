package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The backup from before a migration.
const (
	backupSuffix   = ".format-%d.before-%d.bak" // after the database's name
	partialSuffix  = ".partial"                 // after that, while it is being written
	backupLifetime = 14 * day
)

// ExpireBackups deletes the backups from before migrations once going back to the older lull has become unlikely.
func (s *Store) ExpireBackups() error {
	return s.removeMigrationBackups(func(made time.Time) bool { return s.Now().Sub(made) > backupLifetime })
}

func anyAge(time.Time) bool { return true }

func (s *Store) removeMigrationBackups(isDue func(made time.Time) bool) error {
	if s.path == InMemory {
		return nil
	}
	entries, err := os.ReadDir(s.Dir())
	for _, entry := range entries {
		if s.isMigrationBackup(entry.Name()) {
			err = errors.Join(err, removeIfDue(filepath.Join(s.Dir(), entry.Name()), isDue))
		}
	}
	return err
}

// isMigrationBackup goes by the exact name, so that a copy which the owner has made or renamed stays.
func (s *Store) isMigrationBackup(name string) bool {
	suffix, isOurs := strings.CutPrefix(name, filepath.Base(s.path))
	var from, to int
	_, err := fmt.Sscanf(suffix, backupSuffix, &from, &to)
	return isOurs && err == nil && strings.TrimSuffix(suffix, partialSuffix) == fmt.Sprintf(backupSuffix, from, to)
}

func removeIfDue(path string, isDue func(made time.Time) bool) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) { // another process has got there first
		return nil
	}
	if err != nil || !isDue(info.ModTime()) {
		return err
	}
	err = removeCopy(path)
	_ = syncFile(filepath.Dir(path), os.O_RDONLY) // not every system can sync a folder
	return err
}
