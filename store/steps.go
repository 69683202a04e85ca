package store

import (
	"strconv"
	"time"
)

// A step of bulk work ends at the first of these, so that other transactions never wait long.
const (
	stepRows = 500
	stepTime = 25 * time.Millisecond
)

// rowChange is a change to any number of rows. It takes a statement for each, because
// SQLite keeps in memory every page that one statement changes.
type rowChange struct {
	do    string // the statement, without its WHERE
	toIDs string // the query that selects the rows
}

func (tx *transaction) changeAll(c rowChange, args ...any) (changed int64) {
	for _, id := range column[int64](tx.query(c.toIDs, args...)) {
		changed += tx.exec(c.do+` WHERE id = ?`, id)
	}
	return changed
}

// changeSome is changeAll for as many rows as fit in a step.
func (tx *transaction) changeSome(c rowChange, args ...any) (changed int64, more bool) {
	return tx.step(c.toIDs, args, func(id int64) { tx.exec(c.do+` WHERE id = ?`, id) })
}

// step visits as many of a query's IDs as fit in a step, and at least one. It reports whether any may be left.
func (tx *transaction) step(query string, args []any, visit func(id int64)) (visited int64, more bool) {
	ids := column[int64](tx.query(query+` LIMIT `+strconv.Itoa(stepRows), args...))
	for _, id := range ids {
		if visited > 0 && tx.store.Now().Sub(tx.Now()) > stepTime {
			return visited, true
		}
		visit(id)
		visited++
	}
	return visited, len(ids) == stepRows
}

// Step takes the moves and erasures of long histories one step further. It reports false if there are none.
func (tx Upkeep) Step() bool {
	var conversation int64
	switch {
	case tx.query(`SELECT conversation FROM erasures WHERE state = 'erasing' AND NOT ` + isMoving + ` ORDER BY id DESC`).one(&conversation):
		Conversations(tx).eraseStep(conversation)
	case tx.query(`SELECT source FROM moves`).one(&conversation):
		Conversations(tx).moveStep(conversation)
	default:
		return false
	}
	return true
}

// Unfinished says what is left to do of moves and erasures.
type Unfinished struct {
	Steps   bool // for Upkeep.Step
	Scrub   bool // for Store.Scrub
	Confirm bool // for Upkeep.Confirm
}

// Unfinished returns what a process that serves an account has to do.
func (tx Upkeep) Unfinished(account int64) (u Unfinished) {
	tx.query(`SELECT EXISTS (SELECT 1 FROM erasures WHERE state = 'erasing') OR EXISTS (SELECT 1 FROM moves),
		EXISTS (SELECT 1 FROM erasures WHERE state = 'erased'),
		EXISTS (SELECT 1 FROM erasures WHERE state = 'scrubbed' AND `+ofAccount+`)`, account).one(&u.Steps, &u.Scrub, &u.Confirm)
	return u
}
