package store

import "errors"

// transaction is what the views of a Tx share.
type transaction struct {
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
	return s.unlessDamaged(func() error { return s.commitOrRollBack(begin, body) })
}

func (s *Store) commitOrRollBack(begin string, body func(*Tx)) error {
	tx := s.newTx()
	if tx.exec(begin); tx.err != nil {
		return tx.err
	}
	committed := false
	defer func() { // also after a panic, whose clean-up needs the connection
		if !committed {
			s.newTx().exec(`ROLLBACK`) // fails if SQLite has rolled back by itself
		}
	}()
	tx.now = s.Now().UnixMilli() // under the lock, so that times rise in commit order
	body(tx)
	tx.exec(`COMMIT`)
	committed = tx.err == nil
	return tx.err
}

func (tx *transaction) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}
