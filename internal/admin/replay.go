package admin

import (
	"context"
	"fmt"
	"time"

	"lull/internal/budget"
	"lull/internal/health"
	"lull/internal/notice"
	"lull/internal/pause"
	"lull/store"
)

// obstacle returns why a letter cannot be replayed now, or nil. A burst that
// meets a spent budget is dropped, so a replay would lose its messages.
func obstacle(tx *store.Tx, rules health.Rules, l store.DeadLetter) error {
	switch l.Kind {
	case store.KindEvent:
		return store.ErrNotReplayable
	case store.KindSend:
		return nil
	}
	member, _ := tx.Member(l.Account, l.Person)
	limited := rules.HasDailyLimit(store.Spender{Platform: l.Platform, Person: l.Person, Owner: member.Owner})
	spent, is := budget.Check(tx, rules.Limits, l.Account, l.Person, !limited)
	switch {
	case !is:
		return nil
	case spent.Replies > 0:
		return fmt.Errorf("it cannot be replayed before %s, because its asker has reached the daily limit", notice.Time(spent.Until))
	}
	return fmt.Errorf("it cannot be replayed before %s, because this month's budget is spent", notice.Time(spent.Until))
}

// Replay is Tx.Replay, unless a limit stands in the way.
func Replay(tx *store.Tx, rules health.Rules, id int64) (store.Trail, error) {
	letter, found := tx.DeadLetter(id)
	if !found {
		return store.Trail{}, store.ErrNoLetter
	}
	if err := obstacle(tx, rules, letter); err != nil {
		return store.Trail{}, err
	}
	return letter.Trail(), tx.Replay(id)
}

// ReplayAll replays the letters up to an ID in the order written, and counts those that it had to leave.
func ReplayAll(tx *store.Tx, rules health.Rules, through int64) (replayed []store.Trail, left int) {
	for _, letter := range tx.LettersAsWritten(0, -1) {
		if letter.ID > through {
			continue
		}
		if trail, err := Replay(tx, rules, letter.ID); err == nil {
			replayed = append(replayed, trail)
		} else {
			left++
		}
	}
	return replayed, left
}

// Scrub takes erased text out of the write-ahead log. That fails while another
// process reads, so it tries for a while.
func Scrub(ctx context.Context, db *store.Store, patience time.Duration) error {
	const between = 50 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := db.Scrub()
	for err != nil && pause.Sleep(ctx, between) {
		err = db.Scrub()
	}
	return err
}
