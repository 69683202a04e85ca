package bot

import (
	"time"

	"lull/debounce"
	"lull/internal/pause"
	"lull/internal/tool/builtin"
	"lull/store"
)

// reminderBatch bounds how many reminders one round of chores takes.
const reminderBatch = 64

// chores are what the ticker loop sees to once a second.
type chores struct {
	*Bot
	done time.Time
}

// doIfDue looks before it writes, because an idle lull must not write.
func (c *chores) doIfDue() {
	if time.Since(c.done) < debounce.Interval {
		return
	}
	c.done = time.Now()
	if heartbeat := c.setup().Heartbeat; heartbeat != nil {
		heartbeat()
	}
	c.db.ScrubIfDue()
	if c.accessChanged.Swap(false) && !c.update(c.enforceAccess) {
		c.accessChanged.Store(true)
	}
	for _, a := range c.accounts {
		a.doChores()
	}
}

func (c *chores) enforceAccess(tx *store.Tx) {
	for _, a := range c.accounts {
		rules := a.access(c.setup())
		rules.Enforce(tx)
		a.owners = nil
		for _, id := range rules.AllOwners(tx) {
			a.owners = append(a.owners, tx.People.Get(a.id, id))
		}
	}
}

func (a *account) doChores() {
	b := a.bot
	a.queue.ReadClock(b.db.Now())
	serving := a.serving.Err() == nil // after that, reminders and queued bursts are left for the next start
	var mustWrite bool
	var waiting []store.Work
	read := b.view(func(tx *store.Tx) {
		mustWrite = tx.Upkeep.ClockWentBack() || a.teller().AlertIsDue(tx) ||
			serving && (len(a.queue.Overdue(tx)) > 0 || len(tx.Reminders.Due(a.id, 1)) > 0)
		if serving && a.sends.mayStart() {
			waiting = a.queue.Waiting(tx)
		}
	})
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
	for _, reminder := range tx.Reminders.Due(a.id, reminderBatch) {
		a.ring(tx, reminder)
	}
}

// ring queues a reminder in the transaction that moves it on, so that it is neither lost nor doubled.
func (a *account) ring(tx *store.Tx, r store.Reminder) {
	s := a.bot.setup()
	text := builtin.Ring(tx.Reminders, r, s.zoneOf(tx.People.Get(a.id, r.Person)))
	part := a.teller().Audience(tx, r.Conversation, r.Person).Part(store.Reminding, text)
	part.ReplyTo, part.Follows = r.ReplyTo, r.ReplyTo
	if a.access(s).StillAllows(tx, r.Conversation, r.Person, r.Scopes) {
		tx.Outbox.Queue(r.Conversation, part)
	}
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
		if progress.Erased {
			b.db.ScrubSoon()
		}
	}
}
