package store

import (
	"cmp"
	"time"
)

// Now is the transaction's timestamp, in the Store's zone.
func (tx *transaction) Now() time.Time {
	return time.UnixMilli(tx.now).In(cmp.Or(tx.store.options.Zone, time.Local))
}

// after rounds up, so that no wait is cut short.
func (tx *transaction) after(d time.Duration) int64 {
	return tx.now + (d + time.Millisecond - 1).Milliseconds()
}

func (tx *transaction) until(deadline int64) time.Duration {
	return time.UnixMilli(deadline).Sub(tx.store.Now())
}

// moment returns a stored time in the Store's zone, and the zero time for 0.
func (tx *transaction) moment(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis).In(tx.Now().Location())
}

// clockSlack is how far the clock may step back unnoticed, in milliseconds.
const clockSlack = 1000

// ClockWentBack reports whether a deadline was set at a time that has not come yet.
func (tx Upkeep) ClockWentBack() bool {
	return tx.query(`SELECT 1 FROM bursts CROSS JOIN conversations ON id = conversation WHERE max(due_set, lease_set * (holder != '')) > ?1
		UNION ALL SELECT 1 FROM outbox INDEXED BY outbox_due WHERE `+unsent+` AND due_set > ?1`,
		tx.now+clockSlack).exists()
}

// ResetDeadlines repairs what ClockWentBack finds. A wait that was set in the future ends now.
// A lease that was set there starts again, because its holder may well be alive.
func (tx Upkeep) ResetDeadlines() {
	future := tx.now + clockSlack
	for _, b := range Bursts(tx).list(selectBursts+` WHERE due_set > ?`, future) {
		Bursts(tx).save(b)
	}
	tx.exec(`UPDATE conversations SET lease_expires = ?1 + lease_expires - lease_set, lease_set = ?1
		WHERE id IN (SELECT conversation FROM bursts) AND holder != '' AND lease_set > ?2`, tx.now, future)
	tx.exec(`UPDATE outbox SET due = ?1 + iif(state = 'sending', due - due_set, 0), due_set = ?1
		WHERE `+unsent+` AND due_set > ?2`, tx.now, future)
}
