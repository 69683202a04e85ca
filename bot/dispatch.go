package bot

import (
	"slices"
	"time"

	"lull/debounce"
	"lull/store"
)

const (
	// readAhead is how many due turns are read at a time, so that a crowd of chats
	// does not cost one query each. A group and a person each have a part of them, so that others are seen.
	readAhead       = 200
	groupReadAhead  = 48
	personReadAhead = 16

	// backlogLasts is how long a chat that falls due may stay unseen while others wait for a slot.
	backlogLasts = 250 * time.Millisecond

	maxLinger = 10 * time.Second // shutdown waits for a part that is due within this time
)

// dispatcher is the body of the ticker loop: it finds due work and hands it out.
type dispatcher struct {
	*Bot
	choresDone time.Time
	turnsRead  time.Time
}

// findings are the due work in one snapshot of the database.
type findings struct {
	turns   []*dueTurn
	sends   map[*account][]store.DuePart
	next    time.Duration
	pending bool // there is a part that shutdown should wait for
}

func (d *dispatcher) tick() (next time.Duration) {
	if time.Since(d.choresDone) >= debounce.Interval {
		d.choresDone = time.Now()
		d.doChores()
	}
	stopping := d.serving.Err() != nil
	drained := stopping && d.isIdle() // before the scan, so that nothing is queued unseen
	backlogEmpty, _ := d.turns.look()
	readTurns := backlogEmpty || stopping || time.Since(d.turnsRead) >= backlogLasts

	var found findings
	if !d.view(func(tx *store.Tx) { found = d.find(tx, readTurns && !stopping, stopping) }) {
		return debounce.Interval
	}
	if readTurns {
		d.turnsRead = time.Now()
		d.turns.offer(found.turns)
	}
	next = found.next
	if backlogEmpty, _ := d.turns.look(); !backlogEmpty {
		next = min(next, backlogLasts-time.Since(d.turnsRead))
	}
	for a, work := range found.sends {
		next = min(next, a.sends.offer(work))
	}
	if drained && !found.pending {
		d.abort()
	}
	return next
}

func (d *dispatcher) find(tx *store.Tx, readTurns, stopping bool) findings {
	found := findings{sends: map[*account][]store.DuePart{}, next: store.Never}
	for _, a := range d.accounts {
		if a.fatal() != nil {
			continue
		}
		if readTurns {
			found.addTurns(tx, a)
		}
		if wait := a.offlineFor(); wait > 0 {
			found.next = min(found.next, wait)
		} else if !d.closing.Load() {
			work, wait, anyDue := a.sends.Due(tx.Outbox, a.id, stopping)
			found.sends[a] = work
			found.next = min(found.next, wait)
			found.pending = found.pending || anyDue || wait <= maxLinger
		}
	}
	return found
}

func (f *findings) addTurns(tx *store.Tx, a *account) {
	taken, byGroup, byPerson := 0, map[string]int{}, map[string]int{}
	wait := tx.Bursts.EachDue(a.id, func(w store.Work) bool {
		d := newDueTurn(a, w)
		if d.isDivided {
			if byGroup[d.Chat] == groupReadAhead || byPerson[d.Person] == personReadAhead {
				return true
			}
			byGroup[d.Chat]++
			byPerson[d.Person]++
		}
		f.turns = append(f.turns, d)
		taken++
		return taken < readAhead
	})
	f.next = min(f.next, wait)
}

func (b *Bot) isIdle() bool {
	_, idle := b.turns.look()
	return idle && !slices.ContainsFunc(b.accounts, func(a *account) bool { return a.sends.Senders() > 0 })
}
