package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// Tx is a transaction with one timestamp. Its methods return no errors: the
// first one turns all later calls into no-ops and comes back from Update or
// View, so nothing that a Tx returned may be acted on until then.
type Tx struct {
	store    *Store
	now      int64
	err      error
	activity Activity // written once for the whole commit
}

type update struct {
	apply    func(*Tx)
	done     chan error
	finished bool
}

// Update runs apply in a transaction and returns once that is on disk.
//
// Updates that wait together share one commit. So apply may run on another
// goroutine, and runs again if a neighbour fails: it must not block, and must
// set, never add to, whatever it hands out.
func (s *Store) Update(apply func(*Tx)) error {
	mine := &update{apply: apply, done: make(chan error, 1)}
	s.mu.Lock()
	s.queue = append(s.queue, mine)
	s.mu.Unlock()
	select {
	case err := <-mine.done:
		return err
	case s.baton <- struct{}{}:
	}
	defer func() { <-s.baton }()
	if len(mine.done) == 0 {
		s.mu.Lock()
		batch := s.queue
		s.queue = nil
		s.mu.Unlock()
		defer abandon(batch)
		s.commit(batch)
	}
	return <-mine.done
}

var errAbandoned = errors.New("a panic cut the transaction short")

// abandon frees the updates that a panic left without a result, since its clean-up may wait for them.
func abandon(batch []*update) {
	for _, u := range batch {
		if !u.finished {
			u.done <- errAbandoned
		}
	}
}

func (s *Store) commit(batch []*update) {
	applyFailed := false
	err := s.transact(`BEGIN IMMEDIATE`, func(tx *Tx) {
		for _, u := range batch {
			u.apply(tx)
		}
		applyFailed = tx.err != nil
		tx.saveActivity()
	})
	for _, u := range batch {
		if applyFailed && len(batch) > 1 {
			s.commit([]*update{u})
		} else {
			u.finished = true
			u.done <- err
		}
	}
}

// View runs read on one snapshot. It must not change anything.
func (s *Store) View(read func(*Tx)) error {
	s.baton <- struct{}{}
	defer func() { <-s.baton }()
	return s.transact(`BEGIN`, read)
}

func (s *Store) transact(begin string, body func(*Tx)) error {
	tx := &Tx{store: s}
	if tx.exec(begin); tx.err != nil {
		return tx.err
	}
	committed := false
	defer func() { // also after a panic, whose clean-up needs the connection
		if !committed {
			(&Tx{store: s}).exec(`ROLLBACK`) // fails if SQLite has rolled back by itself
		}
	}()
	tx.now = s.Now().UnixMilli() // under the lock, so that times rise in commit order
	body(tx)
	tx.exec(`COMMIT`)
	committed = tx.err == nil
	return tx.err
}

// Now is the transaction's timestamp.
func (tx *Tx) Now() time.Time { return time.UnixMilli(tx.now) }

// after rounds up, so that no wait is cut short.
func (tx *Tx) after(d time.Duration) int64 {
	return tx.now + (d + time.Millisecond - 1).Milliseconds()
}

func (tx *Tx) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// prepare returns nil once the transaction has failed.
func (tx *Tx) prepare(query string) *sql.Stmt {
	if tx.err != nil {
		return nil
	}
	statement := tx.store.statements[query]
	if statement == nil {
		if statement, tx.err = tx.store.conn.PrepareContext(context.Background(), query); tx.err != nil {
			return nil
		}
		tx.store.statements[query] = statement
	}
	return statement
}

// exec returns how many rows changed.
func (tx *Tx) exec(query string, args ...any) int64 {
	changed, _ := tx.run(query, args)
	return changed
}

// insert returns the ID of the new row.
func (tx *Tx) insert(query string, args ...any) int64 {
	_, id := tx.run(query, args)
	return id
}

func (tx *Tx) run(query string, args []any) (changed, id int64) {
	statement := tx.prepare(query)
	if statement == nil {
		return 0, 0
	}
	result, err := statement.Exec(args...)
	if err != nil {
		tx.fail(err)
		return 0, 0
	}
	changed, _ = result.RowsAffected() // this driver has both at hand
	id, _ = result.LastInsertId()
	return changed, id
}

func (tx *Tx) script(statements string) {
	if tx.err == nil {
		_, tx.err = tx.store.conn.ExecContext(context.Background(), statements)
	}
}

// result is the rows of a query. Exactly one of its methods must be used.
type result struct {
	tx   *Tx
	rows *sql.Rows
}

func (tx *Tx) query(query string, args ...any) result {
	r := result{tx: tx}
	if statement := tx.prepare(query); statement != nil {
		r.rows, tx.err = statement.Query(args...)
	}
	return r
}

// each is a sequence that scans one row into columns for every step.
func (r result) each(columns ...any) func(yield func() bool) {
	return func(yield func() bool) {
		if r.rows == nil {
			return
		}
		defer func() { r.tx.fail(errors.Join(r.rows.Err(), r.rows.Close())) }()
		for r.rows.Next() {
			if r.tx.fail(r.rows.Scan(columns...)); r.tx.err != nil || !yield() {
				return
			}
		}
	}
}

// one scans the first row and reports whether there was one.
func (r result) one(columns ...any) bool {
	for range r.each(columns...) {
		return true
	}
	return false
}

func (r result) exists() bool { return r.one(new(int64)) }

// column collects a result of one column.
func column[T string | int64](r result) []T {
	var all []T
	var value T
	for range r.each(&value) {
		all = append(all, value)
	}
	return all
}
