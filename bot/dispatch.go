package bot

import (
	"fmt"
	"slices"
	"time"

	"lull/debounce"
	"lull/store"
)

const (
	// readAhead is how much due work is read beyond what can start, so that a
	// crowd of chats does not cost one query each.
	readAhead = 192

	alertPause = 15 * time.Minute
	maxLinger  = 10 * time.Second // the longest wait of a send's that shutdown sits out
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
	stopping := d.serving.Err() != nil
	drained := stopping && d.isIdle() // before the scan, so that nothing is queued unseen
	next = store.Never
	var turns []job
	sends := make([][]job, len(d.accounts))
	if !d.view(func(tx *store.Tx) {
		for i, a := range d.accounts {
			if a.fatal() != nil {
				continue
			}
			if !stopping && d.turns.hasRoom() {
				due, wait := tx.DueTurns(a.id, d.turns.limit+readAhead)
				turns, next = append(turns, a.jobs(due)...), min(next, wait)
			}
			if wait := a.offlineFor(); wait > 0 {
				next = min(next, wait)
			} else if a.sends.hasRoom() && !d.closing.Load() {
				due, wait := tx.DueSends(a.id, a.sends.limit+readAhead, stopping)
				sends[i], next = a.jobs(due), min(next, wait)
				drained = drained && len(due) == 0 && wait > maxLinger
			}
		}
	}) {
		return debounce.Interval
	}
	d.turns.offer(turns)
	for i, a := range d.accounts {
		a.sends.offer(sends[i])
	}
	if drained {
		d.abort()
	}
	return next
}

func (b *Bot) isIdle() bool {
	return b.turns.isIdle() && !slices.ContainsFunc(b.accounts, func(a *account) bool { return !a.sends.isIdle() })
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
