// Package store holds all of lull's state, and all of its SQL, in one SQLite
// file that several processes on a machine may share.
//
// Each state change is a method of one of Tx's views, and Store.Update makes any
// number of them atomic. No call takes a context: each is short, bounded by the wait
// for SQLite's lock, and a caller that left early would not know what was stored.
package store

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"lull/debounce"
)

// InMemory is a path for a database that ends with its Store.
const InMemory = ":memory:"

const defaultLeaseTTL = 15 * time.Second

// Options are the rules that state changes follow. A Store that only reports
// and replays can do without.
type Options struct {
	Window      debounce.Rule
	MaxRestarts int           // after this many discarded replies in a row, a turn is final
	HeadStart   bool          // turns may be claimed while their window is open
	LeaseTTL    time.Duration // for turns and for sends; the default is 15 s

	// Zone decides when a day and a month begin. The default is the machine's.
	Zone *time.Location

	// Now is the wall clock, which may jump either way. The default is time.Now.
	Now func() time.Time
}

func (o Options) withDefaults() Options {
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.LeaseTTL <= 0 {
		o.LeaseTTL = defaultLeaseTTL
	}
	return o
}

// Store is one connection to the database, and one holder of leases. It is safe for concurrent use.
type Store struct {
	opened Options // as Open was given them, for Now and LeaseTTL
	path   string
	holder string
	isCopy bool // the connection is to a migrated copy of the file at path

	restoredAt time.Time // when a backup took the file's place; zero unless that was lately

	// Whoever has sent to baton may use the fields below it.
	baton      chan struct{}
	options    Options
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]statement
	bound      []driver.NamedValue
	files      []openFile // those that must stay in their place
	damage     error      // once set, the result of every transaction

	mu    sync.Mutex
	queue []*update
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
	s.files = nil // closing removes the log, which is no damage
	return errors.Join(err, s.conn.Close(), s.pool.Close())
}

// Now reads the clock that the Store's deadlines go by.
func (s *Store) Now() time.Time { return s.opened.Now() }

// LeaseTTL is how long a lease lasts unless it is renewed.
func (s *Store) LeaseTTL() time.Duration { return s.opened.LeaseTTL }

// SetRules replaces the options, except LeaseTTL and Now, from the next
// transaction on. It waits for the one under way, so it must not be called in one.
func (s *Store) SetRules(rules Options) {
	s.baton <- struct{}{}
	defer func() { <-s.baton }()
	rules.LeaseTTL, rules.Now = s.opened.LeaseTTL, s.opened.Now
	s.options = rules
}

// Dir returns the folder that holds the database, or "" for one in memory.
func (s *Store) Dir() string {
	if s.path == InMemory {
		return ""
	}
	return filepath.Dir(s.path)
}

func hasCode(err error, code int) bool {
	cause, ok := errors.AsType[*sqlite.Error](err)
	return ok && cause.Code()&0xff == code
}

// IsLocked reports whether a transaction failed only because another process held the database for too long.
func IsLocked(err error) bool { return hasCode(err, sqlite3.SQLITE_BUSY) }
