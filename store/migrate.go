package store

import (
	"embed"
	"errors"
	"fmt"
	"strings"

	sqlite3 "modernc.org/sqlite/lib"
)

// applicationID marks a file as lull's. It spells "lull".
const applicationID = 0x6c756c6c

// ErrIncompatible is the error for a file that this lull must not write to.
var ErrIncompatible = errors.New("the file was left untouched")

var (
	errForeign = fmt.Errorf("this is no lull database, so set database to another path; %w", ErrIncompatible)

	// errInUse is no ErrIncompatible, because a later start may well succeed.
	errInUse = errors.New("it has an older format and another process has it open, most likely an older lull; " +
		"stop that, and any standby or 'lull chat', so that this lull can migrate it")
)

// A released migration is never edited. A file's format, kept in its
// user_version, is the number of those applied.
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

func (s *Store) format(latest int) (format int, err error) {
	err = s.View(func(tx *Tx) { format = tx.format(latest) })
	return format, err
}

// format is 0 for an empty file. It fails for one that this lull does not know.
func (tx *Tx) format(latest int) (format int) {
	var id, objects int64
	tx.query(`PRAGMA application_id`).one(&id)
	tx.query(`PRAGMA user_version`).one(&format)
	tx.query(`SELECT count(*) FROM sqlite_schema`).one(&objects)
	switch {
	case id == 0 && format == 0 && objects == 0:
	case id != applicationID, format < 1:
		tx.fail(errForeign)
	case format > latest:
		tx.fail(fmt.Errorf("it is from a newer lull (format %d, and this one knows %d), so upgrade lull or restore a backup; %w",
			format, latest, ErrIncompatible))
	}
	return format
}

// upgrade runs the scripts that the database has not had.
func (tx *Tx) upgrade(scripts []string) {
	format := tx.format(len(scripts))
	if tx.err != nil {
		return
	}
	for _, script := range scripts[format:] {
		tx.script(script)
	}
	tx.script(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(scripts)))
}

// createSchema fills an empty file, unless another process has got there first.
func (s *Store) createSchema(scripts []string) error {
	return s.Update(func(tx *Tx) {
		switch format := tx.format(len(scripts)); {
		case format == 0:
			tx.upgrade(scripts)
		case format < len(scripts):
			tx.fail(errInUse)
		}
	})
}

// migrate brings an older format up to date in one transaction. It keeps
// other processes out until the Store is closed.
func (s *Store) migrate(scripts []string) error {
	if err := s.lockOthersOut(); err != nil {
		return err
	}
	format, err := s.format(len(scripts))
	if err != nil || format == len(scripts) { // another process may have got here first
		return err
	}
	err = s.backUpAndUpgrade(s.path+fmt.Sprintf(backupSuffix, format, len(scripts)), scripts)
	return migrationFailure(err, format, len(scripts))
}

// migrationFailure is ErrIncompatible even for a full disk: a service that
// was restarted every few seconds would fill that disk again each time.
func migrationFailure(err error, from, to int) error {
	if err == nil || errors.Is(err, ErrDamaged) {
		return err
	}
	return fmt.Errorf("cannot migrate it from format %d to %d (%w), so mend that or go back to the older lull; %w",
		from, to, err, ErrIncompatible)
}

// lockOthersOut needs no help from the others, so it works against every
// release: in WAL mode, a connection holds a shared lock for as long as it is open.
func (s *Store) lockOthersOut() error {
	if err := s.pragma(busyTimeout(0), `locking_mode = EXCLUSIVE`); err != nil {
		return err
	}
	err := s.outsideTx(func(tx *Tx) { tx.script(`BEGIN EXCLUSIVE; COMMIT`) })
	if hasCode(err, sqlite3.SQLITE_BUSY) {
		return errInUse
	}
	return err
}

// backUpAndUpgrade rehearses first, so that scripts which fail cost no backup.
// A later try uses the same names, so it replaces whatever a kill has left.
func (s *Store) backUpAndUpgrade(backup string, scripts []string) error {
	partial := backup + partialSuffix
	if err := removeCopy(partial); err != nil {
		return err
	}
	if err := s.spillToDisk(); err != nil {
		return err
	}
	rehearsed := errors.New("the rehearsal is over")
	err := s.Update(func(tx *Tx) {
		tx.upgrade(scripts)
		tx.fail(rehearsed)
	})
	if !errors.Is(err, rehearsed) {
		return err
	}
	if err := s.copyTo(backup, partial); err != nil {
		return fmt.Errorf("saving a copy first: %w", err)
	}
	return s.Update(func(tx *Tx) { tx.upgrade(scripts) })
}

// spillToDisk keeps a script that rewrites a large table from holding it all in
// memory. The files go beside the database, as a container may have no other
// folder to write in. They have no name, so a kill leaves none behind.
func (s *Store) spillToDisk() error {
	folder := strings.ReplaceAll(s.Dir(), "'", "''")
	return s.pragma(`temp_store = FILE`, `temp_store_directory = '`+folder+`'`)
}
