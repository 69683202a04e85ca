package bot

import (
	"time"

	"lull/internal/pause"
	"lull/store"
)

// doChores is what the ticker loop sees to once a second.
func (b *Bot) doChores() {
	if heartbeat := b.setup().Heartbeat; heartbeat != nil {
		heartbeat()
	}
	accessChanged := b.accessChanged.Swap(false)
	for _, a := range b.accounts {
		if accessChanged && !a.enforceAccess() {
			b.accessChanged.Store(true)
		}
		a.doChores()
	}
}

// enforceAccess keeps the known owners if it fails, because they are the ones to tell of a damaged database.
func (a *account) enforceAccess() (stored bool) {
	var owners []store.Person
	stored = a.bot.update(func(tx *store.Tx) {
		rules := a.access(a.bot.setup())
		rules.Enforce(tx)
		owners = nil
		for _, id := range rules.AllOwners(tx) {
			owners = append(owners, tx.People.Get(a.id, id))
		}
	})
	if stored {
		a.owners = owners
	}
	return stored
}

// doChores looks before it writes, because an idle lull must not write.
func (a *account) doChores() {
	b := a.bot
	a.held.drop(func(Message) bool { return false })
	a.queue.ReadClock(b.db.Now())
	a.mendOvershot()
	serving := a.serving.Err() == nil // after that, reminders and queued bursts are left for the next start
	var mustWrite bool
	var waiting []store.Work
	var left store.Unfinished
	read := b.view(func(tx *store.Tx) {
		left = tx.Upkeep.Unfinished(a.id)
		mustWrite = tx.Upkeep.ClockWentBack() || a.teller().AlertIsDue(tx) ||
			serving && (len(a.queue.Overdue(tx)) > 0 || len(tx.Reminders.Due(a.id, 1)) > 0)
		if serving && a.sends.mayStart() {
			waiting = a.queue.Waiting(tx)
		}
	})
	if read {
		a.finishErasing(left)
	}
	if read && mustWrite {
		b.update(func(tx *store.Tx) { a.writeChores(tx, serving) })
	}
	if read && len(waiting) > 0 {
		hasBegun := func(conversation int64) bool { return b.turns.turnIn(conversation) != nil }
		b.spawn(func() { a.queue.ShowTyping(a.serving, waiting, hasBegun) })
	}
}

func (a *account) writeChores(tx *store.Tx, serving bool) {
	tx.Upkeep.ResetDeadlines()
	a.teller().AlertOfLetters(tx, a.access(a.bot.setup()).AllOwners(tx))
	if !serving {
		return
	}
	a.queue.TellLate(tx, a.teller())
	a.takeDue(tx)
}

// pruneRegularly keeps the file from growing, in steps too small to delay a reply.
func (b *Bot) pruneRegularly() {
	const first, between, step = 3 * time.Second, 6 * time.Hour, 20 * time.Millisecond
	for wait := first; pause.Sleep(b.serving, wait); wait = between {
		progress, more := store.Pruning{History: b.setup().Retention}, true
		for more && pause.Sleep(b.serving, step) {
			from := progress
			if !b.update(func(tx *store.Tx) { progress, more = tx.Upkeep.Prune(from) }) {
				break
			}
		}
		if err := b.db.ExpireBackups(); err != nil {
			b.warn("cannot delete the backup from before an upgrade", "error", err)
		}
	}
}
