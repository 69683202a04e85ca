package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// applicationID marks a file as lull's. It spells "lull".
const applicationID = 0x6c756c6c

// ErrIncompatible is the error for a file that this lull must not write to.
var ErrIncompatible = errors.New("the file was left untouched")

var errForeign = fmt.Errorf("this is no lull database, so set database to another path; %w", ErrIncompatible)

// A released migration is never edited. The file's user_version counts those applied.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

func migrations() []string {
	var scripts []string
	entries, _ := migrationFiles.ReadDir("migrations") // embedded, so reading cannot fail
	for _, entry := range entries {
		script, _ := migrationFiles.ReadFile("migrations/" + entry.Name())
		scripts = append(scripts, string(script))
	}
	return scripts
}

func (s *Store) schemaVersion(latest int) (version int, err error) {
	err = s.View(func(tx *Tx) { version = tx.schemaVersion(latest) })
	return version, explain(err)
}

func (tx *Tx) schemaVersion(latest int) (version int) {
	var id, objects int64
	tx.query(`PRAGMA application_id`).one(&id)
	tx.query(`PRAGMA user_version`).one(&version)
	tx.query(`SELECT count(*) FROM sqlite_schema`).one(&objects)
	switch {
	case id == 0 && version == 0 && objects == 0:
	case id != applicationID:
		tx.fail(errForeign)
	case version > latest:
		tx.fail(fmt.Errorf("it is from a newer lull (format %d, and this one knows %d), so upgrade lull or restore a backup; %w",
			version, latest, ErrIncompatible))
	}
	return version
}

func (s *Store) migrate(scripts []string) error {
	version, err := s.schemaVersion(len(scripts))
	if err != nil {
		return err
	}
	if version > 0 && version < len(scripts) {
		name := fmt.Sprintf("%s.format-%d.%s.bak", s.path, version, newKey(s.Now()))
		if err := s.Backup(name); err != nil {
			return fmt.Errorf("backing up before a migration: %w", err)
		}
	}
	if err := s.useWAL(); err != nil || version == len(scripts) {
		return err
	}
	return s.Update(func(tx *Tx) {
		// Another process may have got here first.
		for _, script := range scripts[min(tx.schemaVersion(len(scripts)), len(scripts)):] {
			tx.script(script)
		}
		tx.script(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(scripts)))
	})
}

// useWAL retries by itself, because SQLite does not wait for the lock that changing the journal mode needs.
func (s *Store) useWAL() error {
	const pause = 10 * time.Millisecond
	for waited := time.Duration(0); ; waited += pause {
		began := time.Now()
		// Rows are small and a commit touches many tables, so small pages write far fewer bytes.
		_, err := s.conn.ExecContext(context.Background(), `PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 4000`)
		if waited += time.Since(began); !hasCode(err, sqlite3.SQLITE_BUSY) || waited >= lockWait {
			return err
		}
		time.Sleep(pause)
	}
}
