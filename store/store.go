// Package store holds all of lull's state, and all of its SQL, in one SQLite
// file that several processes on a machine may share.
//
// Each state change is a method of Tx, and Store.Update makes any number of
// them atomic. No call takes a context: each is short, bounded by the wait for
// SQLite's lock, and a caller that left early would not know what was stored.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"lull/debounce"
)

// InMemory is a path for a database that ends with its Store.
const InMemory = ":memory:"

const lockWait = 5 * time.Second

// Options are the rules that state changes follow. A Store that only reports
// and replays can do without.
type Options struct {
	Window      debounce.Rule
	MaxRestarts int           // after this many discarded replies in a row, a turn is final
	HeadStart   bool          // turns may be claimed while their window is open
	LeaseTTL    time.Duration // for turns and for sends

	// Now is the wall clock, which may jump either way. The default is time.Now.
	Now func() time.Time
}

// Store is one connection to the database, and one holder of leases. It is safe for concurrent use.
type Store struct {
	options Options
	path    string
	holder  string

	// Whoever has sent to baton may use the fields below it.
	baton      chan struct{}
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt

	mu    sync.Mutex
	queue []*update
}

// Open opens the database, creating or migrating it as needed. A file that is
// not lull's, or is from a newer lull, is left untouched: the error is then ErrIncompatible.
func Open(path string, options Options) (*Store, error) {
	s, err := open(path, options, migrations())
	if err != nil {
		return nil, fmt.Errorf("database %s: %w", path, err)
	}
	return s, nil
}

func open(path string, options Options, scripts []string) (_ *Store, err error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	if path != InMemory {
		if path, err = prepareFile(path, len(scripts)); err != nil {
			return nil, err
		}
	}
	// As durable as fsync, without also writing the file's times. Where there is no such call, fsync stays.
	_, _ = sqlite.Fdatasync(true)
	s, err := connect(path, "rw", options)
	if err != nil {
		return nil, err
	}
	if err := s.migrate(scripts); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// prepareFile makes sure that a file which lull may write is at path, and
// returns the one name that all processes know it by.
func prepareFile(path string, latest int) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	// SQLite gives its -wal and -shm files the mode of this one.
	if err := createPrivate(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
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
	s, err := connect(path, "ro", Options{Now: time.Now})
	if err != nil {
		return "", err
	}
	_, err = s.schemaVersion(latest)
	return path, errors.Join(err, s.Close())
}

func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func connect(path, mode string, options Options) (*Store, error) {
	query := url.Values{"mode": {mode}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", lockWait.Milliseconds()),
		"synchronous(FULL)",
		"foreign_keys(ON)",
		"secure_delete(ON)",
		"temp_store(MEMORY)",
		"journal_size_limit(4194304)",
	}}
	name := url.URL{Scheme: "file", Opaque: url.PathEscape(filepath.ToSlash(path)), RawQuery: query.Encode()}
	pool, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(explain(err), pool.Close())
	}
	return &Store{
		options: options, path: path, holder: newKey(options.Now()),
		baton: make(chan struct{}, 1), pool: pool, conn: conn, statements: map[string]*sql.Stmt{},
	}, nil
}

// Close waits for the transaction under way and closes the database.
func (s *Store) Close() error {
	s.baton <- struct{}{}
	defer func() { <-s.baton }()
	var err error
	for _, statement := range s.statements {
		err = errors.Join(err, statement.Close())
	}
	clear(s.statements)
	return errors.Join(err, s.conn.Close(), s.pool.Close())
}

// Now reads the clock that the Store's deadlines go by.
func (s *Store) Now() time.Time { return s.options.Now() }

// LeaseTTL is how long a lease lasts unless it is renewed.
func (s *Store) LeaseTTL() time.Duration { return s.options.LeaseTTL }

func hasCode(err error, code int) bool {
	cause, ok := errors.AsType[*sqlite.Error](err)
	return ok && cause.Code()&0xff == code
}

func explain(err error) error {
	if hasCode(err, sqlite3.SQLITE_NOTADB) {
		return errForeign
	}
	return err
}
