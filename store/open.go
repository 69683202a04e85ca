package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	lockWait      = 5 * time.Second
	migrationWait = 10 * time.Minute // for another process's migration, which copies the database

	// Processes that start together are in each other's way, so they try again
	// at random. One that is still there after all the tries is there to stay.
	longestPause   = 200 * time.Millisecond
	migrationTries = 50
)

// Open opens the database, creating or migrating it as needed. It migrates
// only while no other process has the file open, and saves a copy first.
//
// A file that is not lull's, is from a newer lull or fails to migrate is left
// untouched: the error is then ErrIncompatible. For a damaged one it is ErrDamaged.
func Open(path string, options Options) (*Store, error) {
	s, err := open(path, options, migrations())
	return s, about(path, err)
}

// about names the database in an error from opening it.
func about(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case hasCode(err, sqlite3.SQLITE_BUSY):
		return fmt.Errorf("database %s: another process has locked it, perhaps to migrate it, so try again later: %w", path, err)
	}
	return fmt.Errorf("database %s: %w", path, err)
}

func open(path string, options Options, scripts []string) (*Store, error) {
	if err := ensureFile(path); err != nil {
		return nil, err
	}
	// As durable as fsync, without also writing the file's times. Where there is no such call, fsync stays.
	_, _ = sqlite.Fdatasync(true)
	began, tries := time.Now(), 0
	for {
		s, err := openOnce(path, options, scripts)
		switch {
		case errors.Is(err, errMigrated):
			continue
		case errors.Is(err, errInUse) && tries < migrationTries:
			tries++
		case hasCode(err, sqlite3.SQLITE_BUSY) && time.Since(began) < migrationWait:
		default:
			return s, err
		}
		time.Sleep(rand.N(longestPause))
	}
}

var errMigrated = errors.New("the database was migrated, and must be opened again")

func openOnce(path string, options Options, scripts []string) (*Store, error) {
	s, format, err := connectKnown(path, options, len(scripts))
	if err != nil {
		return nil, err
	}
	if format > 0 && format < len(scripts) {
		if err := errors.Join(s.migrate(scripts), s.Close()); err != nil {
			return nil, err
		}
		return nil, errMigrated
	}
	if err := s.start(format, scripts); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// start makes a database ready that is empty or has the latest format.
func (s *Store) start(format int, scripts []string) error {
	// Rows are small and a commit touches many tables, so small pages write far fewer bytes.
	if err := s.pragma(`page_size = 1024`, `journal_mode = WAL`, `wal_autocheckpoint = 4000`); err != nil {
		return err
	}
	if format == 0 {
		if err := s.createSchema(scripts); err != nil {
			return err
		}
	}
	if err := s.checkAtOpen(); err != nil {
		return err
	}
	if err := s.noteRestore(); err != nil {
		return err
	}
	return s.watchFiles()
}

func ensureFile(path string) error {
	if path == InMemory {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if logIsOrphaned(path) {
		return damaged(path + " is gone, though its write-ahead log is still there")
	}
	// SQLite gives its -wal and -shm files the mode of this one.
	if err := createPrivate(path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// connectKnown connects to a file that is empty or has a format up to the latest, and returns that format.
func connectKnown(path string, options Options, latest int) (_ *Store, format int, err error) {
	if path != InMemory {
		if path, err = examineFile(path, latest); err != nil {
			return nil, 0, err
		}
	}
	s, err := connect(path, "rw", options)
	if err != nil {
		return nil, 0, err
	}
	if format, err = s.format(latest); err != nil {
		return nil, 0, errors.Join(err, s.Close())
	}
	return s, format, nil
}

// examineFile makes sure that a writable connection can do no harm, and
// returns the one name that all processes know the file by.
func examineFile(path string, latest int) (string, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", err
	}
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", err
	case info.IsDir(), info.Size() == 1: // SQLite takes a file of one byte for an empty one
		return "", errForeign
	}
	if _, err := os.Stat(path + "-wal"); err != nil {
		return path, nil //nolint:nilerr // without a log, looking at the file cannot change it
	}
	// Closing a writable connection would fold the log into a file that may not be ours.
	s, err := connect(path, "ro", Options{})
	if err != nil {
		return "", err
	}
	_, err = s.format(latest)
	return path, errors.Join(err, s.Close())
}

// address is the driver's name for a file and a connection's settings.
func address(path, mode string) string {
	query := url.Values{"mode": {mode}, "_pragma": {
		busyTimeout(lockWait),
		"synchronous(FULL)",
		"fullfsync(ON)", // on macOS, a plain fsync leaves the data in the drive's cache
		"foreign_keys(ON)",
		"secure_delete(ON)",
		"temp_store(MEMORY)",
		"journal_size_limit(4194304)",
	}}
	name := url.URL{Scheme: "file", Opaque: url.PathEscape(filepath.ToSlash(path)), RawQuery: query.Encode()}
	return name.String()
}

func busyTimeout(wait time.Duration) string {
	return fmt.Sprintf("busy_timeout(%d)", wait.Milliseconds())
}

func connect(path, mode string, options Options) (*Store, error) {
	pool, err := sql.Open("sqlite", address(path, mode))
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(explain(err), pool.Close())
	}
	options = options.withDefaults()
	return &Store{
		opened: options, options: options, path: path, holder: newKey(options.Now()),
		baton: make(chan struct{}, 1), pool: pool, conn: conn, statements: map[string]statement{},
	}, nil
}

// pragma changes the connection's settings. The caller has the baton, or has not shared the Store yet.
func (s *Store) pragma(settings ...string) error {
	for _, setting := range settings {
		if _, err := s.conn.ExecContext(context.Background(), "PRAGMA "+setting); err != nil {
			return explain(err)
		}
	}
	return nil
}
