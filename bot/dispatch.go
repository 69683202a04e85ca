package bot

import (
	"fmt"
	"time"

	"lull/debounce"
	"lull/store"
)

const (
	// readAhead is how much due work is read beyond what can start, so that a
	// crowd of chats does not cost one query each.
	readAhead = 192

	alertPause = 15 * time.Minute
)

// dispatcher is the body of the ticker loop: it finds due work and hands it to the crews.
type dispatcher struct {
	*Bot
	choresDone time.Time
}

func (d *dispatcher) tick() (next time.Duration) {
	if time.Since(d.choresDone) >= debounce.Interval {
		d.choresDone = time.Now()
		d.doChores()
	}
	drained := d.drained() // before the scan, so that nothing is queued unseen
	next = store.Never
	var turns []job
	sends := make([][]job, len(d.accounts))
	if !d.view(func(tx *store.Tx) {
		for i, a := range d.accounts {
			if a.fatal() != nil {
				continue
			}
			if d.serving.Err() == nil && d.turns.hasRoom() {
				due, wait := tx.DueTurns(a.id, d.turns.limit+readAhead)
				turns, next = append(turns, a.jobs(due)...), min(next, wait)
			}
			if wait := a.offlineFor(); wait > 0 {
				next = min(next, wait)
			} else if a.sends.hasRoom() {
				due, wait := tx.DueSends(a.id, a.sends.limit+readAhead)
				sends[i], next = a.jobs(due), min(next, wait)
			}
		}
	}) {
		return debounce.Interval
	}
	d.turns.offer(turns)
	for i, a := range d.accounts {
		a.sends.offer(sends[i])
		drained = drained && len(sends[i]) == 0
	}
	if drained {
		d.abort()
	}
	return next
}

// drained reports whether shutdown has begun and this process has nothing left in hand.
func (b *Bot) drained() bool {
	if b.serving.Err() == nil || !b.turns.isIdle() {
		return false
	}
	for _, a := range b.accounts {
		if !a.sends.isIdle() {
			return false
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return !time.Now().Before(b.lingerUntil)
}

// doChores looks first, because an idle lull must not write.
func (d *dispatcher) doChores() {
	if d.options.Heartbeat != nil {
		d.options.Heartbeat()
	}
	needed := false
	if d.view(func(tx *store.Tx) {
		needed = tx.ClockWentBack()
		for _, a := range d.accounts {
			needed = needed || tx.AlertDue(a.id, alertPause)
		}
	}) && needed {
		d.update(func(tx *store.Tx) {
			tx.ResetDeadlines()
			for _, a := range d.accounts {
				if tx.AlertDue(a.id, alertPause) {
					fresh, total := tx.MarkAlerted(a.id)
					a.alertOwners(tx, fmt.Sprintf("lull has %s, %d in all. \"lull dlq list\" shows what failed and why.",
						count(fresh, "new dead letter"), total))
				}
			}
		})
	}
}

// pruneRegularly keeps the file from growing, in steps too small to delay a reply.
func (b *Bot) pruneRegularly() {
	const first, between, pause = 3 * time.Second, 6 * time.Hour, 20 * time.Millisecond
	for wait := first; sleep(b.serving, wait); wait = between {
		progress, more := store.Pruning{History: b.options.Retention}, true
		for more && sleep(b.serving, pause) {
			from := progress
			if !b.update(func(tx *store.Tx) { progress, more = tx.Prune(from) }) {
				break
			}
		}
	}
}
